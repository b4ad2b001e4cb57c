//! `phasesweep solve`.

use crate::answer::Shown;
use crate::options::{RunLimits, Seed};
use crate::output::{Output, print_notes};
use crate::programs::Programs;
use crate::question::Question;
use problems::{Instance, Problem};
use solvers::bounds::Bound;
use solvers::{Budget, Control, Finish, Runner, Spec};
use std::process::ExitCode;

/// Runs one solver on one file
///
/// Exits 10 if the problem is soluble, 20 if it is insoluble, and 0 if a limit or Ctrl-C leaves that unknown.
#[derive(clap::Args)]
#[command(after_help = "Example: phasesweep solve examples.pla -k 3 --solver partition:restarts=luby --timeout 10s")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// A solver and its parameters, such as `walksat:noise=0.25`; `phasesweep solvers` lists them [default: `exact`
    /// for examples, `cdcl` for CNF]
    #[arg(long, value_name = "SPEC")]
    solver: Option<Spec>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    limits: RunLimits,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.programs.install()?;
    let loaded = args.question.input.load()?;
    let spec = args.solver.clone().unwrap_or_else(|| Spec::default_for(loaded.instance.kind()));
    let problem = args.question.problem(&loaded, &spec)?;
    let finish = solve(&args, &spec, problem, crate::interrupt::control()?);
    Shown::of_file(&loaded, &spec, &finish).conclude(args.output, &[])
}

fn solve(args: &Args, spec: &Spec, problem: Problem, control: Control) -> Finish {
    if let (Instance::Examples(examples), Some(k)) = (problem.instance, problem.k)
        && let Some(bound) = Bound::find(examples, k)
    {
        print_notes(&[bound.to_string()]);
        // A solver that is named runs anyway: its cost is what the user asks for.
        if args.solver.is_none() {
            return bound.finish(examples, k, &mut Budget::new(args.limits.into(), control));
        }
    }
    let mut runner = Runner::with_control(spec, control);
    runner.run(problem, args.seed.value, args.limits.into()).unwrap_or_else(|| {
        let (cost, time) = runner.spent();
        Finish::interrupted(cost, time)
    })
}
