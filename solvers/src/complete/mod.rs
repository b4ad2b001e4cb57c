//! The complete searches of Rückert's thesis.

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[];
