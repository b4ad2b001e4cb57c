//! Workers on other machines, placed there by Slurm or ssh.
//!
//! A secret travels only as a file or on standard input: never in a command line, a job script or the environment.

pub mod slurm;
pub mod ssh;

use crate::cluster::{Place, Target};
use crate::options::Threads;
use crate::output::Output;
use anyhow::{Context, bail, ensure};
use problems::text::{parse_duration, quote};
use proto::access::{Access, Role};
use std::io::Write;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// What every way of launching takes.
#[derive(clap::Args)]
pub struct Launch {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    threads: Threads,
    /// A worker leaves when it has had no work for this long
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = parse_duration)]
    idle_exit: Duration,
    /// Where phasesweep is on the workers' machines [default: where it is here]
    #[arg(long, value_name = "PATH", value_parser = parse_word)]
    binary: Option<String>,
    /// The list of external programs, on the workers' machines
    #[arg(long, value_name = "FILE", value_parser = parse_word)]
    programs: Option<String>,
    /// Hand out a loopback address, because the workers run on this machine or reach it through a tunnel
    #[arg(long)]
    allow_loopback: bool,
    /// Print the commands instead of running them
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: Output,
}

impl Launch {
    /// The workers' access file and its content, if it is of use on `elsewhere`, the machines that are not this one.
    fn access(&self, elsewhere: Option<&str>) -> anyhow::Result<(PathBuf, Access)> {
        let path = match self.target.place()? {
            Place::Store(folder) => folder.join(Role::Worker.file_name()),
            Place::AccessFile(file) => file,
        };
        let access = Access::read_as(&path, Role::Worker)?;
        let host = access.address.rsplit_once(':').map_or(&*access.address, |(host, _)| host);
        if let Some(machines) = elsewhere.filter(|_| is_loopback(host) && !self.allow_loopback) {
            bail!(
                "{}: the coordinator's address {} is a loopback address, which {machines} cannot reach; start it with \
                 `--listen 0.0.0.0:7420 --advertise HOST`, or give `--allow-loopback` if the workers run on this machine",
                path.display(),
                quote(&access.address)
            );
        }
        Ok((path, access))
    }

    /// The command line of a worker, but for its threads.
    fn worker(&self, access: &str) -> anyhow::Result<Vec<String>> {
        let binary = match &self.binary {
            Some(binary) => binary.clone(),
            None => absolute(&std::env::current_exe().context("cannot find this program; give `--binary`")?)?,
        };
        let idle_exit = humantime::format_duration(self.idle_exit).to_string().replace(' ', "");
        let mut words =
            vec![binary, "worker".into(), "--access".into(), access.into(), "--idle-exit".into(), idle_exit];
        words.extend(self.programs.iter().flat_map(|file| ["--programs".into(), file.clone()]));
        Ok(words)
    }
}

/// Whether `host` means "this machine" to whoever reads it.
fn is_loopback(host: &str) -> bool {
    let host = host.trim_matches(['[', ']', '.']).to_lowercase();
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host.starts_with("localhost.") || host.rsplit('.').next() == Some("localhost"),
    }
}

/// Text that quoting keeps as one word in every shell. A line break could also end a script's here-document.
fn parse_word(text: &str) -> Result<String, String> {
    if text.is_empty() || text.contains(char::is_control) {
        return Err(format!("{} is empty or holds a control character; use a plainer name", quote(text)));
    }
    Ok(text.into())
}

fn absolute(path: &Path) -> anyhow::Result<String> {
    let path = std::path::absolute(path)?;
    let text = path.to_str().with_context(|| format!("{}: the path is not UTF-8; rename it", path.display()))?;
    parse_word(text).map_err(anyhow::Error::msg)
}

/// `words` as one line that a shell splits into the same words again.
fn shell_line(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).expect("no argument holds a zero byte")
}

/// Runs `words` with `input` on its standard input, and gives its output, or what it said when it failed.
fn run(words: &[String], input: &str) -> anyhow::Result<String> {
    let (program, mut command) = (&words[0], Command::new(&words[0]));
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().with_context(|| format!("cannot run `{program}`; install it, or add it to PATH"))?;
    // If it fails before it reads, its own message says more than a broken pipe does.
    let _ = child.stdin.take().expect("it is piped").write_all(input.as_bytes());
    let ended = child.wait_with_output()?;
    let said = String::from_utf8_lossy(&ended.stderr);
    let said = said.trim().lines().map(analysis::output::printable).collect::<Vec<_>>().join("\n  ");
    ensure!(ended.status.success(), "`{program}` failed ({})\n  {said}", ended.status);
    if !said.is_empty() {
        eprintln!("{said}");
    }
    Ok(String::from_utf8_lossy(&ended.stdout).into())
}
