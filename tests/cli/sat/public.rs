//! Published files with known answers.

use crate::support::{Lab, public_data};

fn formulas() -> Vec<(String, String)> {
    let entries = std::fs::read_dir(public_data("cnf")).unwrap().map(Result::unwrap);
    let files: Vec<_> =
        entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path().display().to_string())).collect();
    assert!(files.len() >= 40);
    files
}

#[test]
#[ignore = "needs SATLIB's files"]
fn cdcl_gives_every_formula_its_known_status() {
    let lab = Lab::new();
    for (name, path) in formulas() {
        let unsatisfiable = ["uuf", "-no-", "dubois", "hole", "jnh2."].iter().any(|mark| name.contains(mark));
        lab.run(&format!("solve '{path}'")).exits(if unsatisfiable { 20 } else { 10 });
    }
}

#[test]
#[ignore = "needs SATLIB's files"]
fn walksat_solves_the_uniform_and_the_inductive_inference_formulas() {
    let lab = Lab::new();
    for (_, path) in formulas().iter().filter(|(name, _)| name.starts_with("uf") || name.starts_with("ii")) {
        lab.run(&format!("solve '{path}' --solver walksat --cutoff 1e7")).exits(10);
    }
}

#[test]
#[ignore = "needs the DIMACS coloring graphs"]
fn cdcl_finds_chromatic_numbers_through_both_reductions() {
    let lab = Lab::new();
    for (name, colors) in [("myciel3", 4), ("myciel4", 5), ("queen5_5", 5)] {
        let path = public_data(&format!("graphs/{name}.col"));
        lab.run(&format!("solve '{path}' --solver cdcl:symmetry=broken -k {colors}")).exits(10);
        lab.run(&format!("solve '{path}' --solver cdcl:symmetry=broken -k {}", colors - 1)).exits(20);
    }
}
