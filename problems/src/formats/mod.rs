//! Reading and writing the files that hold instances.

pub mod dimacs;

use crate::Instance;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// How to read a file where its content leaves a choice. A campaign's `files` problem takes the same keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {}

/// What a file holds.
#[derive(Debug)]
pub struct Loaded {
    /// The instance. A graph stands for its reduction to examples.
    pub instance: Instance,
    /// The graph, if the file is one.
    pub graph: Option<dimacs::Graph>,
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

/// Reads a file of any known format; `-` is standard input.
pub fn read(path: &Path, _options: &ReadOptions) -> Result<Loaded, ReadError> {
    let file = path.display().to_string();
    match std::fs::read(path) {
        Ok(text) if dimacs::recognizes(&text) => dimacs::parse(&file, &text),
        Ok(_) => Err(ReadError { file, line: None, message: "the format is not known".into() }),
        Err(error) => Err(ReadError { file, line: None, message: error.to_string() }),
    }
}
