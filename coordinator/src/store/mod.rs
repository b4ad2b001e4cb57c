//! The store: campaigns and their outcomes on disk. Readers see only what has been synced.

mod database;
mod files;
mod frame;
mod intake;
mod salvage;
mod snapshot;
pub mod transfer;

pub use database::{COMMIT_FILE, FOLDER as DATABASE_FOLDER};
pub use files::present;
pub use snapshot::Snapshot;

use crate::record::{CampaignId, Record};
use crate::scheduler::Change;
use campaign::block::blocks;
use database::{Batch, Database};
use files::Files;
use frame::{Key, kind};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

/// Blocks are packed up to this size: sled moves pages of larger values into files of their own.
const PACK_BYTES: usize = 4000;
/// A smaller database is read whole at every start, which finds damage before it can surprise a command.
const SCANNED_BYTES: u64 = 128 << 20;
/// Its presence makes the next start salvage the store.
pub const DAMAGE_FILE: &str = "damage";

/// Why a store cannot do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The disk failed, or is full.
    #[error("the store's disk refuses: {0}; if it is full, free some space. All that was acknowledged is kept")]
    Io(#[from] io::Error),
    /// Stored bytes are not what was written.
    #[error("the store is damaged: {0}. What is intact is salvaged when the store is next opened")]
    Damaged(String),
    /// The request is at fault.
    #[error("{0}")]
    Refused(String),
}

/// Which packs a campaign has. Numbers are never used twice, so a reader never meets a pack that has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Packs {
    sound: Range<u32>,
    failed: Range<u32>,
}

