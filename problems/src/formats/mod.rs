//! Reading and writing the files that hold instances.

mod conflicts;
pub mod csv;
pub mod dimacs;
mod options;
mod origin;
pub mod pla;
mod source;

pub(crate) use conflicts::Rows;
pub use options::{Conflicts, Decimal, ReadOptions};
pub(crate) use origin::in_order;
pub use origin::{Attribute, Encoding, Origin};
pub use source::{Format, MOST_BYTES, Source};

use crate::Instance;
use std::path::Path;

/// What a file holds.
#[derive(Debug)]
pub struct Loaded {
    /// The instance. A graph stands for its reduction to examples.
    pub instance: Instance,
    /// The graph, if the file is one.
    pub graph: Option<dimacs::Graph>,
    /// What the variables and classes stand for, if the file is a table or a PLA.
    pub origin: Option<Origin>,
    /// How the file was read, for the user.
    pub notes: Vec<String>,
}

/// Why a file cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {message}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ReadError {
    /// The file as the user named it.
    pub file: String,
    /// The line at fault, from 1.
    pub line: Option<usize>,
    /// The cause and the remedy.
    pub message: String,
}

impl ReadError {
    /// A fault of `file` as a whole.
    pub fn new(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.into(), line: None, message: message.into() }
    }

    /// A fault of one line.
    pub fn at(file: &str, line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(file, message) }
    }
}

/// Reads a file of any known format; `-` is standard input.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Loaded, ReadError> {
    Source::open(path)?.load(options)
}

/// The place among `names` of the one that `wanted` names or numbers from 1. Letter case counts only where it must.
pub(crate) fn position<'a>(
    what: &str,
    wanted: &str,
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    let (wanted, count) = (wanted.trim(), names.len());
    let exact = names.clone().position(|name| name == wanted);
    let found = exact.or_else(|| names.clone().position(|name| name.to_lowercase() == wanted.to_lowercase()));
    match (found, wanted.parse::<usize>()) {
        (Some(index), _) => Ok(index),
        (None, Ok(number)) if (1..=count).contains(&number) => Ok(number - 1),
        (None, Ok(number)) => Err(format!("there is no {what} {number}; they are numbered from 1 to {count}")),
        (None, Err(_)) => Err(crate::text::unknown(what, wanted, names)),
    }
}

/// `names`, with a number appended to each that repeats an earlier one.
pub(crate) fn distinct_names(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut uses = rustc_hash::FxHashMap::<String, usize>::default();
    let distinct = |mut name: String| {
        while let Some(count) = uses.get_mut(&name) {
            *count += 1;
            name = format!("{name}_{count}");
        }
        uses.insert(name.clone(), 1);
        name
    };
    names.into_iter().map(distinct).collect()
}
