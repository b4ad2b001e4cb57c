use super::{EXAMPLES, HOPELESS, clauses};
use crate::support::{Lab, Running, assert_mentions, eventually};
use rustix::process::Signal;
use serde_json::json;
use std::fs::{self, File};
use std::process::Stdio;

#[test]
fn a_formula_gets_the_competitions_lines() {
    let lab = Lab::new();
    let formula = lab.ok("generate sat vars=300 ratio=3");
    lab.write("f.cnf", &formula);
    for solver in ["cdcl", "gsat:noise=0.5", "walksat", "novelty", "probsat"] {
        let stdout = lab.run(&format!("solve f.cnf --solver {solver}")).exits(10).stdout;
        let lines: Vec<_> = stdout.lines().filter(|line| !line.starts_with("c ")).collect();
        assert_eq!(lines[0], "s SATISFIABLE");
        let words = lines[1..].iter().flat_map(|line| line.strip_prefix("v ").unwrap().split(' '));
        let model: Vec<i64> = words.map(|word| word.parse().unwrap()).collect();
        assert!(model.iter().map(|literal| literal.abs()).eq((1..=300).chain([0])));
        assert!(clauses(&formula).iter().all(|clause| clause.iter().any(|literal| model.contains(literal))));
        let json = lab.run(&format!("solve f.cnf --solver {solver} --format json")).exits(10).json();
        assert_eq!((&json["status"], &json["model"]), (&json!("soluble"), &json!(model[..300])));
    }
}

#[test]
fn odd_formulas_keep_their_status() {
    let lab = Lab::new();
    for (text, complete, local) in [
        ("p cnf 2 2\n1 -2 0\n2 0\n%\n0\n\n", 10, 10),
        ("c p cnf 1 3\np cnf 1 1\n1 0\n", 10, 10),
        ("p cnf 0 0\n", 10, 10),
        ("p cnf 90000 2\n-7 0\n7 89999 0\n", 10, 10),
        ("p cnf 1 2\n1 0\n0\n", 20, 0),
        ("p cnf 1 2\n1 0\n-1 0\n", 20, 0),
    ] {
        lab.write("f.cnf", text);
        let line = |code| {
            if code == 10 {
                "\ns SATISFIABLE\nv "
            } else if code == 20 {
                "\ns UNSATISFIABLE\n"
            } else {
                "\ns UNKNOWN\n"
            }
        };
        assert_mentions(&lab.run("solve f.cnf").exits(complete).stdout, &[line(complete)]);
        for solver in ["gsat", "walksat", "novelty", "probsat"] {
            assert_mentions(
                &lab.run(&format!("solve f.cnf --solver {solver} --cutoff 1e3")).exits(local).stdout,
                &[line(local)],
            );
        }
    }
}

#[test]
fn bad_input_names_the_file_the_line_and_the_remedy() {
    let lab = Lab::new();
    lab.write("big.cnf", "p cnf 3 1\n1 2147483648 0\n");
    assert_mentions(&lab.fails("solve big.cnf"), &["big.cnf:2", "`2147483648`", "correct it"]);
    lab.write("huge.cnf", "p cnf 3000000000 1\n1 0\n");
    assert_mentions(&lab.fails("solve huge.cnf"), &["huge.cnf:1", "the limit is 100,000,000"]);
    lab.write("f.cnf", "p cnf 1 1\n1 0\n");
    assert_mentions(&lab.fails("solve f.cnf --solver exact"), &["f.cnf", "`cdcl` does"]);
    assert_mentions(&lab.fails("solve f.cnf -k 2"), &["leave out `-k`"]);
    assert_mentions(&lab.run("solve f.cnf --solver walkstat").exits(2).stderr, &["did you mean `walksat`?"]);
    lab.write("e.pla", EXAMPLES);
    assert_mentions(&lab.fails("solve e.pla"), &["e.pla", "give `-k K`"]);
}

#[test]
fn cadical_variables_do_not_change_the_search() {
    let lab = Lab::new();
    lab.write("f.cnf", lab.ok("generate sat vars=120 ratio=4.6"));
    let cost = |variables: &[(&str, &str)]| {
        let mut command = lab.command("solve - --format json");
        Running::new(command.stdin(File::open(lab.path("f.cnf")).unwrap()).envs(variables.to_vec())).wait().json()["cost"].as_u64().unwrap()
    };
    assert_eq!(cost(&[("CADICAL_PHASE", "0"), ("CADICAL_RESTART", "0"), ("CADICAL_FACTOR", "1")]), cost(&[]));
}

