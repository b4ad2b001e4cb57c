//! What `launch` would run, and what it refuses. No engine is called.

use super::{STORE, quoted};
use crate::support::{Lab, Running, assert_mentions};
use std::process::Command;

const SECRET: &str = "0123456789abcdef";

fn write_access(lab: &Lab, name: &str, address: &str, role: &str) {
    lab.write(name, format!("address = '{address}'\nrole = '{role}'\nsecret = '{SECRET}'\ncertificate = ''\n"));
}

#[test]
fn another_machine_is_never_given_a_loopback_address() {
    let lab = Lab::new();
    for host in ["127.0.0.1", "127.8.0.3", "LocalHost", "a.localhost", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0", "[::]"]
    {
        write_access(&lab, "phasesweep-store/worker.access", &format!("{host}:7420"), "worker");
        for engine in ["slurm", "ssh localhost node.invalid"] {
            assert_mentions(&lab.fails(&format!("launch {engine} --dry-run")), &["loopback", "--advertise"]);
            lab.ok(&format!("launch {engine} --dry-run --allow-loopback"));
        }
        lab.ok("launch ssh localhost me@127.0.0.1 --dry-run");
    }
}

#[test]
fn only_a_workers_access_file_is_handed_out() {
    let lab = Lab::new();
    write_access(&lab, "client.access", "login.invalid:7420", "client");
    for engine in ["slurm", "ssh node.invalid"] {
        let refusal = lab.fails(&format!("launch {engine} --dry-run --access client.access"));
        assert!(refusal.contains("`worker.access`") && !refusal.contains(SECRET), "{refusal}");
        assert_mentions(&lab.fails(&format!("launch {engine} --dry-run")), &["worker.access", "coordinator"]);
    }
    assert!(!lab.path("phasesweep-store").exists());
}

#[test]
fn a_dry_run_is_a_shell_script_that_keeps_every_word_and_holds_no_secret() {
    let lab = Lab::new();
    write_access(&lab, &format!("{STORE}/worker.access"), "login.invalid:7420", "worker");
    let (odd, access) = (quoted(STORE), lab.path(STORE).canonicalize().unwrap().join("worker.access"));
    let played = |engine: &str| {
        let script = lab.ok(&format!("launch {engine} --store {odd} --binary {odd} --threads 4 --dry-run -- -x {odd}"));
        assert!(!script.contains(SECRET), "{script}");
        // Functions stand in for the engines, and print their arguments and their input.
        let stand_ins = r#"sbatch() { printf '%s\n' "$@"; cat; }; ssh() { sbatch "$@"; }"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{stand_ins}\n{script}")]).current_dir(lab.path(""));
        Running::new(&mut shell).wait().exits(0).stdout
    };
    let words =
        |text: &str, start: &str| shlex::split(text.lines().find(|line| line.starts_with(start)).unwrap()).unwrap();

    let job = played("slurm --workers 50");
    assert_mentions(&job, &[&format!("\n-x\n{STORE}\n"), "#SBATCH --array=0-49\n", "#SBATCH --cpus-per-task=4\n"]);
    assert_eq!(words(&job, "exec ")[1..5], [STORE, "worker", "--access", access.to_str().unwrap()]);

    let login = played("ssh me@node.invalid");
    assert_mentions(&login, &[&format!("-x\n{STORE}\n"), "\n--\nme@node.invalid\n", SECRET]);
    assert_eq!(words(&login, "sh ")[4..], [STORE, "worker", "--access", "-", "--idle-exit", "5m", "--threads", "4"]);
    assert!(!lab.path("injected").exists());
}

#[test]
fn malformed_arguments_and_a_missing_engine_are_named() {
    let lab = Lab::new();
    write_access(&lab, "phasesweep-store/worker.access", "login.invalid:7420", "worker");
    for arguments in ["ssh", "ssh 'a b'", "ssh a,b", "ssh me@-x", "slurm --workers 0", "slurm --binary 'a\nSCRIPT'"] {
        lab.run(&format!("launch {arguments} --dry-run")).exits(2);
    }
    let without_slurm = Running::new(lab.command("launch slurm").env("PATH", lab.path(""))).wait().exits(1);
    assert_mentions(&without_slurm.stderr, &["`sbatch`", "PATH"]);
}
