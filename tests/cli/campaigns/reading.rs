//! The commands that read a store or a campaign file.

use super::{mixed, quick};
use crate::support::{Lab, PROGRAM, Running, assert_mentions};
use std::process::{Command, Stdio};

#[test]
fn reading_never_creates_a_store_and_a_flag_beats_a_variable() {
    let lab = Lab::new();
    for command in ["status", "query c", "workers", "verify", "wait c", "export c -o c.export"] {
        assert_mentions(&lab.fails(command), &["no store at phasesweep-store"]);
    }
    assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 0);

    lab.write("c.toml", quick("c", 5));
    lab.ok("run c.toml --store here");
    let status = |flags: &str, variables: &[(&str, &str)]| {
        Running::new(lab.command(&format!("status c {flags}")).envs(variables.iter().copied())).wait()
    };
    let both = [("PHASESWEEP_STORE", "elsewhere"), ("PHASESWEEP_ACCESS", "nowhere")];
    status("", &[("PHASESWEEP_STORE", "here")]).exits(0);
    status("--store here", &both).exits(0);
    assert_mentions(&status("", &both).exits(1).stderr, &["both PHASESWEEP_STORE and PHASESWEEP_ACCESS"]);
    assert_mentions(&lab.fails("query cc --store here"), &["did you mean `c`?"]);
}

#[test]
fn many_readers_at_once_all_get_their_answer() {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 20_000));
    lab.ok("run c.toml");
    let expected = lab.ok("query c runs --format csv");
    let readers: Vec<_> = (0..8).map(|_| lab.start("query c runs --format csv")).collect();
    readers.into_iter().for_each(|reader| assert!(reader.wait().exits(0).stdout == expected));
}

#[test]
fn replay_and_generate_give_back_the_very_run() {
    let lab = Lab::new();
    lab.write("c.toml", mixed("c", 1));
    lab.ok("run c.toml");
    let cell = "--where vars=22 --where solver=partition";
    let stored = lab.rows(&format!("query c runs {cell} --where status=soluble --where run=1")).remove(3);
    let replayed =
        lab.run(&format!("replay c {cell} --instance {} --run 1 --format json", stored["instance"])).exits(0).json();
    assert_eq!((&replayed["matches"], &replayed["cost"]), (&true.into(), &stored["cost"]));

    lab.write("i.pla", lab.ok(&format!("generate dnf pos=14 neg=14 vars=22 --seed 7 --index {}", stored["instance"])));
    let solve = format!("solve i.pla -k 3 --solver partition:order=random --seed {} --format json", replayed["seed"]);
    assert_eq!(lab.run(&solve).exits(10).json()["cubes"], replayed["cubes"]);
    assert_mentions(&lab.fails("replay c vars=22"), &["rows meet the conditions", "as with --where k=2"]);
    assert_mentions(&lab.fails(&format!("replay c {cell} --instance 9999")), &["no stored run"]);
}

#[test]
fn replay_ends_a_minimizing_run_at_the_step_where_its_time_ran_out() {
    let lab = Lab::new();
    lab.write("noise.pla", lab.ok("generate dnf pos=150 neg=150 vars=24"));
    let solver = "name = 'regrow', timeout = '100ms', cutoff = 'none'";
    lab.write("c.toml", format!("problem = {{ family = 'files', paths = 'noise.pla' }}\nsolver = {{ {solver} }}"));
    lab.ok("run c.toml");
    let replayed = lab.run("replay c --instance 0e0 --format json").exits(0).json();
    assert_eq!((&replayed["status"], &replayed["terms"]), (&"soluble".into(), &lab.rows("query c runs")[0]["terms"]));
}

#[test]
#[ignore = "needs `script` from util-linux"]
fn a_table_fits_the_terminal_of_the_client_and_not_that_of_the_coordinator() {
    let lab = Lab::new();
    lab.write("c.toml", mixed("c", 1));
    lab.ok("run c.toml");
    let _coordinator = lab.coordinator("");
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &format!("stty rows 24 cols 70; '{PROGRAM}' query c 2>/dev/null"), "/dev/null"]);
    terminal.current_dir(lab.path("")).stdin(Stdio::null());
    let table = Running::new(&mut terminal).wait().exits(0).stdout;
    assert!(table.contains("cost_mean") && table.lines().all(|line| line.len() <= 70), "{table}");
}

#[test]
fn a_dry_run_counts_and_estimates_and_stores_nothing() {
    let lab = Lab::new();
    let estimate = lab.run("submit quickstart --dry-run --format json").exits(0).json();
    assert_eq!((&estimate["cells"], &estimate["runs"]), (&72.into(), &108_000.into()));
    assert!(estimate["cpu_seconds"].as_f64() > Some(0.0));
    lab.write("c.toml", mixed("c", 1));
    assert!(lab.run("submit c.toml --dry-run --format json").exits(0).json()["runs"].is_null());
    assert!(!lab.path("phasesweep-store").exists());
}

#[test]
fn the_schema_knows_every_solver_and_completions_every_command() {
    let lab = Lab::new();
    let schema = lab.run("examples --schema").exits(0).json();
    let solvers = schema["properties"]["solver"]["items"]["anyOf"].as_array().unwrap();
    assert_eq!(solvers.len(), solvers::all().count());
    assert_mentions(&schema.to_string(), &["restart_steps", "critical", "max_screened", "paths"]);
    assert_mentions(&lab.ok("completions bash"), &["coordinator", "--dry-run"]);
}
