//! Learning from equivalence queries.

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[];
