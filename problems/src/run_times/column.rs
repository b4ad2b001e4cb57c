//! The column that holds the numbers.

use crate::formats::ReadError;
use crate::table::{Column, Table, is_missing};
use crate::text::{listed, quote};

const UNITS: [&str; 8] = ["ns", "us", "µs", "ms", "s", "sec", "min", "h"];

/// The column that is `named`, or else the only one of varying numbers besides that of the `markers`.
pub(super) fn choose(table: &Table, named: Option<&str>, markers: Option<usize>) -> Result<usize, ReadError> {
    let column = match named {
        Some(name) => table.position(name)?,
        None if table.columns.len() == 1 => 0,
        None => evident(table, markers)?,
    };
    refuse_mixed_units(table, column + 1)?;
    Ok(column)
}

fn evident(table: &Table, markers: Option<usize>) -> Result<usize, ReadError> {
    if table.rows() == 1 {
        return Err(table.fault("it has a single row; write one number a line"));
    }
    let others = || (0..table.columns.len()).filter(|&column| Some(column) != markers);
    let mut varying: Vec<usize> = others().filter(|&column| has_varying_numbers(&table.columns[column])).collect();
    // The ranks beside a column of frequencies are no reason to take those, so only a nameless index is passed over.
    if varying.len() == 2 && table.has_header && is_nameless_index(&table.columns[varying[0]]) {
        varying.remove(0);
    }
    let choices = match varying[..] {
        [column] => return Ok(column),
        [] => others().collect(),
        _ => varying,
    };
    let choices = listed(choices.iter().map(|&column| table.columns[column].name.as_str()));
    Err(table.fault(format!("name the column of numbers with `--column`; choose from {choices}")))
}

/// A column with a few bad cells still counts, so that those are named and no other column is taken in its place.
fn has_varying_numbers(column: &Column) -> bool {
    let is_numeric =
        |cell: &&str| cell.trim_start_matches(['-', '−', '+', '.', '$', '€', '£']).starts_with(char::is_numeric);
    let numbers = || column.cells().filter(is_numeric);
    2 * numbers().count() > column.cells().filter(|cell| !is_missing(cell)).count()
        && numbers().next().is_some_and(|first| numbers().any(|cell| cell != first))
}

/// Whether it numbers the rows under an empty header cell, as pandas and R write it.
fn is_nameless_index(column: &Column) -> bool {
    let counts_from = |start: usize| column.cells().zip(start..).all(|(cell, number)| cell.parse() == Ok(number));
    column.name == "column1" && (counts_from(0) || counts_from(1))
}

/// Refuses lines such as `5 ms` and `3 s`, whose units have become the column `units`.
fn refuse_mixed_units(table: &Table, units: usize) -> Result<(), ReadError> {
    let units = table.columns.get(units).filter(|units| units.cells().all(|cell| UNITS.contains(&cell)));
    let Some(units) = units else { return Ok(()) };
    units.cells().position(|cell| cell != units.cell(0)).map_or(Ok(()), |row| {
        let [unit, first] = [row, 0].map(|row| quote(units.cell(row)));
        Err(table.fault_in(row, format!("this number is in {unit}, and the first in {first}; write all in one unit")))
    })
}
