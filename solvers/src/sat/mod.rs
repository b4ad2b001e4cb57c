//! SAT solvers. On examples they run on Kamath's encoding and decode its model.

pub(crate) mod cadical;
mod cdcl;
mod clauses;
pub mod external;
mod local;

pub use cadical::Cadical;

use crate::Solver;
use problems::Kind;

pub(crate) const SOLVERS: &[Solver] = &[
    local::gsat::SOLVER,
    local::walksat::SOLVER,
    local::novelty::SOLVER,
    local::probsat::SOLVER,
    cdcl::SOLVER,
    external::SOLVER,
];

const BASE: Solver = Solver { takes: &[Kind::Examples, Kind::Cnf], randomized: true, ..Solver::BASE };
