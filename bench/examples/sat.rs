//! Flips a second and run lengths beside the original probSAT, and the speed of the DIMACS reader.

use anyhow::{Context, Error, Result};
use clap::Parser;
use problems::families::Family;
use problems::formats::{self, ReadOptions, dimacs};
use problems::params::Params;
use problems::reductions::kamath::Encoding;
use problems::{Instance, Problem};
use solvers::{Budget, Control, Limits, Runner};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::NamedTempFile;

#[derive(Parser)]
struct Args {
    /// The program of github.com/adrianopolus/probSAT, built with `-O3 -march=native`
    probsat: PathBuf,
    /// Run only these parts
    #[arg(long, value_parser = ["flips", "lengths", "reading"], default_values = ["flips", "lengths", "reading"])]
    only: Vec<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    for part in &args.only {
        match part.as_str() {
            "flips" => flips_a_second(&args.probsat)?,
            "lengths" => run_lengths(&args.probsat)?,
            _ => reading()?,
        }
    }
    Ok(())
}

fn flips_a_second(original: &Path) -> Result<()> {
    const FLIPS: u64 = 1_000_000;
    const INSTANCES: usize = 3;
    println!("{:<36}{:>10}{:>17}{:>17}", "million flips a CPU second", "original", "probsat", "walksat");
    for (cell, walksat) in [
        ("sat vars=250 ratio=4.26", "walksat"),
        ("sat vars=10000 ratio=4.2", "walksat"),
        ("sat width=5 vars=500 ratio=20", "walksat"),
        ("dnf k=3 pos=30 neg=30 vars=180", "walksat:noise=0.25"),
    ] {
        let mut totals = [Spent::default(); 3];
        // The original's clock ticks every 10 ms, so it is timed on formulas that keep it busy.
        for case in Case::all(cell).filter(|case| case.ours("probsat", 0, FLIPS).flips == FLIPS).take(INSTANCES) {
            totals[0].add(case.theirs(original, 1, FLIPS)?);
            totals[0].seconds -= case.theirs(original, 1, 0)?.seconds;
            for (total, spec) in totals[1..].iter_mut().zip(["probsat", walksat]) {
                let goal = total.flips + FLIPS;
                while total.flips < goal {
                    total.add(case.ours(spec, total.flips, FLIPS));
                }
            }
        }
        let [theirs, probsat, walksat] = totals.map(|total| total.flips as f64 / total.seconds / 1e6);
        let beside = |rate: f64| format!("{rate:.1} ({:.2}x)", rate / theirs);
        println!("{cell:<36}{theirs:>10.1}{:>17}{:>17}", beside(probsat), beside(walksat));
    }
    Ok(())
}

fn run_lengths(original: &Path) -> Result<()> {
    const RUNS: usize = 600;
    const CUTOFF: u64 = 100_000;
    // The Kolmogorov-Smirnov distance that two samples of one distribution pass once in a hundred times.
    let critical = 1.63 * (2.0 / RUNS as f64).sqrt();
    println!("{:<36}{:>22}{:>22}  distance (1% level: {critical:.3})", "quartiles of flips", "original", "probsat");
    for cell in [
        "sat vars=250 ratio=4.2",
        "sat vars=2000 ratio=3.9",
        "sat width=5 vars=80 ratio=19",
        "dnf k=3 pos=10 neg=10 vars=10",
    ] {
        let is_quick = |case: &Case| (0..4).all(|seed| case.ours("probsat", seed, CUTOFF).flips < CUTOFF / 4);
        let case = Case::all(cell).find(is_quick).context("no instance is easy enough")?;
        let seeds = 10..10 + RUNS as u64;
        let mut ours: Vec<_> = seeds.clone().map(|seed| case.ours("probsat", seed, CUTOFF).flips).collect();
        let mut theirs =
            seeds.map(|seed| Ok(case.theirs(original, seed, CUTOFF)?.flips)).collect::<Result<Vec<_>>>()?;
        ours.sort_unstable();
        theirs.sort_unstable();
        let rank = |sample: &[u64], flips: u64| sample.partition_point(|&other| other <= flips);
        let gaps = ours.iter().chain(&theirs).map(|&flips| rank(&ours, flips).abs_diff(rank(&theirs, flips)));
        let distance = gaps.max().unwrap_or(0) as f64 / RUNS as f64;
        let quartiles = |sample: &[u64]| [1, 2, 3].map(|quarter| sample[RUNS * quarter / 4].to_string()).join(" ");
        println!("{cell:<36}{:>22}{:>22}  {distance:.3}", quartiles(&theirs), quartiles(&ours));
    }
    Ok(())
}

