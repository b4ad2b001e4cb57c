use super::{EXAMPLES, HOPELESS};
use crate::support::{Ended, Lab, PROGRAM, Running, assert_mentions, eventually};
use rustix::process::{Pid, Signal, test_kill_process};
use serde_json::json;
use std::fs;

const SOLVE: &str = "solve f.cnf --programs programs.toml --solver external:program=script --format json";

/// Leaves behind a child that ignores SIGTERM, and an orphan in a session of its own.
const STUBBORN: &str = r#"
trap '' TERM
sleep 600 &
child=$!
orphan=$(setsid sleep 600 >/dev/null & echo $!)
echo $$ $child $orphan > pids.new
mv pids.new pids
"#;

fn lab_with(script: &str) -> Lab {
    let lab = Lab::new();
    lab.write("f.cnf", "p cnf 2 2\n1 2 0\n-1 0\n");
    lab.write("script.sh", script);
    lab.write(
        "programs.toml",
        "[script]\ncommand = 'sh script.sh {file} {seed}'\nmemory_mib = 64\nsteps = 'c steps'\n",
    );
    fs::create_dir(lab.path("scratch")).unwrap();
    lab
}

fn start(lab: &Lab, options: &str) -> Running {
    Running::new(lab.command(&format!("{SOLVE} {options}")).env("TMPDIR", lab.path("scratch")))
}

fn ends(script: &str, options: &str) -> Ended {
    start(&lab_with(script), options).wait()
}

fn descendants(lab: &Lab) -> Vec<Pid> {
    let text = eventually("the script has started", || fs::read_to_string(lab.path("pids")).ok());
    let pids: Vec<_> = text.split_whitespace().map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap()).collect();
    assert_eq!(pids.len(), 3);
    pids
}

fn nothing_is_left(lab: &Lab) -> bool {
    descendants(lab).into_iter().all(|pid| test_kill_process(pid).is_err())
        && fs::read_dir(lab.path("scratch")).unwrap().count() == 0
}

#[test]
fn a_program_gets_the_formula_and_a_seed() {
    let lab =
        lab_with("cp \"$1\" seen.cnf; echo $2 >> seeds; printf 'c steps: 7\\ns SATISFIABLE\\nv -1 2 0\\n'; exit 10");
    for seed in [0, 1, 0] {
        let json = start(&lab, &format!("--seed {seed}")).wait().exits(10).json();
        assert_eq!((&json["model"], &json["steps"]), (&json!([-1, 2]), &json!(7)));
    }
    assert_eq!(lab.read("seen.cnf"), lab.read("f.cnf"));
    let seeds: Vec<u32> = lab.read("seeds").lines().map(|seed| seed.parse().unwrap()).collect();
    assert!(seeds[0] == seeds[2] && seeds[0] != seeds[1]);
}

#[test]
fn a_program_without_a_file_argument_reads_standard_input() {
    let lab = lab_with("");
    lab.write("programs.toml", format!("[script]\ncommand = ['{PROGRAM}', 'solve', '-']\n"));
    lab.write("e.pla", EXAMPLES);
    for (k, code) in [(1, 20), (2, 10)] {
        let mut command = lab.command(&format!("solve e.pla -k {k} --solver external:program=script"));
        Running::new(command.env("PHASESWEEP_PROGRAMS", "programs.toml")).wait().exits(code);
    }
}

#[test]
fn a_program_that_lies_crashes_or_hogs_memory_fails() {
    for (script, reason) in [
        ("echo s SATISFIABLE; echo v 1 2 0", "wrong answer: the model falsifies clause 2"),
        ("exit 10", "gives no model"),
        ("echo s UNSATISFIABLE; echo no licence >&2; exit 3", "exited with code 3, and said `no licence`"),
        ("kill -KILL $$", "was ended by signal 9"),
        ("text=x; for _ in $(seq 27); do text=$text$text; done; sleep 600", "more than 64 MiB"),
    ] {
        assert_mentions(&ends(script, "").exits(1).stderr, &[reason]);
    }
}

