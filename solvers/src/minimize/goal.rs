//! What the minimizing solvers have in common: when they are done, and what they answer then.

use super::workspace::Workspace;
use crate::exact::drop_needless_literals;
use crate::runner::prepare;
use crate::{Board, Run, Spec, Stop, Verdict};
use problems::{Answer, Examples, Formula, Instance, Problem};
use std::sync::Arc;

/// The most terms times words of negatives for which a run tidies its formula. That happens past its limits.
const MOST_TIDIED: usize = 1 << 25;

/// A formula of `k` terms, or else of as few as can be.
pub struct Goal<'a> {
    pub board: &'a Board,
    pub workspace: Workspace<'a>,
    /// The cover that every search starts from.
    pub first_cover: &'a Formula,
    k: Option<usize>,
}

impl<'a> Goal<'a> {
    /// Nothing if an example is in both classes.
    pub fn new(board: &'a Board, problem: Problem<'a>) -> Option<Self> {
        let Instance::Examples(examples) = problem.instance else { unreachable!("these solvers take only examples") };
        let workspace = Workspace::of(board, examples);
        let first_cover = workspace.first_cover()?;
        board.prove(first_cover.terms.len().min(1));
        Some(Self { board, workspace, first_cover, k: problem.k })
    }

    /// The goal of a search, which keeps its board in `kept` across restarts and starts it with the first cover.
    pub fn of_search(kept: &'a mut Arc<Board>, problem: Problem<'a>, run: &Run) -> Result<Self, Stop> {
        if run.attempt == 0 {
            *kept = run.board.clone().unwrap_or_default();
        }
        let goal = Self::new(kept, problem).ok_or(Stop::Exhausted)?;
        goal.board.offer(goal.first_cover);
        Ok(goal)
    }

    /// The terms of the best formula so far.
    pub fn terms(&self) -> usize {
        self.board.terms().unwrap_or(self.first_cover.terms.len())
    }

    /// The best formula so far.
    pub fn formula(&self) -> Formula {
        self.board.best().unwrap_or_else(|| self.first_cover.clone())
    }

    /// Whether nothing is left to find out.
    pub fn is_settled(&self) -> bool {
        let lower_bound = self.board.lower_bound();
        self.terms() <= lower_bound || self.k.is_some_and(|k| self.terms() <= k || k < lower_bound)
    }

    /// The verdict of a run whose search ended with `result`. Without `k`, a limit leaves the best formula so far.
    pub fn conclude(&self, result: Result<(), Stop>, run: &mut Run) -> Result<Verdict, Stop> {
        run.measure("terms", self.terms());
        match (result, self.k) {
            (Ok(()), Some(k)) if self.terms() > k => return Ok(Verdict::Insoluble),
            (Ok(()), _) | (Err(Stop::Timeout | Stop::Exhausted), None) => {}
            (Err(Stop::Cutoff), None) if run.budget.is_spent() => {}
            (Err(stop), _) => return Err(stop),
        }
        Ok(Verdict::Soluble(Answer::Formula(tidied(self.formula(), self.workspace.examples))))
    }
}

fn tidied(mut formula: Formula, examples: &Examples) -> Formula {
    if formula.terms.len().saturating_mul(examples.negatives.words().len()) <= MOST_TIDIED {
        drop_needless_literals(&mut formula, examples);
    }
    formula
}

/// The result of `work` within `steps` more of the run's steps, or nothing if it needs more.
pub fn within<T>(steps: u64, run: &mut Run, work: impl FnOnce(&mut Run) -> Result<T, Stop>) -> Result<Option<T>, Stop> {
    let outer = run.budget.narrow(steps);
    let result = work(run);
    run.budget.restore(outer);
    match result {
        Err(Stop::Cutoff) if run.budget.steps_left() > 0 => Ok(None),
        result => result.map(Some),
    }
}

/// Asks another solver, at the cost of this run, for a checked formula of `k` terms. Nothing means that there is none.
pub fn ask(spec: &Spec, instance: &Instance, k: usize, run: &mut Run) -> Result<Option<Formula>, Stop> {
    let problem = Problem { instance, k: Some(k) };
    let own = (run.declared, std::mem::take(&mut run.measures), run.attempt, run.board.take());
    (run.declared, run.attempt) = (spec.solver().measures, 0);
    let verdict = prepare(spec).solve(problem, run);
    (run.declared, run.measures, run.attempt, run.board) = own;
    match verdict? {
        Verdict::Soluble(answer) => match (problems::check::check(problem, &answer), answer) {
            (Ok(()), Answer::Formula(formula)) => Ok(Some(formula)),
            _ => Err(Stop::Failed(format!("`{spec}` gave a wrong answer").into())),
        },
        Verdict::Insoluble if (spec.solver().complete)(spec.params()) => Ok(None),
        Verdict::Insoluble => Err(Stop::Exhausted),
    }
}
