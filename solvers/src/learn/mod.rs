//! Learning from equivalence queries, after Bshouty, "A Subexponential Exact Learning Algorithm for DNF Using
//! Equivalence Queries". A learner is told the number of variables, and then only counterexamples.
//!
//! ```
//! use problems::{Formula, Term};
//! use solvers::Limits;
//! use solvers::learn::{Subject, learn};
//!
//! let terms = ["10-", "01-"].map(|cube| Term::of_cube(cube).unwrap()).to_vec();
//! let exclusive_or = Formula { vars: 3, terms };
//! let learned = learn(&"bshouty".parse()?, Subject::Target(&exclusive_or), None, 0, Limits::NONE).unwrap();
//! assert_eq!(learned.list.width(), 2);
//! # Ok::<(), String>(())
//! ```

pub mod equivalence;
mod halving;
mod nested;
mod pruning;
mod sampling;
mod session;
mod teacher;
mod terms;
mod truth_table;
mod widening;

#[cfg(test)]
mod tests;

pub use sampling::Accuracy;
pub use session::{Learned, Subject, learn};

use crate::sat::cadical::with_cadical_version;
use crate::{Budget, Solver, Stop};
use halving::Halving;
use problems::Kind;
use problems::decision_list::DecisionList;
use problems::params::{Domain, Parameter, Params, Preset};
use session::Session;
use widening::Widening;

pub(crate) const SOLVERS: &[Solver] = &[DECISION_LIST, BSHOUTY, HALVING];

const BASE: Solver = Solver {
    takes: &[Kind::Target],
    randomized: true,
    cost_unit: "queries",
    revision: with_cadical_version!("1"),
    measures: &["list_width", "width_bound", "query_bound"],
    ..Solver::BASE
};

const DECISION_LIST: Solver = Solver {
    name: "decision-list",
    help: "Helmbold, Sloan and Warmuth's learner of decision lists of a given width",
    parameters: &[width(Preset::Default("3"), "the most literals in a rule"), teacher::PARAMETER],
    prepare: |params| Box::new(Session::new(&DECISION_LIST, params)),
    ..BASE
};

const BSHOUTY: Solver = Solver {
    name: "bshouty",
    help: "Bshouty's learner of any DNF: `decision-list` with the width raised from 1 until it fits",
    complete: |params| params.get("width").is_null(),
    parameters: &[width(Preset::Absent, "the width at which to give up"), teacher::PARAMETER],
    prepare: |params| Box::new(Session::new(&BSHOUTY, params)),
    ..BASE
};

const HALVING: Solver = Solver {
    name: "halving",
    help: "the majority vote of the smallest DNF formulas that fit, while they are few enough to list",
    parameters: &[width(Preset::Absent, "the most literals in a term"), teacher::PARAMETER],
    prepare: |params| Box::new(Session::new(&HALVING, params)),
    ..BASE
};

const fn width(preset: Preset, help: &'static str) -> Parameter {
    Parameter { name: "width", domain: Domain::Count(1, 1 << 20), preset, help }
}

/// The learner that `solver` names, before its first query.
fn learner(solver: &Solver, params: &Params, vars: usize) -> Result<Box<dyn Learner>, Stop> {
    let widest = params.get("width").count().map_or(vars, |width| vars.min(width as usize));
    Ok(match solver.name {
        name if name == HALVING.name => Box::new(Halving::new(vars, widest)?),
        name if name == BSHOUTY.name => Box::new(Widening::new(vars, widest.min(1), widest)?),
        _ => Box::new(Widening::new(vars, widest, widest)?),
    })
}

/// What a teacher is shown. Both methods give the same function.
trait Hypothesis {
    /// Its label for one point.
    fn value(&mut self, point: &[u64]) -> bool;

    /// All of it. This may take as long as going through every candidate term.
    fn list(&self, budget: &mut Budget) -> Result<DecisionList, Stop>;
}

/// A hypothesis that counterexamples change.
trait Learner: Hypothesis {
    /// Takes a point that it has wrong. It is [`Stop::Exhausted`] when nothing in its class fits any more.
    fn correct(&mut self, point: &[u64], budget: &mut Budget) -> Result<(), Stop>;

    /// The most counterexamples that any teacher could have made it take to get this far through its classes.
    fn mistake_bound(&self) -> u64;
}
