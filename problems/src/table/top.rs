//! Where a table starts, how wide it is, and what its columns are called.

use super::header::{Hints, Verdict, is_name, judge};
use super::numbers::is_number;
use std::collections::{BTreeMap, BTreeSet};

/// One of the first rows of a file. It is not empty.
pub(super) struct Row {
    pub cells: Vec<String>,
    pub line: usize,
    pub has_hash: bool,
}

/// The top of a table.
pub(super) struct Top {
    /// The rows above it.
    pub titles: usize,
    /// The names that its first row gives the columns.
    pub header: Option<Vec<String>>,
    pub width: usize,
    /// Whether so many rows start with `#` that they are no comments.
    pub hashes_are_data: bool,
}

/// Judges by the first `rows`, or gives the one that may be a header as well as data.
pub(super) fn find<'a>(rows: &'a [Row], hints: &Hints) -> Result<Top, &'a Row> {
    let width = width(rows.iter().filter(|row| !row.has_hash)).or_else(|| width(rows.iter())).unwrap_or(1);
    let fitting = || rows.iter().filter(|row| row.fits(width));
    let hashes_are_data = width > 1 && 2 * fitting().filter(|row| row.has_hash).count() > fitting().count();
    // `#colour` and `#` may well start a header.
    let is_remark = |row: &Row| row.has_hash && !hashes_are_data && (width == 1 || row.cells[0].starts_with("# "));
    let mut first = rows.iter().position(|row| row.is_full(width) && !is_remark(row)).unwrap_or(0);
    if width == 1 && hints.stated != Some(false) {
        first += titles_above_numbers(&rows[first..]);
    }
    let data_from = |start: usize| -> Vec<&[String]> {
        let data = rows[start..].iter().filter(|row| row.fits(width) && (hashes_are_data || !row.has_hash));
        data.map(|row| &row.cells[..width]).collect()
    };
    let top = |titles, header| Top { titles, header, width, hashes_are_data };

    let own = rows[first].cells.get(..width).filter(|_| rows[first].fits(width) && hints.stated != Some(false));
    let verdict = own.map_or(Verdict::Data, |own| judge(own, &data_from(first + 1), hints));
    if verdict != Verdict::Header && hints.stated != Some(false) && first > 0 {
        let data = data_from(first);
        let names = rows[first - 1].as_names(width, &data);
        if let Some(names) = names.filter(|names| judge(names, &data, hints) == Verdict::Header) {
            return Ok(top(first - 1, Some(names)));
        }
    }
    match (own, verdict, hints.stated) {
        (Some(own), Verdict::Header, _) | (Some(own), _, Some(true)) => Ok(top(first, Some(own.into()))),
        (_, Verdict::Unclear, _) => Err(&rows[first]),
        _ => Ok(top(rows[..first].iter().take_while(|row| row.is_title(width) || is_remark(row)).count(), None)),
    }
}

impl Row {
    /// The cells up to the last that is not empty.
    fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn fits(&self, width: usize) -> bool {
        self.cells.len() >= width && self.used() <= width
    }

    fn is_full(&self, width: usize) -> bool {
        let filled = self.cells.iter().filter(|cell| !cell.is_empty()).count();
        self.fits(width) && (2 * filled > width || self.cells[0].is_empty())
    }

    /// Whether it cannot be a row of the data below it. Spreadsheets pad a title with empty cells.
    fn is_title(&self, width: usize) -> bool {
        let is_padded = width > 2 && is_name(&self.cells[0]);
        self.has_hash && !self.fits(width) || self.used() == 1 && (!self.fits(width) || is_padded)
    }

    /// The names in a header that is not a full row: NumPy's is a comment, and R's has no cell above the row names.
    fn as_names(&self, width: usize, data: &[&[String]]) -> Option<Vec<String>> {
        let mut names = self.cells[..self.used()].to_vec();
        if self.has_hash {
            names[0] = names[0].trim_start_matches(['#', ' ']).into();
            names.drain(..usize::from(names[0].is_empty()));
        } else if width > 2 && names.len() + 1 == width {
            let row_names: BTreeSet<&String> = data.iter().map(|row| &row[0]).collect();
            names.splice(..0, (row_names.len() == data.len()).then(String::new));
        }
        Some(names).filter(|names| names.len() == width)
    }
}

/// The commonest number of cells, without the empty ones that a delimiter at the end of each line makes.
fn width<'a>(rows: impl Iterator<Item = &'a Row>) -> Option<usize> {
    let mut by_length: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
    for row in rows {
        let (count, most_used) = by_length.entry(row.cells.len()).or_default();
        (*count, *most_used) = (*count + 1, row.used().max(*most_used));
    }
    by_length.into_values().max().map(|(_, most_used)| most_used)
}

/// Above a single column of numbers, the last line of words names it and the others are titles.
fn titles_above_numbers(rows: &[Row]) -> usize {
    let words = rows.iter().take_while(|row| is_name(&row.cells[0])).count();
    let heads_numbers = words < rows.len() && rows[words..].iter().take(2).all(|row| is_number(&row.cells[0]));
    if heads_numbers { words.saturating_sub(1) } else { 0 }
}
