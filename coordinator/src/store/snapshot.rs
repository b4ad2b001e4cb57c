//! One campaign as of one commit.

use super::frame::{Key, kind};
use super::{Entry, Packs, Store, StoreError};
use crate::record::Record;
use crate::scheduler::RaceHistory;
use campaign::block::blocks;
use campaign::{Definition, Log, Malformed, Progress, Results, Unreadable};
use proto::v1::State;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone)]
pub struct Snapshot {
    store: Arc<Store>,
    packs: Packs,
    pub record: Record,
    pub definition: Arc<Definition>,
}

pub fn changed() -> StoreError {
    StoreError::Refused("the campaign was deleted or retried meanwhile; ask again".into())
}

impl Snapshot {
    pub(super) fn new(store: Arc<Store>, Entry { record, packs }: Entry) -> Result<Self, StoreError> {
        // A definition is written before any outcome of its new rows, and it only grows.
        let definition = store.files.definition(record.id).map_err(|error| explain(&store, &record, &packs, error))?;
        Ok(Self { store, packs, record, definition: Arc::new(definition) })
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        (0..self.packs()).map(|number| self.key(number))
    }

    fn key(&self, number: u32) -> Key {
        match number.checked_sub(self.packs.sound.end) {
            None => Key::new(kind::SOUND, self.record.id, number),
            Some(number) => Key::new(kind::FAILED, self.record.id, self.packs.failed.start + number),
        }
    }

    pub(super) fn read(&self, key: Key) -> Result<Vec<u8>, StoreError> {
        let pack = self.store.database.get(key).and_then(|pack| pack.ok_or_else(|| self.damage("are gone")));
        pack.map_err(|error| explain(&self.store, &self.record, &self.packs, error))
    }

    fn damage(&self, how: &str) -> StoreError {
        StoreError::Damaged(format!("outcomes of {} {how}", problems::text::quote(&self.record.name)))
    }

    /// Reads every pack, and so checks its checksum.
    pub(super) fn check_frames(&self) -> Result<(), StoreError> {
        self.keys().try_for_each(|key| self.read(key).map(drop))
    }

    /// What is done, under `definition`, which is the campaign's own or extends it.
    pub fn progress(&self, definition: Arc<Definition>) -> Result<Progress, StoreError> {
        self.replay(definition, false)
    }

    fn replay(&self, definition: Arc<Definition>, decode: bool) -> Result<Progress, StoreError> {
        let mut progress = Progress::new(definition);
        for key in self.keys() {
            record_pack(&mut progress, key.kind, &self.read(key)?, decode).map_err(|_| self.damage("are malformed"))?;
        }
        if progress.counts().done == self.record.done { Ok(progress) } else { Err(self.damage("do not add up")) }
    }

    /// What a race has found so far; nothing for a sweep.
    pub fn race_history(&self) -> Result<RaceHistory, StoreError> {
        let mut history = RaceHistory { answer: self.store.files.answer(self.record.id)?, outcomes: Vec::new() };
        for key in self.keys().filter(|_| self.record.race.is_some()) {
            for block in blocks(&self.read(key)?) {
                let member = block.and_then(|block| Ok((block.row, block.only_outcome()?)));
                history.outcomes.push(member.map_err(|_| self.damage("are malformed"))?);
            }
        }
        Ok(history)
    }

    /// Checks everything that belongs to the campaign.
    pub fn verify(&self) -> Result<(), StoreError> {
        let contents: BTreeSet<_> = self.definition.files().map(|file| file.content).collect();
        self.replay(self.definition.clone(), true)
            .and_then(|_| self.store.files.answer(self.record.id))
            .and_then(|_| contents.into_iter().try_for_each(|content| self.store.files.check_instance(content)))
            .inspect_err(|error| self.store.note_damage(error))
    }

    pub fn results(self) -> Result<Results, Unreadable> {
        Results::read(self.definition.clone(), Box::new(self))
    }

    /// Whether both have the same results.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.record, &self.packs, &self.definition) == (&other.record, &other.packs, &other.definition)
    }
}

/// Takes note of the blocks of a pack, and with `decode` also checks each outcome in them.
pub(super) fn record_pack(progress: &mut Progress, kind: u8, pack: &[u8], decode: bool) -> Result<(), Malformed> {
    for block in blocks(pack) {
        let block = block?;
        if decode {
            block.for_each(|_| ())?;
        }
        progress.record(&block, kind == kind::FAILED)?;
    }
    Ok(())
}

/// Something that is missing is damage only if nobody has removed it on purpose.
fn explain(store: &Store, record: &Record, packs: &Packs, error: StoreError) -> StoreError {
    let _no_commit_under_way = store.writing.lock().unwrap();
    let entries = store.entries.lock().unwrap();
    if entries.get(&record.id).is_none_or(|entry| entry.packs.failed.start != packs.failed.start) {
        return changed();
    }
    store.note_damage(&error);
    error
}

impl Log for Snapshot {
    fn packs(&self) -> u32 {
        (self.packs.sound.len() + self.packs.failed.len()) as u32
    }

    fn is_complete(&self) -> bool {
        self.record.state == State::Done
    }

    fn pack(&self, number: u32) -> Result<Vec<u8>, Unreadable> {
        self.read(self.key(number)).map_err(|error| Unreadable(error.to_string()))
    }
}
