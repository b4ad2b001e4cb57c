use super::{STORE, Waiting, free_port, quoted};
use crate::support::{Lab, PROGRAM, Running, assert_mentions, eventually};
use rustix::process::{Pid, Signal, kill_process};
use std::net::TcpStream;
use std::process::Command;

/// Starts an sshd on loopback that knows only a key made here. ssh reaches it with `-F ssh/config`.
fn start_sshd(lab: &Lab) -> Running {
    let (folder, port) = (lab.path("ssh"), free_port());
    let folder = folder.display();
    let server = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\nPidFile none\n\
         AuthenticationMethods publickey\nStrictModes no\nSetEnv TMPDIR={folder} HOME={folder}\n"
    );
    lab.write("ssh/sshd_config", server);
    for key in ["host", "user"] {
        let mut keygen = Command::new("ssh-keygen");
        Running::new(keygen.args(["-q", "-t", "ed25519", "-N", "", "-f", &format!("{folder}/{key}")])).wait().exits(0);
    }
    lab.write("ssh/known_hosts", format!("[127.0.0.1]:{port} {}", lab.read("ssh/host.pub")));
    let client = format!("IdentityFile {folder}/user\nIdentityAgent none\nUserKnownHostsFile {folder}/known_hosts\n");
    lab.write("ssh/config", format!("Port {port}\n{client}"));
    // As root, sshd needs this empty folder, which its service would have made.
    let _ = std::fs::create_dir("/run/sshd");
    let sshd = Running::new(Command::new("/usr/sbin/sshd").args(["-D", "-e", "-f", &format!("{folder}/sshd_config")]));
    eventually("sshd listens", || TcpStream::connect(("127.0.0.1", port)).ok());
    sshd
}

#[test]
#[ignore = "needs sshd"]
fn workers_outlive_ssh_and_complete_a_campaign() {
    let lab = Lab::new();
    let (_sshd, waiting) = (start_sshd(&lab), Waiting::start(&lab));
    let launch = |hosts: &str, binary: &str| {
        let options = format!("{} --threads 1 --idle-exit 3m --binary {} --format json", waiting.store, quoted(binary));
        lab.run(&format!("launch ssh {hosts} {options} -- -F ssh/config"))
    };
    let binary = lab.path(STORE).join("phasesweep");
    let missing = launch("127.0.0.1", binary.to_str().unwrap()).exits(1);
    assert_mentions(&missing.stderr, &["127.0.0.1", "No such file", "`--binary`"]);

    std::os::unix::fs::symlink(PROGRAM, &binary).unwrap();
    let launched = launch("127.0.0.1 no-such-user@127.0.0.1 127.0.0.1", binary.to_str().unwrap()).exits(1);
    assert_mentions(&launched.stderr, &["no-such-user@127.0.0.1", "Permission denied", "1 of 3 hosts"]);
    waiting.assert_completes();
    eventually("both workers are connected", || (waiting.workers().len() == 2).then_some(()));
    for worker in launched.json().as_array().unwrap() {
        for file in [format!("/proc/{}/cmdline", worker["pid"]), worker["log"].as_str().unwrap().into()] {
            let text = std::fs::read_to_string(file).unwrap();
            assert!(!text.is_empty() && !text.contains(&waiting.secret), "{text}");
        }
        kill_process(Pid::from_raw(worker["pid"].as_i64().unwrap() as i32).unwrap(), Signal::TERM).unwrap();
    }
    eventually("the workers have left", || waiting.workers().is_empty().then_some(()));
}
