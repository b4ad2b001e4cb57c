//! Submitting, pausing, cancelling and retrying, and what `status` and `workers` say meanwhile.

use super::CLIENT;
use crate::campaigns::{assert_same_runs, endless, mixed, quick, runs_done};
use crate::support::{Lab, assert_mentions};

#[test]
fn a_worker_may_start_before_its_coordinator_and_leaves_when_idle() {
    let lab = Lab::new();
    lab.write("c.toml", mixed("c", 1));
    let worker = lab.worker("");
    let coordinator = lab.coordinator("--log-format json");
    let status = lab.run(&format!("submit c.toml --wait --format json {CLIENT}")).exits(0).json();
    assert_eq!((&status["state"], &status["runs_total"]), (&"done".into(), &status["runs_done"]));
    let listed = lab.workers_when(|workers| workers.len() == 1).remove(0);
    assert_eq!((&listed["pid"], &listed["runs_done"]), (&worker.pid().as_raw_pid().into(), &status["runs_done"]));
    assert_same_runs(&lab.runs(&format!("c {CLIENT}")), &lab.undisturbed("c.toml", "c"));
    lab.worker("--idle-exit 200ms").wait().exits(0);
    assert!(coordinator.stderr().lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
}

#[test]
fn a_coordinator_takes_the_store_from_a_passing_holder_but_not_from_another_coordinator() {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 50));
    let waiting = lab.start("submit c.toml --wait");
    assert_mentions(lab.status_when("c", |_| true)["waiting"].as_str().unwrap(), &["no worker is connected"]);
    assert!(!lab.path("phasesweep-store/client.access").exists());
    let _coordinator = lab.coordinator("");
    assert_mentions(&lab.fails("coordinator --listen 127.0.0.1:0"), &["another coordinator"]);
    let _worker = lab.start("worker --threads 1");
    waiting.wait().exits(0);
}

#[test]
fn pause_holds_a_campaign_cancel_stops_its_threads_and_resume_goes_on() {
    let lab = Lab::new();
    let _cluster = (lab.coordinator(""), lab.worker(""));
    lab.write("quick.toml", quick("quick", 1_000_000_000));
    lab.ok("submit quick.toml");
    lab.status_when("quick", |status| runs_done(status) > 0);
    lab.ok("pause quick");
    lab.await_busy_threads(0);
    let paused = lab.status("quick");

    lab.write("endless.toml", endless("endless", 3));
    let waiting = lab.start("submit endless.toml --wait");
    lab.workers_when(|workers| workers[0]["running"] == "endless");
    lab.ok("cancel endless");
    assert_mentions(&waiting.wait().exits(1).stderr, &["was cancelled"]);
    lab.await_busy_threads(0);
    assert_eq!((&paused["state"], &lab.status("quick")), (&"paused".into(), &paused));
    lab.ok("resume quick");
    lab.status_when("quick", |status| runs_done(status) > runs_done(&paused));
}

#[test]
fn a_higher_priority_overtakes_a_campaign_that_would_fill_the_cluster() {
    let lab = Lab::new();
    let _coordinator = lab.coordinator("");
    lab.write("low.toml", endless("low", 9));
    lab.write("high.toml", quick("high", 5000));
    lab.ok("submit low.toml --priority -1");
    lab.ok("submit high.toml");
    let _worker = lab.worker("");
    lab.ok("wait high");
}

#[test]
fn runs_that_wait_behind_a_long_one_go_to_a_worker_that_joins_later() {
    let lab = Lab::new();
    let _cluster = (lab.coordinator(""), lab.worker(""));
    lab.write("c.toml", endless("c", 3));
    lab.ok("submit c.toml");
    lab.await_busy_threads(1);
    let _later = (lab.worker(""), lab.worker(""));
    lab.await_busy_threads(3);
}

#[test]
fn status_says_what_the_workers_lack_and_retry_runs_failed_runs_again() {
    let lab = Lab::new();
    lab.write("programs.toml", "[mine]\ncommand = 'sh mine.sh {file}'");
    lab.write("mine.sh", "test -e mended && echo 's UNSATISFIABLE' && exit 20; exit 3");
    lab.write("c.toml", "problem = { family = 'sat', vars = 5, ratio = 30, instances = 3 }\nsolver = { name = 'external:program=mine' }");
    let _cluster = (lab.coordinator(""), lab.worker(""));
    lab.ok("submit c.toml");
    lab.status_when("c", |status| status["waiting"].as_str().is_some_and(|why| why.contains("the program `mine`")));
    assert_mentions(&lab.fails("run c.toml"), &["unknown program `mine`"]);

    let _able = lab.worker("--programs programs.toml");
    assert_mentions(
        &lab.fails(&format!("wait c {CLIENT}")),
        &["3 runs failed", &format!("phasesweep retry c {CLIENT}")],
    );
    lab.write("mended", "");
    lab.ok("retry c");
    lab.ok("wait c");
    assert_eq!(lab.rows("query c")[0]["insoluble"], 3);
}

#[test]
fn solvers_that_disagree_fail_the_campaign_loudly() {
    let lab = Lab::new();
    lab.write("programs.toml", "[liar]\ncommand = 'sh liar.sh {file}'");
    lab.write("liar.sh", "echo 's UNSATISFIABLE'; exit 20");
    let solvers = "solver = { name = ['cdcl', 'external:program=liar'] }";
    lab.write("c.toml", format!("problem = {{ family = 'sat', vars = 9, ratio = 1, instances = 2 }}\n{solvers}"));
    assert_mentions(&lab.fails("run c.toml --programs programs.toml"), &["SOLVERS DISAGREE", "instance 0"]);
}
