//! `phasesweep solve`.

use crate::answer::Shown;
use crate::input::Input;
use crate::output::{Output, print_notes};
use crate::programs::Programs;
use problems::text::{parse_count, parse_duration};
use problems::{Instance, Problem};
use solvers::bounds::Bound;
use solvers::{Budget, Control, Finish, Limits, Runner, Spec, Status};
use std::process::ExitCode;
use std::time::Duration;

/// Runs one solver on one file
///
/// Exits 10 if the problem is soluble, 20 if it is insoluble, and 0 if a limit or Ctrl-C leaves that unknown.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The most terms allowed; for a graph, the most colors
    #[arg(short, value_parser = parse_count)]
    k: Option<u64>,
    /// A solver and its parameters, such as `walksat:noise=0.25` [default: `exact` for examples, `cdcl` for CNF]
    #[arg(long, value_name = "SPEC")]
    solver: Option<Spec>,
    /// The seed of the run's random stream
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// Give up after this many of the solver's steps
    #[arg(long, value_name = "STEPS", value_parser = parse_count)]
    cutoff: Option<u64>,
    /// Give up after this much CPU time, such as 500ms, 10s or 2h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.programs.install()?;
    let loaded = args.input.load()?;
    let problem = Problem { instance: &loaded.instance, k: args.k.map(|k| k as usize) };
    let spec = args.solver.clone().unwrap_or_else(|| Spec::default_for(loaded.instance.kind()));
    admit(&spec, problem).map_err(|why| anyhow::anyhow!("{}: {why}", args.input.file.display()))?;
    let (limits, control) = (Limits { cutoff: args.cutoff, timeout: args.timeout }, crate::interrupt::control()?);
    let mut settled = None;
    if let (Instance::Examples(examples), Some(k)) = (problem.instance, problem.k)
        && let Some(bound) = Bound::find(examples, k)
    {
        print_notes(&[bound.to_string()]);
        // A solver that is named runs anyway: its cost is what the user asks for.
        settled = args.solver.is_none().then(|| bound.finish(examples, k, &mut Budget::new(limits, control.clone())));
    }
    let finish = settled.unwrap_or_else(|| search(&spec, problem, args.seed, limits, control));
    Shown::of_file(&loaded, &spec, &finish).conclude(args.output, &[])
}

pub fn admit(spec: &Spec, problem: Problem) -> Result<(), String> {
    let kind = problem.instance.kind();
    spec.admits(kind, true)?;
    match (problem.instance, problem.k) {
        (Instance::Cnf(_), Some(_)) => Err("a CNF formula has no terms to limit; leave out `-k`".into()),
        (_, k) => {
            spec.admits(kind, k.is_some()).map_err(|why| format!("{why}; give `-k K`, or let `minimize` find it"))
        }
    }
}

fn search(spec: &Spec, problem: Problem, seed: u64, limits: Limits, control: Control) -> Finish {
    let mut runner = Runner::with_control(spec, control);
    runner.run(problem, seed, limits).unwrap_or_else(|| Finish {
        status: Status::Unknown,
        reason: "interrupted".into(),
        cost: runner.budget().steps(),
        time: runner.budget().time(),
        answer: None,
        measures: Vec::new(),
    })
}