fn reading() -> Result<()> {
    for cell in ["sat vars=1e6 ratio=4.2", "sat width=7 vars=90 clauses=4e6"] {
        let file = Case::all(cell).next().context("every cell has instances")?.file;
        let clock = Budget::new(Limits::NONE, Control::default());
        formats::read(file.path(), &ReadOptions::default())?;
        let (seconds, megabytes) = (clock.time().as_secs_f64(), file.as_file().metadata()?.len() as f64 / 1e6);
        println!("{cell:<36}{megabytes:.0} MB read at {:.0} MB a CPU second", megabytes / seconds);
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Spent {
    flips: u64,
    seconds: f64,
}

impl Spent {
    fn add(&mut self, more: Self) {
        self.flips += more.flips;
        self.seconds += more.seconds;
    }
}

/// A formula, in memory and in a file.
struct Case {
    instance: Instance,
    file: NamedTempFile,
}

impl Case {
    /// The formulas of a cell, or the encodings of its examples.
    fn all(cell: &str) -> impl Iterator<Item = Self> {
        (0..1000).map(move |index| Self::new(cell, index).expect("the cell is valid and its file can be written"))
    }

    fn new(cell: &str, index: u32) -> Result<Self> {
        let mut words = cell.split(' ');
        let family = Family::named(words.next().unwrap_or_default()).map_err(Error::msg)?;
        let params = Params::parse(family.name, family.parameters, words).map_err(Error::msg)?;
        let cnf = match family.generator(&params, 0).map_err(Error::msg)?.instance(index) {
            Instance::Examples(examples) => {
                Encoding { examples: &examples, k: params.count("k"), break_symmetry: false }
                    .cnf()
                    .map_err(Error::msg)?
            }
            Instance::Cnf(cnf) => cnf,
            Instance::Target(_) => anyhow::bail!("a target has no clauses"),
        };
        let file = NamedTempFile::new()?;
        dimacs::write_cnf(file.as_file(), &cnf)?;
        Ok(Self { instance: Instance::Cnf(cnf), file })
    }

    /// One whole run, with its set-up.
    fn ours(&self, spec: &str, seed: u64, cutoff: u64) -> Spent {
        let mut runner = Runner::new(&spec.parse().expect("the spec is valid"));
        let limits = Limits { cutoff: Some(cutoff), timeout: None };
        let finish =
            runner.run(Problem { instance: &self.instance, k: None }, seed, limits).expect("nothing cancels it");
        Spent { flips: finish.cost, seconds: finish.time.as_secs_f64() }
    }

    fn theirs(&self, program: &Path, seed: u64, cutoff: u64) -> Result<Spent> {
        let mut command = Command::new(program);
        command.args(["--runs", "1", "--maxflips", &cutoff.to_string()]).arg(self.file.path()).arg(seed.to_string());
        let output = command.output().with_context(|| format!("cannot run {}", program.display()))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let figure = |label: &str| {
            let value = text.lines().find_map(|line| line.strip_prefix(label)?.split(':').nth(1));
            value.map(str::trim).with_context(|| format!("{} printed no `{label}`", program.display()))
        };
        Ok(Spent { flips: figure("c numFlips")?.parse()?, seconds: figure("c CPU Time")?.parse()? })
    }
}
