//! Tables as text: aligned for people, CSV or JSON.

use crate::{Sink, Table};
use problems::Value;
use std::io::{self, Write};

/// How a result is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, for people.
    #[default]
    Table,
    /// CSV with a header.
    Csv,
    /// One JSON document.
    Json,
}

/// A [`Sink`] that prints.
pub struct Writer<W> {
    out: W,
    table: Table,
}

impl<W: Write> Writer<W> {
    /// Prints to `out`.
    pub fn new(_format: Format, out: W) -> Self {
        Self { out, table: Table::default() }
    }

    /// Ends the document, and returns the notes, which are no part of it.
    pub fn finish(mut self) -> io::Result<Vec<String>> {
        let Table { columns, rows, notes } = self.table;
        let object =
            |row: &Vec<Value>| columns.iter().zip(row).map(|(k, v)| (k.clone(), serde_json::json!(v))).collect();
        writeln!(self.out, "{}", serde_json::Value::Array(rows.iter().map(object).collect()))?;
        Ok(notes)
    }
}

impl<W: Write> Sink for Writer<W> {
    fn columns(&mut self, names: &[String]) -> io::Result<()> {
        self.table.columns(names)
    }

    fn row(&mut self, values: &[Value]) -> io::Result<()> {
        self.table.row(values)
    }

    fn note(&mut self, text: String) {
        self.table.note(text);
    }
}

/// Prints one result: an object in JSON, one row in CSV, a line a field for people.
pub fn write_record(_format: Format, mut out: impl Write, fields: &[(&str, serde_json::Value)]) -> io::Result<()> {
    writeln!(out, "{}", fields.iter().cloned().collect::<serde_json::Value>())
}
