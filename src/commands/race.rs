//! `phasesweep race`.

use crate::answer::Shown;
use crate::cluster::Target;
use crate::cluster::race::ClusterRace;
use crate::input::Input;
use crate::options::Threads;
use crate::output::Output;
use crate::programs::Programs;
use problems::Problem;
use problems::text::{parse_count, parse_duration};
use serde_json::json;
use solvers::race::{Race, plan, race_locally};
use solvers::{Finish, Spec, Status};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Races a portfolio of solvers on one file; the first checked answer wins
///
/// It runs on this machine and stores nothing; with --store or --access it runs on the cluster. Exits as `solve` does.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The most terms allowed; for a graph, the most colors
    #[arg(short, value_parser = parse_count)]
    k: Option<u64>,
    /// A member's solver; give it several times for a portfolio of your own
    #[arg(long, value_name = "SPEC")]
    solver: Vec<Spec>,
    /// The members that run at a time [default: one a thread]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    members: Option<u16>,
    /// The seed from which the members' seeds are derived
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// Its name on the cluster [default: made from the file's]
    #[arg(long)]
    name: Option<String>,
    /// Give up after this much wall time, such as 500ms, 10s or 2h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.programs.install()?;
    let loaded = args.input.load()?;
    let problem = Problem { instance: &loaded.instance, k: args.k.map(|k| k as usize) };
    let (default, file) = (Spec::default_for(loaded.instance.kind()), &args.input.file);
    let refusal = |why| anyhow::anyhow!("{}: {why}", file.display());
    super::solve::admit(&default, problem).map_err(refusal)?;
    let plan_for = |threads| {
        let plan = plan(problem, &args.solver, args.members.map_or(threads, usize::from), args.seed);
        plan.check(problem, args.timeout.is_some()).map(|()| plan).map_err(refusal)
    };
    let (threads, interrupt, started) = (args.threads.count(), crate::interrupt::control()?, Instant::now());
    let local_plan = plan_for(threads)?;

    let (name, Race { finish, winner }) = if args.target.is_given() {
        let session = args.target.connect_or_create()?;
        let plan = &session.cluster_threads()?.map_or(Ok(local_plan), plan_for)?;
        let (name, timeout, programs) = (args.name.clone(), args.timeout, &args.programs);
        let race = ClusterRace { name, file, problem, plan, timeout, board: None, threads, programs };
        session.race(&race, &interrupt).map(|(name, race)| (Some(name), race))?
    } else {
        let race = race_locally(problem, &local_plan, threads, args.timeout, &interrupt).map_err(refusal)?;
        (None, race.unwrap_or_else(|| interrupted(started.elapsed())))
    };
    let winner_fields = winner.as_ref().map(|(spec, seed)| json!({ "solver": spec, "seed": seed.to_string() }));
    let spec = winner.as_ref().map(|(spec, _)| spec).or(args.solver.first()).unwrap_or(&default);
    Shown::of_file(&loaded, spec, &finish)
        .conclude(args.output, &[("winner", json!(winner_fields)), ("name", json!(name))])
}

fn interrupted(time: Duration) -> Race {
    let (status, reason) = (Status::Unknown, "interrupted".into());
    Race { finish: Finish { status, reason, cost: 0, time, answer: None, measures: Vec::new() }, winner: None }
}
