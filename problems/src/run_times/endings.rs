//! The column that says how each run ended.

use crate::formats::ReadError;
use crate::table::{Column, Table};
use crate::text::{quote, unknown};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Finished,
    Censored,
    /// It says nothing about the time that it would have needed.
    Failed,
}

/// The words of `runs`, of ASlib and of common solvers.
const WORDS: [(Ending, &[&str]); 4] = [
    (Ending::Finished, &["ok", "soluble", "insoluble", "solved", "success", "optimal", "finished"]),
    (Ending::Finished, &["sat", "unsat", "satisfiable", "unsatisfiable"]),
    (Ending::Censored, &["timeout", "time-out", "to", "memout", "unknown", "indeterminate", "cutoff", "censored"]),
    (Ending::Failed, &["failed", "crash", "crashed", "error", "not_applicable", "other"]),
];
const FLAGS: [(bool, &[&str]); 2] =
    [(false, &["", "0", "0.0", "false", "no", "f", "n"]), (true, &["1", "1.0", "true", "yes", "t", "y"])];
/// The names of columns of flags, with the flag that marks a censored run there.
const FLAG_COLUMNS: [(bool, &[&str]); 2] = [
    (true, &["timeout", "timed_out", "timed out", "timedout"]),
    (false, &["solved", "success", "finished", "completed"]),
];

fn meaning<T: Copy>(lists: &[(T, &[&str])], cell: &str) -> Option<T> {
    lists.iter().find(|(_, words)| words.iter().any(|word| word.eq_ignore_ascii_case(cell))).map(|list| list.0)
}

/// The column that marks censored runs.
#[derive(Clone, Copy)]
pub(super) struct Markers<'a> {
    pub column: usize,
    /// The value that marks a censored run, if the user gave it.
    value: Option<&'a str>,
}

impl<'a> Markers<'a> {
    /// The column that `option` names; without that, one of status words, or else one of flags with a telling name.
    pub fn find(table: &Table, option: Option<&'a str>) -> Result<Option<Self>, ReadError> {
        let Some(option) = option else {
            let first = |test: fn(&Column) -> bool| table.columns.iter().position(test);
            return Ok(first(holds_words).or_else(|| first(holds_flags)).map(|column| Self { column, value: None }));
        };
        let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value.trim())));
        Ok(Some(Self { column: table.position(name)?, value }))
    }

    /// How each row ended.
    pub fn endings(self, table: &Table) -> Result<Vec<Ending>, ReadError> {
        let column = &table.columns[self.column];
        self.value.map_or_else(|| by_meaning(table, column), |value| by_value(table, column, value))
    }
}

fn holds_words(column: &Column) -> bool {
    let words = column.cells().filter(|cell| meaning(&WORDS, cell).is_some()).count();
    column.name.eq_ignore_ascii_case("censored")
        || 2 * words > column.cells().len()
        || (words > 0 && column.cells().any(|cell| cell.eq_ignore_ascii_case("timeout")))
}

/// Both flags must be there, since a column `timeout` may also hold the limit.
fn holds_flags(column: &Column) -> bool {
    let flags =
        || BTreeSet::from_iter(column.cells().filter(|cell| !cell.is_empty()).map(|cell| meaning(&FLAGS, cell)));
    meaning(&FLAG_COLUMNS, &column.name).is_some() && flags().into_iter().eq([Some(false), Some(true)])
}

fn by_meaning(table: &Table, column: &Column) -> Result<Vec<Ending>, ReadError> {
    let censoring = meaning(&FLAG_COLUMNS, &column.name).unwrap_or(true);
    // Where finished runs have a word, an empty cell is no such run.
    let has_words = column.cells().any(|cell| meaning(&WORDS, cell) == Some(Ending::Finished));
    let ending = |(row, cell): (usize, &str)| {
        let flag = meaning(&FLAGS, cell).filter(|_| !has_words && (censoring || !cell.is_empty()));
        let by_flag = flag.map(|flag| if flag == censoring { Ending::Censored } else { Ending::Finished });
        meaning(&WORDS, cell).or(by_flag).ok_or_else(|| {
            let option = quote(&format!("--censored {}=VALUE", column.name));
            table.fault_in(row, format!("is {} a time-out? Say what marks one: {option}", quote(cell)))
        })
    };
    column.cells().enumerate().map(ending).collect()
}

fn by_value(table: &Table, column: &Column, value: &str) -> Result<Vec<Ending>, ReadError> {
    let flag = meaning(&FLAGS, value);
    let is_marked = |cell: &str| cell.eq_ignore_ascii_case(value) || flag.is_some() && meaning(&FLAGS, cell) == flag;
    // A value that no row has is a slip, unless every row has plainly finished.
    let is_plain = |cell| meaning(&WORDS, cell) == Some(Ending::Finished) || meaning(&FLAGS, cell).and(flag).is_some();
    if !column.cells().any(is_marked) && !column.cells().all(is_plain) {
        let what = format!("{} value", quote(&column.name));
        return Err(table.fault(unknown(&what, value, BTreeSet::from_iter(column.cells()))));
    }
    // A run that ran out of memory has not finished, whatever marks the time-outs.
    let ending =
        |cell| if is_marked(cell) { Ending::Censored } else { meaning(&WORDS, cell).unwrap_or(Ending::Finished) };
    Ok(column.cells().map(ending).collect())
}
