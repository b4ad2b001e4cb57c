//! Run-time distributions, their tails and their fits.

use super::{add_plot, facets, series, titled};
use crate::Section;
use crate::plot::{Axis, Mark, Panel, Plot, Point, Series, Spacing};
use crate::rows::{Row, Rows};
use crate::sweep::{Curve, curves};

const MOST_FIGURES: usize = 6;

/// Draws the `rtd` view, with the fits that the `tail` view has.
pub fn draw(section: &mut Section, rtd: &Rows<'_>, tail: &Rows<'_>) {
    // Every complete sample ends at 0, where a logarithmic axis cannot follow.
    let rtd = rtd.filter(|row| row.number("survival") > Some(0.0));
    for (label, rows) in facets(section, &rtd, "", MOST_FIGURES) {
        let curves = curves(&rows, "");
        let mut all = series(&curves, Mark::Steps, "cost", "survival");
        let fit = |(style, curve): (usize, &Curve<'_>)| {
            Some(Series::new("", style, Mark::Model, power_law(curve.summary(tail)?, curve)?))
        };
        all.extend(curves.iter().enumerate().filter_map(fit));
        let mut caption = "The share of runs that cost more than a given number of steps (Kaplan-Meier), with its 95% \
                           band. A power law is a straight line here."
            .to_string();
        if all.len() > curves.len() {
            caption += " Dashed lines are the fitted tails; the table says whether to believe them.";
        }
        if rows.numbers("instances").any(|instances| instances > 1.0) {
            caption += " These curves pool instances, whose differences alone can make a tail.";
        }
        let panel = Panel::new(Axis::new("P(cost > x)", Spacing::Log), all);
        let plot = Plot::new(Axis::new("cost x (steps)", Spacing::Log), [panel]);
        add_plot(section, &titled("Survival", &label), &caption, &rows, &["cost", "survival"], plot);
    }
}

/// The ends of the fitted line, from where the tail starts to where it leaves the measured curve's box.
fn power_law(fit: Row<'_>, curve: &Curve<'_>) -> Option<[Point; 2]> {
    let (start, share, index) = (fit.number("xmin")?, fit.number("tail_share")?, fit.number("tail_index")?);
    let last = curve.rows.iter().last()?;
    let end = last.number("cost")?.min(start * (2.0 * share / last.number("survival")?).powf(1.0 / index));
    (end > start).then(|| [start, end].map(|cost| Point::at(cost, share * (cost / start).powf(-index))))
}

/// Draws the `hill` view.
pub fn draw_hill(section: &mut Section, hill: &Rows<'_>) {
    for (label, rows) in facets(section, hill, "", MOST_FIGURES) {
        let all = series(&curves(&rows, ""), Mark::Curve, "xmin", "tail_index");
        let panel = Panel::new(Axis::new("tail index", Spacing::Log), all).with_guide(2.0);
        let plot = Plot::new(Axis::new("start of the tail (steps)", Spacing::Log), [panel]);
        let caption = "A power law shows as a level stretch. Below the dotted line its variance is infinite.";
        add_plot(section, &titled("Hill plot", &label), caption, &rows, &["xmin", "n_uncensored", "tail_index"], plot);
    }
}
