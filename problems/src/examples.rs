//! Labelled examples: the input of k-term DNF learning.

use crate::bits::BitMatrix;

/// Positive and negative examples over the same variables, a row each. Repeats are allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Examples {
    /// The examples that a formula must cover.
    pub positives: BitMatrix,
    /// The examples that it must not cover.
    pub negatives: BitMatrix,
}

impl Examples {
    /// No examples yet.
    pub fn new(vars: usize) -> Self {
        Self { positives: BitMatrix::zeros(0, vars), negatives: BitMatrix::zeros(0, vars) }
    }

    /// The number of variables.
    #[inline(always)]
    pub fn vars(&self) -> usize {
        self.positives.columns()
    }

    /// Adds an example to the class that `positive` names.
    pub fn push(&mut self, example: &[u64], positive: bool) {
        if positive { self.positives.push(example) } else { self.negatives.push(example) }
    }
}
