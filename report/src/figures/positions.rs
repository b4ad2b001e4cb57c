//! Where the solutions lie in a search's order.

use super::add_plot;
use crate::Section;
use crate::plot::{Axis, Mark, Panel, Plot, Point, Series, Spacing};
use crate::rows::Rows;
use problems::Value;

/// The measure that lists them.
pub const COLUMN: &str = "positions";

/// Draws a strip for each row of the `runs` view.
pub fn draw(section: &mut Section, runs: &Rows<'_>) {
    let runs = runs.filter(|row| !row.get(COLUMN).is_null());
    let keys = runs.varying(&[]);
    let mut points = Vec::new();
    for (strip, row) in runs.iter().enumerate() {
        if let Value::List(positions) = row.get(COLUMN) {
            let stroke = |x: f64| Point { interval: Some((x, x)), ..Point::at(x, strip as f64) };
            points.extend(positions.iter().filter_map(Value::number).map(stroke));
        }
    }
    let names = Spacing::Names(runs.iter().map(|row| row.label(&keys)).collect());
    let panel = Panel::new(Axis::new("", names), vec![Series::new("", 0, Mark::Bars, points)]);
    let plot = Plot::new(Axis::new("position in the search order", Spacing::Share), [panel]);
    add_plot(
        section,
        "Where the solutions lie",
        "A stroke marks a stretch that holds a solution.",
        &runs,
        &[COLUMN],
        plot,
    );
}
