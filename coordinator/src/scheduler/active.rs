//! A campaign that can still gain outcomes.

use super::Change;
use super::backlog::Backlog;
use super::race::{Race, RaceHistory};
use super::rate::Rate;
use crate::record::Record;
use bytes::Bytes;
use campaign::block::blocks;
use campaign::{Fresh, Malformed, Progress, RowId, RunSet};
use proto::v1::{Answer, State};
use std::time::Duration;

pub struct Active {
    pub record: Record,
    pub progress: Progress,
    pub backlog: Backlog,
    /// The definition, as workers get it.
    pub briefing: Bytes,
    /// The leases that workers hold.
    pub held: usize,
    /// The CPU time that it has had since the latest campaign started.
    pub served_nanos: u64,
    pub rate: Rate,
    pub race: Option<Race>,
    /// What the store does not have yet.
    pub fresh: Fresh,
    stored: Option<Record>,
    /// Runs that are wanted because of outcomes that are in no commit yet, and because of those in the latest. They
    /// wait until those are on disk: after a crash, their own outcomes would come as runs that nobody has asked for.
    unjustified: Vec<(RowId, RunSet)>,
    being_justified: Vec<(RowId, RunSet)>,
}

impl Active {
    /// `progress` holds what is stored, and has not planned yet.
    pub fn new(record: Record, progress: Progress, history: RaceHistory, now: Duration) -> Self {
        let mut active = Self {
            backlog: Backlog::new(progress.definition()),
            briefing: progress.definition().to_json().into(),
            race: record.race.clone().and_then(|race| Race::new(progress.definition(), race, history, now)),
            record,
            progress,
            held: 0,
            served_nanos: 0,
            rate: Rate::new(now),
            fresh: Fresh::default(),
            stored: None,
            unjustified: Vec::new(),
            being_justified: Vec::new(),
        };
        let definition = active.progress.definition().clone();
        active.progress.plan(|row, runs| active.backlog.add(&definition, row, runs));
        active.plan(now);
        active
    }

    /// Whether its runs are handed out.
    pub fn wants_workers(&self) -> bool {
        self.record.state == State::Running && !self.is_over()
    }

    pub fn has_waiting_runs(&self) -> bool {
        self.wants_workers() && self.backlog.needs().next().is_some()
    }

    /// Whether its runs should stop.
    pub fn is_over(&self) -> bool {
        self.record.state.has_ended() || self.record.race.as_ref().is_some_and(|race| race.verdict.is_some())
    }

    /// Takes the wanted outcomes among `bytes`, and returns their number.
    pub fn accept(&mut self, bytes: &[u8], answer: Option<&Answer>, now: Duration) -> Result<u64, Malformed> {
        let mut accepted = 0;
        for block in blocks(bytes) {
            let block = block?;
            let (runs, nanos) = match &mut self.race {
                Some(race) => race.accept((&block, answer), (&mut self.progress, &mut self.fresh), now)?,
                None => self.progress.accept(&block, &mut self.fresh)?,
            };
            if runs > 0 {
                self.backlog.observe(self.progress.definition(), block.row, runs, nanos);
                self.served_nanos = self.served_nanos.saturating_add(nanos);
                accepted += runs;
            }
        }
        self.rate.add(now, accepted);
        Ok(accepted)
    }

    /// Queues the runs whose reasons are on disk now, and says whether there were any.
    pub fn on_committed(&mut self) -> bool {
        let any = !self.being_justified.is_empty();
        self.being_justified.drain(..).for_each(|(row, runs)| self.backlog.add(self.progress.definition(), row, runs));
        any
    }

    /// Asks the planners what they want now, and brings the record up to date.
    pub fn plan(&mut self, now: Duration) {
        self.progress.plan(|row, runs| self.unjustified.push((row, runs)));
        let counts = self.progress.counts();
        (self.record.done, self.record.failed, self.record.total) = (counts.done, counts.failed, self.progress.total());
        if let Some(race) = &mut self.race {
            if self.record.state == State::Cancelled {
                race.give_up("cancelled", now);
            }
            let losers_are_late = race.review(now);
            if race.record.verdict.is_some() {
                self.record.total = Some(counts.done);
                if self.record.state == State::Running && (self.held == 0 || losers_are_late) {
                    self.record.state = State::Done;
                }
            }
            self.record.race = Some(race.record.clone());
        } else if counts.missing == 0 {
            self.record.state = State::Done;
        }
    }

    /// Whether someone may be waiting to hear of what has changed.
    pub fn has_news(&self) -> bool {
        let Record { state, race, .. } = &self.record;
        !self.unjustified.is_empty()
            || self.stored.as_ref().is_none_or(|stored| stored.state != *state || stored.race != *race)
    }

    pub fn has_changed(&self) -> bool {
        self.stored.as_ref() != Some(&self.record) || self.fresh.sound.size() + self.fresh.failed.size() > 0
    }

    pub fn take_change(&mut self) -> Option<Change> {
        self.being_justified.append(&mut self.unjustified);
        self.has_changed().then(|| Change {
            record: self.stored.insert(self.record.clone()).clone(),
            sound: self.fresh.sound.take(),
            failed: self.fresh.failed.take(),
            answer: self.race.as_mut().and_then(Race::take_fresh_answer),
        })
    }
}
