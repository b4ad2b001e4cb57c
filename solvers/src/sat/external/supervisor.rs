//! The process that stands between a worker and an outside program.
//!
//! It holds the program to its limits and kills whatever it leaves behind. Its standard input is a pipe from the
//! worker, which closes however the worker ends, so even `kill -9` leaves nothing running. A byte 1 on that pipe parks
//! the program, and a 0 lets it go on.

use super::family;
use crate::Control;
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, wait};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// The files in a run's folder.
pub(super) const JOB: &str = "job.toml";
pub(super) const REPORT: &str = "report.toml";
pub(super) const FORMULA: &str = "formula.cnf";
pub(super) const RESULT: &str = "result";
pub(super) const STDOUT: &str = "stdout";
pub(super) const STDERR: &str = "stderr";

const CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// Enough for a model of the largest formula.
const MOST_OUTPUT_BYTES: u64 = 2 << 30;

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub words: Vec<String>,
    pub formula_on_stdin: bool,
    pub cpu_limit: Duration,
    pub memory_mib: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub cpu: Duration,
    pub end: End,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum End {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    /// What the program did or failed to do.
    Fault(String),
    /// The worker is gone, or no longer wants the run.
    Abandoned,
}

/// What the supervisor hears without polling.
enum Event {
    Ended(End),
    Parked(bool),
}

/// Runs the job in `folder`, as the only work of this process. Cancelling `control` ends it as SIGTERM would.
pub fn supervise(folder: &Path, control: &Control) -> io::Result<()> {
    let job: Job = toml::from_str(&fs::read_to_string(folder.join(JOB))?).map_err(io::Error::other)?;
    family::adopt_orphans()?;
    let end = match start(&job, folder) {
        Ok(program) => {
            let end = watch(&job, folder, &listen(program), control);
            // The group may be empty already.
            let _ = kill_process_group(program, Signal::KILL);
            family::kill_all();
            end
        }
        Err(error) => End::Fault(format!("cannot be started: {error}")),
    };
    if end == End::Abandoned {
        return fs::remove_dir_all(folder);
    }
    let report = Report { cpu: family::cpu_of_the_dead(), end };
    fs::write(folder.join(REPORT), toml::to_string(&report).map_err(io::Error::other)?)
}

fn start(job: &Job, folder: &Path) -> io::Result<Pid> {
    let mut command = Command::new(&job.words[0]);
    command.args(&job.words[1..]).process_group(0);
    command.stdin(if job.formula_on_stdin { File::open(folder.join(FORMULA))?.into() } else { Stdio::null() });
    command.stdout(File::create(folder.join(STDOUT))?).stderr(File::create(folder.join(STDERR))?);
    Ok(Pid::from_child(&command.spawn()?))
}

/// Listens for the end of the program, and to the pipe from the worker.
fn listen(program: Pid) -> Receiver<Event> {
    let (from_program, events) = channel();
    let from_worker = from_program.clone();
    std::thread::spawn(move || {
        let mut ended = std::iter::from_fn(|| rustix::io::retry_on_intr(|| wait(WaitOptions::empty())).ok()?);
        let (_, status) = ended.find(|&(process, _)| process == program)?;
        let end = status.exit_status().map(End::Exited).or(status.terminating_signal().map(End::Signalled))?;
        from_program.send(Event::Ended(end)).ok()
    });
    std::thread::spawn(move || {
        for byte in io::stdin().lock().bytes().map_while(Result::ok) {
            from_worker.send(Event::Parked(byte == 1))?;
        }
        from_worker.send(Event::Ended(End::Abandoned))
    });
    events
}

fn watch(job: &Job, folder: &Path, events: &Receiver<Event>, control: &Control) -> End {
    // A program that only sleeps would never spend its CPU time, so it may also lie idle only for that long.
    const LEAST_PATIENCE: Duration = Duration::from_secs(1);
    let (mut cpu, mut idle, mut is_parked) = (Duration::ZERO, Duration::ZERO, false);
    loop {
        let asleep_since = Instant::now();
        match events.recv_timeout(CHECK_INTERVAL) {
            Ok(Event::Ended(end)) => return end,
            Ok(Event::Parked(parked)) => {
                is_parked = parked;
                family::signal_all(if parked { Signal::STOP } else { Signal::CONT });
                continue;
            }
            Err(_) => {}
        }
        let usage = family::usage();
        if !is_parked && !usage.busy && usage.cpu == cpu {
            idle += asleep_since.elapsed();
        }
        cpu = usage.cpu;
        let written: u64 =
            [STDOUT, STDERR, RESULT].iter().flat_map(|name| folder.join(name).metadata()).map(|file| file.len()).sum();
        if control.is_cancelled() {
            return End::Signalled(Signal::TERM.as_raw());
        } else if cpu > job.cpu_limit || idle > job.cpu_limit.max(LEAST_PATIENCE) {
            return End::OutOfTime;
        } else if usage.memory_bytes >> 20 > job.memory_mib {
            return End::Fault(format!("used more than {} MiB of memory; raise its `memory_mib`", job.memory_mib));
        } else if written > MOST_OUTPUT_BYTES {
            return End::Fault(format!("wrote more than {} GiB; make it quieter", MOST_OUTPUT_BYTES >> 30));
        }
    }
}
