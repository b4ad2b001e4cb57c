//! Tables, whole or a row at a time.

use problems::Value;
use serde::{Deserialize, Serialize};
use std::io;

/// Takes a table a row at a time, so that a large one is never held whole.
pub trait Sink {
    /// The column names. They come once, before any row.
    fn columns(&mut self, names: &[String]) -> io::Result<()>;
    /// One value for each column.
    fn row(&mut self, values: &[Value]) -> io::Result<()>;
    /// A remark for the reader, such as why a value is missing.
    fn note(&mut self, text: String);
}

/// A table in memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The column names.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<Value>>,
    /// Remarks for the reader.
    pub notes: Vec<String>,
}

impl Table {
    /// A table without rows.
    pub fn new<S: Into<String>>(columns: impl IntoIterator<Item = S>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The place of a column.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// The value of a column in one of the rows; null if there is no such column.
    pub fn get<'a>(&self, row: &'a [Value], name: &str) -> &'a Value {
        self.column(name).map_or(&Value::Null, |column| &row[column])
    }

    /// Gives the whole table to `sink`.
    pub fn pour(&self, sink: &mut dyn Sink) -> io::Result<()> {
        sink.columns(&self.columns)?;
        self.notes.iter().for_each(|note| sink.note(note.clone()));
        self.rows.iter().try_for_each(|row| sink.row(row))
    }
}

impl Sink for Table {
    fn columns(&mut self, names: &[String]) -> io::Result<()> {
        self.columns = names.to_vec();
        Ok(())
    }

    fn row(&mut self, values: &[Value]) -> io::Result<()> {
        self.rows.push(values.to_vec());
        Ok(())
    }

    fn note(&mut self, text: String) {
        self.notes.push(text);
    }
}
