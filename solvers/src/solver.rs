//! The call shape that every solver has.

use crate::{Board, Budget, Stop, restarts};
use problems::params::{Parameter, Params};
use problems::rng::Rng;
use problems::{Answer, Examples, Instance, Kind, Problem, Value};
use std::sync::Arc;

/// The declaration of a solver. Write one as `Solver { name: …, ..Solver::BASE }`.
#[derive(Debug)]
pub struct Solver {
    /// Its name in a `SPEC`.
    pub name: &'static str,
    /// One line for users.
    pub help: &'static str,
    /// The instances that it takes.
    pub takes: &'static [Kind],
    /// Whether it needs `k` on examples. A minimizing solver does not.
    pub needs_k: bool,
    /// Whether it decides every instance, given time.
    pub complete: fn(&Params) -> bool,
    /// Whether it can draw on its random stream. It then also takes the restart parameters.
    pub randomized: bool,
    /// What one step of its cost is, in the plural.
    pub cost_unit: &'static str,
    /// Changes whenever its costs change, so that old and new runs never share a row.
    pub revision: &'static str,
    /// Its own parameters.
    pub parameters: &'static [Parameter],
    /// The names of the numbers or lists that it may report through [`Run::measure`].
    pub measures: &'static [&'static str],
    /// Refuses values that contradict each other, and gives equivalent ones the same form.
    pub normalize: fn(&mut Params) -> Result<(), String>,
    /// Makes the search. It serves many runs, so it may keep buffers, but no run may affect a later one.
    pub prepare: fn(&Params) -> Box<dyn Search>,
}

impl Solver {
    /// A deterministic, incomplete solver for examples, without parameters.
    pub const BASE: Self = Self {
        name: "",
        help: "",
        takes: &[Kind::Examples],
        needs_k: true,
        complete: |_| false,
        randomized: false,
        cost_unit: "steps",
        revision: "1",
        parameters: &[],
        measures: &[],
        normalize: |_| Ok(()),
        prepare: |_| unreachable!("every solver declares its search"),
    };

    /// The solver of that name.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let found = crate::all().find(|solver| solver.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| problems::text::unknown("solver", name, crate::all().map(|solver| solver.name)))
    }

    /// Its own parameters, and those of restarts if it takes them.
    pub fn all_parameters(&self) -> Vec<Parameter> {
        [self.parameters, if self.randomized { restarts::PARAMETERS } else { &[] }].concat()
    }
}

/// A prepared search.
pub trait Search: Send {
    /// Searches until it has a verdict or `run.budget` stops it. The problem is one that the solver takes.
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop>;
}

/// What a search found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is a solution, and here it is.
    Soluble(Answer),
    /// There is none.
    Insoluble,
}

/// What a search may use during one run.
pub struct Run {
    /// Its only source of chance.
    pub rng: Rng,
    /// Its steps, and the signals that stop it.
    pub budget: Budget,
    /// How often it has been restarted. Above 0 the problem is that of the last call, so set-up can be kept.
    pub attempt: u64,
    /// Where minimizing solvers that race share their best formula and bound.
    pub board: Option<Arc<Board>>,
    pub(crate) declared: &'static [&'static str],
    pub(crate) measures: Vec<Value>,
}

impl Run {
    /// Reports one of the solver's declared measures. The last value counts, however the run ends.
    pub fn measure(&mut self, name: &str, value: impl Into<Value>) {
        let index = self.declared.iter().position(|declared| *declared == name).expect("the measure is declared");
        self.measures.resize(self.declared.len(), Value::Null);
        self.measures[index] = value.into();
    }
}

/// Unpacks the problem of a solver that takes only examples and needs `k`.
pub fn examples_and_k(problem: Problem<'_>) -> (&Examples, usize) {
    match (problem.instance, problem.k) {
        (Instance::Examples(examples), Some(k)) => (examples, k),
        _ => unreachable!("the runner admits only what a solver takes"),
    }
}
