//! Kills, freezes, partitions and poisonous runs.

use super::{CLIENT, WORKER};
use crate::campaigns::{assert_same_runs, endless, mixed, quick, runs_done};
use crate::support::{Lab, PROGRAM, Running, eventually};
use problems::rng::Rng;
use rustix::process::Signal;
use std::process::{Command, Stdio};
use std::time::Duration;

#[test]
fn fifty_kills_of_coordinator_and_workers_amid_cancels_leave_the_rows_of_an_undisturbed_run() {
    let (lab, mut rng) = (Lab::new(), Rng::new(0));
    let (mut coordinator, mut workers) = (lab.coordinator(""), [lab.worker(""), lab.worker("")]);
    let mut size = 0;
    for kill in 0..50 {
        // However fast the machine is, each kill must hit a campaign that is running.
        while size == 0 || lab.status(&format!("c {CLIENT}"))["state"] != "running" {
            size += 1;
            lab.write("c.toml", mixed("c", size));
            lab.ok(&format!("submit c.toml {CLIENT}"));
        }
        std::thread::sleep(Duration::from_millis(rng.below(20) as u64));
        if kill % 2 == 0 {
            let cancel = (kill % 10 == 0).then(|| lab.start(&format!("cancel c {CLIENT}")));
            std::thread::sleep(Duration::from_millis(rng.below(15) as u64));
            drop((coordinator, cancel));
            coordinator = lab.coordinator("");
            lab.ok(&format!("resume c {CLIENT}"));
        } else {
            workers[rng.below(2)] = lab.worker("");
        }
    }
    lab.ok(&format!("wait c {CLIENT}"));
    lab.ok("verify");
    assert_same_runs(&lab.runs("c"), &lab.undisturbed("c.toml", "c"));
}

/// A campaign whose one run takes until the file `go` exists, and leaves a line in `log` when it starts and ends.
fn gated(lab: &Lab) {
    lab.write("programs.toml", "[gated]\ncommand = 'sh gated.sh {file}'");
    let wait = "until test -e go; do sleep 0.02; done";
    lab.write("gated.sh", format!("echo start >>log; {wait}; echo end >>log; echo 's UNSATISFIABLE'; exit 20"));
    lab.write("log", "");
    let problem = "family = 'sat', vars = 5, ratio = 30, instances = 1";
    lab.write("c.toml", format!("problem = {{ {problem} }}\nsolver = {{ name = 'external:program=gated' }}"));
    lab.ok("submit c.toml");
}

fn await_log(lab: &Lab, lines: &str) {
    eventually("the runs have logged", || (lab.read("log") == lines).then_some(()));
}

#[test]
fn a_run_outlives_restarts_of_the_coordinator_and_is_delivered_not_repeated() {
    let lab = Lab::new();
    let coordinator = lab.coordinator("");
    gated(&lab);
    let (_worker, waiting) = (lab.worker("--programs programs.toml"), lab.start(&format!("wait c {CLIENT}")));
    eventually("the client waits", || waiting.stderr().contains("0 of 1 runs").then_some(()));
    await_log(&lab, "start\n");
    drop(coordinator);
    let coordinator = lab.coordinator("");
    lab.await_busy_threads(1);
    drop(coordinator);
    lab.write("go", "");
    await_log(&lab, "start\nend\n");
    let _coordinator = lab.coordinator("");
    waiting.wait().exits(0);
    assert_eq!(lab.read("log"), "start\nend\n");
}

#[test]
fn a_worker_that_is_frozen_past_its_heartbeat_and_wakes_counts_nothing_twice() {
    let lab = Lab::new();
    let (coordinator, frozen) = (lab.coordinator("--heartbeat-timeout 1s"), lab.worker(""));
    lab.write("c.toml", mixed("c", 10));
    lab.ok("submit c.toml");
    lab.status_when("c", |status| runs_done(status) > 0);
    frozen.signal(Signal::STOP);
    eventually("it is dropped", || coordinator.stderr().contains("its heartbeat stopped").then_some(()));
    let _other = lab.worker("");
    lab.workers_when(|workers| workers.iter().any(|worker| worker["runs_done"] != 0));
    frozen.signal(Signal::CONT);
    lab.workers_when(|workers| workers.len() == 2);
    lab.ok("wait c");
    assert_same_runs(&lab.runs("c"), &lab.undisturbed("c.toml", "c"));
}

