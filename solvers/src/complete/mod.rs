//! The complete searches of Rückert's thesis.

pub mod partition;

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[partition::SOLVER];
