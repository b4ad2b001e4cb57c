//! `regrow`: a local search for the fewest terms.
//!
//! It starts from a greedy cover. Whenever every positive is covered it records the cover and drops a term, and then
//! it repairs what that left uncovered.

use super::cover::Cover;
use super::goal::Goal;
use super::repair::Repair;
use crate::{Board, Run, Search, Solver, Stop, Verdict};
use problems::{Formula, Problem};
use std::sync::Arc;

pub const SOLVER: Solver = Solver {
    name: "regrow",
    help: "the local search of `minimize`: as few terms as it can find, or with `k` that many",
    needs_k: false,
    randomized: true,
    cost_unit: "growths",
    measures: &["terms"],
    prepare: |_| Box::new(Regrow::default()),
    ..Solver::BASE
};

/// A search that falls further behind the others than this many terms takes over their cover.
const MOST_BEHIND: usize = 2;

#[derive(Default)]
struct Regrow {
    board: Arc<Board>,
}

impl Search for Regrow {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let goal = Goal::of_search(&mut self.board, problem, run)?;
        goal.conclude(if goal.is_settled() { Ok(()) } else { search(&goal, run) }, run)
    }
}

fn search(goal: &Goal, run: &mut Run) -> Result<(), Stop> {
    let mut repair = cover_greedily(goal, run)?;
    // A restart is meant to go its own way.
    let follows_others = run.attempt == 0;
    while !goal.is_settled() {
        run.budget.poll()?;
        let (terms, complete) = (repair.cover.numbers().len(), repair.cover.uncovered().is_empty());
        if follows_others && terms > goal.terms() + MOST_BEHIND {
            repair.cover = Cover::of(goal.workspace.space(), &goal.formula(), || run.budget.poll())?;
        } else if complete || follows_others && terms >= goal.terms() {
            if complete && terms < goal.terms() {
                goal.board.offer(&repair.cover.formula());
            }
            repair.drop_lightest();
        } else if terms > 0 {
            repair.step(run)?;
        } else {
            return Err(Stop::Exhausted);
        }
    }
    Ok(())
}

/// Grows the terms of the first cover one by one, and skips those whose positives are covered by then.
fn cover_greedily<'a>(goal: &Goal<'a>, run: &mut Run) -> Result<Repair<'a>, Stop> {
    let (space, leaves) = (goal.workspace.space(), &goal.first_cover.terms);
    let mut repair = Repair::new(space);
    for (index, leaf) in leaves.iter().enumerate() {
        run.budget.spend()?;
        repair.add_around(space.covered(&space.set_of(leaf)), &mut run.rng);
        // On a large table this takes long, and the leaves that are left stand in for the rest meanwhile.
        let rest = &leaves[index + 1..];
        if repair.cover.numbers().len() + rest.len() < goal.terms() - goal.terms() / 32 {
            let Formula { vars, terms } = repair.cover.formula();
            goal.board.offer(&Formula { vars, terms: [&terms, rest].concat() });
        }
    }
    Ok(repair)
}
