//! `phasesweep race`.

use crate::answer::Shown;
use crate::cluster::race::{ClusterRace, Venue};
use crate::options::{MOST_THREADS, Seed, count_within};
use crate::output::{Output, print_notes};
use crate::question::Question;
use problems::Problem;
use problems::text::parse_duration;
use serde_json::json;
use solvers::race::{Plan, Race, plan, race_locally};
use solvers::{Control, Finish, Spec};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Races a portfolio of solvers on one file; the first checked answer wins
///
/// It runs on this machine and stores nothing; with --store or --access it runs on the cluster. Exits as `solve` does.
#[derive(clap::Args)]
#[command(after_help = "Example: phasesweep race hard.cnf --solver cdcl --solver probsat --members 8")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// A member's solver; give it several times for a portfolio of your own
    #[arg(long, value_name = "SPEC")]
    solver: Vec<Spec>,
    /// The members that run at a time [default: one a thread]
    #[arg(long, value_name = "N", value_parser = count_within(1..=MOST_THREADS))]
    members: Option<u16>,
    #[command(flatten)]
    seed: Seed,
    /// Its name on the cluster [default: made from the file's]
    #[arg(long)]
    name: Option<String>,
    /// Give up after this much wall time, such as 500ms, 10s or 2h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    venue: Venue,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.venue.programs.install()?;
    let loaded = args.question.input.load()?;
    let default = Spec::default_for(loaded.instance.kind());
    let problem = args.question.problem(&loaded, &default)?;
    let (plan, interrupt) = (args.plan(problem, args.venue.threads.count())?, crate::interrupt::control()?);
    let (name, Race { finish, winner }) = if args.venue.is_cluster() {
        let (name, race) = race_on_cluster(&args, problem, plan, &interrupt)?;
        (Some(name), race)
    } else {
        (None, race_here(&args, problem, &plan, &interrupt)?)
    };
    let winner_fields = winner.as_ref().map(|(spec, seed)| json!({ "solver": spec, "seed": seed.to_string() }));
    let spec = winner.as_ref().map(|(spec, _)| spec).or(args.solver.first()).unwrap_or(&default);
    let extra = [("winner", json!(winner_fields)), ("name", json!(name))];
    Shown::of_file(&loaded, spec, &finish).conclude(args.output, &extra)
}

impl Args {
    fn plan(&self, problem: Problem, threads: usize) -> anyhow::Result<Plan> {
        let plan = plan(problem, &self.solver, self.members.map_or(threads, usize::from), self.seed.value);
        plan.check(problem, self.timeout.is_some()).map_err(|why| self.question.refusal(why))?;
        Ok(plan)
    }
}

fn race_here(args: &Args, problem: Problem, plan: &Plan, interrupt: &Control) -> anyhow::Result<Race> {
    if args.name.is_some() {
        print_notes(&["this race is not stored, so `--name` has no effect; add --store or --access".into()]);
    }
    let started = Instant::now();
    let race = race_locally(problem, plan, args.venue.threads.count(), args.timeout, interrupt);
    let interrupted = || Race { finish: Finish::interrupted(0, started.elapsed()), winner: None };
    Ok(race.map_err(|why| args.question.refusal(why))?.unwrap_or_else(interrupted))
}

/// The `local_plan` serves if no worker is connected.
fn race_on_cluster(
    args: &Args,
    problem: Problem,
    local_plan: Plan,
    interrupt: &Control,
) -> anyhow::Result<(String, Race)> {
    let session = args.venue.connect()?;
    let race = ClusterRace {
        name: args.name.clone(),
        file: &args.question.input.file,
        problem,
        plan: &session.cluster_threads()?.map_or(Ok(local_plan), |threads| args.plan(problem, threads))?,
        timeout: args.timeout,
        board: None,
        venue: &args.venue,
    };
    session.race(&race, interrupt)
}
