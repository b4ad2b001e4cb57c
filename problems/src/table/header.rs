//! Where a table starts, and whether its first row names the columns.
//!
//! A sniffer looks for text above numbers, but most tables of examples are text throughout. What tells there is
//! that the cells of a row of data come again further down.

use super::numbers::{any_number, is_missing, is_number};
use std::collections::BTreeMap;

/// What is known apart from the content.
pub(super) struct Hints<'a> {
    /// Whether the user says that there is a header.
    pub stated: Option<bool>,
    /// Names that a header would hold.
    pub names: &'a [String],
    /// Whether files with such a name have none, as a rule.
    pub rarely_has_header: bool,
}

/// The top of a table.
pub(super) struct Top {
    /// The rows above it.
    pub titles: usize,
    pub has_header: bool,
    pub width: usize,
}

/// Judges by the first `rows` that are not empty.
pub(super) fn find(rows: &[Vec<String>], hints: &Hints) -> Top {
    let width = width(rows);
    let filled = |row: &[String]| row.iter().filter(|cell| !cell.is_empty()).count();
    let fits = |row: &[String]| row.len() >= width && used(row) <= width;
    let is_remark = |row: &[String]| row[0].starts_with('#') && (width == 1 || row[0].starts_with("# "));
    let is_full = |row: &[String]| fits(row) && !is_remark(row) && (2 * filled(row) > width || row[0].is_empty());
    let first = rows.iter().position(|row| is_full(row)).unwrap_or(0);
    let below: Vec<&[String]> = rows[first + 1..].iter().filter(|row| fits(row)).map(|row| &row[..width]).collect();
    let has_header =
        fits(&rows[first]) && hints.stated.unwrap_or_else(|| is_header(&rows[first][..width], &below, hints));
    // Above data, a row that may be data too is no title.
    let is_title = |row: &&Vec<String>| has_header || is_remark(row) || !fits(row) && used(row) == 1;
    Top { titles: rows[..first].iter().take_while(is_title).count(), has_header, width }
}

/// The cells up to the last that is not empty.
fn used(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// The commonest number of cells, without the empty ones that a delimiter at the end of each line makes.
fn width(rows: &[Vec<String>]) -> usize {
    let mut by_length: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
    for row in rows {
        let (count, most_used) = by_length.entry(row.len()).or_default();
        (*count, *most_used) = (*count + 1, used(row).max(*most_used));
    }
    by_length.into_values().max().map_or(1, |(_, most_used)| most_used)
}

fn is_header(first: &[String], below: &[&[String]], hints: &Hints) -> bool {
    let others = || below.iter().filter(|row| **row != first);
    let recurs = |column: usize| others().any(|row| row[column] == first[column]);
    let is_word = |column: usize| !is_missing(&first[column]) && !is_number(&first[column]) && !recurs(column);
    let heads_numbers = |column: usize| {
        let mut cells = others().map(|row| &row[column]).filter(|cell| !is_missing(cell)).peekable();
        cells.peek().is_some() && cells.all(|cell| is_number(cell))
    };
    let is_expected = |column: usize| hints.names.iter().any(|name| name.eq_ignore_ascii_case(&first[column]));
    let words: Vec<usize> = (0..first.len()).filter(|&column| is_word(column)).collect();
    let numbers: Vec<f64> = first.iter().filter_map(|cell| any_number(cell)).collect();
    let named = first.iter().filter(|cell| !cell.is_empty()).count();
    // Names and ids are words too, but only a header has one above the class.
    let ends_in_word = words.last() == Some(&(first.len() - 1));
    // Numbers name columns only if they count, as years and the indexes of pandas do.
    let counts = ends_in_word && numbers.len() > 1 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let mostly_names = ends_in_word && 2 * (words.len() + numbers.len()) > named && !hints.rarely_has_header;
    let by_content = (numbers.is_empty() || counts) && (mostly_names || words.iter().any(|&it| heads_numbers(it)));
    by_content || words.iter().any(|&column| is_expected(column))
}
