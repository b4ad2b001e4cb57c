//! DIMACS CNF formulas and graphs.

use super::{Loaded, ReadError};

/// An undirected graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// The number of vertices.
    pub nodes: usize,
    /// The edges, between vertices numbered from 0.
    pub edges: Vec<(u32, u32)>,
}

/// Whether `text` starts as a DIMACS file does.
pub fn recognizes(_text: &[u8]) -> bool {
    false
}

/// Reads a formula or a graph from decompressed UTF-8 `text`.
pub fn parse(file: &str, _text: &[u8]) -> Result<Loaded, ReadError> {
    Err(ReadError { file: file.into(), line: None, message: "the format is not known".into() })
}
