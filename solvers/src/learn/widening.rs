//! Bshouty's learner: decision lists of a width that rises only when the counterexamples rule it out.
//!
//! It therefore ends at the least width of any list for the target, which Lemma 1 bounds, and needs no size to be given.

use super::nested::Nested;
use super::{Hypothesis, Learner};
use crate::{Budget, Stop};
use problems::decision_list::DecisionList;

/// A learner of decision lists whose width lies in a range.
pub struct Widening {
    vars: usize,
    widest: usize,
    nested: Nested,
    /// Every counterexample with its true label. Each new width starts from all of them.
    examples: Vec<(Vec<u64>, bool)>,
    /// The mistake bounds of the widths that are ruled out.
    ruled_out: u64,
}

impl Widening {
    /// Starts at `narrowest`, and gives up after `widest`.
    pub fn new(vars: usize, narrowest: usize, widest: usize) -> Result<Self, Stop> {
        Ok(Self { vars, widest, nested: Nested::new(vars, narrowest)?, examples: Vec::new(), ruled_out: 0 })
    }
}

impl Hypothesis for Widening {
    fn value(&mut self, point: &[u64]) -> bool {
        self.nested.value(point)
    }

    fn list(&self, budget: &mut Budget) -> Result<DecisionList, Stop> {
        self.nested.list(budget)
    }
}

impl Learner for Widening {
    fn correct(&mut self, point: &[u64], budget: &mut Budget) -> Result<(), Stop> {
        let mut taken = self.examples.len();
        self.examples.push((point.to_vec(), !self.nested.value(point)));
        while let Some((point, label)) = self.examples.get(taken) {
            if self.nested.add(point, *label, budget)? {
                taken += 1;
            } else if self.nested.width() == self.widest {
                return Err(Stop::Exhausted);
            } else {
                self.ruled_out += self.nested.mistake_bound();
                (self.nested, taken) = (Nested::new(self.vars, self.nested.width() + 1)?, 0);
            }
        }
        Ok(())
    }

    fn mistake_bound(&self) -> u64 {
        self.ruled_out + self.nested.mistake_bound()
    }
}
