//! Algorithm 3 of Rückert's thesis: each term takes, in turn, every subset of the positives that are left.

use super::{combinations, lgs};
use crate::{Budget, Run, Search, Solver, Stop, Verdict, examples_and_k};
use problems::{Answer, Examples, Problem, Term};

pub const SOLVER: Solver = Solver {
    name: "partition-by-term",
    help: "Algorithm 3 of the thesis: recursion over the terms, each of which takes a subset of the positives",
    complete: |_| true,
    cost_unit: "subsets",
    prepare: |_| Box::new(ByTerm),
    ..Solver::BASE
};

struct ByTerm;

impl Search for ByTerm {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        let mut pool: Vec<usize> = (0..examples.positives.rows()).collect();
        let mut levels: Vec<Subsets> = Vec::new();
        loop {
            if pool.is_empty() || levels.len() + 1 == k && is_feasible(examples, &pool, &mut run.budget)? {
                let parts = levels.iter().map(|level| level.chosen().collect()).chain([pool]);
                return Ok(Verdict::Soluble(Answer::Formula(lgs(examples, parts))));
            }
            if levels.len() + 1 < k {
                levels.push(Subsets { pool, ..Subsets::default() });
            }
            pool = loop {
                let Some(level) = levels.last_mut() else { return Ok(Verdict::Insoluble) };
                if level.next_feasible(examples, &mut run.budget)? {
                    break level.rest();
                }
                levels.pop();
            };
        }
    }
}

/// Whether the lgg of all of `pool` covers no negative.
fn is_feasible(examples: &Examples, pool: &[usize], budget: &mut Budget) -> Result<bool, Stop> {
    budget.spend()?;
    Ok(super::lgg(examples, pool).is_some_and(|term| !covers_negative(examples, &term)))
}

fn covers_negative(examples: &Examples, term: &Term) -> bool {
    examples.negatives.iter().any(|negative| term.covers(negative))
}

/// The walk of one term through the subsets of its pool.
#[derive(Default)]
struct Subsets {
    pool: Vec<usize>,
    /// The places in `pool` of the subset's members.
    places: Vec<usize>,
    /// The lgg of the last member, of the last two, and so on. These change seldom.
    lggs: Vec<Term>,
    /// How many of the last members are known to have an lgg that covers a negative, if any are.
    infeasible_tail: Option<usize>,
}

impl Subsets {
    fn chosen(&self) -> impl Iterator<Item = usize> {
        self.places.iter().map(|&place| self.pool[place])
    }

    fn rest(&self) -> Vec<usize> {
        let mut chosen = self.chosen().peekable();
        self.pool.iter().copied().filter(|positive| chosen.next_if_eq(positive).is_none()).collect()
    }

    /// Goes to the next subset whose lgg covers no negative, a step a subset.
    fn next_feasible(&mut self, examples: &Examples, budget: &mut Budget) -> Result<bool, Stop> {
        while let Some(changed) = combinations::advance(&mut self.places, self.pool.len()) {
            budget.spend()?;
            let unchanged = self.places.len() - changed;
            if self.infeasible_tail.is_none_or(|tail| tail > unchanged) {
                self.infeasible_tail = self.find_infeasible_tail(examples, unchanged);
                if self.infeasible_tail.is_none() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Computes `lggs` anew after the first `valid` of them, up to the first that covers a negative.
    fn find_infeasible_tail(&mut self, examples: &Examples, valid: usize) -> Option<usize> {
        self.lggs.resize_with(self.places.len(), || Term::empty(examples.vars()));
        for (depth, &place) in self.places.iter().rev().enumerate().skip(valid) {
            let positive = examples.positives.row(self.pool[place]);
            match &mut self.lggs[..=depth] {
                [.., shorter, lgg] => {
                    lgg.care.copy_from_slice(&shorter.care);
                    lgg.values.copy_from_slice(&shorter.values);
                    lgg.generalize(positive);
                }
                only => only[0] = Term::of_example(examples.vars(), positive),
            }
            if covers_negative(examples, &self.lggs[depth]) {
                return Some(depth + 1);
            }
        }
        None
    }
}
