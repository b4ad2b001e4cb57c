//! `term-bound`: proves that no formula has fewer than so many terms.
//!
//! Three arguments take turns, each with twice the steps of its last turn: a clique, a linear program, and `exact`
//! on some of the positives. Whatever holds for some positives holds for all.

mod clique;
mod heaviest;
mod program;
mod simplex;

use super::cover::Cover;
use super::goal::{Goal, ask, within};
use super::shorten::make_prime;
use super::space::Space;
use crate::{Run, Search, Solver, Spec, Stop, Verdict};
use problems::bits::BitMatrix;
use problems::params::{Domain, Parameter, Preset};
use problems::{Examples, Instance, Kind, Problem};
use program::Program;

pub const SOLVER: Solver = Solver {
    name: "term-bound",
    help: "the lower bound of `minimize`: cliques, a linear program and `exact`",
    needs_k: false,
    complete: |_| true,
    cost_unit: "tests and pivots",
    revision: crate::exact::revision!("1"),
    parameters: &[Parameter {
        name: "share",
        domain: Domain::Flag,
        preset: Preset::Default("true"),
        help: "whether a race gets the formula that it finds, or only its bound",
    }],
    measures: &["terms", "lower_bound"],
    prepare: |params| Box::new(Bound { share: params.flag("share") }),
    ..Solver::BASE
};

const FIRST_TURN: u64 = 20_000;
/// The most positives in a clique's search, and in the linear program.
const CLIQUE_POSITIVES: usize = 2048;
const PROGRAM_POSITIVES: usize = 800;
/// How many of the positives that its formula missed `exact` gets for its next try.
const ADDED_POSITIVES: usize = 4;

struct Bound {
    share: bool,
}

impl Search for Bound {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let board = run.board.clone().unwrap_or_default();
        let Some(goal) = Goal::new(&board, problem) else { return Ok(Verdict::Insoluble) };
        // It needs chance only to break ties, so every run may have the same.
        run.rng = problems::rng::Rng::new(0);
        let result = self.prove(&goal, run);
        run.measure("lower_bound", board.lower_bound());
        // A limit leaves a search its best formula, but a prover nothing.
        result?;
        if goal.is_settled() { goal.conclude(Ok(()), run) } else { Err(Stop::Exhausted) }
    }
}

impl Bound {
    fn prove(&self, goal: &Goal, run: &mut Run) -> Result<(), Stop> {
        let (mut clique, mut program, mut hard) = (Vec::new(), None, Vec::new());
        let mut steps = FIRST_TURN;
        while !goal.is_settled() {
            let space = goal.workspace.space();
            let candidates = telling_positives(goal, &clique, CLIQUE_POSITIVES, run)?;
            // Cliques are found early or not at all, so their turns grow more slowly.
            let clique_steps = FIRST_TURN * (steps / FIRST_TURN).isqrt();
            within(clique_steps, run, |run| clique::improve(goal, &candidates, &mut clique, run))?;
            if program.as_ref().is_none_or(|program: &Program| program.is_solved() && program.is_partial()) {
                program = Some(Program::new(space, telling_positives(goal, &clique, PROGRAM_POSITIVES, run)?));
            }
            if let Some(program) = &mut program {
                within(4 * steps, run, |run| program.advance(goal, run))?;
            }
            if hard.is_empty() {
                hard.clone_from(&clique);
            }
            // A step of `exact` takes longer the more negatives there are.
            let exact_steps = 16 * steps / (1 + space.negatives.len() as u64 / 32);
            if within(exact_steps, run, |run| self.refute(goal, space, &mut hard, run))?.is_some() {
                break;
            }
            steps = steps.saturating_mul(2).min(u64::MAX / 16);
        }
        Ok(())
    }

    /// Asks `exact` for as many terms as the bound allows, on the `hard` positives and those that it goes on to miss.
    fn refute(&self, goal: &Goal, space: &Space, hard: &mut Vec<u32>, run: &mut Run) -> Result<(), Stop> {
        let (all, exact) = (goal.workspace.examples, Spec::default_for(Kind::Examples));
        while !goal.is_settled() {
            // Its set-up grows with the negatives.
            run.budget.spend_many(1 + all.negatives.words().len() as u64 / 8)?;
            let mut positives = BitMatrix::zeros(0, all.vars());
            hard.iter().for_each(|&it| positives.push(all.positives.row(space.rows[it as usize] as usize)));
            let some = Instance::Examples(Examples { positives, negatives: all.negatives.clone() });
            let k = goal.board.lower_bound();
            let Some(formula) = ask(&exact, &some, k, run)? else {
                goal.board.prove(k + 1);
                continue;
            };
            let mut missed = Cover::of(space, &formula, || run.budget.poll())?.uncovered().to_vec();
            if missed.is_empty() {
                if self.share {
                    goal.board.offer(&formula);
                }
                break;
            }
            run.rng.shuffle(&mut missed);
            hard.extend(missed.iter().take(ADDED_POSITIVES));
        }
        Ok(())
    }
}

/// `kept`, then other positives up to `most`. A proof that the best formula is smallest needs positives that only
/// one of its terms covers, and some from every term.
fn telling_positives(goal: &Goal, kept: &[u32], most: usize, run: &mut Run) -> Result<Vec<u32>, Stop> {
    let space = goal.workspace.space();
    let mut turns = vec![u32::MAX; space.positives.len()];
    if space.positives.len() > most && goal.terms() <= 16 * most {
        let formula = make_prime(space, goal.formula(), || run.budget.poll().is_ok());
        let mut cover = Cover::of(space, &formula, || run.budget.poll())?;
        for number in cover.numbers().to_vec() {
            let mut own = cover.share(number).positives.clone();
            run.rng.shuffle(&mut own);
            own.iter().zip(1..).for_each(|(&positive, turn)| turns[positive as usize] = turn);
        }
    }
    let mut others = Vec::from_iter(0..turns.len() as u32);
    kept.iter().for_each(|&positive| turns[positive as usize] = 0);
    others.retain(|&positive| turns[positive as usize] > 0);
    run.rng.shuffle(&mut others);
    others.sort_by_key(|&positive| turns[positive as usize]);
    Ok(kept.iter().copied().chain(others).take(most).collect())
}
