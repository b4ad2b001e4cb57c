//! The complete searches of Rückert's thesis.

mod by_term;
mod combinations;
mod formulas;
pub mod partition;
mod solution_positions;

use crate::Solver;
use crate::exact::drop_needless_literals;
use problems::{Examples, Formula, Term};

pub(crate) const SOLVERS: &[Solver] =
    &[partition::SOLVER, by_term::SOLVER, formulas::TRIVIAL, formulas::REFINED, solution_positions::SOLVER];

/// The least general generalization of the positives with these numbers, unless there are none.
pub(crate) fn lgg(examples: &Examples, part: &[usize]) -> Option<Term> {
    let (&first, others) = part.split_first()?;
    let mut term = Term::of_example(examples.vars(), examples.positives.row(first));
    others.iter().for_each(|&positive| term.generalize(examples.positives.row(positive)));
    Some(term)
}

/// The formula of a partitioning that is a solution: the lgg of each part, less the literals that it does not need.
pub(crate) fn lgs(examples: &Examples, parts: impl Iterator<Item = Vec<usize>>) -> Formula {
    let mut formula = Formula { vars: examples.vars(), terms: parts.filter_map(|part| lgg(examples, &part)).collect() };
    drop_needless_literals(&mut formula, examples);
    formula
}
