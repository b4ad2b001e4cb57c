//! The program under test, in a scratch folder, and what Linux says that its processes use.

use anyhow::{Context, ensure};
use proto::access::{Access, Role};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The cell whose runs take a few microseconds.
pub fn tiny_runs(instances: u64) -> String {
    format!("problem = {{ family = 'dnf', k = 3, pos = 10, neg = 10, vars = 10, instances = {instances} }}")
}

/// Runs that do not end.
pub const ENDLESS: &str = "problem = { family = 'dnf', k = 9, pos = 200, neg = 200, vars = 150, instances = 1e6 }\nsolver = { name = 'partition' }";

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The seconds until `condition` holds.
pub fn until(mut condition: impl FnMut() -> bool) -> f64 {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(600), "the program has hung");
        std::thread::sleep(Duration::from_micros(200));
    }
    started.elapsed().as_secs_f64()
}

fn check(status: ExitStatus, line: &str) -> anyhow::Result<()> {
    ensure!(matches!(status.code(), Some(0 | 10 | 20)), "`phasesweep {line}` failed");
    Ok(())
}

pub struct Program {
    path: PathBuf,
    folder: TempDir,
}

impl Program {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let path = path
            .canonicalize()
            .with_context(|| format!("{}: build it with `cargo build --release`", path.display()))?;
        // Beside the program, since the temporary folder may be in memory, where a sync costs nothing.
        Ok(Self { folder: TempDir::new_in(path.with_file_name(""))?, path })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> anyhow::Result<()> {
        Ok(fs::write(self.file(name), text)?)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.path);
        command.args(line.split(' ')).current_dir(self.folder.path()).stderr(Stdio::null());
        command
    }

    /// Its output is dropped, unless the line ends in `> FILE`.
    pub fn start(&self, line: &str) -> anyhow::Result<Process> {
        let (line, out) = match line.split_once(" > ") {
            Some((line, file)) => (line, fs::File::create(self.file(file))?.into()),
            None => (line, Stdio::null()),
        };
        Ok(Process(self.command(line).stdout(out).spawn()?))
    }

    pub fn output(&self, line: &str) -> anyhow::Result<String> {
        let output = self.command(line).output()?;
        check(output.status, line)?;
        Ok(String::from_utf8(output.stdout)?)
    }

    /// The wall seconds of a command, and its peak memory in MiB.
    pub fn time(&self, line: &str) -> anyhow::Result<(f64, f64)> {
        let (started, mut process, mut peak) = (Instant::now(), self.start(line)?, 0.0);
        loop {
            if let Some(status) = process.0.try_wait()? {
                check(status, line)?;
                return Ok((started.elapsed().as_secs_f64(), peak));
            }
            peak = process.peak_mib().unwrap_or(peak);
            std::thread::sleep((started.elapsed() / 200).clamp(Duration::from_micros(200), Duration::from_millis(5)));
        }
    }

    /// A coordinator of the default store with so many one-thread workers, once they have all joined.
    pub fn cluster(&self, workers: usize) -> anyhow::Result<(Process, Vec<Process>)> {
        let coordinator = self.start("coordinator --listen 127.0.0.1:0")?;
        until(|| self.access(Role::Client).is_ok());
        let workers = (0..workers).map(|_| self.start("worker --threads 1")).collect::<Result<Vec<_>, _>>()?;
        until(|| self.output("workers --format csv").is_ok_and(|rows| rows.lines().count() > workers.len()));
        Ok((coordinator, workers))
    }

    pub fn access(&self, role: Role) -> anyhow::Result<Access> {
        Ok(Access::read(&self.file("phasesweep-store").join(role.file_name()))?)
    }
}

/// A process that is killed when it is dropped.
pub struct Process(Child);

impl Process {
    fn about(&self, what: &str) -> PathBuf {
        format!("/proc/{}/{what}", self.0.id()).into()
    }

    pub fn peak_mib(&self) -> Option<f64> {
        let status = fs::read_to_string(self.about("status")).ok()?;
        let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(kibibytes / 1024.0)
    }

    /// User and system time, which Linux counts in hundredths of a second.
    pub fn cpu_seconds(&self) -> f64 {
        let stat = fs::read_to_string(self.about("stat")).unwrap_or_default();
        let after_name = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        after_name.skip(11).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
    }

    /// A worker's threads that have a lease. Each ends with its last lease.
    pub fn solver_threads(&self) -> usize {
        let threads = fs::read_dir(self.about("task")).into_iter().flatten().flatten();
        threads.filter(|thread| fs::read(thread.path().join("comm")).is_ok_and(|name| name == b"solver\n")).count()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
