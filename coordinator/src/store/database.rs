//! sled, with what it lacks: a real sync, checksums, errors in place of panics, and notice of a rollback.

use super::StoreError;
use super::frame::{Frame, Key, kind};
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

/// The folder of sled's own files.
pub const FOLDER: &str = "db";
/// The number of the latest synced commit, kept outside sled because sled drops a damaged tail in silence.
pub const COMMIT_FILE: &str = "commit";

const CACHE_BYTES: u64 = 16 << 20;
/// sled's threads keep its lock for a moment after it has been closed.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);
const HEAD: Key = Key { kind: kind::HEAD, campaign: 0, number: 0 };

/// Values to write and keys to remove, in one atomic step.
#[derive(Default)]
pub struct Batch {
    pub writes: Vec<(Key, Vec<u8>)>,
    pub removals: Vec<Key>,
}

pub struct Database {
    sled: sled::Db,
    folder: PathBuf,
    log: Mutex<CommitLog>,
}

struct CommitLog {
    latest: u64,
    data: File,
    witness: File,
    newest_blob: u64,
}

impl Database {
    /// Opens the database of a store, and says how many campaigns it should have.
    pub fn open(store: &Path) -> Result<(Self, usize), StoreError> {
        silence_sled_panics();
        let folder = store.join(FOLDER);
        let started = Instant::now();
        let sled = loop {
            match guarded(|| sled::Config::new().path(&folder).cache_capacity(CACHE_BYTES).open()) {
                Err(StoreError::Io(error))
                    if error.to_string().contains("acquire lock") && started.elapsed() < LOCK_PATIENCE =>
                {
                    std::thread::sleep(Duration::from_millis(2));
                }
                opened => break opened?,
            }
        };
        let witness =
            File::options().read(true).write(true).create(true).truncate(false).open(store.join(COMMIT_FILE))?;
        let mut bytes = [0; 8];
        let witnessed = witness.read_exact_at(&mut bytes, 0).map_or(0, |()| u64::from_be_bytes(bytes));

        let head = guarded(|| sled.get(HEAD.bytes()))?;
        let head = head.as_ref().and_then(|head| Frame::decode(head));
        let (latest, campaigns) =
            head.map_or((0, 0), |head| (head.commit, serde_json::from_slice(head.payload).unwrap_or(0)));
        if latest < witnessed {
            return Err(StoreError::Damaged(format!("it ends at commit {latest}, but {witnessed} was written")));
        }
        let log = CommitLog { latest, data: File::open(folder.join("db"))?, witness, newest_blob: 0 };
        Ok((Self { sled, folder, log: Mutex::new(log) }, campaigns))
    }

    /// The size of its main file.
    pub fn bytes(&self) -> u64 {
        fs::metadata(self.folder.join("db")).map_or(0, |file| file.len())
    }

    /// The payload under `key`, if there is one.
    pub fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        guarded(|| self.sled.get(key.bytes()))?.map(|value| payload(&key.bytes(), &value)).transpose()
    }

    /// The payloads of one kind.
    pub fn all(&self, kind: u8) -> Result<Vec<Vec<u8>>, StoreError> {
        let pairs: Vec<_> = guarded(|| self.sled.scan_prefix([kind]).collect())?;
        pairs.iter().map(|(key, value)| payload(key, value)).collect()
    }

    /// Applies `batch` and returns once it is on disk. `campaigns` is their number afterwards.
    pub fn commit(&self, batch: Batch, campaigns: usize) -> Result<(), StoreError> {
        let mut log = self.log.lock().unwrap();
        let commit = log.latest + 1;
        let mut atomic = sled::Batch::default();
        for (key, payload) in batch.writes.iter().chain([&(HEAD, campaigns.to_string().into_bytes())]) {
            atomic.insert(&key.bytes(), Frame { key: *key, commit, payload }.encode());
        }
        batch.removals.iter().for_each(|key| atomic.remove(&key.bytes()));
        guarded(|| self.sled.apply_batch(atomic).and_then(|()| self.sled.flush()))?;
        // sled's flush only starts the write-out.
        self.sync_new_blobs(&mut log)?;
        log.data.sync_data()?;
        log.latest = commit;
        Ok(log.witness.write_all_at(&commit.to_be_bytes(), 0)?)
    }

    /// sled puts large pages in files of their own, named by rising numbers, and never syncs those.
    fn sync_new_blobs(&self, log: &mut CommitLog) -> Result<(), StoreError> {
        let (folder, synced) = (self.folder.join("blobs"), log.newest_blob);
        for entry in fs::read_dir(&folder)?.flatten() {
            let number = entry.file_name().to_string_lossy().parse().unwrap_or(0);
            if let Some(blob) = (number > synced).then(|| File::open(entry.path()).ok()).flatten() {
                blob.sync_data()?;
                log.newest_blob = log.newest_blob.max(number);
            }
        }
        if log.newest_blob > synced {
            File::open(folder)?.sync_all()?;
        }
        Ok(())
    }

    /// Removes a campaign's values of one kind, one by one, so that other writers go on meanwhile.
    pub fn sweep(&self, kind: u8, campaign: u64) -> Result<(), StoreError> {
        let prefix = &Key::new(kind, campaign, 0).bytes()[..9];
        guarded(|| self.sled.scan_prefix(prefix).keys().try_for_each(|key| self.sled.remove(key?).map(drop)))
    }
}

fn payload(key: &[u8], value: &[u8]) -> Result<Vec<u8>, StoreError> {
    let frame = Frame::decode(value).filter(|frame| frame.key.bytes() == key);
    frame.map(|frame| frame.payload.to_vec()).ok_or_else(|| StoreError::Damaged("a value fails its checksum".into()))
}

/// sled answers most damage with a panic.
fn guarded<T>(operation: impl FnOnce() -> sled::Result<T>) -> Result<T, StoreError> {
    match catch_unwind(AssertUnwindSafe(operation)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(sled::Error::Io(error))) if error.kind() != std::io::ErrorKind::UnexpectedEof => Err(error.into()),
        Ok(Err(_)) | Err(_) => Err(StoreError::Damaged("sled cannot read its own files".into())),
    }
}

/// Those panics become errors, so they should not be printed as well.
fn silence_sled_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.location().is_some_and(|place| place.file().contains("sled-0.34")) {
                usual(panic);
            }
        }));
    });
}
