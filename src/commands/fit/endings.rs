//! The column that says how each run ended.

use problems::formats::ReadError;
use problems::table::{Column, Table};
use problems::text::{quote, unknown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Censored,
    /// It says nothing about the time that it would have needed.
    Failed,
}

/// The words of `runs`, of ASlib and of common solvers.
const WORDS: [(Ending, &[&str]); 3] = [
    (Ending::Finished, &["ok", "soluble", "insoluble", "solved", "sat", "unsat", "success", "optimal", "finished"]),
    (Ending::Censored, &["timeout", "time-out", "memout", "unknown", "cutoff", "censored"]),
    (Ending::Failed, &["failed", "crash", "crashed", "error", "not_applicable", "other"]),
];
const FLAGS: [(Ending, &[&str]); 2] = [
    (Ending::Finished, &["", "0", "0.0", "false", "no", "f", "n"]),
    (Ending::Censored, &["1", "1.0", "true", "yes", "t", "y"]),
];

fn meaning(lists: &[(Ending, &[&str])], cell: &str) -> Option<Ending> {
    lists.iter().find(|(_, words)| words.iter().any(|word| word.eq_ignore_ascii_case(cell))).map(|list| list.0)
}

#[derive(Clone, Copy)]
pub struct Markers<'a> {
    pub column: usize,
    /// The value that marks a censored run, if the user gave it.
    value: Option<&'a str>,
}

/// The column that `--censored` names. Without that option, one of status words or one called `censored`.
pub fn column<'a>(table: &Table, option: Option<&'a str>) -> Result<Option<Markers<'a>>, ReadError> {
    let Some(option) = option else {
        let column = table.columns.iter().position(holds_endings);
        return Ok(column.map(|column| Markers { column, value: None }));
    };
    let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value.trim())));
    Ok(Some(Markers { column: table.position(name)?, value }))
}

fn holds_endings(column: &Column) -> bool {
    let words = column.cells().filter(|cell| meaning(&WORDS, cell).is_some()).count();
    column.name.eq_ignore_ascii_case("censored")
        || 2 * words > column.cells().len()
        || (words > 0 && column.cells().any(|cell| cell.eq_ignore_ascii_case("timeout")))
}

/// How each row ended.
pub fn read(table: &Table, markers: Option<Markers>) -> Result<Vec<Ending>, ReadError> {
    let Some(Markers { column, value }) = markers else { return Ok(vec![Ending::Finished; table.rows()]) };
    let column = &table.columns[column];
    let Some(value) = value else {
        // Where finished runs have a word, an empty cell is no such run.
        let has_words = column.cells().any(|cell| meaning(&WORDS, cell) == Some(Ending::Finished));
        let known = |cell| meaning(&WORDS, cell).or_else(|| meaning(&FLAGS, cell).filter(|_| !has_words));
        let unclear = |row, cell| {
            let (cell, name) = (quote(cell), &column.name);
            table.fault_in(
                row,
                format!("is {cell} a time-out? Say what marks one: {}", quote(&format!("--censored {name}=VALUE"))),
            )
        };
        return column.cells().enumerate().map(|(row, cell)| known(cell).ok_or_else(|| unclear(row, cell))).collect();
    };
    let is_marked = |cell: &str| {
        cell.eq_ignore_ascii_case(value)
            || meaning(&FLAGS, cell).is_some_and(|flag| meaning(&FLAGS, value) == Some(flag))
    };
    // A value that no row has is a slip, unless every row has plainly finished.
    let is_plain = |cell| {
        meaning(&WORDS, cell) == Some(Ending::Finished) || meaning(&FLAGS, cell).and(meaning(&FLAGS, value)).is_some()
    };
    if !column.cells().any(is_marked) && !column.cells().all(is_plain) {
        let values: std::collections::BTreeSet<&str> = column.cells().collect();
        return Err(ReadError::new(&table.file, unknown(&format!("{} value", quote(&column.name)), value, values)));
    }
    // A run that ran out of memory has not finished, whatever marks the time-outs.
    let ending =
        |cell| if is_marked(cell) { Ending::Censored } else { meaning(&WORDS, cell).unwrap_or(Ending::Finished) };
    Ok(column.cells().map(ending).collect())
}
