//! The embedded CaDiCaL, as an incremental solver that obeys a [`Budget`].

use crate::{Budget, Stop};
use cadical_sys::{CaDiCal, Status, Terminator};
use problems::Cnf;
use std::cell::Cell;
use std::rc::Rc;

/// The revision of a solver whose costs depend on CaDiCaL: its own revision, and CaDiCaL's version.
macro_rules! with_cadical_version {
    ($revision:literal) => {
        concat!($revision, "+cadical-3.0.1")
    };
}
pub(crate) use with_cadical_version;

/// A SAT solver that keeps its clauses, and what it has learned, from one call to the next.
///
/// Literals are those of DIMACS, and variables need no declaration. One step of the budget is one conflict.
pub struct Cadical(CaDiCal);

impl Cadical {
    /// A solver without clauses. The seed matters little to short runs: rename the variables to randomize those.
    pub fn new(seed: u64) -> Self {
        const LARGEST_SEED: u64 = 2_000_000_000;
        // With one of these set, a second solver would abort the process.
        for name in ["CADICAL_LIDRUP_TRACE", "CADICALLIDRUPTRACE"] {
            assert!(std::env::var_os(name).is_none(), "the embedded CaDiCaL writes no proofs; unset {name}");
        }
        let mut solver = CaDiCal::new();
        // This undoes what `CADICAL_*` variables have set.
        solver.configure("default");
        solver.set("seed", (seed % LARGEST_SEED) as i32);
        Self(solver)
    }

    /// Adds a clause.
    pub fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        clause.into_iter().chain([0]).for_each(|literal| self.0.add(literal));
    }

    /// Adds every clause of `cnf`.
    pub fn load(&mut self, cnf: &Cnf, budget: &mut Budget) -> Result<(), Stop> {
        self.load_renamed(cnf, |literal| literal, budget)
    }

    pub(super) fn load_renamed(
        &mut self,
        cnf: &Cnf,
        rename: impl Fn(i32) -> i32,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        self.0.resize(cnf.vars as i32);
        for clause in cnf.clauses() {
            budget.poll()?;
            self.add(clause.iter().map(|&literal| rename(literal)));
        }
        Ok(())
    }

    /// Whether the clauses and `assumptions` can all hold. After a [`Stop`], another call takes up the search.
    pub fn solve(&mut self, assumptions: &[i32], budget: &mut Budget) -> Result<bool, Stop> {
        let stop = Rc::new(Cell::new(None));
        self.0.connect_terminator(Watch { budget: budget.clone(), stop: Rc::clone(&stop) });
        loop {
            let before = self.conflicts();
            assumptions.iter().for_each(|&literal| self.0.assume(literal));
            // One more than is left, so that a search that needs exactly what is left can finish.
            self.0.limit("conflicts", budget.steps_left().min(i32::MAX as u64 - 1) as i32 + 1);
            let status = self.0.solve();
            budget.record(self.conflicts() - before)?;
            if status != Status::UNKNOWN {
                return Ok(status == Status::SATISFIABLE);
            }
            stop.take().map_or(Ok(()), Err)?;
        }
    }

    /// Whether `literal` holds in the model. Ask only after [`Cadical::solve`] said yes, and before adding a clause.
    pub fn holds(&mut self, literal: i32) -> bool {
        (self.0.val(literal.abs()) > 0) == (literal > 0)
    }

    /// The values of the first `vars` variables in the model; index 0 holds variable 1.
    pub fn model(&mut self, vars: usize) -> Vec<bool> {
        (1..=vars as i32).map(|var| self.holds(var)).collect()
    }

    fn conflicts(&self) -> u64 {
        self.0.get_statistic_value("conflicts") as u64
    }
}

/// Lets the search see timeouts, cancellation and parking.
struct Watch {
    budget: Budget,
    stop: Rc<Cell<Option<Stop>>>,
}

impl Terminator for Watch {
    fn terminated(&mut self) -> bool {
        self.budget.poll().map_err(|stop| self.stop.set(Some(stop))).is_err()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Limits};

    #[test]
    fn revisions_name_the_embedded_version() {
        assert_eq!(with_cadical_version!("1"), format!("1+cadical-{}", CaDiCal::version()));
    }

    #[test]
    fn clauses_stay_and_assumptions_do_not() {
        let (mut solver, mut budget) = (Cadical::new(0), Budget::new(Limits::NONE, Control::default()));
        solver.add([1, 2]);
        assert_eq!(solver.solve(&[-1, -2], &mut budget), Ok(false));
        assert_eq!(solver.solve(&[-1], &mut budget), Ok(true));
        assert_eq!(solver.model(2), [false, true]);
        solver.add([-2]);
        assert_eq!(solver.solve(&[-1], &mut budget), Ok(false));
    }
}
