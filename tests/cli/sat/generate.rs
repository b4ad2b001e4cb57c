use super::clauses;
use crate::support::{Lab, assert_mentions};
use std::collections::BTreeSet;

#[test]
fn instances_are_pinned() {
    let lab = Lab::new();
    let body = |line: &str| {
        let text = lab.ok(&format!("generate {line} --seed 1 --index 2"));
        text.lines().filter(|line| !line.starts_with('.')).collect::<Vec<_>>().join(", ")
    };
    let found = [
        "sat vars=9 clauses=3",
        "coloring nodes=5 degree=1.2",
        "planted-dnf k=2 vars=6 width=2 examples=5",
        "dnf pos=2 neg=2 vars=8",
    ]
    .map(body);
    assert_eq!(
        found,
        [
            "p cnf 9 3, -3 -5 9 0, 3 -1 7 0, 5 -7 1 0",
            "01111 1, 10111 1, 11011 1, 11101 1, 11110 1, 01101 0, 10011 0, 01110 0",
            "101101 1, 001001 1, 011100 1, 000001 0, 010011 0",
            "10000010 1, 10001001 1, 01011111 0, 00100011 0"
        ]
    );
}

#[test]
fn every_generator_parameter_and_the_seed_change_the_instance() {
    let lab = Lab::new();
    for (family, cell, changes) in [
        ("sat", "vars=40 ratio=2 width=3", "vars=41 ratio=2.001 width=4"),
        ("sat", "vars=40 clauses=80", "vars=41 clauses=81"),
        ("coloring", "nodes=30 degree=4", "nodes=31 degree=4.001"),
        ("planted-dnf", "k=3 vars=40 width=2 examples=30", "k=4 vars=41 width=3 examples=31"),
        ("dnf", "pos=9 neg=9 vars=40 disjoint=false", "pos=10 neg=10 vars=41 disjoint=true"),
    ] {
        let changed = cell.split(' ').zip(changes.split(' ')).map(|(old, new)| cell.replace(old, new));
        let cells = changed.chain(["--seed 0", "--seed 1", "--index 1"].map(|option| format!("{cell} {option}")));
        // An instance that merely grew would still start the same, so only a part of it is compared.
        let sample = |cell: String| -> Vec<String> {
            let text = lab.ok(&format!("generate {family} {cell}"));
            let rows = text.lines().filter(|line| !line.starts_with(['.', 'p'])).skip(if family == "coloring" {
                31
            } else {
                0
            });
            rows.take(8).map(|row| row.chars().take(if family == "sat" { 5 } else { 30 }).collect()).collect()
        };
        let samples: Vec<_> = cells.map(sample).collect();
        assert_eq!(samples.iter().collect::<BTreeSet<_>>().len(), samples.len(), "{family}: {samples:?}");
    }
    assert_eq!(lab.ok("generate coloring nodes=9 degree=3 k=3"), lab.ok("generate coloring nodes=9 degree=3"));
}

#[test]
fn each_family_keeps_its_definition() {
    let lab = Lab::new();
    let formula = clauses(&lab.ok("generate sat vars=6 width=5 ratio=200.1"));
    assert_eq!(formula.len(), 1201);
    assert!(
        formula.iter().all(|clause| clause.iter().map(|literal| literal.abs()).collect::<BTreeSet<_>>().len() == 5)
    );
    for literal in (-6..=6).filter(|&literal| literal != 0) {
        assert!((430..570).contains(&formula.iter().filter(|clause| clause.contains(&literal)).count()));
    }
    lab.write("clique.pla", lab.ok("generate coloring nodes=6 degree=5"));
    lab.run("solve clique.pla -k 5").exits(20);
    lab.run("solve clique.pla -k 6").exits(10);
    lab.write("planted.pla", lab.ok("generate planted-dnf k=3 vars=16 width=3 examples=300"));
    lab.run("solve planted.pla -k 3 --solver cdcl").exits(10);
    lab.run("solve planted.pla -k 2 --solver cdcl").exits(20);
}

#[test]
fn impossible_cells_are_refused() {
    let lab = Lab::new();
    for (line, cause) in [
        ("sat vars=9", "needs `ratio` or `clauses`"),
        ("sat vars=9 ratio=1 clauses=9", "not both"),
        ("sat vars=2 ratio=1", "`vars` is 2"),
        ("sat vars=1e8 ratio=1e9", "the limit of"),
        ("sat vars=9 ration=1", "did you mean `ratio`?"),
        ("coloring nodes=4 degree=3.5", "3 at most"),
        ("colouring nodes=4 degree=3", "did you mean `coloring`?"),
        ("planted-dnf vars=9 width=2 examples=9", "needs `k`"),
    ] {
        assert_mentions(&lab.fails(&format!("generate {line}")), &[cause]);
    }
}
