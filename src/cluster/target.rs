//! `--store` and `--access`.

use super::Session;
use analysis::output::shell_word;
use anyhow::{Context, bail};
use coordinator::Folder;
use proto::access::{Access, Role};
use std::path::{Path, PathBuf};

const DEFAULT_STORE: &str = "phasesweep-store";
const STORE_VARIABLE: &str = "PHASESWEEP_STORE";
const ACCESS_VARIABLE: &str = "PHASESWEEP_ACCESS";

/// The store of a command that is always local.
#[derive(clap::Args, Clone, Default)]
pub struct StoreOption {
    /// A store on this machine [default: $PHASESWEEP_STORE, or phasesweep-store]
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
}

impl StoreOption {
    pub fn path(&self) -> PathBuf {
        self.store.clone().or_else(|| variable(STORE_VARIABLE)).unwrap_or(DEFAULT_STORE.into())
    }

    /// Its folder, which is created if there is none.
    pub fn create(&self) -> anyhow::Result<Folder> {
        create(&self.path())
    }
}

/// A store on this machine, or a coordinator anywhere.
#[derive(clap::Args, Clone, Default)]
pub struct Target {
    #[command(flatten)]
    local: StoreOption,
    /// The access file of a coordinator [default: $PHASESWEEP_ACCESS]
    #[arg(long, value_name = "FILE", conflicts_with = "store")]
    access: Option<PathBuf>,
}

#[derive(PartialEq)]
pub enum Place {
    Store(PathBuf),
    AccessFile(PathBuf),
}

impl Place {
    /// What a suggested command needs to get here: a flag after a space, or nothing.
    pub fn flag(&self) -> String {
        match self {
            _ if Target::default().place().is_ok_and(|usual| usual == *self) => String::new(),
            Self::Store(path) => format!(" --store {}", shell_word(&path.to_string_lossy())),
            Self::AccessFile(file) => format!(" --access {}", shell_word(&file.to_string_lossy())),
        }
    }
}

impl Target {
    /// Whether a flag or a variable names one.
    pub fn is_given(&self) -> bool {
        let variables = [STORE_VARIABLE, ACCESS_VARIABLE].map(variable);
        self.local.store.is_some() || self.access.is_some() || variables.iter().any(Option::is_some)
    }

    pub fn place(&self) -> anyhow::Result<Place> {
        match (self.access.clone(), variable(ACCESS_VARIABLE).filter(|_| self.local.store.is_none())) {
            (None, Some(_)) if variable(STORE_VARIABLE).is_some() => {
                bail!("both {STORE_VARIABLE} and {ACCESS_VARIABLE} are set; unset one, or give --store or --access")
            }
            (Some(file), _) | (None, Some(file)) => Ok(Place::AccessFile(file)),
            (None, None) => Ok(Place::Store(self.local.path())),
        }
    }

    /// Connects to a store that exists.
    pub fn connect(&self) -> anyhow::Result<Session> {
        self.open(|path| {
            let (folder, path) = (Folder::find(path).with_context(|| store_named(path))?, path.display());
            folder.with_context(|| format!("there is no store at {path}; `run` makes one, and --store names another"))
        })
    }

    /// Connects, and creates a local store if there is none.
    pub fn connect_or_create(&self) -> anyhow::Result<Session> {
        self.open(create)
    }

    fn open(&self, folder: impl Fn(&Path) -> anyhow::Result<Folder>) -> anyhow::Result<Session> {
        match self.place()? {
            Place::Store(path) => Session::local(folder(&path)?),
            Place::AccessFile(file) => Session::remote(Access::read_as(&file, Role::Client)?, file),
        }
    }
}

fn create(path: &Path) -> anyhow::Result<Folder> {
    Folder::create(path).with_context(|| store_named(path))
}

pub fn store_named(path: &Path) -> String {
    format!("the store {}", path.display())
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
