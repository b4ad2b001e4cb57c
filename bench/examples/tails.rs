//! Tail fits beside the `powerlaw` package of Alstott, Bullmore and Plenz.

use analysis::stats::Sample;
use analysis::stats::tail::{Options, power_law};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use problems::rng::Rng;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

#[derive(Parser)]
struct Args {
    /// A Python that has the `powerlaw` package
    python: PathBuf,
    /// The folder with `words.txt` and `cities.txt` of Clauset, Shalizi and Newman
    data: PathBuf,
    /// The program
    #[arg(long, default_value = "target/release/phasesweep")]
    program: PathBuf,
}

const PEER: &str = include_str!("../peers/powerlaw_fit.py");

fn main() -> Result<()> {
    let args = Args::parse();
    println!("{:<44}{:>10}{:>12}{:>8}", "milliseconds", "powerlaw", "phasesweep", "ratio");
    for (name, is_discrete) in [("words.txt", true), ("cities.txt", false)] {
        let (file, flag) = (args.data.join(name), is_discrete.then_some("--discrete"));
        let (theirs, whole) =
            fastest(3, || json_of(Command::new(&args.python).args(["-c", PEER]).arg(&file).args(flag)));
        let theirs = theirs?;
        let fit = |extra: &[&str]| {
            let run = || {
                json_of(Command::new(&args.program).arg("fit").arg(&file).args(flag).arg("--format=json").args(extra))
            };
            let (ours, seconds) = fastest(20, run);
            ensure!(ours?["xmin"].as_f64() == theirs["xmin"].as_f64(), "the fits of {name} differ");
            Ok(seconds)
        };
        let values: Vec<f64> = std::fs::read_to_string(&file)?.lines().map(str::parse).collect::<Result<_, _>>()?;
        let search = fastest(50, || search(values.clone(), is_discrete)).1;
        let their_search = theirs["search_seconds"].as_f64().context("the peer prints its time")?;
        for (what, theirs, ours) in [
            ("the search for xmin", their_search, search),
            ("command with likelihood ratios", whole, fit(&["--bootstrap=0"])?),
            ("the same, ours with its bootstrap", whole, fit(&[])?),
        ] {
            println!(
                "{:<44}{:>10.1}{:>12.2}{:>7.0}x",
                format!("{name}, {what}"),
                theirs * 1e3,
                ours * 1e3,
                theirs / ours
            );
        }
    }
    let mut rng = Rng::new(0);
    let values: Vec<f64> = (0..5_000_000).map(|_| (1.0 - rng.unit()).powf(-1.0 / 1.5)).collect();
    println!(
        "{:<54}{:>12.0}",
        "5 million values, the search for xmin",
        fastest(1, || search(values.clone(), false)).1 * 1e3
    );
    Ok(())
}

fn search(values: Vec<f64>, is_discrete: bool) -> Option<f64> {
    power_law(&Sample::of(values, Vec::new(), is_discrete), &Options::default()).map(|fit| fit.law.xmin)
}

fn json_of(command: &mut Command) -> Result<serde_json::Value> {
    let output = command.output().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The result and the seconds of the fastest of some tries.
fn fastest<T>(tries: usize, work: impl Fn() -> T) -> (T, f64) {
    let timed = |_| {
        let started = Instant::now();
        (std::hint::black_box(work()), started.elapsed().as_secs_f64())
    };
    (0..tries).map(timed).min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a try")
}
