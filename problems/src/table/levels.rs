//! What a column holds: categories, numbers, or only ids.

use super::numbers::{any_number, is_missing, is_number};
use super::{Column, Declared, Table};
use crate::formats::ReadError;
use rustc_hash::FxHashMap;

/// The name of the category of missing values.
pub(super) const MISSING: &str = "?";
/// The rows by which a column of numbers and words is judged.
const SAMPLE_ROWS: usize = 10_000;
/// The rank of a missing number.
pub(super) const NO_RANK: u32 = u32::MAX;

/// The distinct values of a column in order, and for each row the index of its value.
pub(super) enum Levels {
    Categories(Vec<String>, Vec<u32>),
    Numbers(Vec<f64>, Vec<u32>),
}

/// What the user says that a column holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stated {
    Nothing,
    Categories,
    Numbers,
}

impl Levels {
    pub fn of(table: &Table, index: usize, stated: Stated) -> Result<Self, ReadError> {
        let column = &table.columns[index];
        let must_be_numbers = stated == Stated::Numbers || column.declared == Declared::Numbers;
        if stated != Stated::Categories && (must_be_numbers || column.declared == Declared::Nothing) {
            match table.numbers(index) {
                Ok(numbers) => return Ok(ranked(&numbers)),
                Err(mut error) if must_be_numbers || is_mostly_numbers(column) => {
                    let correct = if error.message.contains(';') { "" } else { "; correct it" };
                    error.message +=
                        &format!("{correct}, or take the column's values as categories with `--categorical`");
                    return Err(error);
                }
                Err(_) => {}
            }
        }
        let (values, codes) = categories(column);
        Ok(Self::Categories(values, codes))
    }

    /// Whether no two rows share a value, in a table long enough for that to mean something.
    pub fn differ_in_every_row(&self) -> bool {
        let (values, codes) = match self {
            Self::Categories(values, codes) => (values.len(), codes),
            Self::Numbers(values, ranks) => (values.len(), ranks),
        };
        let mut seen = vec![false; values];
        let is_new = |&code: &u32| seen.get_mut(code as usize).is_some_and(|seen| !std::mem::replace(seen, true));
        codes.len() > 2 && codes.iter().all(is_new)
    }

    /// Whether values that differ in every row only label the rows. Measurements may differ in every row too.
    pub fn look_like_ids(&self, name: &str) -> bool {
        let Self::Numbers(values, ranks) = self else { return true };
        let last_word = name.rsplit(|char: char| !char.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or("id");
        let named_so = ["id", "index", "key", "no", "nr", "row"].contains(&last_word.to_lowercase().as_str())
            || name.ends_with("Id")
            || name.ends_with("ID");
        let consecutive = values[values.len() - 1] - values[0] == (values.len() - 1) as f64;
        let in_file_order = ranks.len() >= 20 && (ranks.is_sorted() || ranks.iter().rev().is_sorted());
        values.iter().all(|value| value.fract() == 0.0) && (named_so || consecutive || in_file_order)
    }
}

fn ranked(numbers: &[f64]) -> Levels {
    // Orders as the number does, and sorts faster.
    let key = |number: f64| if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 63 };
    let known = numbers.iter().zip(0..).filter(|(number, _)| !number.is_nan());
    let mut sorted: Vec<(u64, u32)> = known.map(|(&number, row)| (key(number), row)).collect();
    sorted.sort_unstable_by_key(|&(key, _)| key);
    let (mut values, mut ranks) = (Vec::new(), vec![NO_RANK; numbers.len()]);
    for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
        equal.iter().for_each(|&(_, row)| ranks[row as usize] = values.len() as u32);
        values.push(numbers[equal[0].1 as usize]);
    }
    Levels::Numbers(values, ranks)
}

/// Whether the cells that are no numbers are more likely slips than categories.
fn is_mostly_numbers(column: &Column) -> bool {
    let cells: rustc_hash::FxHashSet<&str> =
        column.cells().take(SAMPLE_ROWS).filter(|cell| !is_missing(cell)).collect();
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    let words = column.cells().take(SAMPLE_ROWS).filter(|cell| !is_missing(cell) && !is_number(cell)).count();
    let words_are_rare = numbers >= 4 && 10 * words <= column.ends.len().min(SAMPLE_ROWS);
    numbers == cells.len() || words_are_rare || numbers >= 8 && numbers >= 5 * (cells.len() - numbers)
}

/// The category that a cell stands for.
fn category(cell: &str) -> &str {
    if cell.is_empty() { MISSING } else { cell }
}

/// The categories as declared, or else sorted, so that the order of the rows does not matter; and each row's index.
pub(crate) fn categories(column: &Column) -> (Vec<String>, Vec<u32>) {
    let declared = if let Declared::Categories(values) = &column.declared { values.as_slice() } else { &[] };
    let mut index_of: FxHashMap<&str, u32> = FxHashMap::default();
    let mut index = |value| {
        let next = index_of.len() as u32;
        *index_of.entry(value).or_insert(next)
    };
    let fixed = declared.iter().map(|value| index(value.as_str()) + 1).max().unwrap_or(0);
    let first_seen: Vec<u32> = column.cells().map(|cell| index(category(cell))).collect();
    let mut values: Vec<_> = index_of.into_iter().map(|(value, old)| (old, any_number(value), value)).collect();
    values.sort_unstable_by(|a, b| {
        let key = |&(old, number, value): &(u32, Option<f64>, _)| (old.min(fixed), value == MISSING, number, value);
        key(a).partial_cmp(&key(b)).expect("numbers are finite")
    });
    let mut moved = vec![0; values.len()];
    values.iter().zip(0..).for_each(|(&(old, ..), new)| moved[old as usize] = new);
    (
        values.iter().map(|&(.., value)| value.into()).collect(),
        first_seen.iter().map(|&old| moved[old as usize]).collect(),
    )
}
