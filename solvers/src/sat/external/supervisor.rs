//! The process that stands between a worker and an outside program.
//!
//! It holds the program to its limits and kills whatever it leaves behind. Its standard input is a pipe from the
//! worker, which closes however the worker ends, so even `kill -9` leaves nothing running.

use super::family;
use crate::Control;
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, wait};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io;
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

/// The ends that need no polling: that of the program, and that of the pipe from the worker.
fn listen(program: Pid) -> Receiver<End> {
    let (exited, ends) = channel();
    let abandoned = exited.clone();
    std::thread::spawn(move || {
        let mut ended = std::iter::from_fn(|| rustix::io::retry_on_intr(|| wait(WaitOptions::empty())).ok()?);
        let (_, status) = ended.find(|&(process, _)| process == program)?;
        exited.send(status.exit_status().map(End::Exited).or(status.terminating_signal().map(End::Signalled))?).ok()
    });
    std::thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandoned.send(End::Abandoned)
    });
    ends
}

fn watch(job: &Job, folder: &Path, ends: &Receiver<End>, control: &Control) -> End {
    // A program that only sleeps would never spend its CPU time, so it may also lie idle only for that long.
    const LEAST_PATIENCE: Duration = Duration::from_secs(1);
    let (mut cpu, mut idle) = (Duration::ZERO, Duration::ZERO);
    loop {
        let asleep_since = Instant::now();
        if let Ok(end) = ends.recv_timeout(CHECK_INTERVAL) {
            return end;
        }
        let usage = family::usage();
        if !usage.busy && usage.cpu == cpu {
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
