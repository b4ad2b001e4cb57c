//! `run`: the same rows however it is started, stopped and extended.

use super::{assert_same_runs, endless, mixed, quick, runs_done};
use crate::support::{Lab, Running, assert_mentions, eventually};
use problems::rng::Rng;
use rustix::process::Signal;
use std::time::Duration;

#[test]
fn quickstart_draws_its_curves_and_says_what_to_type_next() {
    let lab = Lab::new();
    let summary = lab.ok("run quickstart");
    assert_mentions(
        &summary,
        &["108,000 runs", "P(soluble)", "crosses 0.5 at vars = 46.", "phasesweep query quickstart"],
    );
    assert_mentions(&lab.ok("run quickstart"), &["all from the store"]);
    assert_mentions(&lab.ok("examples"), &["quickstart"]);
    lab.write("mine.toml", lab.ok("examples quickstart"));
    assert_eq!(lab.run("run mine.toml --format json").exits(0).json()["runs_new"], 0);
}

#[test]
fn threads_and_vector_paths_change_nothing_but_seconds() {
    let lab = Lab::new();
    lab.write("c.toml", mixed("c", 1));
    let expected = lab.undisturbed("c.toml", "c");
    for (threads, path) in [(1, "scalar"), (2, "avx2"), (7, "avx512")] {
        let mut command = lab.command(&format!("run c.toml --threads {threads} --store {path}"));
        if Running::new(lab.command("solvers").env("PHASESWEEP_SIMD", path)).wait().code == Some(0) {
            command.env("PHASESWEEP_SIMD", path);
        }
        Running::new(&mut command).wait().exits(0);
        assert_same_runs(&lab.runs(&format!("c --store {path}")), &expected);
    }
}

#[test]
fn ten_kills_at_random_moments_lose_nothing_that_status_has_shown() {
    let (lab, mut rng) = (Lab::new(), Rng::new(0));
    lab.write("c.toml", mixed("c", 4));
    for _ in 0..10 {
        let run = lab.start("run c.toml --threads 1");
        std::thread::sleep(Duration::from_millis(rng.below(100) as u64));
        let shown = runs_done(&lab.status_when("c", |_| true));
        drop(run);
        assert!(runs_done(&lab.status("c")) >= shown);
    }
    lab.ok("run c.toml");
    assert_same_runs(&lab.runs("c"), &lab.undisturbed("c.toml", "c"));
}

#[test]
fn after_a_run_has_killed_the_program_the_same_command_fails_that_run_alone() {
    let lab = Lab::new();
    lab.write_deadly_campaign();
    let command = "run c.toml --programs programs.toml --threads 1";
    assert_eq!(lab.run(command).code, None);
    assert_mentions(&lab.fails(command), &["is started again", "1 run failed"]);
    lab.assert_only_the_deadly_run_failed();
}

#[test]
fn suggested_commands_reach_the_store_of_the_run_whatever_the_variables_say() {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 1));
    assert!(!lab.ok("run c.toml").contains("--store"));
    let summary = Running::new(lab.command("run c.toml").env("PHASESWEEP_ACCESS", "client.access")).wait().exits(0);
    assert_mentions(&summary.stdout, &["phasesweep query c --store phasesweep-store"]);
}

#[test]
fn a_second_terminal_reads_a_running_campaign_and_ctrl_c_keeps_its_runs() {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 1_000_000_000));
    let run = lab.start("run c.toml --threads 1");
    let status = lab.status_when("c", |status| runs_done(status) > 0);
    assert_eq!((&status["state"], &status["runs_total"]), (&"running".into(), &1_000_000_000.into()));
    assert!(status["runs_per_second"].as_f64() > Some(0.0) && status["seconds_left"].as_f64() > Some(0.0));
    eventually("the cell shows", || (lab.rows("query c").first()?["runs"].as_u64() > Some(0)).then_some(()));
    eventually("a line is logged", || run.stderr().contains("of 1,000,000,000 runs").then_some(()));
    run.signal(Signal::INT);
    assert_mentions(&run.wait().exits(130).stderr, &["the same command goes on"]);
    assert!(runs_done(&lab.status("c")) >= runs_done(&status));
}