#[test]
fn sigterm_makes_a_worker_deliver_and_return_its_runs_and_blames_none() {
    let lab = Lab::new();
    let _coordinator = lab.coordinator("--heartbeat-timeout 1h");
    for (name, campaign) in [("endless", endless("endless", 1)), ("quick", quick("quick", 1_000_000_000))] {
        lab.write("c.toml", campaign);
        lab.ok("submit c.toml");
        let mut delivered = 0;
        for _ in 0..4 {
            let worker = lab.worker("");
            lab.await_busy_threads(1);
            let before = runs_done(&lab.status(name));
            worker.signal(Signal::TERM);
            worker.wait().exits(0);
            lab.workers_when(<[_]>::is_empty);
            delivered += runs_done(&lab.status(name)) - before;
        }
        assert_eq!((delivered > 0, &lab.status(name)["runs_failed"]), (name == "quick", &0.into()));
        lab.ok(&format!("cancel {name}"));
    }
}

#[test]
fn a_run_that_kills_its_workers_fails_alone() {
    let lab = Lab::new();
    lab.write_deadly_campaign();
    let _coordinator = lab.coordinator("");
    lab.ok("submit c.toml");
    for _ in 0..2 {
        assert_eq!(lab.worker("--programs programs.toml").wait().code, None);
    }
    let _survivor = lab.worker("--programs programs.toml");
    lab.fails("wait c");
    lab.assert_only_the_deadly_run_failed();
    assert_eq!(lab.rows("workers").len(), 1);
}

#[test]
fn sigterm_ends_a_coordinator_whose_clients_are_frozen() {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 200_000));
    lab.write("never.toml", quick("never", 1));
    lab.ok("run c.toml");
    let coordinator = lab.coordinator("");
    let watcher = lab.start(&format!("submit never.toml --wait {CLIENT}"));
    let mut reader =
        lab.command(&format!("query c runs --format json {CLIENT}")).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(reader.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    lab.status_when("never", |_| true);
    watcher.signal(Signal::STOP);
    coordinator.signal(Signal::TERM);
    coordinator.wait().exits(0);
    reader.kill().and_then(|()| reader.wait()).unwrap();
    lab.ok("verify");
}

/// A network namespace that lasts as long as its test.
struct Host(String);

impl Host {
    fn new(role: &str) -> Self {
        let host = Self(format!("phasesweep-{role}-{}", std::process::id()));
        assert!(Command::new("ip").args(["netns", "add", &host.0]).status().unwrap().success());
        host
    }

    fn ip(&self, arguments: &str) {
        assert!(Command::new("ip").args(["-n", &self.0]).args(arguments.split(' ')).status().unwrap().success());
    }

    fn start(&self, lab: &Lab, line: &str) -> Running {
        let mut command = Command::new("ip");
        Running::new(command.args(["netns", "exec", &self.0, PROGRAM]).args(line.split(' ')).current_dir(lab.path("")))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = Command::new("ip").args(["netns", "delete", &self.0]).status();
    }
}

#[test]
#[ignore = "needs root and iproute2"]
fn a_network_partition_leaves_the_rows_of_an_undisturbed_run() {
    let (lab, head, node) = (Lab::new(), Host::new("head"), Host::new("node"));
    head.ip(&format!("link add cable type veth peer name cable netns {}", node.0));
    for (host, address) in [(&head, "10.77.0.1/24"), (&node, "10.77.0.2/24")] {
        [&format!("address add {address} dev cable"), "link set cable up", "link set lo up"]
            .iter()
            .for_each(|line| host.ip(line));
    }
    let coordinator = head.start(&lab, "coordinator --listen 10.77.0.1:7420 --heartbeat-timeout 1s");
    let logged =
        |text: &str, times| eventually(text, || (coordinator.stderr().matches(text).count() >= times).then_some(()));
    let _remote = node.start(&lab, &format!("worker {WORKER} --threads 1"));
    logged("a worker joined", 1);
    lab.write("c.toml", mixed("c", 3));
    head.start(&lab, &format!("submit c.toml {CLIENT}")).wait().exits(0);
    node.ip("link set cable down");
    logged("its heartbeat stopped", 1);
    let _local = head.start(&lab, &format!("worker {WORKER} --threads 1"));
    logged("a worker joined", 2);
    node.ip("link set cable up");
    logged("a worker joined", 3);
    node.start(&lab, &format!("wait c {CLIENT}")).wait().exits(0);
    drop(coordinator);
    assert_same_runs(&lab.runs("c"), &lab.undisturbed("c.toml", "c"));
}
