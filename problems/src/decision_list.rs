//! Decision lists.

use crate::Term;

/// Rules that are tried in order: the first term that covers an example gives its label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionList {
    /// The number of variables.
    pub vars: usize,
    /// Each term with its label.
    pub rules: Vec<(Term, bool)>,
}
