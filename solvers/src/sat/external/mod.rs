//! Outside SAT solvers. The owner of a machine lists them with their command lines; a campaign can only name one.

mod family;
mod programs;
mod reply;
mod supervisor;

pub use programs::{install, listed};
pub use supervisor::supervise;

use super::clauses::{Clauses, SYMMETRY};
use crate::{Budget, Control, Run, Search, Solver, Stop, Verdict};
use problems::formats::dimacs;
use problems::params::{Domain, Parameter, Preset};
use problems::text::quote;
use problems::{Cnf, Problem};
use programs::{List, Program};
use reply::Claim;
use rustix::process::Signal;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use supervisor::{End, Job, Report};

const PROGRAM: Parameter = Parameter {
    name: "program",
    domain: Domain::Name,
    preset: Preset::Required,
    help: "its name in the file that `--programs` gives",
};

pub(super) const SOLVER: Solver = Solver {
    name: "external",
    help: "a SAT solver that the machine's owner has listed",
    // Its word for "unsatisfiable" is taken. A local search never gives it.
    complete: |_| true,
    cost_unit: "milliseconds",
    parameters: &[PROGRAM, SYMMETRY],
    measures: &["steps"],
    prepare: |params| Box::new(External { name: params.get(PROGRAM.name).to_string(), clauses: Clauses::new(params) }),
    ..super::BASE
};

/// MiniSat refuses a seed of 0, and CaDiCaL one above this.
const LARGEST_SEED: usize = 2_000_000_000;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

struct External {
    name: String,
    clauses: Clauses,
}

impl Search for External {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        if run.attempt == 0 {
            self.clauses.load(problem)?;
        }
        match self.ask(self.clauses.cnf(problem), run)? {
            Claim::Satisfiable(model) => Ok(self.clauses.decode(problem, model)),
            Claim::Unsatisfiable => Ok(Verdict::Insoluble),
            Claim::Unknown => Err(Stop::Exhausted),
        }
    }
}

impl External {
    fn ask(&self, cnf: &Cnf, run: &mut Run) -> Result<Claim, Stop> {
        let (list, program) = programs::find(&self.name).map_err(|why| Stop::Failed(why.into()))?;
        let scratch = tempfile::Builder::new().prefix("phasesweep-").tempdir().map_err(cannot_run)?;
        let folder = &std::path::absolute(scratch.path()).map_err(cannot_run)?;
        let formula = File::create(folder.join(supervisor::FORMULA));
        formula.and_then(|file| dimacs::write_cnf(file, cnf)).map_err(cannot_run)?;
        let job = toml::to_string(&job(program, folder, run)).map_err(cannot_run)?;
        fs::write(folder.join(supervisor::JOB), job).map_err(cannot_run)?;
        let report = run_supervised(list, folder, run.budget.control())?;
        account(&report, &mut run.budget)?;
        let text =
            |name| fs::read(folder.join(name)).map_or_else(|_| String::new(), |it| String::from_utf8_lossy(&it).into());
        let stdout = text(supervisor::STDOUT);
        run.measure("steps", program.steps.as_ref().and_then(|label| reply::count_after(&stdout, label)));
        let last_words = || {
            let stderr = text(supervisor::STDERR);
            let line = stderr.lines().rfind(|line| !line.trim().is_empty());
            line.map(|line| format!(", and said {}", quote(line))).unwrap_or_default()
        };
        let claim = match report.end {
            End::Exited(code @ (0 | 10 | 20)) => reply::read(&stdout, &text(supervisor::RESULT), code, cnf.vars),
            End::Exited(code) => Err(format!("exited with code {code}{}", last_words())),
            End::Signalled(signal) => Err(format!("was ended by signal {signal}{}", last_words())),
            End::Fault(fault) => Err(fault),
            End::OutOfTime | End::Abandoned => unreachable!("neither gets this far"),
        };
        claim.map_err(|fault| Stop::Failed(format!("the program {fault}").into()))
    }
}

fn job(program: &Program, folder: &Path, run: &mut Run) -> Job {
    let seed = (1 + run.rng.below(LARGEST_SEED)).to_string();
    let [formula, result] =
        [supervisor::FORMULA, supervisor::RESULT].map(|name| folder.join(name).display().to_string());
    let fill = |word: &String| {
        word.replace(programs::SEED, &seed).replace(programs::FILE, &formula).replace(programs::OUTPUT, &result)
    };
    let by_cutoff = Duration::from_millis(run.budget.steps_left());
    Job {
        words: program.words.iter().map(fill).collect(),
        formula_on_stdin: !program.words.iter().any(|word| word.contains(programs::FILE)),
        cpu_limit: run.budget.time_left().map_or(by_cutoff, |left| left.min(by_cutoff)),
        memory_mib: program.memory_mib,
    }
}

fn run_supervised(list: &List, folder: &Path, control: &Control) -> Result<Report, Stop> {
    let mut command = Command::new(&list.supervisor[0]);
    // In a group of its own, it outlasts a signal to the worker's group.
    command.args(&list.supervisor[1..]).arg(folder).current_dir(&list.folder).process_group(0);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().map_err(cannot_run)?;
    let (mut pause, mut is_parked) = (POLL_INTERVAL, false);
    // Only the supervisor knows the program's time, so only it may end the run for that.
    while child.try_wait().map_err(cannot_run)?.is_none() {
        if control.is_cancelled() {
            // Waiting closes the pipe first.
            child.wait().map_err(cannot_run)?;
            return Err(Stop::Cancelled);
        }
        if control.is_parked() != is_parked {
            is_parked = !is_parked;
            // The supervisor may have ended meanwhile.
            let _ = child.stdin.as_ref().expect("it is piped").write_all(&[is_parked.into()]);
        }
        std::thread::sleep(pause);
        pause = (pause + pause / 8).min(20 * POLL_INTERVAL);
    }
    if let Some(signal) = child.wait().map_err(cannot_run)?.signal() {
        return Ok(Report { cpu: Duration::ZERO, end: End::Signalled(signal) });
    }
    let report = fs::read_to_string(folder.join(supervisor::REPORT)).map_err(cannot_run)?;
    toml::from_str(&report).map_err(cannot_run)
}

/// Charges the program's CPU time. An answer counts only if the program has also ended within its limits.
fn account(report: &Report, budget: &mut Budget) -> Result<(), Stop> {
    let cutoff_is_nearer = budget.time_left().is_none_or(|left| left.as_millis() > budget.steps_left().into());
    budget.charge(report.cpu);
    let recorded = budget.record(report.cpu.as_micros().div_ceil(1000) as u64);
    if report.end == End::OutOfTime || recorded.is_err() || budget.time_left() == Some(Duration::ZERO) {
        if !cutoff_is_nearer {
            return Err(Stop::Timeout);
        }
        budget.record(budget.steps_left())?;
        return Err(Stop::Cutoff);
    }
    if report.end == End::Signalled(Signal::TERM.as_raw()) {
        // Slurm and systemd signal every process of a job. If the worker is stopping too, the run is not to blame.
        for _ in 0..1000 {
            std::thread::sleep(POLL_INTERVAL);
            budget.poll()?;
        }
    }
    Ok(())
}

fn cannot_run(error: impl std::fmt::Display) -> Stop {
    Stop::Failed(format!("cannot run the program from {}: {error}", std::env::temp_dir().display()).into())
}
