//! PFOIL, from Mooney, "Encouraging experimental results on learning CNF": terms are grown one after the other, each
//! by the literal with the highest information gain, until it covers no negative.
//!
//! Ties go to the first literal. Only literals that keep a positive and shut out a negative are weighed, so that a
//! term also ends where no literal has a gain, as on parity.

use super::columns::{Columns, Literal, intersect};
use super::lanes::Block;
use crate::simd::dispatch;
use crate::{Run, Search, Solver, Stop, Verdict};
use fearless_simd::Simd;
use problems::{Answer, Examples, Formula, Instance, Problem, bits};

pub const SOLVER: Solver = Solver {
    name: "pfoil",
    help: "propositional FOIL: grows one term after the other by information gain",
    needs_k: false,
    cost_unit: "literals",
    measures: &["terms"],
    prepare: |_| Box::new(Pfoil),
    ..Solver::BASE
};

struct Pfoil;

impl Search for Pfoil {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let Instance::Examples(examples) = problem.instance else { unreachable!("it takes only examples") };
        let formula = dispatch!(simd => cover(simd, examples, run))?;
        run.measure("terms", formula.terms.len());
        if let Some(board) = &run.board {
            board.offer(&formula);
        }
        if problem.k.is_some_and(|k| formula.terms.len() > k) {
            return Err(Stop::Exhausted);
        }
        Ok(Verdict::Soluble(Answer::Formula(formula)))
    }
}

#[inline(always)]
fn cover<S: Simd>(simd: S, examples: &Examples, run: &mut Run) -> Result<Formula, Stop> {
    let [mut positives, mut negatives] = [&examples.positives, &examples.negatives].map(|rows| Class {
        columns: Columns::new(rows, 1),
        covered: Vec::new(),
        true_counts: Vec::new(),
    });
    let mut uncovered = positives.columns.all.clone();
    let mut formula = Formula { vars: examples.vars(), terms: Vec::new() };
    while bits::count(&uncovered) > 0 {
        positives.covered.clone_from(&uncovered);
        negatives.covered.clone_from(&negatives.columns.all);
        let mut literals = Vec::new();
        while bits::count(&negatives.covered) > 0 {
            run.budget.spend()?;
            // None is left only where an example is in both classes.
            let literal = best_literal(simd, &mut positives, &mut negatives).ok_or(Stop::Exhausted)?;
            for class in [&mut positives, &mut negatives] {
                intersect(&mut class.covered, class.columns.satisfiers(literal));
            }
            literals.push(literal);
        }
        uncovered.iter_mut().zip(&positives.covered).for_each(|(uncovered, covered)| *uncovered &= !covered);
        formula.terms.push(Literal::term(formula.vars, &literals));
    }
    Ok(formula)
}

/// The examples of one class, and those of them that the growing term covers.
struct Class {
    columns: Columns,
    covered: Vec<u64>,
    true_counts: Vec<Block>,
}

#[inline(always)]
fn best_literal<S: Simd>(simd: S, positives: &mut Class, negatives: &mut Class) -> Option<Literal> {
    for class in [&mut *positives, &mut *negatives] {
        class.columns.count_true(simd, &class.covered, &mut class.true_counts);
    }
    let [all_pos, all_neg] = [&positives, &negatives].map(|class| bits::count(&class.covered) as u64);
    let information = |pos: u64, neg: u64| libm::log2((pos + neg) as f64 / pos as f64);
    let before = information(all_pos, all_neg);
    let (mut best, mut best_gain) = (None, f64::NEG_INFINITY);
    for var in 0..positives.columns.vars() {
        let [true_pos, true_neg] = [&positives, &negatives].map(|class| class.true_counts.as_flattened()[var]);
        for (value, pos, neg) in [(true, true_pos, true_neg), (false, all_pos - true_pos, all_neg - true_neg)] {
            // No gain passes `pos * before`, which saves most logarithms.
            if pos > 0 && neg < all_neg && pos as f64 * before > best_gain {
                let gain = pos as f64 * (before - information(pos, neg));
                if gain > best_gain {
                    (best, best_gain) = (Some(Literal::new(var, value)), gain);
                }
            }
        }
    }
    best
}
