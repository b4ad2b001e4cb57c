//! A scratch folder in which to run the program.

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::{NamedTempFile, TempDir};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_phasesweep");

/// Generous, because it only ends a test that has already failed.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Lab(TempDir);

impl Lab {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with the arguments of `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("PHASESWEEP_STORE").env_remove("PHASESWEEP_ACCESS");
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running::new(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> Ended {
        self.start(line).wait()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).exits(0).stdout
    }

    /// The standard error of a command that must exit 1.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        self.run(line).exits(1).stderr
    }

    /// The rows that a command prints as JSON.
    #[track_caller]
    pub fn rows(&self, line: &str) -> Vec<Value> {
        serde_json::from_str(&self.ok(&format!("{line} --format json"))).unwrap()
    }
}

/// A process that is killed when its test ends.
pub struct Running {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    pub fn new(command: &mut Command) -> Self {
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        Self { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into()
    }

    #[track_caller]
    pub fn wait(mut self) -> Ended {
        let status = eventually("the program ends", || self.child.try_wait().unwrap());
        Ended { code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("--- standard error of process {}:\n{}", self.child.id(), self.stderr());
        }
    }
}

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{:.2000}\n{:.4000}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Asks `probe` again and again until it has a value.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep((started.elapsed() / 8).clamp(Duration::from_millis(1), Duration::from_millis(50)));
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text:.4000}");
    }
}

/// A public file with a known answer. Tests that read one are `#[ignore]`d, and run with `--include-ignored`.
pub fn public_data(name: &str) -> String {
    format!("{}/{name}", std::env::var("PHASESWEEP_DATA").expect("PHASESWEEP_DATA names the folder of public data"))
}