#[test]
fn a_graph_gets_its_colors() {
    let lab = Lab::new();
    let edges = [(1, 2), (2, 3), (3, 4), (4, 5), (5, 1)];
    lab.write("ring.col", format!("p edge 6 6\ne 3 3\n{}", edges.map(|(u, v)| format!("e {u} {v}\n")).concat()));
    for solver in ["exact", "cdcl"] {
        let ended = lab.run(&format!("solve ring.col -k 3 --solver {solver} --format json")).exits(10);
        assert_mentions(&ended.stderr, &["dropped 1 self-loop"]);
        let colors: Vec<usize> = serde_json::from_value(ended.json()["colors"].take()).unwrap();
        assert!(colors.len() == 6 && colors.iter().all(|color| (1..=3).contains(color)));
        assert!(edges.iter().all(|(u, v)| colors[u - 1] != colors[v - 1]));
        lab.run(&format!("solve ring.col -k 2 --solver {solver}")).exits(20);
    }
    assert_mentions(&lab.run("solve ring.col -k 3").stdout, &["\ncolor 1: ", "\ncolor 3: "]);
}

#[test]
fn a_table_gets_rules_in_its_own_words() {
    let lab = Lab::new();
    lab.write("t.csv", "sky,play\nsun,yes\nrain,no\nfog,no\nsun,yes\n");
    let ended = lab.run("solve t.csv -k 1").exits(10);
    assert!(ended.stdout.lines().nth(1).is_some_and(|rule| rule.starts_with("sky ")), "{}", ended.stdout);
    assert_eq!(lab.run("solve t.csv -k 1 --format json").json()["features"].as_array().unwrap().len(), 3);
}

#[test]
fn the_bounds_answer_unless_a_solver_is_named() {
    let lab = Lab::new();
    lab.write("e.pla", EXAMPLES);
    let ended = lab.run("solve e.pla -k 3 --format json").exits(10);
    assert_mentions(&ended.stderr, &["a term for each different positive (3)"]);
    assert_eq!((&ended.json()["cost"], &ended.json()["cubes"]), (&json!(0), &json!(["0--", "--0"])));
    assert_ne!(lab.run("solve e.pla -k 3 --solver walksat --format json").exits(10).json()["cost"], 0);
    lab.write("clash.pla", EXAMPLES.replace("111 0", "011 0"));
    assert_mentions(&lab.run("solve clash.pla -k 2").exits(20).stderr, &["positive 2 equals negative 2"]);
    lab.run("solve clash.pla -k 2 --solver walksat --cutoff 100").exits(0);
}

#[test]
fn ctrl_c_leaves_the_answer_unknown() {
    let lab = Lab::new();
    lab.write("f.cnf", lab.ok(HOPELESS));
    for solver in ["cdcl", "walksat"] {
        let running = lab.start(&format!("solve f.cnf --solver {solver}"));
        // The thread that waits for signals starts just before the search.
        let threads = || fs::read_dir(format!("/proc/{}/task", running.pid())).unwrap().count();
        eventually("the search starts", || (threads() > 1).then_some(()));
        running.signal(Signal::INT);
        assert_mentions(&running.wait().exits(0).stdout, &["c unknown (interrupted)", "\ns UNKNOWN\n"]);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let lab = Lab::new();
    lab.write("f.cnf", "p cnf 900000 1\n1 0\n");
    for (line, code) in [("solve f.cnf", 10), ("generate sat vars=1e5 ratio=2", 0)] {
        let mut child = lab.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()));
    }
}

#[test]
fn every_solver_is_listed_with_its_defaults_and_unit() {
    let lab = Lab::new();
    let rows = lab.rows("solvers");
    assert!(rows.iter().map(|row| row["name"].as_str().unwrap()).eq(solvers::all().map(|solver| solver.name)));
    let walksat = &lab.rows("solvers walksat")[0];
    assert_eq!((&walksat["cost_unit"], &walksat["complete"]), (&json!("flips"), &json!(false)));
    assert_mentions(walksat["parameters"].as_str().unwrap(), &["noise=0.5", "restart_steps=100"]);
    assert_mentions(&lab.ok("solvers"), &["cdcl: ", "cost in conflicts", "noise=0.5", "restarts=none"]);
}
