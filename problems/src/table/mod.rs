//! Tables as users have them, and their translation to examples.
//!
//! ```
//! use problems::{formats::{ReadOptions, Source}, table::Table};
//!
//! let source = Source::from_reader("runs.csv", "solver;seconds\nexact;0,25\ncdcl;1,5\n".as_bytes())?;
//! let table = Table::read(&source, &ReadOptions::default())?;
//! assert_eq!(table.numbers(table.position("seconds")?)?, [0.25, 1.5]);
//! # Ok::<(), problems::formats::ReadError>(())
//! ```

mod arff;
pub(crate) mod chess;
mod classes;
mod delimited;
mod encode;
mod features;
mod header;
mod levels;
mod numbers;
mod records;
#[cfg(test)]
mod tests;
mod thresholds;
mod top;

pub(crate) use classes::{labels, same as same_class};
pub(crate) use features::load;
pub(crate) use levels::categories;
pub use numbers::is_missing;
pub(crate) use numbers::is_number;

use crate::formats::{Decimal, Origin, ReadError, ReadOptions, Source, distinct_names, in_order, position};
use crate::{Examples, bits};
use std::sync::OnceLock;

/// The most columns of a table.
pub const MOST_COLUMNS: usize = 1 << 20;

/// Named columns of text.
#[derive(Debug)]
pub struct Table {
    /// The file as the user named it.
    pub file: String,
    /// The columns, all of one length. Without a header they are called `column1`, `column2`, ….
    pub columns: Vec<Column>,
    /// The line of the file in which each row starts.
    pub lines: Vec<u32>,
    /// Whether the file names its columns.
    pub has_header: bool,
    /// How the file was read, for the user.
    pub notes: Vec<String>,
    delimiter: u8,
    /// The decimal mark of numbers that can be read with either: as stated, or as the table's other numbers show.
    decimal: OnceLock<Option<Decimal>>,
}

/// The cells of one column, without the spaces and quotes around them.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// Its name, which no other column has.
    pub name: String,
    declared: Declared,
    text: String,
    ends: Vec<u32>,
}

/// What a file says about the values of a column.
#[derive(Clone, Debug, Default, PartialEq)]
enum Declared {
    #[default]
    Nothing,
    Numbers,
    /// Categories: these in this order, or any if none is listed.
    Categories(Vec<String>),
}

impl Table {
    /// Named columns, whose rows have no lines yet.
    fn new(file: &str, columns: Vec<Column>) -> Self {
        let (lines, notes, decimal) = Default::default();
        Self { file: file.into(), columns, lines, has_header: true, notes, delimiter: b',', decimal }
    }

    /// Reads ARFF, separated values, or one value a line. It obeys `header`, `no_header`, `delimiter` and
    /// `decimal`; a `target` helps to recognize the header.
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::read_expecting(source, options, options.target.as_slice())
    }

    /// As [`Table::read`], where a header may be recognized by one of `names`.
    pub(crate) fn read_expecting(source: &Source, options: &ReadOptions, names: &[String]) -> Result<Self, ReadError> {
        let text = source.text()?;
        let is_arff = arff::recognizes(text);
        let mut table =
            if is_arff { arff::read(&source.name, text) } else { delimited::read(source, text, options, names) }?;
        if table.lines.is_empty() {
            return Err(table.fault("it has no rows of data; if its one row is data, pass `--no-header`"));
        }
        if let Some(decimal) = options.decimal.or(is_arff.then_some(Decimal::Point)) {
            table.decimal = Some(decimal).into();
        }
        let names = table.columns.iter().zip(1..).map(|(column, number)| match column.name.as_str() {
            "" => format!("column{number}"),
            name => name.split_whitespace().collect::<Vec<_>>().join(" "),
        });
        let names = distinct_names(names);
        table.columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
        Ok(table)
    }

    /// A row of zeros and ones for each example. The rows are numbered, since they have no lines.
    pub(crate) fn of_examples(file: &str, examples: &Examples, origin: &Origin) -> Self {
        let mut columns: Vec<Column> = origin.columns.iter().map(|name| Column::new(name, Declared::Nothing)).collect();
        let mut lines = Vec::new();
        for ((example, class), number) in in_order(examples, Some(origin)).zip(1..) {
            let cells = (0..examples.vars()).map(|var| bits::get(example, var)).chain([class]);
            columns.iter_mut().zip(cells).for_each(|(column, bit)| column.push(if bit { "1" } else { "0" }));
            lines.push(number);
        }
        Self { lines, ..Self::new(file, columns) }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The names of the columns.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The index of the column that `wanted` names, or numbers from 1.
    pub fn position(&self, wanted: &str) -> Result<usize, ReadError> {
        position("column", wanted, self.names()).map_err(|message| self.fault(message))
    }

    /// A fault of one row.
    pub fn fault_in(&self, row: usize, message: impl Into<String>) -> ReadError {
        ReadError::at(&self.file, self.lines[row] as usize, message)
    }

    pub(crate) fn fault(&self, message: impl Into<String>) -> ReadError {
        ReadError::new(&self.file, message)
    }

    /// Leaves out the rows that `keep` refuses.
    fn retain(&mut self, keep: &[bool]) {
        for column in &mut self.columns {
            let mut kept = Column::new(&column.name, std::mem::take(&mut column.declared));
            column.cells().zip(keep).filter(|(_, keep)| **keep).for_each(|(cell, _)| kept.push(cell));
            *column = kept;
        }
        let mut keep = keep.iter();
        self.lines.retain(|_| keep.next() == Some(&true));
    }
}

impl Column {
    fn new(name: &str, declared: Declared) -> Self {
        Self { name: name.into(), declared, ..Self::default() }
    }

    fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
    }

    /// The cell of one row.
    pub fn cell(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start as usize..self.ends[row] as usize]
    }

    /// The cells from top to bottom.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|row| self.cell(row))
    }
}
