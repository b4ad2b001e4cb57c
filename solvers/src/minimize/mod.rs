//! The search for the fewest terms, and its lower bounds.

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[];
