//! The fastest complete solver for k-term DNF learning.

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[];
