//! Writes a whole campaign that comes from outside the scheduler: from an export, or from a damaged database.

use super::database::Batch;
use super::frame::kind;
use super::snapshot::record_pack;
use super::{Entry, Packs, Store, StoreError};
use crate::record::{CampaignId, Record};
use campaign::{Definition, Progress};
use proto::v1::State;
use std::sync::Arc;

/// So many bytes of outcomes are written at a time.
const BATCH_BYTES: usize = 1 << 20;

/// Outcomes on their way in. Nobody sees them before [`Intake::list`].
pub struct Intake {
    id: CampaignId,
    progress: Progress,
    packs: Packs,
    sound: Vec<u8>,
    failed: Vec<u8>,
}

impl Intake {
    pub fn new(id: CampaignId, definition: Definition) -> Self {
        let progress = Progress::new(Arc::new(definition));
        Self { id, progress, packs: Packs::default(), sound: Vec::new(), failed: Vec::new() }
    }

    pub fn definition(&self) -> &Definition {
        self.progress.definition()
    }

    /// Takes whole blocks, and says whether they were well-formed and new.
    pub fn add(&mut self, store: &Store, kind: u8, blocks: &[u8]) -> Result<bool, StoreError> {
        if record_pack(&mut self.progress, kind, blocks, true).is_err() {
            return Ok(false);
        }
        if kind == kind::FAILED { &mut self.failed } else { &mut self.sound }.extend(blocks);
        if self.sound.len() + self.failed.len() >= BATCH_BYTES {
            store.edit(|_, batch| self.drain(batch))?;
        }
        Ok(true)
    }

    fn drain(&mut self, batch: &mut Batch) {
        self.packs.append(kind::SOUND, self.id, &std::mem::take(&mut self.sound), batch);
        self.packs.append(kind::FAILED, self.id, &std::mem::take(&mut self.failed), batch);
    }

    /// Lists the campaign under `record`, with the counts and the state that its outcomes call for.
    pub fn list(mut self, store: &Store, record: Record) -> Result<Record, StoreError> {
        self.progress.plan(|_, _| ());
        let (counts, name) = (self.progress.counts(), self.definition().name.clone());
        let is_whole = record.state == State::Done && record.done == counts.done;
        let mut record = Record { id: self.id, name, done: counts.done, failed: counts.failed, ..record };
        if record.race.is_none() && !is_whole {
            record.total = self.progress.total();
            record.state =
                if record.state == State::Done && counts.missing > 0 { State::Running } else { record.state };
        }
        store.edit(|entries, batch| {
            self.drain(batch);
            entries.entry(self.id).or_insert(Entry { record: record.clone(), packs: self.packs }).write_to(batch);
        })?;
        Ok(record)
    }
}
