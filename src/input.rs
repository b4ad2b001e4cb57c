//! The `FILE` argument of commands that read an instance.

use problems::formats::{self, Loaded, ReadOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Input {
    /// A table, a PLA file, a DIMACS formula or a DIMACS graph; `-` is standard input
    pub file: PathBuf,
}

impl Input {
    /// Reads the file and tells the user how.
    pub fn load(&self) -> anyhow::Result<Loaded> {
        let loaded = formats::read(&self.file, &ReadOptions::default())?;
        crate::output::print_notes(&loaded.notes);
        Ok(loaded)
    }
}
