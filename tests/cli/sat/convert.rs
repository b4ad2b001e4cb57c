use super::{EXAMPLES, clauses};
use crate::support::{Lab, assert_mentions};

#[test]
fn examples_survive_a_round_trip_through_csv() {
    let lab = Lab::new();
    let original = lab.ok("generate dnf pos=20 neg=20 vars=70");
    lab.write("e.pla", &original);
    lab.write("e.csv", lab.ok("convert e.pla --to csv"));
    let rows = |pla: &str| pla.lines().filter(|line| !line.starts_with('.')).map(String::from).collect::<Vec<_>>();
    assert_eq!(rows(&lab.ok("convert e.csv --to pla")), rows(&original));
}

#[test]
fn the_encoding_is_satisfiable_when_the_terms_are_enough() {
    let lab = Lab::new();
    lab.write("e.pla", EXAMPLES);
    assert!(lab.ok("convert e.pla --to cnf -k 2").starts_with("p cnf 18 31\n"));
    for (options, code) in [("-k 1", 20), ("-k 2", 10), ("-k 1 --break-symmetry", 20), ("-k 2 --break-symmetry", 10)] {
        lab.write("e.cnf", lab.ok(&format!("convert e.pla --to cnf {options}")));
        lab.run("solve e.cnf").exits(code);
    }
}

#[test]
fn the_k_cnf_is_the_most_specific_one() {
    let lab = Lab::new();
    lab.write("e.pla", EXAMPLES);
    assert_eq!(clauses(&lab.ok("convert e.pla --to k-cnf -k 2")), [[1, 3], [-1, -2], [-1, -3], [-2, 3]]);
    assert_mentions(&lab.fails("convert e.pla --to k-cnf -k 1"), &["e.pla: no 1-CNF", "raise `k`"]);
}

#[test]
fn a_wide_term_becomes_a_narrow_list() {
    let lab = Lab::new();
    lab.write("and.pla", ".i 4\n.o 1\n1101 1\n");
    let json = lab.run("convert and.pla --to decision-list --format json").exits(0).json();
    assert_eq!(json["width"], 1);
    assert!(json["width_bound"].as_u64() >= Some(1));
    for point in (0..16).map(|point| format!("{point:04b}")) {
        let covers = |cube: &str| cube.chars().zip(point.chars()).all(|(wanted, bit)| wanted == '-' || wanted == bit);
        let rule = json["decision_list"].as_array().unwrap().iter().find(|rule| covers(rule["cube"].as_str().unwrap()));
        assert_eq!(rule.unwrap()["label"], u8::from(point == "1101"));
    }
    assert_mentions(&lab.ok("convert and.pla --to decision-list"), &["of width 1 (bound "]);
}

#[test]
fn a_conversion_that_means_nothing_is_refused() {
    let lab = Lab::new();
    lab.write("e.pla", EXAMPLES);
    lab.write("f.cnf", "c untidy\np cnf 2 1\n1\n-2 0\n%\n0\n");
    assert_eq!(lab.ok("convert f.cnf --to cnf"), "p cnf 2 1\n1 -2 0\n");
    for (line, cause) in [
        ("e.pla --to cnf", "give `-k K`"),
        ("e.pla --to csv -k 2", "leave it out"),
        ("e.pla --to cnf -k 1e12", "the limit is"),
        ("f.cnf --to pla", "holds no examples"),
        ("f.cnf --to decision-list", "the DNF in a PLA file"),
    ] {
        assert_mentions(&lab.fails(&format!("convert {line}")), &[cause]);
    }
}
