//! Whether a row names the columns.
//!
//! A sniffer looks for text above numbers, but most tables of examples are text throughout. What tells there is
//! that the cells of a row of data come again further down.

use super::numbers::{any_number, is_missing, is_number, is_spreadsheet_error};
use std::collections::BTreeSet;

/// Words that stand in for a measurement that could not be made.
const STAND_INS: [&str; 8] = ["inf", "infinity", "timeout", "memout", "unknown", "failed", "error", "crash"];

/// What is known apart from the content.
pub(super) struct Hints<'a> {
    /// Whether the user says that there is a header.
    pub stated: Option<bool>,
    /// Names that a header would hold.
    pub names: &'a [String],
    /// Whether files with such a name have none, as a rule.
    pub rarely_has_header: bool,
}

/// What a row is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Header,
    Data,
    Unclear,
}

/// Judges the row `first` by the rows `below` it, which are as wide.
pub(super) fn judge(first: &[String], below: &[&[String]], hints: &Hints) -> Verdict {
    let others: Vec<&[String]> = below.iter().copied().filter(|row| *row != first).collect();
    let known = |column: usize| others.iter().map(move |row| &row[column]).filter(|cell| !is_missing(cell));
    let recurs = |column: usize| known(column).any(|cell| *cell == first[column]);
    let is_word = |column: usize| !is_missing(&first[column]) && !is_number(&first[column]) && !recurs(column);
    let heads_numbers = |column: usize| {
        is_name(&first[column]) && known(column).next().is_some() && known(column).all(|cell| is_number(cell))
    };
    let words: Vec<usize> = (0..first.len()).filter(|&column| is_word(column)).collect();
    let expected: BTreeSet<String> = hints.names.iter().map(|name| name.to_ascii_lowercase()).collect();
    if words.iter().any(|&column| expected.contains(&first[column].to_ascii_lowercase())) {
        return Verdict::Header;
    }
    let last = first.len() - 1;
    if counts_from_zero(&first[1..]) && first[0].is_empty() {
        return Verdict::Header;
    }
    if counts_from_zero(first) && last > 1 && !(0..=last).all(recurs) {
        return if last > 2 { Verdict::Header } else { Verdict::Unclear };
    }

    let numbers: Vec<f64> = first.iter().filter_map(|cell| any_number(cell)).collect();
    let named = first.iter().filter(|cell| !cell.is_empty()).count();
    // Names and ids are words too, but only a header has one above the class.
    let ends_in_word = words.last() == Some(&last) && (last > 0 || is_name(&first[0]));
    let heads_two_classes = ends_in_word && others.len() >= 4 && BTreeSet::from_iter(known(last)).len() == 2;
    // Numbers name columns only if they count, as years do.
    let counts = ends_in_word && numbers.len() > 1 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let mostly_names = ends_in_word && 2 * (words.len() + numbers.len()) > named;
    let by_names = mostly_names && (!hints.rarely_has_header || heads_two_classes);
    if (numbers.is_empty() || counts) && (by_names || words.iter().any(|&column| heads_numbers(column))) {
        Verdict::Header
    } else if heads_two_classes {
        Verdict::Unclear
    } else {
        Verdict::Data
    }
}

/// Whether `cell` may name a column of numbers, and is no faulty number such as `>5000`, `3O` or `timeout`.
pub(super) fn is_name(cell: &str) -> bool {
    let letters = cell.chars().filter(|char| char.is_alphabetic()).count();
    let is_garbled = cell.contains(char::is_numeric) && !cell.starts_with(char::is_alphabetic) && letters < 2;
    let stands_in = is_spreadsheet_error(cell) || STAND_INS.iter().any(|word| word.eq_ignore_ascii_case(cell));
    !(is_missing(cell) || is_number(cell) || is_garbled || stands_in)
}

/// Whether `cells` are `0`, `1`, `2`, …, as pandas calls columns that have no names.
fn counts_from_zero(cells: &[String]) -> bool {
    !cells.is_empty() && cells.iter().enumerate().all(|(index, cell)| *cell == index.to_string())
}
