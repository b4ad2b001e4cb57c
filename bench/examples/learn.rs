//! The time that the learners take on random targets and on PLA files.

use anyhow::{Context, anyhow};
use clap::Parser;
use problems::families::Family;
use problems::formats::{Source, pla::Pla};
use problems::params::Params;
use problems::{Instance, Problem};
use solvers::{Limits, Runner, Spec, Status};
use std::path::PathBuf;

/// Prints the queries and CPU time of a learner on each kind of target.
#[derive(Parser)]
struct Args {
    /// Cells of `target-dnf`
    #[arg(long, num_args = 0.., default_values = [
        "vars=40,terms=8,width=3",
        "vars=24,terms=12,width=5",
        "vars=400,terms=8,width=2",
    ])]
    cell: Vec<String>,
    /// The targets of each cell
    #[arg(long, default_value_t = 10)]
    instances: u32,
    /// PLA files of one output
    #[arg(long, num_args = 1..)]
    pla: Vec<PathBuf>,
    #[arg(long, default_value = "bshouty")]
    solver: Spec,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    println!("{:<36} {:>9} {:>10} {:>10} {:>12}", "target", "queries", "mean s", "most s", "µs a query");
    let family = Family::named("target-dnf").map_err(|why| anyhow!(why))?;
    for cell in &args.cell {
        let params = Params::parse(family.name, family.parameters, cell.split(','));
        let generator = params.and_then(|params| family.generator(&params, 0)).map_err(|why| anyhow!(why))?;
        measure(cell, (0..args.instances).map(|index| generator.instance(index)).collect(), &args.solver)?;
    }
    for path in &args.pla {
        let pla = Pla::parse(&Source::open(path)?)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        measure(&name, vec![Instance::Target(pla.on_set(pla.output(None)?)?)], &args.solver)?;
    }
    Ok(())
}

fn measure(name: &str, targets: Vec<Instance>, spec: &Spec) -> anyhow::Result<()> {
    let (mut runner, mut queries, mut seconds, mut most) = (Runner::new(spec), 0.0, 0.0, 0.0f64);
    for (seed, instance) in (0..).zip(&targets) {
        let finish = runner.run(Problem { instance, k: None }, seed, Limits::NONE).context("cancelled")?;
        anyhow::ensure!(finish.status == Status::Soluble, "{name}: {}", finish.reason);
        queries += finish.cost as f64 / targets.len() as f64;
        seconds += finish.time.as_secs_f64() / targets.len() as f64;
        most = most.max(finish.time.as_secs_f64());
    }
    println!("{name:<36} {queries:>9.0} {seconds:>10.4} {most:>10.4} {:>12.1}", seconds / queries * 1e6);
    Ok(())
}
