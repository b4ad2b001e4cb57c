//! A store's folder, and who holds it.
//!
//! One process at a time holds a store, and serves all others. A `coordinator` holds it for as long as it lives. Any
//! other command holds it only in passing, and steps down when a `coordinator` claims it.

use crate::identity::{self, Identity};
use crate::store::{COMMIT_FILE, DAMAGE_FILE, DATABASE_FOLDER, present};
use proto::access::{Access, Role, write_private};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

const FORMAT_FILE: &str = "format";
const FORMAT: &str = "phasesweep store 1";
/// Locked by the holder, who writes its address into it.
const HOLDER_FILE: &str = "holder.lock";
/// Locked by a `coordinator`, from before it holds the store.
const CLAIM_FILE: &str = "coordinator.lock";

/// What a store would overwrite or move, and so must not find in a folder that is not one yet.
const OVERWRITTEN: [&str; 4] = [DATABASE_FOLDER, COMMIT_FILE, DAMAGE_FILE, identity::FILE];

/// The folder of a store that exists.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

/// The right to open a store's database.
pub(crate) struct Hold(File);

impl Hold {
    pub fn publish(&self, address: &str) -> io::Result<()> {
        writeln!(&self.0, "{address}")
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let _ = self.0.set_len(0);
    }
}

impl Folder {
    /// The store at `path`, if there is one.
    pub fn find(path: &Path) -> io::Result<Option<Self>> {
        let Some(format) = present(fs::read(path.join(FORMAT_FILE)))? else { return Ok(None) };
        match String::from_utf8_lossy(&format).trim() {
            FORMAT => Ok(Some(Self(path.into()))),
            other => {
                let other = problems::text::quote(other);
                Err(io::Error::other(format!("its format is {other}, and this version reads `{FORMAT}`; upgrade")))
            }
        }
    }

    /// The store at `path`, which is created if there is none.
    pub fn create(path: &Path) -> io::Result<Self> {
        // In this order, since another process may be creating the same store, and writes the format first.
        let in_the_way = OVERWRITTEN.into_iter().find(|name| path.join(name).exists());
        if Self::find(path)?.is_none() {
            if let Some(name) = in_the_way {
                return Err(io::Error::other(format!("it is no store, but already has a `{name}`; name a new folder")));
            }
            fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
            write_private(&path.join(FORMAT_FILE), format!("{FORMAT}\n").as_bytes())?;
        }
        Ok(Self(path.into()))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// How to reach the process that holds the store, if one has said that it listens.
    pub fn access(&self, role: Role) -> io::Result<Option<Access>> {
        let published = present(fs::read_to_string(self.0.join(HOLDER_FILE)))?.unwrap_or_default();
        let Some(address) = published.strip_suffix('\n') else { return Ok(None) };
        Ok(Some(Identity::read(&self.0)?.access(role, address.into())))
    }

    fn lock(&self, name: &str, how: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<File>> {
        let file = File::options().read(true).append(true).create(true).open(self.0.join(name))?;
        match how(&file) {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub(crate) fn try_hold(&self) -> io::Result<Option<Hold>> {
        self.lock(HOLDER_FILE, File::try_lock)?.map(|file| file.set_len(0).map(|()| Hold(file))).transpose()
    }

    pub(crate) fn try_claim(&self) -> io::Result<Option<File>> {
        self.lock(CLAIM_FILE, File::try_lock)
    }

    pub(crate) fn is_claimed(&self) -> io::Result<bool> {
        Ok(self.lock(CLAIM_FILE, File::try_lock_shared)?.is_none())
    }
}
