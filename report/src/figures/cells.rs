//! Cells that lie on no curve, side by side.

use super::add_plot;
use crate::Section;
use crate::plot::{Axis, Mark, Panel, Plot, Point, Series, Spacing};
use crate::points::point;
use crate::rows::{Row, Rows};
use crate::words::axis_name;

/// More are easier to read in a table.
const MOST_ROWS: usize = 40;

pub fn draw(section: &mut Section, rows: &Rows<'_>) {
    if !(2..=MOST_ROWS).contains(&rows.len()) {
        return;
    }
    let keys = rows.varying(&[]);
    let names: Vec<_> = rows.iter().map(|row| row.label(&keys)).collect();
    let share = rows.share_column();
    let figures = [
        ("Outcome by cell", "Bars are 95% intervals.", share, Spacing::Share),
        ("Cost by cell", "Cost is in each solver's own steps. Bars are 95% intervals.", "cost_mean", Spacing::Amount),
    ];
    for (title, caption, column, spacing) in figures {
        let dot = |(place, row): (usize, Row<'_>)| {
            point(row, place as f64, column).map(|point| Point { x: point.y, y: point.x, ..point })
        };
        let series = Series::new("", 0, Mark::Spans, rows.iter().enumerate().filter_map(dot));
        let panel = Panel::new(Axis::new("", Spacing::Names(names.clone())), vec![series]);
        let plot = Plot::new(Axis::new(axis_name(column), spacing), [panel]).filter(|_| rows.changes(column));
        add_plot(section, title, caption, rows, &["runs", column], plot);
    }
}
