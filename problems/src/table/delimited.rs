//! Values separated by commas, semicolons, tabs, bars or spaces.

use super::header::{self, Hints};
use super::{Column, Declared, MOST_COLUMNS, Table};
use crate::formats::{ReadError, ReadOptions, Source};
use crate::text::{counted, quote};
use csv::StringRecord;

const DELIMITERS: [(u8, &str); 5] =
    [(b',', "comma"), (b';', "semicolon"), (b'\t', "tab"), (b'|', "bar"), (b' ', "space")];
/// The rows, and the bytes, by which the layout of a file is judged.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 20;

pub(super) fn read(source: &Source, text: &str, options: &ReadOptions, names: &[String]) -> Result<Table, ReadError> {
    let file = source.name.as_str();
    let delimiter = options.delimiter.as_deref().map_or_else(|| Ok(sniff(text)), named_delimiter);
    let delimiter = delimiter.map_err(|message| ReadError::new(file, message))?;
    let mut records = Records::new(file, text, delimiter);
    let mut sample: Vec<Vec<String>> = Vec::new();
    while sample.len() < SAMPLE_ROWS && (sample.len() < 20 || records.counted_to < SAMPLE_BYTES) && records.advance()? {
        if records.record.len() > MOST_COLUMNS {
            return Err(records.fault(format!("the limit is {}", counted(MOST_COLUMNS, "column"))));
        }
        sample.push(records.cells().map(String::from).collect());
    }
    if sample.is_empty() {
        return Err(ReadError::new(file, "it is empty"));
    }
    let stated = (options.header || options.no_header).then_some(options.header);
    let hints = Hints { stated, names, rarely_has_header: source.has_extension(&["data", "train", "test"]) };
    let top = header::find(&sample, &hints);
    let header = top.has_header.then(|| &sample[top.titles][..top.width]);
    let column = |index: usize| Column::new(header.map_or("", |header| &header[index]), Declared::Nothing);
    let columns = (0..top.width).map(column).collect();
    let notes = describe(delimiter, &top);
    let mut table = Table { file: file.into(), columns, lines: Vec::new(), has_header: top.has_header, notes };
    let mut records = Records::new(file, text, delimiter);
    for _ in 0..top.titles + usize::from(top.has_header) {
        records.advance()?;
    }
    while records.advance()? {
        // Files that were joined repeat their header.
        if !header.is_some_and(|header| records.cells().take(top.width).eq(header)) {
            records.append_to(&mut table)?;
        }
    }
    Ok(table)
}

fn sniff(text: &str) -> u8 {
    let mut sample = String::new();
    for line in text.lines().map(|line| line.trim_matches(' ')).filter(|line| !line.is_empty()).take(50) {
        sample.extend([&line[..line.floor_char_boundary(SAMPLE_BYTES)], "\n"]);
        if sample.len() > SAMPLE_BYTES / 16 {
            break;
        }
    }
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(sample.as_bytes()).map(|found| found.dialect.delimiter);
    sniffed.ok().filter(|sniffed| DELIMITERS.iter().any(|(known, _)| known == sniffed)).unwrap_or(b',')
}

fn named_delimiter(given: &str) -> Result<u8, String> {
    let named = DELIMITERS.iter().find(|(_, name)| name.eq_ignore_ascii_case(given));
    match (named, given.as_bytes()) {
        (Some(&(delimiter, _)), _) | (None, &[delimiter]) => Ok(delimiter),
        (None, b"\\t") => Ok(b'\t'),
        _ => Err(format!("{} is no delimiter; give one ASCII character, `tab` or `space`", quote(given))),
    }
}

fn delimiter_name(delimiter: u8) -> String {
    let known = DELIMITERS.iter().find(|(known, _)| *known == delimiter);
    known.map_or_else(|| quote(&char::from(delimiter).to_string()), |(_, name)| format!("{name}s"))
}

fn describe(delimiter: u8, top: &header::Top) -> Vec<String> {
    let header = if top.has_header { "the first row names the columns" } else { "there is no header" };
    let layout = (top.width > 1).then(|| format!("cells are separated by {}, and {header}", delimiter_name(delimiter)));
    let titles = (top.titles > 0).then(|| format!("skipped {} above the table", counted(top.titles, "line")));
    titles.into_iter().chain(layout).collect()
}

/// The records that are not empty, with their line numbers.
struct Records<'a> {
    file: &'a str,
    text: &'a [u8],
    delimiter: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    line: usize,
    counted_to: usize,
}

impl<'a> Records<'a> {
    fn new(file: &'a str, text: &'a str, delimiter: u8) -> Self {
        let text = text.as_bytes();
        let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
        Self { file, text, delimiter, reader, record: StringRecord::new(), line: 1, counted_to: 0 }
    }

    fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            let previous_end = self.reader.position().byte() as usize;
            if !self.reader.read_record(&mut self.record).map_err(|error| self.fault(error.to_string()))? {
                return Ok(false);
            }
            let end = self.reader.position().byte() as usize;
            let written = self.text[previous_end..end].trim_ascii_start();
            // The reader's own count of lines leaves out the empty ones before a record.
            let start = end - written.len();
            self.line += memchr::memchr_iter(b'\n', &self.text[self.counted_to..start]).count();
            self.counted_to = start;
            let spans_lines = memchr::memchr(b'\n', written.trim_ascii_end()).is_some();
            if spans_lines && memchr::memchr_iter(b'"', written).count() % 2 == 1 {
                return Err(self.fault("a quotation mark opens here and never closes; close it or remove it".into()));
            }
            if self.cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().filter(|cell| self.delimiter != b' ' || !cell.is_empty()).map(|cell| {
            // The reader leaves quotes that follow a space.
            let bare = cell.trim();
            bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(bare)
        })
    }

    fn append_to(&self, table: &mut Table) -> Result<(), ReadError> {
        let width = table.columns.len();
        let count = if self.delimiter == b' ' { self.cells().count() } else { self.record.len() };
        let fits = count == width || count > width && self.cells().skip(width).all(str::is_empty);
        if (!fits || width == 1) && self.cells().next().is_some_and(|cell| cell.starts_with('#')) {
            return Ok(());
        }
        if !fits {
            return Err(self.fault(format!(
                "this row has {} where the table has {width}, separated by {}; correct it, or pass `--delimiter`",
                counted(count, "cell"),
                delimiter_name(self.delimiter)
            )));
        }
        table.columns.iter_mut().zip(self.cells()).for_each(|(column, cell)| column.push(cell));
        table.lines.push(self.line as u32);
        Ok(())
    }

    fn fault(&self, message: String) -> ReadError {
        ReadError::at(self.file, self.line, message)
    }
}
