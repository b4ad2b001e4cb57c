//! The rules that end a race.

use super::active::Active;
use crate::record::Verdict;
use campaign::block::{Block, BlockWriter};
use campaign::{Malformed, Mode, Outcome};
use proto::v1::{Answer, State};
use solvers::{Finish, Status};
use std::time::Duration;

/// How long a decided race waits for its losers to report how far they came.
const LOSERS_GRACE: Duration = Duration::from_secs(1);

/// How many members must run at the same time.
pub fn at_once(race: &Active) -> usize {
    if let Mode::Race { at_once, .. } = race.progress.definition().grids[0].mode { at_once } else { 0 }
}

fn since_start(race: &Active, moment: Duration) -> Duration {
    moment.saturating_sub(race.record.race.as_ref().map_or(moment, |record| record.started))
}

/// Takes a member's outcome, with its place on the race's timeline, and returns its number and CPU time.
pub fn accept(
    race: &mut Active,
    block: &Block,
    answer: Option<&Answer>,
    now: Duration,
) -> Result<(u64, u64), Malformed> {
    let mut outcome = block.only_outcome()?;
    if race.progress.missing_among(block.row, &block.runs()).is_empty() {
        return Ok((0, 0));
    }
    if outcome.status == Status::Soluble && answer.is_none() {
        return Err(Malformed);
    }
    let started = race.started.remove(&block.row).unwrap_or(now.saturating_sub(Duration::from_nanos(outcome.nanos)));
    let timeline = [started, now].map(|moment| since_start(race, moment).as_secs_f64().into());
    let measures = race.progress.definition().variant(block.row).measures.len();
    outcome.measures.resize(measures.saturating_sub(timeline.len()), problems::Value::Null);
    outcome.measures.extend(timeline);

    let mut writer = BlockWriter::default();
    writer.push(block.row, &outcome);
    let accepted = race.progress.accept(&Block::read(&writer.take())?, &mut race.fresh)?;
    if !race.is_over() {
        judge(race, block.row.0 as u32, &outcome, answer, now);
    }
    Ok(accepted)
}

fn judge(race: &mut Active, member: u32, outcome: &Outcome, answer: Option<&Answer>, now: Duration) {
    let definition = race.progress.definition().clone();
    let Mode::Race { parts, .. } = &definition.grids[0].mode else { return };
    if outcome.status == Status::Soluble && definition.minimizes() {
        share(race, answer, 0);
    } else if outcome.status.is_decided() {
        (race.answer, race.answer_is_fresh) = (answer.cloned(), true);
        decide(race, outcome.status, Some(member), outcome.cost, now);
    } else if let Some(record) = &mut race.record.race
        && outcome.reason == Finish::EXHAUSTED
        && parts.contains(&(member as usize))
    {
        record.parts_exhausted += 1;
        record.parts_cost = record.parts_cost.saturating_add(outcome.cost);
        if record.parts_exhausted == parts.len() {
            let cost = record.parts_cost;
            decide(race, Status::Insoluble, None, cost, now);
        }
    }
}

/// Takes a formula or a bound of a minimizing race, and says whether either is better than what was known.
pub fn share(race: &mut Active, formula: Option<&Answer>, lower_bound: u64) -> bool {
    let is_open = race.progress.definition().minimizes() && !race.is_over();
    let Some(record) = race.record.race.as_mut().filter(|_| is_open) else { return false };
    let before = (record.terms, record.lower_bound);
    record.lower_bound = record.lower_bound.max(lower_bound);
    if let Some(formula) = formula.filter(|formula| record.terms.is_none_or(|best| (formula.cubes.len() as u64) < best))
    {
        record.terms = Some(formula.cubes.len() as u64);
        (race.answer, race.answer_is_fresh) = (Some(formula.clone()), true);
    }
    before != (record.terms, record.lower_bound)
}

/// Ends a race that is out of time or members or has reached its bound, and closes one whose members have stopped.
pub fn review(race: &mut Active, now: Duration) {
    let (Some(record), Mode::Race { timeout, .. }) = (&race.record.race, &race.progress.definition().grids[0].mode)
    else {
        return;
    };
    let elapsed = since_start(race, now);
    let closes = record.verdict.as_ref().is_none_or(|verdict| elapsed > verdict.after + LOSERS_GRACE) && race.is_over();
    let ends = record.terms.is_some_and(|terms| terms <= record.lower_bound)
        || timeout.is_some_and(|timeout| elapsed >= timeout)
        || race.progress.counts().missing == 0;
    if ends && !race.is_over() {
        decide(race, if record.terms.is_some() { Status::Soluble } else { Status::Unknown }, None, 0, now);
    }
    if race.is_over() {
        race.record.total = Some(race.record.done);
        if race.record.state == State::Running && (race.held == 0 || closes) {
            race.record.state = State::Done;
        }
    }
}

fn decide(race: &mut Active, status: Status, winner: Option<u32>, cost: u64, now: Duration) {
    let after = since_start(race, now);
    if let Some(record) = &mut race.record.race {
        record.verdict = Some(Verdict { status: status.name().into(), winner, cost, after });
    }
}