#[test]
fn an_answer_from_a_program_that_runs_past_its_limit_does_not_count() {
    let script = "echo s SATISFIABLE; echo v -1 2 0; (while :; do :; done) & wait";
    let json = ends(script, "--timeout 100ms").exits(0).json();
    assert_eq!((&json["status"], &json["reason"]), (&json!("unknown"), &json!("timeout")));
    assert!(json["seconds"].as_f64() >= Some(0.1) && json["cost"].as_u64() >= Some(100), "{json}");
    let json = ends(script, "--cutoff 50").exits(0).json();
    assert_eq!((&json["reason"], &json["cost"]), (&json!("cutoff"), &json!(50)));
}

#[test]
fn no_descendant_outlives_an_answer_or_a_timeout() {
    for (ending, options, code) in [("exit 20", "", 20), ("wait", "--timeout 1s", 0)] {
        let lab = lab_with(&format!("{STUBBORN}{ending}"));
        start(&lab, options).wait().exits(code);
        assert!(nothing_is_left(&lab));
    }
}

#[test]
fn no_descendant_outlives_a_cancel_or_a_kill() {
    for signal in [Signal::INT, Signal::KILL] {
        let lab = lab_with(&format!("{STUBBORN}wait"));
        let running = start(&lab, "");
        assert!(descendants(&lab).into_iter().all(|pid| test_kill_process(pid).is_ok()));
        running.signal(signal);
        running.wait();
        eventually("the descendants are gone", || nothing_is_left(&lab).then_some(()));
    }
}

#[test]
fn a_campaign_that_is_stopped_leaves_nothing_running_and_blames_no_run() {
    for signal in [Signal::TERM, Signal::KILL] {
        let lab = lab_with(&format!("{STUBBORN}wait"));
        let campaign = "name = 'mine'\n[[problem]]\nfamily = 'files'\npaths = ['f.cnf']\n";
        lab.write("mine.toml", format!("{campaign}[[solver]]\nname = 'external'\nprogram = 'script'\n"));
        let line = "run mine.toml --programs programs.toml --threads 1";
        let running = Running::new(lab.command(line).env("TMPDIR", lab.path("scratch")));
        descendants(&lab);
        running.signal(signal);
        running.wait();
        eventually("the descendants are gone", || nothing_is_left(&lab).then_some(()));
        lab.write("script.sh", "echo s SATISFIABLE; echo v -1 2 0");
        lab.ok(line);
        assert_eq!(lab.rows("query mine runs")[0]["status"], "soluble");
    }
}

#[test]
fn only_listed_programs_run_and_a_bad_list_is_refused() {
    let lab = lab_with("");
    assert_mentions(&lab.fails("solve f.cnf --solver external:program=sh"), &["`--programs FILE`"]);
    assert_mentions(&lab.fails(&SOLVE.replace("=script", "=sh")), &["unknown program `sh`"]);
    assert_mentions(&lab.run("solve f.cnf --solver external:program=/bin/sh").exits(2).stderr, &["a name of letters"]);
    for (list, fault) in [
        ("[script]\ncomand = 'sh'", "programs.toml:2: unknown field `comand`"),
        ("[script]\n\ncommand = './absent'", "programs.toml:3: `./absent` is no executable file"),
        ("[script]\ncommand = 'sh {flie}'", "did you mean `{file}`?"),
        ("[script]\ncommand = ''", "the command is empty"),
    ] {
        lab.write("programs.toml", list);
        assert_mentions(&lab.fails(SOLVE), &[fault]);
    }
}

#[test]
#[ignore = "needs cadical and minisat"]
fn cadical_and_minisat_agree_with_cdcl() {
    let lab = Lab::new();
    lab.write(
        "programs.toml",
        "[cadical]\ncommand = 'cadical --seed={seed} {file}'\n[minisat]\ncommand = 'minisat -rnd-seed={seed} {file} {output}'\n",
    );
    let solve = |program, options| {
        format!("solve f.cnf --programs programs.toml --solver external:program={program} {options}")
    };
    let mut codes = Vec::new();
    for index in 0..8 {
        lab.write("f.cnf", lab.ok(&format!("generate sat vars=60 ratio=4.3 --index {index}")));
        codes.push(lab.run("solve f.cnf").code.unwrap());
        for program in ["cadical", "minisat"] {
            lab.run(&solve(program, "")).exits(codes[index]);
        }
    }
    assert!(codes.contains(&10) && codes.contains(&20));
    lab.write("f.cnf", lab.ok(HOPELESS));
    assert_mentions(&lab.ok(&solve("minisat", "--timeout 50ms")), &["unknown (timeout)"]);
}
