//! SAT solvers.

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[];
