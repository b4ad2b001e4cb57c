//! The `files` family, and large messages.

use super::{CLIENT, WORKER};
use crate::campaigns::{quick, runs_done};
use crate::support::{Lab, Running, assert_mentions, eventually};
use std::fs;

#[test]
fn files_travel_once_to_a_worker_that_shares_no_folder() {
    let (lab, node) = (Lab::new(), Lab::new());
    let mut command = lab.command("coordinator --listen 127.0.0.1:0");
    let coordinator = Running::new(command.env("PHASESWEEP_LOG", "debug"));
    eventually("it listens", || coordinator.stderr().contains("listening").then_some(()));
    lab.write("study/data/a.cnf", lab.ok("generate sat vars=40 ratio=3"));
    lab.write("study/data/same as a.cnf", lab.read("study/data/a.cnf").replace('\n', "\r\n"));
    lab.write("study/data/t.csv", "size,ok,color\nbig,yes,red\nsmall,no,red\nbig,no,blue\n");
    let problems = "{ family = 'files', paths = ['data/*.cnf'] }, { family = 'files', paths = 'data/t.csv', target = 'ok', k = [0, 1] }";
    lab.write("study/c.toml", format!("problem = [{problems}]\nsolver = {{ name = 'cdcl', runs = 30 }}"));
    lab.ok(&format!("submit study/c.toml {CLIENT}"));
    fs::remove_dir_all(lab.path("study")).unwrap();

    node.write("phasesweep-store/worker.access", lab.read("phasesweep-store/worker.access"));
    let _worker = node.start(&format!("worker {WORKER} --threads 3"));
    lab.ok("wait c");
    let cells: Vec<_> =
        lab.rows("query c").iter().map(|cell| format!("{} {} {}", cell["file"], cell["k"], cell["soluble"])).collect();
    assert_eq!(
        cells,
        ["\"data/a.cnf\" null 30", "\"data/same as a.cnf\" null 30", "\"data/t.csv\" 0 0", "\"data/t.csv\" 1 30"]
    );
    assert_eq!(coordinator.stderr().matches("fetches an instance").count(), 2);
}

#[test]
fn a_pattern_without_files_and_a_bad_file_point_at_their_lines() {
    let lab = Lab::new();
    lab.write("c.toml", "[[problem]]\nfamily = 'files'\npaths = ['*.cnf']");
    assert_mentions(&lab.fails("submit c.toml"), &["c.toml:3:", "no file matches"]);
    lab.write("bad.cnf", "p cnf 1 1\n7 0\n");
    assert_mentions(&lab.fails("submit c.toml"), &["c.toml:3:", "bad.cnf:2"]);
}

#[test]
fn a_50_mb_instance_and_a_10_mb_model_pass_through_grpc() {
    let lab = Lab::new();
    let _cluster = (lab.coordinator(""), lab.worker(""));
    let vars = 1_500_000;
    let clauses: String = (1..=vars)
        .map(|var| format!("{var} {} {} {} {} 0\n", var % 99 + 1, vars - var % 7, vars - var % 777, var / 2 + 1))
        .collect();
    assert!(clauses.len() > 50_000_000);
    lab.write("big.cnf", format!("p cnf {vars} {vars}\n{clauses}"));
    let won = lab.run(&format!("race big.cnf --solver walksat --timeout 1h --format json {CLIENT}")).exits(10);
    assert!(won.stdout.len() > 10_000_000);
    assert_eq!(won.json()["model"].as_array().unwrap().len(), vars);
}

#[test]
fn a_million_rows_are_read_exported_and_deleted_while_another_campaign_runs() {
    let lab = Lab::new();
    let (coordinator, _worker) = (lab.coordinator(""), lab.worker(""));
    lab.write("big.toml", "problem = { family = 'dnf', k = 1, pos = 2, neg = 2, vars = 4, instances = 1e6 }");
    lab.ok("submit big.toml --wait");
    lab.write("other.toml", quick("other", 1_000_000_000));
    lab.ok("submit other.toml");
    assert_eq!(lab.ok(&format!("query big runs --format csv {CLIENT}")).lines().count(), 1_000_001);
    lab.ok(&format!("export big -o big.export {CLIENT}"));
    assert!(fs::metadata(lab.path("big.export")).unwrap().len() < 6_000_000);
    lab.ok(&format!("delete big --yes {CLIENT}"));
    let before = runs_done(&lab.status("other"));
    lab.status_when("other", |status| runs_done(status) > before);
    assert_eq!(coordinator.stderr().matches("a worker joined").count(), 1);
}
