//! `phasesweep replay`.

use crate::answer::Shown;
use crate::cluster::{Session, Target};
use crate::options::count_within;
use crate::output::Output;
use crate::programs::Programs;
use anyhow::Context;
use campaign::block::Block;
use campaign::{CellInstances, Definition, Outcome, RowId, Variant};
use problems::text::grouped;
use problems::{Kind, Problem};
use proto::v1::{ContentRequest, RunRequest};
use serde_json::json;
use solvers::{Finish, Limits, Runner, Status};
use std::process::ExitCode;
use std::sync::Arc;

/// Runs one stored run again here, and prints its answer
///
/// Exits 1 if its status or cost is not the stored one.
#[derive(clap::Args)]
#[command(after_help = "Example: phasesweep replay quickstart pos=15 vars=32 --instance 7")]
pub struct Args {
    /// The campaign
    name: String,
    /// Conditions that leave one cell and one solver, such as `vars=40`
    #[arg(value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// The same, as `query` takes them
    #[arg(long = "where", value_name = "KEY=VALUE")]
    filters: Vec<String>,
    /// The instance [default: the first]
    #[arg(long, value_name = "I", value_parser = count_within(0..=u32::MAX))]
    instance: Option<u32>,
    /// The run on that instance [default: the first]
    #[arg(long, value_name = "R", value_parser = count_within(0..=u32::MAX))]
    run: Option<u32>,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.programs.install()?;
    let (definition, row, stored, mut instances) = fetch(&args, &args.target.connect()?)?;
    let variant = definition.variant(row);
    let (problem, identity) = instances.problem(stored.key.instance);
    let seed = variant.seed(identity, stored.key.run);
    let limits = limits_to_repeat(&stored, variant, problem);
    let finish = Runner::new(&variant.spec).run(problem, seed, limits).context("the run was cancelled")?;

    let matches = (finish.status, finish.cost) == (stored.status, stored.cost);
    let extra = [
        ("instance", json!(stored.key.instance)),
        ("run", json!(stored.key.run)),
        ("seed", json!(seed.to_string())),
        ("stored_status", json!(stored.status.name())),
        ("stored_cost", json!(stored.cost)),
        ("matches", json!(matches)),
    ];
    Shown::new(problem.instance, &variant.spec, &finish).print(args.output, &extra)?;
    let (status, cost, revision) = (stored.status.name(), grouped(stored.cost), variant.spec.solver().revision);
    let revisions = format!("revision {} made it, and this program has {revision}", variant.revision);
    anyhow::ensure!(matches, "the stored run was {status} at a cost of {cost}; {revisions}");
    Ok(ExitCode::SUCCESS)
}

/// A run that the clock stopped is repeated up to the same step, and no other may be stopped by it now.
fn limits_to_repeat(stored: &Outcome, variant: &Variant, problem: Problem) -> Limits {
    let Limits { timeout, .. } = variant.limits;
    // Out of time, a search for the fewest terms answers with its best formula.
    let minimizes = problem.instance.kind() == Kind::Examples && problem.k.is_none();
    let was_stopped = match stored.status {
        Status::Unknown => [Finish::TIMEOUT, Finish::STOPPED].contains(&&*stored.reason),
        Status::Soluble => minimizes && timeout.is_some_and(|timeout| stored.seconds() >= timeout.as_secs_f64()),
        Status::Insoluble | Status::Failed => false,
    };
    if was_stopped {
        Limits { cutoff: Some(stored.cost), timeout: timeout.map(|timeout| 10 * timeout) }
    } else if stored.status.is_decided() {
        Limits { timeout: None, ..variant.limits }
    } else {
        variant.limits
    }
}

fn fetch(args: &Args, session: &Session) -> anyhow::Result<(Definition, RowId, Outcome, CellInstances)> {
    let numbers =
        [("instance", args.instance), ("run", args.run)].map(|(key, number)| Some(format!("{key}={}", number?)));
    let filters = args.conditions.iter().chain(&args.filters).cloned().chain(numbers.into_iter().flatten()).collect();
    let request = RunRequest { name: args.name.clone(), filters };
    let found = session.call(async |mut client| client.find_run(request.clone()).await)?.into_inner();
    let (block, definition) = (Block::read(&found.block)?, session.describe(&args.name)?.definition);
    anyhow::ensure!(definition.has(block.row), "the campaign was replaced meanwhile; ask again");
    let mut files = Vec::new();
    if let Some(content) = definition.cell(block.row).file.map(|file| file.content) {
        let (instance, _) = session.call(async |mut client| {
            proto::receive_instance(content, client.download(ContentRequest::from(content)).await?.into_inner()).await
        })?;
        files.push((content, Arc::new(instance)));
    }
    let instances = CellInstances::of(&definition, block.row, &files).map_err(anyhow::Error::msg)?;
    Ok((definition, block.row, block.only_outcome()?, instances))
}