#[test]
fn sending_a_campaign_again_computes_only_what_is_new() {
    let lab = Lab::new();
    let new_runs = |vars: &str, instances: u32, solvers: &str| {
        let problem = format!("family = 'dnf', k = 2, pos = 6, neg = 6, vars = {vars}, instances = {instances}");
        lab.write("c.toml", format!("problem = {{ {problem} }}\nsolver = {{ name = {solvers} }}"));
        lab.run("run c.toml --format json").exits(0).json()["runs_new"].clone()
    };
    assert_eq!(new_runs("[8, 12]", 50, "'exact'"), 100);
    let first_rows = lab.rows("query c runs");
    assert_eq!(new_runs("[4, 8]", 60, "'exact'"), 70);
    assert_eq!(new_runs("[4, 8, 12]", 60, "['exact', 'partition']"), 190);
    assert_same_runs(&lab.runs("c"), &lab.undisturbed("c.toml", "c"));
    let all_rows = lab.rows("query c runs");
    assert!(first_rows.iter().all(|row| all_rows.contains(row)), "stored runs keep even their seconds");

    lab.write("c.toml", format!("seed = 1\n{}", lab.read("c.toml")));
    assert_mentions(&lab.fails("run c.toml"), &["seed 0, not 1"]);
}

#[test]
fn a_run_takes_only_its_own_campaign_and_outlives_the_run_that_held_the_store() {
    let lab = Lab::new();
    lab.write("endless.toml", endless("endless", 5));
    lab.write("queued.toml", quick("queued", 10));
    lab.write("c.toml", mixed("c", 4));
    let holder = lab.start("run endless.toml --threads 1");
    lab.status_when("endless", |status| status["waiting"].is_null());
    lab.ok("submit queued.toml");
    let guest = lab.start("run c.toml --threads 1");
    lab.status_when("c", |status| runs_done(status) > 0);
    drop(holder);
    guest.wait().exits(0);
    assert_same_runs(&lab.runs("c"), &lab.undisturbed("c.toml", "c"));
    assert_eq!(runs_done(&lab.status("queued")), 0);
}

#[test]
fn one_thread_one_cell_and_one_run_work_and_none_is_an_error() {
    let lab = Lab::new();
    lab.write("one.toml", quick("one", 1));
    lab.ok("run one.toml --threads 1");
    assert_eq!(lab.rows("query one runs").len(), 1);
    lab.run("run one.toml --threads 0").exits(2);
    lab.write("none.toml", quick("none", 0));
    assert_mentions(&lab.fails("run none.toml --store other"), &["none.toml:2:", "`instances` cannot be `0`", "^"]);
    assert_mentions(&lab.fails("run quikstart --store other"), &["did you mean `quickstart`?"]);
    assert!(!lab.path("other").exists());
}

#[test]
fn a_campaign_saved_on_windows_is_the_same_campaign() {
    let lab = Lab::new();
    let text = quick("größe", 20);
    lab.write("clean.toml", &text);
    lab.ok("run clean.toml");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    lab.write("bom.toml", &windows);
    lab.write("utf16.toml", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for file in ["bom", "utf16"] {
        assert_eq!(lab.run(&format!("run {file}.toml --format json")).exits(0).json()["runs_new"], 0);
    }
}

#[test]
fn a_name_never_becomes_a_path() {
    let lab = Lab::new();
    lab.write("c.toml", quick("../../escaped <b>", 3));
    let report = lab.run("run c.toml --store a/b --format json").exits(0).json()["report"].as_str().unwrap().to_owned();
    assert_eq!(std::path::Path::new(&report).parent(), Some("a/b/reports".as_ref()));
    assert!(lab.path(&report).is_file());
    assert_mentions(&lab.ok("run c.toml --store a/b"), &["phasesweep query '../../escaped <b>' --store a/b"]);
}
