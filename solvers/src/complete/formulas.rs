//! Algorithms 1 and 2 of Rückert's thesis: every formula is tried, term by term.
//!
//! Algorithm 1 skips a term that covers a negative, as its text says and its listing omits. Both take a formula of
//! fewer than k terms as soon as it covers the positives, and begin with the empty term: the printed Algorithm 2 does
//! neither, and misses the solutions of some instances.

use super::combinations;
use crate::local::columns::{Columns, Literal, intersect};
use crate::{Run, Search, Solver, Stop, Verdict, examples_and_k};
use problems::{Answer, Formula, Problem};

pub const TRIVIAL: Solver = Solver {
    name: "formula-trivial",
    help: "Algorithm 1 of the thesis: every sequence of terms",
    complete: |_| true,
    cost_unit: "terms",
    prepare: |_| Box::new(AllFormulas { refined: false }),
    ..Solver::BASE
};

pub const REFINED: Solver = Solver {
    name: "formula-refined",
    help: "Algorithm 2 of the thesis: every set of terms of which none subsumes or merges with another",
    prepare: |_| Box::new(AllFormulas { refined: true }),
    ..TRIVIAL
};

struct AllFormulas {
    refined: bool,
}

impl Search for AllFormulas {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        let (vars, k) = (examples.vars(), k.min(examples.positives.rows()));
        let (columns, positives) = Columns::of_both_classes(examples, 1);
        // The terms so far, and the positives that are uncovered before the first and after each.
        let (mut terms, mut uncovered) = (Vec::<TermCursor>::new(), vec![positives.clone()]);
        let (mut next, mut cover) = (TermCursor::default(), Vec::new());
        while uncovered[terms.len()].iter().any(|&word| word != 0) {
            if terms.len() == k || !next.advance(vars) {
                let Some(last) = terms.pop() else { return Ok(Verdict::Insoluble) };
                uncovered.pop();
                next = last;
                continue;
            }
            run.budget.spend()?;
            cover.clone_from(&columns.all);
            next.literals().for_each(|literal| intersect(&mut cover, columns.satisfiers(literal)));
            let covers_negative = cover.iter().zip(&positives).any(|(cover, positives)| cover & !positives != 0);
            if covers_negative || self.refined && terms.iter().any(|term| term.makes_needless(&next)) {
                continue;
            }
            uncovered.push(uncovered[terms.len()].iter().zip(&cover).map(|(left, cover)| left & !cover).collect());
            terms.push(if self.refined { next.clone() } else { std::mem::take(&mut next) });
        }
        let terms = terms.iter().map(|term| Literal::term(vars, &term.literals().collect::<Vec<_>>())).collect();
        Ok(Verdict::Soluble(Answer::Formula(Formula { vars, terms })))
    }
}

/// A place in the order of all terms, where those with fewer literals come first. It starts before the empty term.
#[derive(Clone, Default)]
struct TermCursor {
    started: bool,
    vars: Vec<usize>,
    values: Vec<bool>,
}

impl TermCursor {
    fn literals(&self) -> impl Iterator<Item = Literal> {
        self.vars.iter().zip(&self.values).map(|(&var, &value)| Literal::new(var, value))
    }

    /// Goes to the next term over `vars` variables, if there is one.
    fn advance(&mut self, vars: usize) -> bool {
        if !std::mem::replace(&mut self.started, true) {
            return true;
        }
        for value in &mut self.values {
            *value = !*value;
            if *value {
                return true;
            }
        }
        let advanced = combinations::advance(&mut self.vars, vars).is_some();
        self.values.resize(self.vars.len(), false);
        advanced
    }

    /// Whether it subsumes `later`, or merges with it because they differ only in the sign of one literal.
    fn makes_needless(&self, later: &Self) -> bool {
        let missing = self.literals().filter(|&literal| later.literals().all(|other| other != literal)).count();
        missing == 0 || missing == 1 && self.vars == later.vars
    }
}
