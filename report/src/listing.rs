//! A table as a page shows it.

use crate::downloads::Download;
use crate::rows::{Row, Rows, companions};
use crate::words::{self, shorten};
use analysis::Table;

const MOST_ROWS: usize = 200;
const LONGEST_CELL: usize = 1000;

#[derive(Clone)]
pub struct Listing {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
    pub downloads: Vec<Download>,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub is_numeric: bool,
}

impl Column {
    /// Whether it holds the program's own words, in which backticks mark code.
    pub fn is_prose(&self) -> bool {
        self.name == "reason"
    }
}

impl Listing {
    /// The ends of an interval share a column, and a lower bound is marked in its own.
    pub fn new(title: &str, table: &Table, csv: Option<Download>) -> Self {
        let shown: Vec<Row<'_>> = Rows::of(table).iter().take(MOST_ROWS).collect();
        let qualifiers: Vec<String> = table.columns.iter().flat_map(|column| companions(column)).collect();
        let (mut columns, mut rows) = (Vec::new(), vec![Vec::new(); shown.len()]);
        let mut add = |name: &str, is_numeric: bool, cell: &dyn Fn(Row<'_>) -> String| {
            columns.push(Column { name: name.into(), is_numeric });
            rows.iter_mut().zip(&shown).for_each(|(cells, &row)| cells.push(shorten(&cell(row), LONGEST_CELL)));
        };
        for column in table.columns.iter().filter(|column| !qualifiers.contains(column)) {
            add(column, shown.iter().all(|row| row.get(column).text().is_none()), &|row| row.shown(column));
            let [low, high, _] = companions(column);
            if table.column(&low).is_some() {
                add("95% interval", true, &|row| interval(row.number(&low), row.number(&high)));
            }
        }
        let mut notes = Vec::from_iter(table.notes.iter().map(|note| words::sentence(note)));
        if shown.len() < table.rows.len() {
            let place = if csv.is_some() { "the CSV has" } else { "`phasesweep query` prints" };
            notes.push(format!(
                "These are the first {MOST_ROWS} rows; {place} all {}.",
                words::number(table.rows.len() as f64)
            ));
        }
        Self { title: title.into(), columns, rows, notes, downloads: csv.into_iter().collect() }
    }

    /// Whether it shows every row of `table`, and that has any.
    pub fn is_whole(&self, table: &Table) -> bool {
        !self.rows.is_empty() && self.rows.len() == table.rows.len()
    }

    /// About its size in a page, without its downloads.
    pub fn bytes(&self) -> usize {
        self.rows.iter().flatten().map(|cell| cell.len() + 20).sum()
    }
}

fn interval(low: Option<f64>, high: Option<f64>) -> String {
    match (low.map(words::number), high.map(words::number)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("over {low}"),
        (None, Some(high)) => format!("under {high}"),
        (None, None) => "–".into(),
    }
}
