//! Local search for SAT. Each solver is a rule that picks the next flip.

pub mod gsat;
mod index;
pub mod novelty;
mod pairs;
pub mod probsat;
mod scores;
mod walk;
pub mod walksat;

use super::clauses::Clauses;
use crate::local::driver::{MoveRule, search};
use crate::{Run, Search, Solver, Stop, Verdict};
use index::Index;
use problems::Problem;
use problems::params::{Domain, Parameter, Params, Preset};
use scores::Scores;
use walk::Walk;

const BASE: Solver = Solver { cost_unit: "flips", ..super::BASE };

const TABU: Parameter = Parameter {
    name: "tabu",
    domain: Domain::Count(0, 1 << 30),
    preset: Preset::Default("0"),
    help: "for how many steps a flipped variable is left alone",
};

const fn noise(default: &'static str, help: &'static str) -> Parameter {
    Parameter {
        name: "noise",
        domain: Domain::NumberOr(0.0, 1.0, &["adaptive"]),
        preset: Preset::Default(default),
        help,
    }
}

/// A way to pick flips.
trait Rule: MoveRule<Walk<Self::Scores>> + 'static {
    type Scores: Scores;

    /// The rule at the start of a try.
    fn new(params: &Params, index: &Index) -> Self;
}

fn prepare<R: Rule>(params: &Params) -> Box<dyn Search> {
    Box::new(Flipping::<R> { params: params.clone(), clauses: Clauses::new(params), walk: Walk::default() })
}

struct Flipping<R: Rule> {
    params: Params,
    clauses: Clauses,
    walk: Walk<R::Scores>,
}

impl<R: Rule> Search for Flipping<R> {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        if run.attempt == 0 {
            self.clauses.load(problem)?;
            self.walk.index.load(self.clauses.cnf(problem), &mut run.budget)?;
        }
        self.walk.scatter(&mut run.rng);
        let mut rule = R::new(&self.params, &self.walk.index);
        flip(&mut self.walk, &mut rule, run)?;
        Ok(self.clauses.decode(problem, self.walk.values()))
    }
}

/// A function of its own, so that the compiler knows that no write to a list changes `walk` itself.
#[inline(never)]
fn flip<R: Rule>(walk: &mut Walk<R::Scores>, rule: &mut R, run: &mut Run) -> Result<(), Stop> {
    search(walk, rule, run)
}
