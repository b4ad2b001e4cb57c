//! What the members of a minimizing race tell each other.

use crate::minimize::Prepared;
use problems::Formula;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// The smallest formula found so far, and the best proved lower bound on its terms. It serves one instance.
#[derive(Debug)]
pub struct Board {
    best: Mutex<Option<Formula>>,
    terms: AtomicUsize,
    lower_bound: AtomicUsize,
    pub(crate) prepared: Arc<Prepared>,
}

/// How far a minimization has come. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// The terms of the best formula.
    pub terms: Option<usize>,
    /// The best lower bound.
    pub lower_bound: usize,
}

impl Standing {
    /// Whether it has a smaller formula than `other`.
    pub fn has_fewer_terms(self, other: Self) -> bool {
        self.terms.is_some_and(|terms| other.terms.is_none_or(|others| terms < others))
    }

    /// Whether it has a smaller formula or a higher bound than `other`.
    pub fn is_news_to(self, other: Self) -> bool {
        self.has_fewer_terms(other) || self.lower_bound > other.lower_bound
    }

    /// The best of both.
    pub fn joined(self, other: Self) -> Self {
        let terms = if self.has_fewer_terms(other) { self.terms } else { other.terms };
        Self { terms, lower_bound: self.lower_bound.max(other.lower_bound) }
    }
}

impl Default for Board {
    fn default() -> Self {
        Self { best: Mutex::new(None), terms: usize::MAX.into(), lower_bound: 0.into(), prepared: Arc::default() }
    }
}

impl Board {
    /// A board for the same instance that knows no formula and no bound.
    pub(crate) fn blank(&self) -> Self {
        Self { prepared: self.prepared.clone(), ..Self::default() }
    }

    /// Keeps `formula` if it has fewer terms than the best, and says whether it did.
    pub fn offer(&self, formula: &Formula) -> bool {
        let mut best = self.best.lock().unwrap();
        let better = self.terms.fetch_min(formula.terms.len(), Ordering::Relaxed) > formula.terms.len();
        if better {
            *best = Some(formula.clone());
        }
        better
    }

    /// Records a proof that no formula has fewer than `terms` terms.
    pub fn prove(&self, terms: usize) {
        self.lower_bound.fetch_max(terms, Ordering::Relaxed);
    }

    /// The best formula.
    pub fn best(&self) -> Option<Formula> {
        self.best.lock().unwrap().clone()
    }

    /// The terms of the best formula; cheap enough to ask at every step.
    pub fn terms(&self) -> Option<usize> {
        Some(self.terms.load(Ordering::Relaxed)).filter(|&terms| terms != usize::MAX)
    }

    /// The best lower bound.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound.load(Ordering::Relaxed)
    }

    /// The terms and the bound together.
    pub fn standing(&self) -> Standing {
        Standing { terms: self.terms(), lower_bound: self.lower_bound() }
    }

    /// Whether the best formula is proved smallest.
    pub fn is_optimal(&self) -> bool {
        self.terms().is_some_and(|terms| terms <= self.lower_bound())
    }
}
