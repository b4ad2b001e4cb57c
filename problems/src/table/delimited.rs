//! Values separated by commas, semicolons, tabs, bars or spaces.

use super::header::Hints;
use super::numbers::{is_missing, is_number};
use super::records::Records;
use super::top::{self, Row, Top};
use super::{Column, Declared, MOST_COLUMNS, Table};
use crate::formats::{ReadError, ReadOptions, Source};
use crate::text::{counted, quote};

const DELIMITERS: [(u8, &str); 5] =
    [(b',', "comma"), (b';', "semicolon"), (b'\t', "tab"), (b'|', "bar"), (b' ', "space")];
/// The rows, and the bytes, by which the layout of a file is judged.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 20;
/// What spreadsheets call the rows that sum up a table.
const SUMMARIES: [&str; 8] = ["total", "totals", "grand total", "sum", "summe", "mean", "average", "median"];

pub(super) fn read(source: &Source, text: &str, options: &ReadOptions, names: &[String]) -> Result<Table, ReadError> {
    let file = source.name.as_str();
    let delimiter = options.delimiter.as_deref().map_or_else(|| Ok(sniff(text)), named_delimiter);
    let delimiter = delimiter.map_err(|message| ReadError::new(file, message))?;
    let sample = sample(Records::new(file, text, delimiter))?;
    if sample.is_empty() {
        return Err(ReadError::new(file, "it is empty"));
    }
    let stated = (options.header || options.no_header).then_some(options.header);
    let hints = Hints { stated, names, rarely_has_header: source.has_extension(&["data", "train", "test"]) };
    let top = top::find(&sample, &hints).map_err(|row| {
        ReadError::at(file, row.line, "this row may name the columns or be data; pass `--header` or `--no-header`")
    })?;
    let column = |index: usize| Column::new(top.header.as_ref().map_or("", |names| &names[index]), Declared::Nothing);
    let mut table = Table::new(file, (0..top.width).map(column).collect());
    (table.has_header, table.delimiter, table.notes) = (top.header.is_some(), delimiter, describe(delimiter, &top));
    append_rows(Records::new(file, text, delimiter), &top, &mut table)?;
    drop_summaries(&mut table);
    Ok(table)
}

fn sample(mut records: Records) -> Result<Vec<Row>, ReadError> {
    let mut rows = Vec::new();
    while rows.len() < SAMPLE_ROWS && (rows.len() < 20 || records.start < SAMPLE_BYTES) && records.advance()? {
        if records.width() > MOST_COLUMNS {
            return Err(records.fault(format!("the limit is {}", counted(MOST_COLUMNS, "column"))));
        }
        let cells = records.cells().map(String::from).collect();
        rows.push(Row { cells, line: records.line, has_hash: records.has_hash() });
    }
    Ok(rows)
}

fn append_rows(mut records: Records, top: &Top, table: &mut Table) -> Result<(), ReadError> {
    for _ in 0..top.titles + usize::from(table.has_header) {
        records.advance()?;
    }
    // Files that were joined repeat their header, but a row that equals a header of numbers is data.
    let header = top.header.as_ref().filter(|names| names.iter().any(|name| !is_missing(name) && !is_number(name)));
    let (width, mut comments) = (top.width, Vec::new());
    while records.advance()? {
        if header.is_some_and(|header| records.cells().take(width).eq(header)) {
            continue;
        }
        let count = records.width();
        let fits = count == width || count > width && records.cells().skip(width).all(str::is_empty);
        if records.has_hash() && !(fits && top.hashes_are_data) {
            comments.push(records.line);
        } else if fits {
            table.columns.iter_mut().zip(records.cells()).for_each(|(column, cell)| column.push(cell));
            table.lines.push(records.line as u32);
        } else {
            return Err(records.fault(format!(
                "this row has {} where the table has {width}, separated by {}; correct it, or pass `--delimiter`",
                counted(count, "cell"),
                delimiter_name(table.delimiter)
            )));
        }
    }
    table.notes.extend(
        comments.first().map(|first| {
            format!("skipped {} after a `#`, the first in line {first}", counted(comments.len(), "comment"))
        }),
    );
    Ok(())
}

/// Leaves out the last rows if they only sum up the others.
fn drop_summaries(table: &mut Table) {
    let [labels, others @ ..] = &table.columns[..] else { return };
    let is_label = |row: usize| SUMMARIES.iter().any(|word| word.eq_ignore_ascii_case(labels.cell(row)));
    let has_only_numbers = |row| others.iter().map(|it| it.cell(row)).all(|cell| is_missing(cell) || is_number(cell));
    let last_of_data = (0..table.rows()).rfind(|&row| !is_label(row) || !has_only_numbers(row));
    let Some(last) = last_of_data.filter(|&last| last + 1 < table.rows() && !(0..=last).any(is_label)) else { return };
    let (rows, label) = (counted(table.rows() - last - 1, "row"), quote(labels.cell(last + 1)));
    table.notes.push(format!("left out {rows} of totals, from {label} in line {} on", table.lines[last + 1]));
    table.retain(&Vec::from_iter((0..table.rows()).map(|row| row <= last)));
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
    match sniffed.ok().filter(|sniffed| DELIMITERS.iter().any(|(known, _)| known == sniffed)) {
        Some(b',') | None => {
            b";\t ".iter().copied().find(|&other| parts_decimal_commas(&sample, other)).unwrap_or(b',')
        }
        Some(delimiter) => delimiter,
    }
}

/// Whether `delimiter` is in every line, and leaves each comma within a number. The sniffer splits `1,5;0` there.
fn parts_decimal_commas(sample: &str, delimiter: u8) -> bool {
    let delimiter = char::from(delimiter);
    let fits =
        |line: &str| line.contains(delimiter) && line.split(delimiter).filter(|cell| cell.contains(',')).all(is_number);
    sample.contains(',') && sample.lines().all(fits)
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

fn describe(delimiter: u8, top: &Top) -> Vec<String> {
    let separated = format!("cells are separated by {}", delimiter_name(delimiter));
    let layout = match top.header.as_deref() {
        Some([name]) => Some(format!("the first row, {}, names the column", quote(name))),
        Some(_) => Some(format!("{separated}, and the first row names the columns")),
        None => (top.width > 1).then(|| format!("{separated}, and there is no header")),
    };
    let titles = (top.titles > 0).then(|| format!("skipped {} above the table", counted(top.titles, "line")));
    titles.into_iter().chain(layout).collect()
}
