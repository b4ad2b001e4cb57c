//! The records of separated values, one at a time.

use super::numbers::is_spreadsheet_error;
use crate::formats::ReadError;
use csv::StringRecord;

/// The records that are neither empty nor a ruled line, with their line numbers.
pub(super) struct Records<'a> {
    /// The line in which the current record starts.
    pub line: usize,
    /// The byte at which it starts.
    pub start: usize,
    file: &'a str,
    text: &'a [u8],
    delimiter: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
}

impl<'a> Records<'a> {
    pub fn new(file: &'a str, text: &'a str, delimiter: u8) -> Self {
        let text = text.as_bytes();
        let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
        Self { line: 1, start: 0, file, text, delimiter, reader, record: StringRecord::new() }
    }

    /// Moves to the next record, if there is one.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            let previous_end = self.reader.position().byte() as usize;
            if !self.reader.read_record(&mut self.record).map_err(|error| self.fault(error.to_string()))? {
                return Ok(false);
            }
            let end = self.reader.position().byte() as usize;
            let written = self.text[previous_end..end].trim_ascii_start();
            // The reader's own count of lines leaves out the empty ones before a record.
            let start = end - written.len();
            self.line += memchr::memchr_iter(b'\n', &self.text[self.start..start]).count();
            self.start = start;
            if memchr::memchr(b'\n', written.trim_ascii_end()).is_some() && !self.has_paired_quotes(written) {
                return Err(self.fault("a quotation mark opens here and never closes; close it or remove it"));
            }
            if !self.cells().all(|cell| cell.is_empty() || is_rule(cell)) {
                return Ok(true);
            }
        }
    }

    /// Whether each quotation mark that opens a cell has one that ends it. Two stray ones swallow the rows between.
    fn has_paired_quotes(&self, written: &[u8]) -> bool {
        let mut after_closing = written.split(|&byte| byte == b'"').step_by(2).skip(1);
        let ends_cell = |rest: &[u8]| {
            let next = rest.iter().find(|&&byte| byte == self.delimiter || !byte.is_ascii_whitespace());
            next.is_none_or(|&byte| byte == self.delimiter)
        };
        memchr::memchr_iter(b'"', written).count().is_multiple_of(2) && after_closing.all(ends_cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().filter(|cell| self.delimiter != b' ' || !cell.is_empty()).map(|cell| {
            // Files that were joined keep their byte order marks, and the reader leaves quotes that follow a space.
            let bare = cell.trim_start_matches('\u{feff}').trim();
            bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(bare)
        })
    }

    /// The number of cells.
    pub fn width(&self) -> usize {
        if self.delimiter == b' ' { self.cells().count() } else { self.record.len() }
    }

    /// Whether it starts with a `#` that is not quoted and belongs to no `#N/A` or `#DIV/0!`.
    pub fn has_hash(&self) -> bool {
        self.text.get(self.start) == Some(&b'#')
            && self.cells().next().is_some_and(|cell| cell.starts_with('#') && !is_spreadsheet_error(cell))
    }

    pub fn fault(&self, message: impl Into<String>) -> ReadError {
        ReadError::at(self.file, self.line, message)
    }
}

/// Whether `cell` is part of a line such as Markdown and databases draw below a header.
fn is_rule(cell: &str) -> bool {
    cell.bytes().all(|byte| b"-+:".contains(&byte)) && cell.contains("---")
}
