//! A campaign that can still gain outcomes.

use super::backlog::Backlog;
use super::rate::Rate;
use super::{Change, race};
use crate::record::Record;
use bytes::Bytes;
use campaign::block::blocks;
use campaign::{Fresh, Malformed, Progress, RowId};
use proto::v1::{Answer, State};
use rustc_hash::FxHashMap;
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
    /// When each member of a race was handed out.
    pub started: FxHashMap<RowId, Duration>,
    /// A race's answer, or its best formula.
    pub answer: Option<Answer>,
    /// What the store does not have yet.
    pub fresh: Fresh,
    pub answer_is_fresh: bool,
    stored: Option<Record>,
}

impl Active {
    /// `progress` holds what is stored, and has not planned yet.
    pub fn new(record: Record, progress: Progress, answer: Option<Answer>, now: Duration) -> Self {
        let mut active = Self {
            backlog: Backlog::new(progress.definition()),
            briefing: progress.definition().to_json().into(),
            record,
            progress,
            held: 0,
            served_nanos: 0,
            rate: Rate::new(now),
            started: FxHashMap::default(),
            answer,
            fresh: Fresh::default(),
            answer_is_fresh: false,
            stored: None,
        };
        active.plan(now);
        active
    }

    /// Whether its runs are handed out.
    pub fn wants_workers(&self) -> bool {
        self.record.state == State::Running && !self.is_over()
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
            let (runs, nanos) = match self.record.race {
                Some(_) => race::accept(self, &block, answer, now)?,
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

    /// Queues what the planners want now, brings the record up to date, and says whether there is new work.
    pub fn plan(&mut self, now: Duration) -> bool {
        let (definition, mut grew) = (self.progress.definition().clone(), false);
        self.progress.plan(|row, runs| {
            self.backlog.add(&definition, row, runs);
            grew = true;
        });
        let counts = self.progress.counts();
        (self.record.done, self.record.failed, self.record.total) = (counts.done, counts.failed, self.progress.total());
        if self.record.race.is_some() {
            race::review(self, now);
        } else if counts.missing == 0 {
            self.record.state = State::Done;
        }
        grew
    }

    /// Whether someone may be waiting to hear of what has changed.
    pub fn has_news(&self) -> bool {
        let Record { state, race, .. } = &self.record;
        self.stored.as_ref().is_none_or(|stored| stored.state != *state || stored.race != *race)
    }

    pub fn has_changed(&self) -> bool {
        self.stored.as_ref() != Some(&self.record) || self.fresh.sound.size() + self.fresh.failed.size() > 0
    }

    pub fn take_change(&mut self) -> Option<Change> {
        self.has_changed().then(|| Change {
            record: self.stored.insert(self.record.clone()).clone(),
            sound: self.fresh.sound.take(),
            failed: self.fresh.failed.take(),
            answer: self.answer.clone().filter(|_| std::mem::take(&mut self.answer_is_fresh)),
        })
    }
}
