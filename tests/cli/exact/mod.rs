//! `exact` through `solve`: known answers, code paths and parts.

use crate::support::{Lab, Running, assert_mentions, public_data};
use serde_json::Value;

const SOLUBLE: i32 = 10;
const INSOLUBLE: i32 = 20;

#[track_caller]
fn assert_fewest_terms(lab: &Lab, file: &str, terms: usize) {
    let cubes = &lab.run(&format!("solve {file} -k {terms} --format json")).exits(SOLUBLE).json()["cubes"];
    assert_eq!(cubes.as_array().unwrap().len(), terms, "{file}");
    lab.run(&format!("solve {file} -k {}", terms - 1)).exits(INSOLUBLE);
}

#[test]
#[ignore = "needs the public data"]
fn the_chromatic_number_of_every_public_graph_is_proved() {
    let small = [("myciel3", 4), ("myciel4", 5), ("myciel5", 6), ("queen5_5", 5), ("queen6_6", 7), ("huck", 11)];
    let large = [("jean", 10), ("david", 11), ("anna", 11), ("games120", 9), ("miles250", 8), ("homer", 13)];
    for (name, colors) in small.into_iter().chain(large) {
        assert_fewest_terms(&Lab::new(), &public_data(&format!("graphs/{name}.col")), colors);
    }
}

#[test]
#[ignore = "needs the public data"]
fn public_functions_need_their_known_number_of_terms() {
    for (name, terms) in [("xor5", 16), ("max46", 46), ("newtag", 8), ("newill", 8)] {
        assert_fewest_terms(&Lab::new(), &public_data(&format!("pla/{name}.pla")), terms);
    }
}

#[test]
fn parity_needs_a_term_for_each_true_point_also_past_256_of_them() {
    for inputs in [5, 10] {
        let lab = Lab::new();
        let rows = (0..1u32 << inputs).map(|point| format!("{point:0inputs$b} {}\n", point.count_ones() % 2));
        lab.write("parity.pla", format!(".i {inputs}\n.o 1\n.type fr\n{}", rows.collect::<String>()));
        assert_fewest_terms(&lab, "parity.pla", 1 << (inputs - 1));
    }
}

#[test]
fn every_code_path_gives_the_same_cost_and_formula() {
    let lab = Lab::new();
    for (k, cell) in [
        (2, "dnf pos=14 neg=90 vars=170"),
        (3, "dnf pos=28 neg=30 vars=135"),
        (4, "dnf pos=24 neg=300 vars=78"),
        (6, "dnf pos=42 neg=42 vars=28"),
        (9, "dnf pos=45 neg=40 vars=13 disjoint=true"),
        (8, "dnf pos=70 neg=40 vars=22"),
        (4, "dnf pos=140 neg=8 vars=40"),
        (3, "planted-dnf k=3 vars=20 width=3 examples=2000"),
        (4, "coloring nodes=50 degree=8.4"),
    ] {
        for index in 0..2 {
            lab.write("in.pla", lab.ok(&format!("generate {cell} --index {index}")));
            let solve = |path: &str| {
                let mut command = lab.command(&format!("solve in.pla -k {k} --format json"));
                let ended = Running::new(command.env("PHASESWEEP_SIMD", path)).wait();
                let lacking = ended.stderr.contains("which this processor lacks");
                (!lacking).then(|| ["status", "cost", "cubes"].map(|key| ended.json()[key].clone()))
            };
            let results: Vec<[Value; 3]> = ["scalar", "avx2", "avx512"].into_iter().filter_map(solve).collect();
            assert!(results[0][0].as_str().unwrap().ends_with("soluble"), "{cell}: {results:?}");
            assert!(results.iter().all(|result| *result == results[0]), "{cell}: {results:?}");
        }
    }
}

#[test]
fn an_unknown_code_path_is_refused() {
    let ended = Running::new(Lab::new().command("solvers").env("PHASESWEEP_SIMD", "mmx")).wait().exits(1);
    assert_mentions(&ended.stderr, &["PHASESWEEP_SIMD", "mmx", "`scalar`"]);
}

#[test]
fn a_part_alone_proves_nothing() {
    let lab = Lab::new();
    lab.write("in.pla", lab.ok("generate dnf pos=30 neg=30 vars=120"));
    lab.run("solve in.pla -k 3").exits(INSOLUBLE);
    let part = lab.run("solve in.pla -k 3 --solver exact:part=1,parts=4 --format json").exits(0).json();
    assert_eq!([&part["status"], &part["reason"]], ["unknown", "exhausted"]);
    let refusal = lab.run("solve in.pla -k 3 --solver exact:part=4,parts=4");
    assert_ne!(refusal.code, Some(0));
    assert_mentions(&refusal.stderr, &["parts count from 0"]);
}
