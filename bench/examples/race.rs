//! The default race beside the printed `partition` and beside its own members, and a proof on one and more threads.

use anyhow::{Context, Error, Result, ensure};
use bench::Sample;
use clap::Parser;
use problems::Problem;
use solvers::race::{plan, race_locally};
use solvers::{Control, Finish, Limits, Runner, Status};
use std::time::Duration;

/// The cells of Figure 3.3 of Rückert's thesis.
const HEAVY_TAILED: [[usize; 4]; 3] = [[4, 24, 24, 100], [4, 24, 24, 200], [4, 24, 24, 400]];
const HARD: [[usize; 4]; 4] = [[3, 42, 42, 1100], [5, 55, 55, 125], [7, 56, 40, 26], [10, 60, 40, 15]];

#[derive(Parser)]
struct Args {
    /// The threads of a race
    #[arg(long, default_value_t = 2)]
    threads: usize,
    /// The cell whose first instance is proved insoluble: k, positives, negatives and variables
    #[arg(long, num_args = 4, default_values = ["8", "96", "64", "64"])]
    proof: Vec<usize>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("{:<20}{:>12}{:>28}", "k, pos/neg, vars", "race ms", "printed partition / race");
    for cell in HEAVY_TAILED {
        let sample = Sample::new(cell.into(), 1)?;
        let problem = sample.problems().next().context("the sample has an instance")?;
        let (race, printed) =
            (mean(20, |seed| race(problem, args.threads, seed))?, mean(20, |seed| printed(problem, seed))?);
        println!("{:<20}{:>12.3}{:>28.0}", sample.cell, race * 1e3, printed / race);
    }
    println!("\n{:<20}{:>12}{:>12}{:>28}", "k, pos/neg, vars", "status", "race ms", "race / best member alone");
    for cell in HARD {
        let sample = Sample::new(cell.into(), 3)?;
        for problem in sample.problems() {
            let finish = race(problem, args.threads, 0)?;
            let (milliseconds, best) =
                (finish.time.as_secs_f64() * 1e3, best_member(problem, args.threads, finish.time));
            let ratio = best.map_or("under 0.5".into(), |best| format!("{:.2}", finish.time.div_duration_f64(best)));
            println!("{:<20}{:>12}{milliseconds:>12.1}{ratio:>28}", sample.cell, finish.status.name());
        }
    }
    prove(&Sample::new(<[usize; 4]>::try_from(&args.proof[..])?.into(), 1)?, args.threads)
}

fn race(problem: Problem, threads: usize, seed: u64) -> Result<Finish> {
    let race = race_locally(problem, &plan(problem, &[], threads, seed), threads, None, &Control::default());
    Ok(race.map_err(Error::msg)?.context("nothing cancels the race")?.finish)
}

fn printed(problem: Problem, seed: u64) -> Result<Finish> {
    let mut runner = Runner::new(&"partition:order=random".parse().map_err(Error::msg)?);
    runner.run(problem, seed, Limits { cutoff: Some(10_000_000), timeout: None }).context("nothing cancels the run")
}

fn mean(seeds: u64, run: impl Fn(u64) -> Result<Finish>) -> Result<f64> {
    (0..seeds).map(|seed| Ok(run(seed)?.time.as_secs_f64() / seeds as f64)).sum()
}

/// The least time of a member without its cutoff, if that is under twice the race's. Parts are no members.
fn best_member(problem: Problem, threads: usize, race: Duration) -> Option<Duration> {
    let members = plan(problem, &[], threads, 0).entries.into_iter().filter(|entry| !entry.is_part);
    let limits = Limits { cutoff: None, timeout: Some(2 * race) };
    let finishes = members.filter_map(|entry| Runner::new(&entry.spec).run(problem, entry.seed, limits));
    finishes.filter(|finish| finish.status.is_decided()).map(|finish| finish.time).min()
}

fn prove(sample: &Sample, threads: usize) -> Result<()> {
    for problem in sample.problems() {
        let (alone, together) = (race(problem, 1, 0)?, race(problem, threads, 0)?);
        ensure!([alone.status, together.status] == [Status::Insoluble; 2], "{} is not insoluble", sample.cell);
        let (alone, together) = (alone.time.as_secs_f64(), together.time.as_secs_f64());
        println!("\nproof of {}: {alone:.2} s alone, {together:.2} s on {threads} threads", sample.cell);
        println!("speed-up {:.2}", alone / together);
    }
    Ok(())
}
