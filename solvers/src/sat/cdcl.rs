//! Conflict-driven clause learning, by the embedded CaDiCaL.

use super::cadical::{Cadical, with_cadical_version};
use super::clauses::{Clauses, SYMMETRY};
use crate::{Run, Search, Solver, Stop, Verdict};
use problems::Problem;
use problems::params::{Domain, Parameter, Preset};

pub const SOLVER: Solver = Solver {
    name: "cdcl",
    help: "conflict-driven clause learning, by the embedded CaDiCaL",
    complete: |_| true,
    cost_unit: "conflicts",
    revision: with_cadical_version!("1"),
    parameters: &[
        Parameter {
            name: "order",
            domain: Domain::Choice(&["random", "given"]),
            preset: Preset::Default("random"),
            help: "whether the seed renames the variables; without that, short runs hardly depend on it",
        },
        SYMMETRY,
    ],
    prepare: |params| Box::new(Cdcl { clauses: Clauses::new(params), shuffle: params.is("order", "random") }),
    ..super::BASE
};

struct Cdcl {
    clauses: Clauses,
    shuffle: bool,
}

impl Search for Cdcl {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        if run.attempt == 0 {
            self.clauses.load(problem)?;
        }
        let cnf = self.clauses.cnf(problem);
        let mut names: Vec<i32> = (1..=cnf.vars as i32).collect();
        if self.shuffle {
            run.rng.shuffle(&mut names);
        }
        let rename = |literal: i32| literal.signum() * names[literal.unsigned_abs() as usize - 1];
        let mut solver = Cadical::new(run.rng.bits());
        solver.load_renamed(cnf, rename, &mut run.budget)?;
        if !solver.solve(&[], &mut run.budget)? {
            return Ok(Verdict::Insoluble);
        }
        Ok(self.clauses.decode(problem, names.iter().map(|&name| solver.holds(name)).collect()))
    }
}
