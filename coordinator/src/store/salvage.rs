//! Builds a new database from the intact frames in the files of a damaged one, without sled's help.

use super::database::{COMMIT_FILE, FOLDER};
use super::frame::{Frame, MAGIC, kind};
use super::intake::Intake;
use super::{Entry, Store, StoreError, present};
use crate::record::{CampaignId, Record};
use campaign::block::blocks;
use problems::text::{grouped, quote};
use proto::v1::State;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

/// Holds the damaged database while it is read, so that a salvage that is cut short starts again.
const WRECK: &str = "salvaging";
/// Files are searched in overlapping windows of this size.
const WINDOW_BYTES: usize = 32 << 20;
const OVERLAP_BYTES: usize = 8 << 20;

/// Beside sled's main file: a copy from before sled tried to recover it.
const UNTOUCHED: &str = "untouched";
/// A larger file would take too long to read at every start.
const MOST_UNTOUCHED_BYTES: u64 = 48 << 20;

/// A small database as it was before it was opened. sled's recovery cuts off what follows any damage, intact or not.
pub struct Untouched(Option<Vec<u8>>);

impl Untouched {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FOLDER).join("db");
        let is_small = fs::metadata(&path).is_ok_and(|file| file.len() <= MOST_UNTOUCHED_BYTES);
        is_small.then(|| fs::read(path)).transpose().map(Self)
    }

    /// Leaves it for [`salvage`].
    pub fn keep(self, folder: &Path) -> io::Result<()> {
        self.0.map_or(Ok(()), |bytes| fs::write(folder.join(FOLDER).join(UNTOUCHED), bytes))
    }
}

pub fn salvage(folder: &Path, damage: &str) -> Result<Store, StoreError> {
    let wreck = folder.join(WRECK);
    if !wreck.exists() && present(fs::rename(folder.join(FOLDER), &wreck))?.is_none() {
        fs::create_dir(&wreck)?;
    }
    present(fs::remove_dir_all(folder.join(FOLDER)))?;
    present(fs::remove_file(folder.join(COMMIT_FILE)))?;
    let mut store = Store::load(folder)?;
    let kept = (1..).map(|number| folder.join(format!("damaged-{number}"))).find(|path| !path.exists());
    let kept = kept.expect("some number is free");
    let mut findings = vec![format!("the store was damaged ({damage}); the old database is now {}", kept.display())];

    let mut intakes = BTreeMap::new();
    for id in store.files.campaigns()? {
        match store.files.definition(id) {
            Ok(definition) => drop(intakes.insert(id, Intake::new(id, definition))),
            Err(StoreError::Damaged(damage)) => {
                findings.push(format!("a campaign is lost, because {damage}; submit it again"));
                store.files.remove_campaign(id)?;
            }
            Err(error) => return Err(error),
        }
    }
    let mut records = collect(&store, &wreck, &mut intakes)?;
    for (id, intake) in intakes {
        findings.push(relist(&store, id, intake, records.remove(&id).map(|(_, record)| record))?);
    }
    fs::rename(wreck, kept)?;
    store.salvaged = findings;
    Ok(store)
}

/// Gives each intact block to its campaign, and returns the latest record of each with its commit.
fn collect(
    store: &Store,
    wreck: &Path,
    intakes: &mut BTreeMap<CampaignId, Intake>,
) -> Result<BTreeMap<CampaignId, (u64, Record)>, StoreError> {
    let mut records: BTreeMap<CampaignId, (u64, Record)> = BTreeMap::new();
    let blobs = fs::read_dir(wreck.join("blobs")).into_iter().flatten().flatten().map(|entry| entry.path());
    for file in blobs.chain([wreck.join("db"), wreck.join(UNTOUCHED)]).filter_map(|path| File::open(path).ok()) {
        each_frame(file, |Frame { key, commit, payload }| {
            let is_later = records.get(&key.campaign).is_none_or(|(latest, _)| commit > *latest);
            match (key.kind, intakes.get_mut(&key.campaign)) {
                // Failed outcomes are left behind, since a retry may have dropped them.
                (kind::SOUND, Some(intake)) => {
                    blocks(payload)
                        .flatten()
                        .try_for_each(|block| intake.add(store, key.kind, block.bytes).map(drop))?;
                }
                (kind::RECORD, Some(_)) if is_later => {
                    let entry = serde_json::from_slice::<Entry>(payload).ok();
                    records.extend(entry.map(|entry| (key.campaign, (commit, entry.record))));
                }
                _ => {}
            }
            Ok(())
        })?;
    }
    Ok(records)
}

/// Visits every intact frame, some of them twice.
fn each_frame(mut file: File, mut visit: impl FnMut(Frame) -> Result<(), StoreError>) -> Result<(), StoreError> {
    let mut window = Vec::new();
    while (&mut file).take(WINDOW_BYTES as u64).read_to_end(&mut window)? > 0 {
        let starts = window.array_windows().enumerate().filter(|(_, bytes)| *bytes == MAGIC);
        starts.filter_map(|(start, _)| Frame::decode(&window[start..])).try_for_each(&mut visit)?;
        window.drain(..window.len().saturating_sub(OVERLAP_BYTES));
    }
    Ok(())
}

fn relist(store: &Store, id: CampaignId, intake: Intake, record: Option<Record>) -> Result<String, StoreError> {
    let mut record = record.unwrap_or_else(|| Record::new(id, intake.definition(), Duration::ZERO));
    let mut advice = "";
    for file in intake.definition().files().filter(|file| store.files.check_instance(file.content).is_err()) {
        store.files.remove_instance(file.content)?;
        advice = "; submit it again to bring back its files";
    }
    if let Some(race) = record.race.as_mut().filter(|_| store.files.answer(id).is_err()) {
        store.files.remove_answer(id)?;
        (race.verdict, race.terms, record.state) = (None, None, State::Cancelled);
    }
    let Record { name, done, total, state, .. } = intake.list(store, record)?;
    let rest = match total {
        Some(total) if total == done => "that is all of them".into(),
        _ if state.has_ended() => "it has ended".into(),
        Some(total) => format!("the other {} will be computed again", grouped(total.saturating_sub(done))),
        None => "the others will be computed again".into(),
    };
    Ok(format!("salvaged {} runs of {}; {rest}{advice}", grouped(done), quote(&name)))
}
