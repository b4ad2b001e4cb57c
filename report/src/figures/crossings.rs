//! How the crossings move with the other parameters, and the law that describes it.

use super::{add_plot, facets, series, titled};
use crate::Section;
use crate::plot::{Axis, Mark, Panel, Plot, Spacing};
use crate::rows::Rows;
use crate::sweep::{curves, sweeps};
use crate::words::axis_name;

const MOST_FIGURES: usize = 10;

/// Draws the rows of the `critical` view along the parameter `along`.
pub fn draw(section: &mut Section, critical: &Rows<'_>, along: &str) {
    for sweep in sweeps(&critical.filter(|row| row.number("critical").is_some())).0 {
        for (label, rows) in facets(section, &sweep.rows, sweep.axis, MOST_FIGURES) {
            let figures = [
                ("The crossing", "critical", "at the crossing", "Where P(soluble) is 0.5, with its 95% interval."),
                (
                    "The width of the transition",
                    "transition_width",
                    "across the transition",
                    "The distance from where P(soluble) is 0.1 to where it is 0.9.",
                ),
            ];
            for (subject, column, place, caption) in figures {
                let y = Axis::new(format!("{} {place}", axis_name(along)), Spacing::Linear);
                let panel = Panel::new(y, series(&curves(&rows, sweep.axis), Mark::Curve, sweep.axis, column));
                let plot = Plot::new(Axis::new(axis_name(sweep.axis), Spacing::Parameter), [panel]);
                let title = titled(&format!("{subject} against {}", axis_name(sweep.axis)), &label);
                add_plot(section, &title, caption, &rows, &[column], plot);
            }
        }
    }
}

/// Draws the `residuals` view, a figure for each row of the `law` view.
pub fn draw_law(section: &mut Section, law: &Rows<'_>, residuals: &Rows<'_>) {
    let keys = law.varying(&[]);
    section.figures_left_out += law.len().saturating_sub(MOST_FIGURES);
    for fit in law.iter().take(MOST_FIGURES) {
        let rows = residuals.filter(|row| fit.covers(row));
        let axis = if rows.distinct("pos").len() > rows.distinct("neg").len() { "pos" } else { "neg" };
        let Some((part, rows)) = facets(section, &rows, axis, 1).pop() else { continue };
        let curves = curves(&rows, axis);
        let mut fitted = series(&curves, Mark::Model, axis, "predicted");
        fitted.extend(series(&curves, Mark::Dots, axis, "critical"));
        let mut errors = series(&curves, Mark::Dots, axis, "residual");
        errors.iter_mut().flat_map(|series| &mut series.points).for_each(|point| point.y *= 100.0);
        let [a, b, c] = ["a", "b", "c"].map(|parameter| fit.shown(parameter));
        let formula = format!("Points are measured. Dashed lines are the fit ({a} · log₂ neg)^({b} · pos + {c}).");
        let residual = "How far each crossing lies above the fit.";
        let figures = [
            ("The law", formula.as_str(), Panel::new(Axis::new("variables at the crossing", Spacing::Log), fitted)),
            (
                "Residuals of the law",
                residual,
                Panel::new(Axis::new("residual (%)", Spacing::Linear), errors).with_guide(0.0),
            ),
        ];
        for (subject, caption, panel) in figures {
            let title = titled(&titled(subject, &fit.label(&keys)), &part);
            let plot = Plot::new(Axis::new(axis_name(axis), Spacing::Parameter), [panel]);
            add_plot(section, &title, caption, &rows, &["critical", "predicted", "residual", "holdout_residual"], plot);
        }
    }
}
