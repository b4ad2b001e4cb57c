//! Local search on examples.

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[];
