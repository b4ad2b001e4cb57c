//! `race`, on local threads and on the cluster.

use crate::campaigns::{assert_same_runs, endless, mixed};
use crate::cluster::CLIENT;
use crate::support::{Lab, assert_mentions, eventually};
use rustix::process::Signal;
use serde_json::Value;
use std::fs;

/// `soluble.pla` has three terms. `insoluble.pla` has not, which takes `partition` very long to find out.
fn lab_with_instances() -> Lab {
    let lab = Lab::new();
    lab.write("soluble.pla", lab.ok("generate planted-dnf k=3 vars=40 width=3 examples=80"));
    lab.write("insoluble.pla", lab.ok("generate dnf pos=150 neg=150 vars=60"));
    lab.write("f.cnf", lab.ok("generate sat vars=60 ratio=3"));
    lab
}

fn assert_solve_repeats(lab: &Lab, problem: &str, won: &Value) {
    let solve =
        format!("solve {problem} --solver {} --seed {} --format json", won["winner"]["solver"], won["winner"]["seed"]);
    let repeated = lab.run(&solve).exits(10).json();
    for field in ["cost", "cubes", "model"] {
        assert_eq!(repeated[field], won[field]);
    }
}

#[test]
fn a_local_race_stores_nothing_and_solve_repeats_its_winner() {
    let lab = lab_with_instances();
    for (problem, portfolio) in
        [("soluble.pla -k 3", "--solver walksat --solver partition:restarts=luby"), ("f.cnf", "--members 4")]
    {
        let won = lab.run(&format!("race {problem} {portfolio} --seed 5 --format json")).exits(10).json();
        assert_solve_repeats(&lab, problem, &won);
    }
    assert_mentions(&lab.run("race insoluble.pla -k 3 --threads 3 --name kept").exits(20).stderr, &["not stored"]);
    assert_mentions(&lab.fails("race insoluble.pla -k 3 --solver walksat"), &["--timeout"]);
    let undecided = lab.run("race insoluble.pla -k 3 --solver walksat --timeout 50ms --format json").exits(0).json();
    assert_eq!((&undecided["reason"], &undecided["winner"]), (&"timeout".into(), &Value::Null));
    assert!(!lab.path("phasesweep-store").exists());
}

#[test]
fn a_race_on_a_store_is_listed_with_its_members() {
    let lab = lab_with_instances();
    let race =
        "race insoluble.pla -k 3 --solver walksat --solver exact --members 2 --name duel --store s --format json";
    assert_eq!(lab.run(race).exits(20).json()["winner"]["solver"], "exact");
    let status = lab.status("duel --store s");
    assert_eq!((&status["state"], &status["kind"]), (&"done".into(), &"race".into()));
    let members = lab.rows("query duel runs --store s");
    let ends: Vec<_> = members
        .iter()
        .map(|member| format!("{} {} {}", member["solver"], member["status"], member["reason"]))
        .collect();
    assert_eq!(ends, ["\"walksat\" \"unknown\" \"stopped\"", "\"exact\" \"insoluble\" null"]);
    assert!(members.iter().all(|member| member["started_seconds"].as_f64() < member["ended_seconds"].as_f64()));
    assert_mentions(&lab.fails(race), &["`duel` exists"]);
    lab.run("race f.cnf --members 12 --name crowd --store s").exits(10);
    assert_eq!(lab.rows("query crowd runs --store s").len(), 12);
}

#[test]
fn a_race_parks_sweeps_and_leaves_their_rows_unchanged() {
    let lab = lab_with_instances();
    let _cluster = (lab.coordinator(""), lab.worker(""));
    lab.write("c.toml", mixed("c", 4));
    lab.ok("submit c.toml");
    let won = lab
        .run(&format!("race soluble.pla -k 3 --solver walksat --members 3 --timeout 1h --format json {CLIENT}"))
        .exits(10);
    assert_solve_repeats(&lab, "soluble.pla -k 3", &won.json());
    lab.ok("wait c");
    assert_same_runs(&lab.runs("c"), &lab.undisturbed("c.toml", "c"));

    lab.write("endless.toml", endless("endless", 1));
    lab.ok("submit endless.toml");
    lab.await_busy_threads(1);
    lab.run(&format!("race f.cnf {CLIENT}")).exits(10);
}

#[test]
fn a_race_suspends_an_outside_program_and_lets_it_go_on() {
    let lab = lab_with_instances();
    lab.write("programs.toml", "[gated]\ncommand = 'sh gated.sh {file}'");
    lab.write("gated.sh", "echo $$ >new; mv new pid; until test -e go; do :; done; exit 20");
    let problem = "family = 'sat', vars = 5, ratio = 30, instances = 1";
    lab.write("c.toml", format!("problem = {{ {problem} }}\nsolver = {{ name = 'external:program=gated' }}"));
    let _cluster = (lab.coordinator(""), lab.worker("--programs programs.toml"));
    lab.ok("submit c.toml");
    let pid = eventually("the program has started", || fs::read_to_string(lab.path("pid")).ok());

    let race = lab.start(&format!("race insoluble.pla -k 9 --solver partition {CLIENT}"));
    let status = || fs::read_to_string(format!("/proc/{}/status", pid.trim())).unwrap();
    eventually("the program is suspended", || status().contains("T (stopped)").then_some(()));
    lab.write("go", "");
    race.signal(Signal::INT);
    lab.ok("wait c");
    assert_eq!(lab.rows("query c runs")[0]["status"], "insoluble");
}

#[test]
fn a_proof_in_parts_survives_a_dead_worker_and_a_restart_of_the_coordinator() {
    let lab = Lab::new();
    lab.write("hard.pla", lab.ok("generate dnf pos=72 neg=64 vars=66"));
    let (coordinator, workers) = (lab.coordinator(""), (lab.worker(""), lab.worker("")));
    lab.workers_when(|workers| workers.len() == 2);
    let race = lab.start(&format!("race hard.pla -k 7 --name proof {CLIENT}"));
    lab.await_busy_threads(2);
    drop(workers.0);
    drop(coordinator);
    let _coordinator = lab.coordinator("");
    race.wait().exits(20);
    let parts: Vec<_> =
        lab.rows("query proof runs").into_iter().filter(|member| member["reason"] == "exhausted").collect();
    assert_mentions(parts[0]["solver"].as_str().unwrap(), &[&format!("parts={}", parts.len())]);
}

#[test]
fn ctrl_c_cancels_a_race_and_a_timeout_ends_one_that_has_no_worker() {
    let lab = lab_with_instances();
    let _coordinator = lab.coordinator("");
    let race = format!("race insoluble.pla -k 9 --solver partition --format json {CLIENT}");
    assert_eq!(lab.run(&format!("{race} --timeout 100ms")).exits(0).json()["status"], "unknown");
    let (_worker, running) = (lab.worker(""), lab.start(&format!("{race} --name stopped")));
    lab.await_busy_threads(1);
    running.signal(Signal::INT);
    assert_eq!(running.wait().exits(0).json()["reason"], "cancelled");
    assert_eq!(lab.status("stopped")["state"], "cancelled");
    eventually("the members are listed", || lab.rows("query stopped runs").pop());
    lab.await_busy_threads(0);
}
