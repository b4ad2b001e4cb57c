//! Finds the curves in a campaign's cells: which parameter they run along, and which rows make each.

use crate::rows::{Row, Rows};

/// The axes along which a threshold is usually sought, the likeliest first.
const USUAL_AXES: [&str; 5] = ["noise", "ratio", "clauses", "degree", "vars"];

/// Fewer points show no shape.
const FEWEST_POINTS: usize = 3;
const LONG_ENOUGH: usize = 5;

/// Rows of one family that form curves along one parameter.
pub struct Sweep<'a> {
    pub axis: &'a str,
    pub rows: Rows<'a>,
}

/// The sweeps among `cells`, and the rows that lie on no curve.
pub fn sweeps<'a>(cells: &Rows<'a>) -> (Vec<Sweep<'a>>, Rows<'a>) {
    let (mut found, mut loose) = (Vec::new(), Vec::new());
    for mut rest in cells.groups(&["family"]) {
        while let Some((sweep, others)) = best_sweep(&rest) {
            found.push(sweep);
            rest = others;
        }
        loose.push(rest);
    }
    (found, cells.joined(&loose))
}

/// The longest usual axis wins if it is long enough, and otherwise the longest of all.
fn best_sweep<'a>(rows: &Rows<'a>) -> Option<(Sweep<'a>, Rows<'a>)> {
    let mut axes = rows.varying(&["revision"]);
    axes.sort_by_cached_key(|axis| {
        let usual = USUAL_AXES.iter().position(|usual| usual == axis);
        let count = rows.distinct(axis).len();
        (std::cmp::Reverse((usual.is_some() && count >= LONG_ENOUGH, count)), usual.unwrap_or(USUAL_AXES.len()))
    });
    axes.into_iter().find_map(|axis| {
        let is_placed = |row: Row<'_>| row.number(axis).is_some();
        let (long, short): (Vec<_>, Vec<_>) = (curves(&rows.filter(is_placed), axis).into_iter())
            .map(|curve| curve.rows)
            .partition(|rows| rows.distinct(axis).len() >= FEWEST_POINTS);
        let rest = rows.joined(short.iter().chain([&rows.filter(|row| !is_placed(row))]));
        (!long.is_empty()).then(|| (Sweep { axis, rows: rows.joined(&long) }, rest))
    })
}

/// Rows that differ only along an axis.
#[derive(Clone)]
pub struct Curve<'a> {
    /// What sets it apart from the other curves.
    pub label: String,
    pub rows: Rows<'a>,
}

impl Curve<'_> {
    /// The row of `summary`, such as the `critical` view, that is about this whole curve.
    pub fn summary<'s>(&self, summary: &Rows<'s>) -> Option<Row<'s>> {
        let ends = [self.rows.first()?, self.rows.iter().last()?];
        summary.iter().find(|row| ends.iter().all(|&end| row.covers(end)))
    }
}

pub fn curves<'a>(rows: &Rows<'a>, axis: &str) -> Vec<Curve<'a>> {
    let keys = rows.varying(&[axis]);
    rows.groups(&keys).into_iter().map(|rows| Curve { label: rows.label(&keys), rows }).collect()
}

/// At most `most` of the items, evenly spread, with the first and the last.
pub fn spread<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len();
    if count <= most {
        return items;
    }
    let mut wanted = (0..most).map(|step| step * (count - 1) / (most - 1).max(1)).peekable();
    items
        .into_iter()
        .enumerate()
        .filter(|(place, _)| wanted.next_if_eq(place).is_some())
        .map(|(_, item)| item)
        .collect()
}
