//! The time that `regrow` needs for the chess endgames, and minimization beside Espresso.

use anyhow::{Context, Error, Result, bail};
use clap::Parser;
use problems::formats::pla::Pla;
use problems::formats::{self, ReadOptions, Source};
use problems::{Formula, Instance, Problem, Term};
use solvers::minimize::{Session, plan};
use solvers::{Limits, Runner};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

/// Depths of the endgame, each with the fewest terms known.
const ENDGAMES: [(u8, usize); 9] = [(0, 3), (1, 4), (2, 6), (3, 6), (4, 9), (5, 15), (5, 14), (8, 33), (12, 64)];

#[derive(Parser)]
struct Args {
    /// The UCI table krkopt.data
    #[arg(long)]
    chess: Option<PathBuf>,
    /// The seeds for each endgame
    #[arg(long, default_value = "1")]
    seeds: u64,
    /// The program Espresso, to which each PLA file is given
    #[arg(long, requires = "pla")]
    espresso: Option<PathBuf>,
    /// PLA files with one output, such as `phasesweep convert TABLE --to pla` writes
    #[arg(requires = "espresso")]
    pla: Vec<PathBuf>,
    /// The time for each run
    #[arg(long, default_value = "30s", value_parser = problems::text::parse_duration)]
    timeout: Duration,
}

fn main() -> Result<()> {
    let args = Args::parse();
    args.chess.iter().try_for_each(|table| endgames(table, &args))?;
    args.espresso.iter().try_for_each(|espresso| beside_espresso(espresso, &args))
}

fn endgames(table: &Path, args: &Args) -> Result<()> {
    println!("depth  terms  CPU seconds of each seed, or the terms at the timeout");
    let mut runner = Runner::new(&"regrow".parse().map_err(Error::msg)?);
    for (depth, terms) in ENDGAMES {
        let loaded = formats::read(table, &ReadOptions { chess: Some(depth), ..ReadOptions::default() })?;
        let problem = Problem { instance: &loaded.instance, k: Some(terms) };
        print!("{depth:>5}  {terms:>5}");
        for seed in 0..args.seeds {
            let limits = Limits { cutoff: None, timeout: Some(args.timeout) };
            let finish = runner.run(problem, seed, limits).context("nothing cancels the run")?;
            match finish.answer {
                Some(_) => print!("  {:>6.2}", finish.time.as_secs_f64()),
                None => print!("  {:>6}", format!("({})", finish.measures[0])),
            }
        }
        println!();
    }
    Ok(())
}

/// Terms, literals and seconds.
type Size = (usize, usize, f64);

fn size(formula: &Formula, time: Duration) -> Size {
    (formula.terms.len(), formula.terms.iter().map(Term::width).sum(), time.as_secs_f64())
}

fn beside_espresso(espresso: &Path, args: &Args) -> Result<()> {
    println!("{:<32}{:>24}{:>24}{:>8}", "terms, literals, seconds", "phasesweep", "Espresso", "ratio");
    let row = |name: &str, [ours, theirs]: [Size; 2]| {
        let show = |(terms, literals, seconds): Size| format!("{terms:>9}{literals:>7}{seconds:>8.3}");
        println!("{name:<32}{}{}{:>8.1}", show(ours), show(theirs), theirs.2 / ours.2);
    };
    let mut totals = [Size::default(); 2];
    for file in &args.pla {
        let (name, ours) = (file.file_stem().unwrap_or_default().to_string_lossy(), ours(file, args.timeout)?);
        let Some(theirs) = theirs(espresso, file, args.timeout)? else {
            println!("{name:<32}{:>9}{:>7}{:>8.3}{:>24}", ours.0, ours.1, ours.2, "no answer");
            continue;
        };
        row(&name, [ours, theirs]);
        for (total, size) in totals.iter_mut().zip([ours, theirs]).filter(|_| ours.0 == theirs.0) {
            *total = (total.0 + size.0, total.1 + size.1, total.2 + size.2);
        }
    }
    row("in all, where terms are equal", totals);
    Ok(())
}

/// From the file to the proved and shortened formula, on one thread.
fn ours(file: &Path, timeout: Duration) -> Result<Size> {
    let started = Instant::now();
    let Instance::Examples(examples) = formats::read(file, &ReadOptions::default())?.instance else {
        bail!("{} holds no examples", file.display())
    };
    let (session, proceed) = (Session::new(examples), || started.elapsed() < timeout);
    let formula = plan(None, 1, 0)
        .and_then(|plan| session.race(&plan, 1, proceed))
        .and_then(|()| session.finish_reproducibly(0, || true));
    Ok(size(&formula.map_err(Error::msg)?, started.elapsed()))
}

fn theirs(espresso: &Path, file: &Path, timeout: Duration) -> Result<Option<Size>> {
    let (cover, started) = (NamedTempFile::new()?, Instant::now());
    let mut child =
        Command::new(espresso).arg(file).stdout(cover.reopen()?).spawn().context("cannot start Espresso")?;
    while child.try_wait()?.is_none() {
        if started.elapsed() > timeout {
            child.kill()?;
            return Ok(child.wait().map(|_| None)?);
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    let time = started.elapsed();
    Ok(Some(size(&Pla::parse(&Source::open(cover.path())?)?.on_set(0)?, time)))
}
