//! Decision lists, decision trees, and the way from a DNF to a narrow list.
//!
//! ```
//! use problems::decision_list::{DecisionList, narrow};
//! use problems::{Formula, Term};
//!
//! let conjunction = Formula { vars: 4, terms: vec![Term::of_cube("1101").unwrap()] };
//! let list = narrow(&DecisionList::of_formula(&conjunction)).list;
//! assert_eq!(list.width(), 1);
//! assert!((0..16).all(|point| list.value(&[point]) == conjunction.covers(&[point])));
//! ```

mod lemma;
mod tree;

pub use lemma::{Narrowed, narrow, width_bound};
pub use tree::DecisionTree;

use crate::{Formula, Term};
use std::fmt;

/// Rules that are tried in order: the first term that covers an example gives its label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionList {
    /// The number of variables.
    pub vars: usize,
    /// Each term with its label. The last term is empty, so that every example has a label.
    pub rules: Vec<(Term, bool)>,
}

impl DecisionList {
    /// The list of `rules` that gives `otherwise` where none applies, without an end that changes nothing.
    pub fn new(vars: usize, rules: impl IntoIterator<Item = (Term, bool)>, mut otherwise: bool) -> Self {
        let mut kept = Vec::new();
        for (term, label) in rules {
            if term.width() == 0 {
                otherwise = label;
                break;
            }
            kept.push((term, label));
        }
        while kept.pop_if(|(_, label)| *label == otherwise).is_some() {}
        kept.push((Term::empty(vars), otherwise));
        Self { vars, rules: kept }
    }

    /// The list that is true on the terms of `formula`, and false elsewhere.
    pub fn of_formula(formula: &Formula) -> Self {
        Self::new(formula.vars, formula.terms.iter().map(|term| (term.clone(), true)), false)
    }

    /// The label of `example`.
    pub fn value(&self, example: &[u64]) -> bool {
        self.rules.iter().find(|(term, _)| term.covers(example)).is_some_and(|&(_, label)| label)
    }

    /// The most literals in one term.
    pub fn width(&self) -> usize {
        self.rules.iter().map(|(term, _)| term.width()).max().unwrap_or(0)
    }

    /// The list that remains when `var` has this `value`.
    pub fn projected(&self, var: usize, value: bool) -> Self {
        let possible = self.rules.iter().filter(|(term, _)| term.get(var) != Some(!value));
        let shortened = possible.cloned().map(|(mut term, label)| {
            term.set(var, None);
            (term, label)
        });
        Self::new(self.vars, shortened, false)
    }
}

/// A line a rule: its cube, a space, and `0` or `1`.
impl fmt::Display for DecisionList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules.iter().try_for_each(|(term, label)| writeln!(out, "{} {}", term.cube(self.vars), u8::from(*label)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_rule_that_applies_decides_and_a_useless_end_is_dropped() {
        let rules = [("11-", false), ("1--", true), ("--1", false), ("---", false), ("-1-", true)];
        let list = DecisionList::new(3, rules.map(|(cube, label)| (Term::of_cube(cube).unwrap(), label)), true);
        assert_eq!(list.to_string(), "11- 0\n1-- 1\n--- 0\n");
        assert_eq!([0b011, 0b001, 0b010].map(|point| list.value(&[point])), [false, true, false]);
        assert_eq!(list.projected(0, true).to_string(), "-1- 0\n--- 1\n");
        assert_eq!(list.projected(0, false).to_string(), "--- 0\n");
    }
}
