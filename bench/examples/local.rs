//! How soon local search on examples solves the thesis's third test set, beside `walksat` on its encoding.

use anyhow::{Error, Result, ensure};
use clap::Parser;
use problems::families::Family;
use problems::params::Params;
use problems::{Instance, Problem};
use solvers::{Finish, Limits, Runner, Spec, Status};

/// Each restarts after the flips that the thesis gives it. The first is the one that the others are compared with.
const SOLVERS: [&str; 4] = [
    "walksat:noise=0.25,restarts=fixed,restart_steps=100000",
    "formula-walksat:restarts=fixed,restart_steps=5000",
    "formula-walksat-cached:restarts=fixed,restart_steps=5000",
    "partition-gsat:restarts=fixed,restart_steps=5000",
];

#[derive(Parser)]
struct Args {
    /// The seed of the instances
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How often each solver solves each of the 100 instances
    #[arg(long, default_value_t = 3)]
    runs: u32,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let test_set = test_set(args.seed).map_err(Error::msg)?;
    println!("{:<24}{:>24}{:>24}{:>8}", "", "million flips a second", "CPU ms for the test set", "sooner");
    let mut encoded = None;
    for spec in SOLVERS {
        let spec: Spec = spec.parse().map_err(Error::msg)?;
        let (mut runner, mut flips, mut seconds) = (Runner::new(&spec), 0, 0.0);
        for (index, instance) in (0..).zip(&test_set) {
            for run in 0..args.runs {
                let finish = solve(&mut runner, instance, spec.seed(index, run));
                ensure!(finish.status == Status::Soluble, "{spec} ended {}: {}", finish.status.name(), finish.reason);
                (flips, seconds) = (flips + finish.cost, seconds + finish.time.as_secs_f64());
            }
        }
        let (rate, milliseconds) = (flips as f64 / seconds / 1e6, seconds * 1e3 / f64::from(args.runs));
        let sooner = *encoded.get_or_insert(seconds) / seconds;
        println!("{:<24}{rate:>24.1}{milliseconds:>24.0}{sooner:>7.1}x", spec.solver().name);
    }
    Ok(())
}

/// The first 100 soluble instances of 30 positives, 30 negatives and 180 variables.
fn test_set(seed: u64) -> Result<Vec<Instance>, String> {
    let family = Family::named("dnf")?;
    let cell = Params::parse(family.name, family.parameters, ["pos=30", "neg=30", "vars=180"])?;
    let (generator, mut exact) = (family.generator(&cell, seed)?, Runner::new(&"exact".parse()?));
    let instances = (0..).map(|index| generator.instance(index));
    Ok(instances.filter(|instance| solve(&mut exact, instance, 0).status == Status::Soluble).take(100).collect())
}

fn solve(runner: &mut Runner, instance: &Instance, seed: u64) -> Finish {
    runner.run(Problem { instance, k: Some(3) }, seed, Limits::NONE).expect("nothing cancels it")
}
