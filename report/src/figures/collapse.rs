//! Curves that fall on one under finite-size scaling.

use super::{add_plot, titled};
use crate::Section;
use crate::plot::{Axis, INK, MOST_SERIES, Mark, Panel, Plot, Point, Series, Spacing};
use crate::points::{points, pooled};
use crate::rows::Rows;
use crate::sweep::{Curve, curves};

const MOST_GROUPS: usize = 3;

/// Draws the `collapse` view, with and without an exponent, for each row of the `scaling` view.
pub fn draw(section: &mut Section, scaling: &Rows<'_>, collapse: &Rows<'_>) {
    let keys = scaling.varying(&[]);
    section.figures_left_out += 2 * scaling.len().saturating_sub(MOST_GROUPS);
    for group in scaling.iter().take(MOST_GROUPS) {
        let rows = collapse.filter(|row| group.covers(row));
        let (along, size) = (group.shown("along"), group.shown("size"));
        let distance = format!("α = ({along} − critical) / critical");
        let scaled = format!("α · {size}^{:.3}", group.number("exponent").unwrap_or_default());
        let figures = [
            ("The collapse", distance, ["alpha", "p_plain", "scatter_plain"]),
            ("The collapse with an exponent", scaled, ["alpha_scaled", "p_scaled", "scatter_scaled"]),
        ];
        for (title, x_name, [x, model, scatter]) in figures.into_iter().filter(|(.., columns)| rows.has(columns[1])) {
            let dots = |(style, color): (usize, &Curve<'_>)| {
                let points =
                    curves(&color.rows, "").into_iter().flat_map(|curve| pooled(&curve.rows, "x", x, "p_soluble"));
                // Whiskers would hide how well the points agree.
                Series::new(&color.label, style, Mark::Dots, points.map(|point| Point::at(point.x, point.y)))
            };
            let mut all: Vec<_> = colors(&rows).iter().enumerate().map(dots).collect();
            all.push(Series::new("common curve", INK, Mark::Model, points(&rows, x, model)));
            let panel = Panel::new(Axis::new("P(soluble)", Spacing::Share), all).with_guide(0.5);
            let caption = format!(
                "The cells of {} curves within their transitions. They scatter by {:.3} around the common curve.",
                group.shown("curves"),
                group.number(scatter).unwrap_or_default()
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
