//! `falling-k`: minimizes with any solver for a fixed `k`, as section 5.4 of the thesis does.

use super::goal::{Goal, ask, within};
use crate::{Board, Run, Search, Solver, Spec, Stop, Verdict};
use problems::params::{Domain, Parameter, Params, Preset};
use problems::{Instance, Kind, Problem};
use std::sync::Arc;

pub const SOLVER: Solver = Solver {
    name: "falling-k",
    help: "asks another solver for one term fewer than the best formula has, again and again",
    needs_k: false,
    randomized: true,
    cost_unit: "steps of the other solver",
    revision: crate::exact::revision!("1"),
    parameters: &[Parameter {
        name: "solver",
        domain: Domain::Text,
        preset: Preset::Default("formula-walksat-cached"),
        help: "the other solver's SPEC, with `;` in place of `,`",
    }],
    measures: &["terms"],
    normalize: |params| inner(params).map(|inner| params.set("solver", as_parameter(&inner).as_str())),
    prepare: |params| Box::new(Falling { inner: inner(params).expect("it was checked"), board: Arc::default() }),
    ..Solver::BASE
};

/// The steps of the first try at each `k`. Every further try gets twice as many.
const FIRST_TRY: u64 = 10_000;
/// The most terms times examples that another solver is given. They keep a bit or more for each.
const MOST_CELLS: usize = 1 << 30;

/// The spec that minimizes with `inner`.
pub fn over(inner: &Spec) -> Result<Spec, String> {
    format!("{}:solver={}", SOLVER.name, as_parameter(inner)).parse()
}

fn as_parameter(spec: &Spec) -> String {
    spec.to_string().replace(',', ";")
}

fn inner(params: &Params) -> Result<Spec, String> {
    let spec: Spec = params.get("solver").to_string().replace(';', ",").parse()?;
    spec.admits(Kind::Examples, true)?;
    let name = spec.solver().name;
    if spec.solver().needs_k { Ok(spec) } else { Err(format!("`{name}` minimizes by itself; name it alone")) }
}

struct Falling {
    inner: Spec,
    board: Arc<Board>,
}

impl Search for Falling {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let goal = Goal::of_search(&mut self.board, problem, run)?;
        goal.conclude(fall(&self.inner, &goal, problem.instance, run), run)
    }
}

fn fall(inner: &Spec, goal: &Goal, instance: &Instance, run: &mut Run) -> Result<(), Stop> {
    let examples = goal.workspace.examples.positives.rows() + goal.workspace.examples.negatives.rows();
    let mut steps = FIRST_TRY;
    while !goal.is_settled() {
        let k = goal.terms() - 1;
        if k.saturating_mul(examples) > MOST_CELLS {
            return Err(Stop::Failed(format!("{k} terms on {examples} examples are too many; use `regrow`").into()));
        }
        match within(steps, run, |run| ask(inner, instance, k, run))? {
            Some(Some(formula)) => _ = goal.board.offer(&formula),
            Some(None) => goal.board.prove(k + 1),
            None => {}
        }
        steps = if goal.terms() > k { steps.saturating_mul(2) } else { FIRST_TRY };
    }
    Ok(())
}
