//! Access files: where a coordinator is, how to recognize it, and a secret that it accepts.

use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::path::Path;
use subtle::ConstantTimeEq;

/// The name in every coordinator's certificate. Pinning makes the address irrelevant.
pub const SERVER_NAME: &str = "phasesweep";

/// An access file is about a kilobyte.
const MOST_BYTES: u64 = 64 << 10;

/// What a secret allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Submitting, controlling and reading campaigns.
    Client,
    /// Taking leases and sending outcomes.
    Worker,
}

impl Role {
    /// The name of its access file in a store.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Client => "client.access",
            Self::Worker => "worker.access",
        }
    }
}

/// Text that must not reach a log: it has no `Display`, and `Debug` hides it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// 256 fresh bits from the operating system.
    pub fn generate() -> Self {
        Self(hex::encode(random_bytes::<32>()))
    }

    /// Whether `offered` is this secret, in a time that does not depend on where they differ.
    pub fn matches(&self, offered: &[u8]) -> bool {
        self.0.as_bytes().ct_eq(offered).into()
    }

    /// The text itself.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Secret(…)")
    }
}

/// Bytes that nobody can guess.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies random bytes");
    bytes
}

/// The content of an access file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    /// The coordinator's `HOST:PORT`.
    pub address: String,
    /// What the secret allows.
    pub role: Role,
    /// The secret.
    pub secret: Secret,
    /// The coordinator's certificate, as PEM. No other is trusted.
    pub certificate: String,
}

/// Why an access file cannot be used. It never quotes the file, which holds a secret.
#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    /// It cannot be read.
    #[error("{0}: {1}; a coordinator writes `client.access` and `worker.access` into its store's folder")]
    Unreadable(String, io::Error),
    /// It holds something else.
    #[error("{0} is no access file; copy `client.access` or `worker.access` whole from the store's folder")]
    Malformed(String),
    /// It has the other role.
    #[error("{0} is the wrong kind of access file; this needs `{name}`", name = .1.file_name())]
    WrongRole(String, Role),
}

impl Access {
    /// Reads an access file; `-` is standard input.
    pub fn read(path: &Path) -> Result<Self, AccessError> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let read = match name.as_str() {
            "-" => io::stdin().take(MOST_BYTES).read_to_end(&mut bytes),
            _ => std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)),
        };
        read.map_err(|error| AccessError::Unreadable(name.clone(), error))?;
        toml::from_slice(&bytes).map_err(|_| AccessError::Malformed(name))
    }

    /// Reads an access file that must have this role.
    pub fn read_as(path: &Path, role: Role) -> Result<Self, AccessError> {
        let access = Self::read(path)?;
        if access.role == role { Ok(access) } else { Err(AccessError::WrongRole(path.display().to_string(), role)) }
    }

    /// The text of its file, secret included.
    pub fn to_toml(&self) -> String {
        let fields = toml::to_string(self).expect("an access file has only strings");
        format!("# Whoever can read this file can use the phasesweep coordinator below. Keep it private.\n{fields}")
    }
}

/// Replaces a file in one step with one that only its owner can read, and that survives a power cut.
pub fn write_private(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.as_file_mut().write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    std::fs::File::open(folder)?.sync_all()
}
