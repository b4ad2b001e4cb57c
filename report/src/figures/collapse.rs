//! Curves that fall on one under finite-size scaling.

use super::{add_plot, points, series, titled};
use crate::Section;
use crate::plot::{Axis, INK, MOST_SERIES, Mark, Panel, Plot, Series, Spacing};
use crate::rows::Rows;
use crate::sweep::Curve;

const MOST_GROUPS: usize = 3;

/// Draws the `collapse` view, with and without an exponent, for each row of the `scaling` view.
pub fn draw(section: &mut Section, scaling: &Rows<'_>, collapse: &Rows<'_>) {
    let keys = scaling.varying(&[]);
    section.figures_left_out += 2 * scaling.len().saturating_sub(MOST_GROUPS);
    for group in scaling.iter().take(MOST_GROUPS) {
        let rows = collapse.filter(|row| group.covers(row));
        let (along, size) = (group.shown("along"), group.shown("size"));
        let distance = format!("({along} − critical) / critical");
        let scaled = format!("{distance} · {size}^{}", group.shown("exponent"));
        let figures = [
            ("The collapse", distance, ["alpha", "p_plain", "scatter_plain"]),
            ("The collapse with an exponent", scaled, ["alpha_scaled", "p_scaled", "scatter_scaled"]),
        ];
        for (title, x_name, [x, model, scatter]) in figures.into_iter().filter(|(.., columns)| rows.has(columns[1])) {
            let mut all = series(&colors(&rows), Mark::Dots, x, "p_soluble");
            // Whiskers would hide how well the points agree.
            all.iter_mut().flat_map(|series| &mut series.points).for_each(|point| point.interval = None);
            all.push(Series::new("common curve", INK, Mark::Model, points(&rows, x, model)));
            let panel = Panel::new(Axis::new("P(soluble)", Spacing::Share), all).with_guide(0.5);
            let caption = format!(
                "The cells of {} curves within their transitions. They scatter by {} around the common curve.",
                group.shown("curves"),
                group.shown(scatter)
            );
            let plot = Plot::new(Axis::new(x_name, Spacing::Linear), [panel]);
            add_plot(
                section,
                &titled(title, &group.label(&keys)),
                &caption,
                &rows,
                &["x", x, "p_soluble", model],
                plot,
            );
        }
    }
}

/// The points by curve or, where those are too many for the colors, by as many leading keys as there are colors for.
fn colors<'a>(rows: &Rows<'a>) -> Vec<Curve<'a>> {
    let mut keys = rows.varying(&[]);
    while rows.groups(&keys).len() > MOST_SERIES {
        keys.pop();
    }
    rows.groups(&keys).into_iter().map(|rows| Curve { label: rows.label(&keys), rows }).collect()
}
