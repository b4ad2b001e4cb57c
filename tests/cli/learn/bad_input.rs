use super::generate;
use crate::support::{Lab, assert_mentions};

#[test]
fn a_width_that_does_not_fit_in_memory_is_refused_with_the_figure() {
    let lab = Lab::new();
    generate(&lab, "terms=2 width=2 vars=100");
    let refusal = lab.fails("learn target.pla --solver decision-list:width=6");
    assert_mentions(&refusal, &["target.pla", "76,291,353,600 terms", "36,379 MiB", "2048 MiB"]);
    generate(&lab, "terms=2 width=2 vars=4000");
    assert_mentions(&lab.fails("learn target.pla --solver decision-list:width=3000"), &["2048 MiB"]);
}

#[test]
fn each_way_to_end_without_a_list_names_its_remedy() {
    let lab = Lab::new();
    generate(&lab, "terms=6 width=4 vars=20");
    lab.write("formula.cnf", "p cnf 1 1\n1 0\n");
    lab.write("both.pla", ".i 2\n.o 1\n.type fr\n11 1\n11 0\n");
    lab.write("none.pla", ".i 2\n.o 1\n.type fr\n.e\n");
    for (arguments, parts) in [
        ("target.pla --solver decision-list:width=2", ["width 2", "raise `width`"]),
        ("target.pla --cutoff 5", ["queries ran out", "--cutoff"]),
        ("target.pla --epsilon 1e-15 --timeout 50ms", ["time ran out", "--timeout"]),
        ("target.pla --solver halving", ["16 variables", "`bshouty`"]),
        ("target.pla --solver exact", ["`exact` does not take", "`bshouty`"]),
        ("target.pla --epsilon 0.1 --solver bshouty:teacher=first", ["sampling", "`teacher`"]),
        ("formula.cnf", ["formula.cnf", "a PLA file or a table"]),
        ("both.pla", ["both.pla", "no function fits"]),
        ("none.pla --epsilon 0.1", ["none.pla", "no example"]),
    ] {
        assert_mentions(&lab.fails(&format!("learn {arguments}")), &parts);
    }
    for arguments in ["--epsilon 0", "--epsilon 1", "--epsilon nan", "--delta 0.1"] {
        lab.run(&format!("learn target.pla {arguments}")).exits(2);
    }
}