impl Packs {
    /// Adds `bytes`, which are whole blocks, to `batch`.
    fn append(&mut self, kind: u8, id: CampaignId, bytes: &[u8], batch: &mut Batch) {
        let numbers = if kind == kind::FAILED { &mut self.failed } else { &mut self.sound };
        let first = batch.writes.len();
        for block in blocks(bytes).flatten() {
            match batch.writes[first..].last_mut() {
                Some((_, pack)) if pack.len() + block.bytes.len() <= PACK_BYTES => pack.extend(block.bytes),
                _ => {
                    batch.writes.push((Key::new(kind, id, numbers.end), block.bytes.to_vec()));
                    numbers.end += 1;
                }
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    record: Record,
    packs: Packs,
}

impl Entry {
    fn write_to(&self, batch: &mut Batch) {
        let json = serde_json::to_vec(self).expect("an entry has only string keys");
        batch.writes.push((Key::new(kind::RECORD, self.record.id, 0), json));
    }
}

pub struct Store {
    folder: PathBuf,
    database: Database,
    pub files: Files,
    /// As of the latest synced commit.
    entries: Mutex<BTreeMap<CampaignId, Entry>>,
    /// Held through each commit.
    writing: Mutex<()>,
    /// What was salvaged when it was opened.
    pub salvaged: Vec<String>,
}

impl Store {
    /// Opens a store whose lock the caller holds. A damaged one is salvaged.
    pub fn open(folder: &Path) -> Result<Arc<Self>, StoreError> {
        let damage = match present(fs::read_to_string(folder.join(DAMAGE_FILE)))? {
            Some(damage) => damage,
            None => {
                let untouched = salvage::Untouched::read(folder)?;
                match Self::open_intact(folder) {
                    Err(StoreError::Damaged(damage)) => untouched.keep(folder).map(|()| damage)?,
                    opened => return opened,
                }
            }
        };
        fs::write(folder.join(DAMAGE_FILE), &damage)?;
        let store = salvage::salvage(folder, &damage)?;
        fs::remove_file(folder.join(DAMAGE_FILE))?;
        store.salvaged.iter().for_each(|finding| tracing::warn!("{finding}"));
        Ok(Arc::new(store))
    }

    fn load(folder: &Path) -> Result<Self, StoreError> {
        let (database, campaigns) = Database::open(folder)?;
        let records = database.all(kind::RECORD)?;
        let entries = records.iter().filter_map(|json| serde_json::from_slice::<Entry>(json).ok());
        let entries: BTreeMap<_, _> = entries.map(|entry| (entry.record.id, entry)).collect();
        if entries.len() != campaigns {
            return Err(StoreError::Damaged(format!("it lists {} of its {campaigns} campaigns", entries.len())));
        }
        let (files, entries, writing) = (Files::open(folder)?, Mutex::new(entries), Mutex::new(()));
        Ok(Self { folder: folder.into(), database, files, entries, writing, salvaged: Vec::new() })
    }

    fn open_intact(folder: &Path) -> Result<Arc<Self>, StoreError> {
        let store = Arc::new(Self::load(folder)?);
        let records = store.records();
        for record in &records {
            if store.database.bytes() < SCANNED_BYTES || !record.state.has_ended() {
                store.snapshot(record.id)?.check_frames()?;
            }
        }
        // A definition without a record is left from a submit, an import or a delete that was cut short.
        for id in store.files.campaigns()?.into_iter().filter(|&id| !records.iter().any(|record| record.id == id)) {
            store.purge(id)?;
        }
        Ok(store)
    }

    /// Has the store salvaged at its next start, if `error` says that it is damaged.
    pub fn note_damage(&self, error: &StoreError) {
        if let StoreError::Damaged(damage) = error {
            // If even this fails, the damage will be met and reported again.
            let _ = fs::write(self.folder.join(DAMAGE_FILE), damage);
        }
    }

    pub fn records(&self) -> Vec<Record> {
        self.entries.lock().unwrap().values().map(|entry| entry.record.clone()).collect()
    }

    /// A campaign as it is now.
    pub fn snapshot(self: &Arc<Self>, id: CampaignId) -> Result<Snapshot, StoreError> {
        let entry = self.entries.lock().unwrap().get(&id).cloned();
        Snapshot::new(self.clone(), entry.ok_or_else(snapshot::changed)?)
    }

    /// Commits what `edit` does to the entries and puts in the batch.
    fn edit(&self, edit: impl FnOnce(&mut BTreeMap<CampaignId, Entry>, &mut Batch)) -> Result<(), StoreError> {
        let _writing = self.writing.lock().unwrap();
        let (mut entries, mut batch) = (self.entries.lock().unwrap().clone(), Batch::default());
        edit(&mut entries, &mut batch);
        self.database.commit(batch, entries.len())?;
        *self.entries.lock().unwrap() = entries;
        Ok(())
    }

    /// Stores `changes` in one atomic step, and returns once they are on disk.
    pub fn commit(&self, changes: Vec<Change>) -> Result<(), StoreError> {
        if changes.is_empty() {
            return Ok(());
        }
        for change in &changes {
            change.answer.iter().try_for_each(|answer| self.files.write_answer(change.record.id, answer))?;
        }
        self.edit(|entries, batch| {
            for Change { record, sound, failed, .. } in changes {
                let mut packs = entries.remove(&record.id).map(|entry| entry.packs).unwrap_or_default();
                packs.append(kind::SOUND, record.id, &sound, batch);
                packs.append(kind::FAILED, record.id, &failed, batch);
                entries.entry(record.id).or_insert(Entry { record, packs }).write_to(batch);
            }
        })
    }

    /// Drops a campaign's failed outcomes, and stores `record` in the same step.
    pub fn drop_failed(&self, record: &Record) -> Result<(), StoreError> {
        self.edit(|entries, batch| {
            let Some(entry) = entries.get_mut(&record.id) else { return };
            batch.removals.extend(entry.packs.failed.by_ref().map(|number| Key::new(kind::FAILED, record.id, number)));
            entry.record = record.clone();
            entry.write_to(batch);
        })
    }

    /// Unlists a campaign. [`Store::purge`] frees its space.
    pub fn unlist(&self, id: CampaignId) -> Result<(), StoreError> {
        self.edit(|entries, batch| {
            entries.remove(&id);
            batch.removals.push(Key::new(kind::RECORD, id, 0));
        })
    }

    /// Removes all that belongs to a campaign that is not listed.
    pub fn purge(&self, id: CampaignId) -> Result<(), StoreError> {
        [kind::SOUND, kind::FAILED].into_iter().try_for_each(|kind| self.database.sweep(kind, id))?;
        let contents = |id| -> BTreeSet<_> {
            self.files
                .definition(id)
                .iter()
                .flat_map(|definition| definition.files())
                .map(|file| file.content)
                .collect()
        };
        let mut unused = contents(id);
        for other in self.files.campaigns()? {
            if other != id && !unused.is_empty() {
                unused = &unused - &contents(other);
            }
        }
        unused.into_iter().try_for_each(|content| self.files.remove_instance(content))?;
        Ok(self.files.remove_campaign(id)?)
    }
}
