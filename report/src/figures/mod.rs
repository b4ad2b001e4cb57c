//! The figures, a file for each subject, and what they share.

pub mod cells;
pub mod collapse;
pub mod crossings;
pub mod curves;
pub mod maps;
pub mod positions;
pub mod race;
pub mod restarts;
pub mod solvers;
pub mod tails;

use crate::Section;
use crate::plot::{MOST_SERIES, Mark, Plot, Series};
use crate::points::points;
use crate::rows::Rows;
use crate::sweep::{Curve, spread};
use analysis::Table;

/// A series of `y` over `x` for each curve.
fn series(curves: &[Curve<'_>], mark: Mark, x: &str, y: &str) -> Vec<Series> {
    let label = |curve: &Curve<'_>| if mark == Mark::Model { String::new() } else { curve.label.clone() };
    (0..).zip(curves).map(|(style, curve)| Series::new(label(curve), style, mark, points(&curve.rows, x, y))).collect()
}

/// Splits rows by as few of their leading keys as leave each part few enough curves for one figure. Gives at most
/// `most` parts, each with what sets it apart.
fn facets<'a>(section: &mut Section, rows: &Rows<'a>, axis: &str, most: usize) -> Vec<(String, Rows<'a>)> {
    let keys = rows.varying(&[axis]);
    let fits = |&count: &usize| {
        rows.groups(&keys[..count]).iter().all(|part| part.groups(&keys[count..]).len() <= MOST_SERIES)
    };
    let count = (0..keys.len().saturating_sub(1)).find(fits).unwrap_or(keys.len().saturating_sub(1));
    let parts = rows.groups(&keys[..count]);
    section.figures_left_out += parts.len().saturating_sub(most);
    let thin = |part: Rows<'a>| {
        let curves = part.groups(&keys[count..]);
        let mut label = part.label(&keys[..count]);
        if curves.len() > MOST_SERIES {
            label += &format!("{}{MOST_SERIES} of {} curves", if count == 0 { "" } else { ", " }, curves.len());
        }
        (label, part.joined(&spread(curves, MOST_SERIES)))
    };
    spread(parts, most).into_iter().map(thin).collect()
}

pub fn titled(title: &str, label: &str) -> String {
    if label.is_empty() { title.into() } else { format!("{title} ({label})") }
}

/// What all rows of a figure have in common, as a sentence.
fn setting(rows: &Rows<'_>) -> String {
    let common = rows.common();
    if common.is_empty() { common } else { format!("Setting: {common}.") }
}

/// Adds a plot, if there is one, of the `columns` of `rows`.
fn add_plot(section: &mut Section, title: &str, caption: &str, rows: &Rows<'_>, columns: &[&str], plot: Option<Plot>) {
    if let Some(mut plot) = plot {
        plot.keep_styles(&mut section.styles);
        section.figure(title, &format!("{caption} {}", setting(rows)), &rows.project(columns), |title| plot.svg(title));
    }
}

/// Adds a table of the `columns` of a view, with the view's notes.
pub fn add_table(section: &mut Section, title: &str, view: &Table, columns: &[&str]) {
    let rows = Rows::of(view);
    if !rows.is_empty() {
        section.table(title, &Table { notes: view.notes.clone(), ..rows.project(columns) });
    }
}
