//! `solve`, `generate`, `convert` and `solvers`, and outside programs.

mod campaigns;
mod convert;
mod external;
mod generate;
mod public;
mod solve;

/// No solver proves this formula unsatisfiable within a test's lifetime.
const HOPELESS: &str = "generate sat vars=900 ratio=5";

/// The example of section 2.1.2 of the thesis: two terms are enough, and one is not.
const EXAMPLES: &str = ".i 3\n.o 1\n.type fr\n001 1\n011 1\n100 1\n101 0\n111 0\n.e\n";

/// The clauses of a formula that the program has printed.
fn clauses(text: &str) -> Vec<Vec<i64>> {
    let clause =
        |line: &str| line.split(' ').map(|word| word.parse().unwrap()).filter(|&literal| literal != 0).collect();
    text.lines().skip(1).map(clause).collect()
}
