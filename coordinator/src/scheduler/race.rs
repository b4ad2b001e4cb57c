//! What a race has that a sweep has not: a judge, an answer and a timeline.

use crate::record::{RaceRecord, Verdict};
use campaign::block::{Block, BlockWriter};
use campaign::{Definition, Fresh, Malformed, Outcome, Progress, RowId, TIMELINE};
use proto::v1::Answer;
use rustc_hash::FxHashMap;
use solvers::race::{Judge, Ruling};
use solvers::{Finish, Status};
use std::time::Duration;

/// How long a decided race waits for its losers to report how far they came.
const LOSERS_GRACE: Duration = Duration::from_secs(1);

/// What is stored of a race, beside its record.
#[derive(Debug, Default)]
pub struct RaceHistory {
    /// Its answer, or its best formula.
    pub answer: Option<Answer>,
    /// The members that have ended.
    pub outcomes: Vec<(RowId, Outcome)>,
}

pub struct Race {
    pub record: RaceRecord,
    /// How many members must run at the same time.
    pub at_once: usize,
    pub answer: Option<Answer>,
    answer_is_fresh: bool,
    /// When each running member was handed out.
    pub handed_out: FxHashMap<RowId, Duration>,
    judge: Judge,
    timeout: Option<Duration>,
    minimizes: bool,
    total_cost: u64,
}

impl Race {
    pub fn new(definition: &Definition, record: RaceRecord, history: RaceHistory, now: Duration) -> Option<Self> {
        let (plan, timeout) = definition.race_plan()?;
        let mut race = Self {
            record,
            at_once: plan.at_once,
            answer: history.answer,
            answer_is_fresh: false,
            handed_out: FxHashMap::default(),
            judge: Judge::new(&plan),
            timeout,
            minimizes: definition.minimizes(),
            total_cost: 0,
        };
        for (member, outcome) in history.outcomes {
            race.hear(member, &outcome, race.answer.clone().as_ref(), now);
        }
        Some(race)
    }

    /// The answer, if the store does not have it yet.
    pub fn take_fresh_answer(&mut self) -> Option<Answer> {
        std::mem::take(&mut self.answer_is_fresh).then(|| self.answer.clone())?
    }

    fn since_start(&self, moment: Duration) -> Duration {
        moment.saturating_sub(self.record.started)
    }

    /// Takes a member's outcome, with its place on the timeline, as [`Progress::accept`] does.
    pub fn accept(
        &mut self,
        (block, answer): (&Block, Option<&Answer>),
        (progress, fresh): (&mut Progress, &mut Fresh),
        now: Duration,
    ) -> Result<(u64, u64), Malformed> {
        let mut outcome = block.only_outcome()?;
        if progress.missing_among(block.row, &block.runs()).is_empty() {
            return Ok((0, 0));
        }
        if outcome.status == Status::Soluble && answer.is_none() {
            return Err(Malformed);
        }
        let started =
            self.handed_out.remove(&block.row).unwrap_or(now.saturating_sub(Duration::from_nanos(outcome.nanos)));
        let measures = progress.definition().variant(block.row).measures.len();
        outcome.measures.resize(measures.saturating_sub(TIMELINE.len()), problems::Value::Null);
        outcome.measures.extend([started, now].map(|moment| self.since_start(moment).as_secs_f64().into()));
        self.hear(block.row, &outcome, answer, now);

        let mut writer = BlockWriter::default();
        writer.push(block.row, &outcome);
        progress.accept(&Block::read(&writer.take())?, fresh)
    }

    fn hear(&mut self, member: RowId, outcome: &Outcome, answer: Option<&Answer>, now: Duration) {
        if self.record.verdict.is_some() {
            return;
        }
        self.total_cost = self.total_cost.saturating_add(outcome.cost);
        let mut status = outcome.status;
        // A formula does not end a search for the smallest.
        if status == Status::Soluble && self.minimizes {
            self.share(answer, 0);
            status = Status::Unknown;
        }
        match self.judge.record(member.0 as usize, status, &outcome.reason) {
            None => {}
            Some(Ruling::Won(winner)) => {
                (self.answer, self.answer_is_fresh) = (answer.cloned(), true);
                let verdict = self.verdict(status, "", now);
                self.record.verdict = Some(Verdict { winner: Some(winner as u32), cost: outcome.cost, ..verdict });
            }
            Some(Ruling::PartsExhausted) => self.record.verdict = Some(self.verdict(Status::Insoluble, "", now)),
            Some(Ruling::Undecided) => self.give_up(Finish::EXHAUSTED, now),
        }
    }

    fn verdict(&self, status: Status, reason: &str, now: Duration) -> Verdict {
        let (status, reason) = (status.name().into(), reason.into());
        Verdict { status, reason, winner: None, cost: self.total_cost, after: self.since_start(now) }
    }

    /// Ends the race with what it has, unless it has ended.
    pub fn give_up(&mut self, reason: &str, now: Duration) {
        let verdict = match self.record.terms {
            Some(_) => self.verdict(Status::Soluble, "", now),
            None => self.verdict(Status::Unknown, reason, now),
        };
        self.record.verdict.get_or_insert(verdict);
    }

    /// Takes a formula or a bound of a minimizing race, and says whether either is better than what was known.
    pub fn share(&mut self, formula: Option<&Answer>, lower_bound: u64) -> bool {
        if !self.minimizes || self.record.verdict.is_some() {
            return false;
        }
        let before = (self.record.terms, self.record.lower_bound);
        self.record.lower_bound = self.record.lower_bound.max(lower_bound);
        if let Some(formula) = formula.filter(|formula| before.0.is_none_or(|best| (formula.cubes.len() as u64) < best))
        {
            self.record.terms = Some(formula.cubes.len() as u64);
            (self.answer, self.answer_is_fresh) = (Some(formula.clone()), true);
        }
        before != (self.record.terms, self.record.lower_bound)
    }

    /// Ends a race that is out of time or has reached its bound, and says whether its losers have had their time too.
    pub fn review(&mut self, now: Duration) -> bool {
        let (elapsed, RaceRecord { terms, lower_bound, .. }) = (self.since_start(now), &self.record);
        if terms.is_some_and(|terms| terms <= *lower_bound) || self.timeout.is_some_and(|timeout| elapsed >= timeout) {
            self.give_up("timeout", now);
        }
        self.record.verdict.as_ref().is_some_and(|verdict| elapsed > verdict.after + LOSERS_GRACE)
    }
}
