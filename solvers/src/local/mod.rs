//! Local search on examples.

pub mod driver;

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[];
