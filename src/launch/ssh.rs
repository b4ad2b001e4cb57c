//! A worker on each of some hosts, started through ssh.

use super::{Launch, is_loopback, shell_line};
use crate::output::say;
use analysis::Table;
use anyhow::{Context, ensure};
use problems::Value;
use problems::text::quote;

/// Starts its arguments in the background on its own standard input, and prints their process and log. If they fail
/// within a second, it fails with their log. It is one line, since the login shell may be a csh.
const DETACH: &str = concat!(
    r#"log=$(mktemp "${TMPDIR:-/tmp}/phasesweep-worker.XXXXXX") || exit; "#,
    r#"exec 3<&0; nohup "$@" <&3 >"$log" 2>&1 3<&- & pid=$!; sleep 1; "#,
    r#"kill -0 $pid 2>/dev/null || wait $pid || { cat "$log" >&2; rm "$log"; exit 1; }; "#,
    r#"echo; echo "$pid $log""#,
);

/// Hosts contacted at once. By default, an sshd that serves as a jump host drops some beyond ten.
const AT_ONCE: usize = 10;

/// Starts a worker on each host, which stays when ssh returns and leaves when it is idle
///
/// The access file travels on ssh's standard input, so the hosts need no shared file system. ssh must be able to log
/// in without asking anything.
#[derive(clap::Args)]
#[command(
    mut_arg("threads", |arg| arg.help("The threads of each worker [default: the cores of its host]")),
    after_help = "Example: phasesweep launch ssh node1 me@node2 -- -i ~/.ssh/cluster"
)]
pub struct Args {
    /// A host as ssh names it; one that is named twice gets two workers
    #[arg(required = true, value_name = "HOST", value_parser = parse_host)]
    hosts: Vec<String>,
    #[command(flatten)]
    launch: Launch,
    /// Options for ssh
    #[arg(last = true, value_name = "SSH_OPTION")]
    ssh: Vec<String>,
}

/// ssh may paste a host's name into a `ProxyCommand`, so it must mean nothing to a shell.
fn parse_host(text: &str) -> Result<String, String> {
    let is_plain = text.chars().all(|char| char.is_alphanumeric() || "-_.@:%/[]+".contains(char));
    let is_option = text.split('@').any(|part| part.is_empty() || part.starts_with('-'));
    if is_plain && !is_option {
        return Ok(text.into());
    }
    Err(format!("{} is no host; write HOST or USER@HOST, with spaces between hosts", quote(text)))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let elsewhere = args.hosts.iter().find(|host| !is_loopback(host.rsplit('@').next().unwrap_or(host)));
    let (path, access) = args.launch.access(elsewhere.map(|host| quote(host)).as_deref())?;
    let commands = args.hosts.iter().map(|host| command(args, host)).collect::<anyhow::Result<Vec<_>>>()?;
    if args.launch.dry_run {
        let input = shell_line(&[path.display().to_string()]);
        return Ok(commands.iter().try_for_each(|command| say(format_args!("{} < {input}", shell_line(command))))?);
    }
    let mut table = Table::new(["host", "pid", "log"]);
    for (host, started) in args.hosts.iter().zip(start_all(&commands, &access.to_toml())) {
        match started {
            Ok([pid, log]) => table.rows.push(vec![host.as_str().into(), pid, log]),
            Err(error) => eprintln!("error: {host}: {error:#}"),
        }
    }
    args.launch.output.table(&table)?;
    let (failed, all) = (commands.len() - table.rows.len(), commands.len());
    ensure!(
        failed == 0,
        "no worker started on {failed} of {all} hosts; check that ssh logs in there without asking anything, and \
         that phasesweep is where `--binary` says"
    );
    Ok(())
}

fn command(args: &Args, host: &str) -> anyhow::Result<Vec<String>> {
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    let mut remote = [words(&["sh", "-c", DETACH, "sh"]), args.launch.worker("-")?].concat();
    remote.extend(args.launch.threads.threads.iter().flat_map(|threads| ["--threads".into(), threads.to_string()]));
    // The first value of an option wins, so ours come after the user's. A terminal would echo the secret.
    let ours = words(&["-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15", "--", host, &shell_line(&remote)]);
    Ok([words(&["ssh"]), args.ssh.clone(), ours].concat())
}

/// The process and the log of each command's worker.
fn start_all(commands: &[Vec<String>], access: &str) -> Vec<anyhow::Result<[Value; 2]>> {
    let batch = |commands: &[Vec<String>]| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = commands.iter().map(|command| scope.spawn(|| start(command, access))).collect();
            threads.into_iter().map(|thread| thread.join().expect("starting does not panic")).collect::<Vec<_>>()
        })
    };
    commands.chunks(AT_ONCE).flat_map(batch).collect()
}

fn start(command: &[String], access: &str) -> anyhow::Result<[Value; 2]> {
    let printed = super::run(command, access)?;
    // A login script may have printed something before.
    let fields = printed.lines().last().and_then(|line| line.split_once(' '));
    let started = fields.and_then(|(pid, log)| Some([pid.parse::<u32>().ok()?.into(), log.into()]));
    started.with_context(|| format!("it printed {} instead of starting a worker", quote(&printed)))
}
