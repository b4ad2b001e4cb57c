//! Problems that need no search: the bounds of section 2.2.1 of Rückert's thesis.

use crate::exact::drop_needless_literals;
use crate::{Budget, Finish, Status};
use problems::{Answer, Examples, Formula, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Why the answer is known without a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// This positive equals this negative, both counted from 0, so no formula tells them apart.
    Contradiction(usize, usize),
    /// A term for each of the different positives is enough.
    Positives(usize),
    /// 2^(n - 1) terms are enough for any examples of n variables.
    Variables(usize),
}

impl Bound {
    /// The bound that decides whether `k` terms are enough, if one does.
    pub fn find(examples: &Examples, k: usize) -> Option<Self> {
        let positives: FxHashMap<&[u64], usize> = examples.positives.iter().zip(0..).collect();
        let clash = |(negative, index)| Some(Self::Contradiction(*positives.get(negative)?, index));
        let vars = examples.vars();
        (examples.negatives.iter().zip(0..).find_map(clash))
            .or((k >= positives.len()).then_some(Self::Positives(positives.len())))
            .or((vars > 0 && k > 0 && k.ilog2() as usize >= vars - 1).then_some(Self::Variables(vars)))
    }

    /// The checked result, at no cost. While `budget` lasts, the formula is rid of needless literals.
    pub fn finish(self, examples: &Examples, k: usize, budget: &mut Budget) -> Finish {
        if matches!(self, Self::Contradiction(..)) {
            return Finish { time: budget.time(), ..Finish::new(Status::Insoluble, "") };
        }
        let formula = construct(examples, budget);
        let finish = match problems::check::check_formula(examples, Some(k), &formula) {
            Ok(()) => Finish { answer: Some(Answer::Formula(formula)), ..Finish::new(Status::Soluble, "") },
            Err(fault) => Finish::new(Status::Failed, format!("wrong answer: {fault}")),
        };
        Finish { time: budget.time(), ..finish }
    }
}

/// A term for each positive, shared by two that differ in the first variable alone. That meets both bounds.
fn construct(examples: &Examples, budget: &mut Budget) -> Formula {
    let vars = examples.vars();
    let positives: FxHashSet<&[u64]> = examples.positives.iter().collect();
    let mut formula = Formula { vars, terms: Vec::new() };
    let mut stopped = false;
    for positive in examples.positives.iter() {
        if formula.covers(positive) {
            continue;
        }
        let mut term = Term::of_example(vars, positive);
        let twin: Vec<u64> = positive.iter().zip(0..).map(|(bits, word)| bits ^ u64::from(word == 0)).collect();
        if positives.contains(&twin[..]) {
            term.generalize(&twin);
        }
        let mut single = Formula { vars, terms: vec![term] };
        stopped = stopped || budget.poll().is_err();
        if !stopped {
            drop_needless_literals(&mut single, examples);
        }
        formula.terms.append(&mut single.terms);
    }
    formula
}

impl std::fmt::Display for Bound {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Contradiction(positive, negative) => {
                write!(
                    out,
                    "positive {} equals negative {}, so no number of terms is enough",
                    positive + 1,
                    negative + 1
                )
            }
            Self::Positives(count) => write!(out, "a term for each different positive ({count}) is always enough"),
            Self::Variables(vars) => write!(out, "2^{} terms are always enough for {vars} variables", vars - 1),
        }
    }
}
