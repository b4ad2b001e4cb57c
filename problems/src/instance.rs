//! What a solver is given, and what it gives back.

use crate::decision_list::DecisionList;
use crate::{Cnf, Examples, Formula};
use serde::{Deserialize, Serialize};

/// The input of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instance {
    /// Examples to explain with a DNF.
    Examples(Examples),
    /// A formula to satisfy.
    Cnf(Cnf),
    /// A hidden DNF to learn from queries.
    Target(Formula),
}

/// Which sort of [`Instance`] something makes or takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// [`Instance::Examples`].
    Examples,
    /// [`Instance::Cnf`].
    Cnf,
    /// [`Instance::Target`].
    Target,
}

impl Instance {
    /// Its sort.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Examples(_) => Kind::Examples,
            Self::Cnf(_) => Kind::Cnf,
            Self::Target(_) => Kind::Target,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Examples => "examples",
            Self::Cnf => "CNF formulas",
            Self::Target => "hidden targets",
        })
    }
}

/// An instance with the question asked of it.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// The instance.
    pub instance: &'a Instance,
    /// For examples, the most terms allowed. `None` asks a minimizing solver for as few as it can find.
    pub k: Option<usize>,
}

/// The evidence that a problem is soluble.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A formula that covers the positives and no negative, or that equals the target.
    Formula(Formula),
    /// The value of each variable of a CNF; index 0 holds variable 1.
    Model(Vec<bool>),
    /// A decision list that equals the target.
    DecisionList(DecisionList),
}
