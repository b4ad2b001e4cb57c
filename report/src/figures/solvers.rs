//! The cactus plot.

use super::add_plot;
use crate::Section;
use crate::plot::{Axis, INK, MOST_SERIES, Mark, Panel, Plot, Series, Spacing};
use crate::points::points;
use crate::rows::Rows;
use crate::sweep::curves;

/// Draws the `cactus` view, whose last solver is the virtual best.
pub fn draw(section: &mut Section, cactus: &Rows<'_>) {
    let mut solvers = curves(cactus, "");
    let Some(best) = solvers.pop() else { return };
    let mut caption = "How many instances each solver decides within a time for each; further right is better. The \
                       virtual best takes the best solver for every instance."
        .to_string();
    if solvers.len() > MOST_SERIES {
        caption += &format!(" These are the {MOST_SERIES} of {} solvers that decide the most.", solvers.len());
        let solved = |rows: &Rows<'_>| rows.numbers("solved").fold(0.0, f64::max);
        solvers.sort_by(|a, b| solved(&b.rows).total_cmp(&solved(&a.rows)));
        solvers.truncate(MOST_SERIES);
    }
    let mut series = super::series(&solvers, Mark::Curve, "solved", "seconds");
    series.push(Series::new(&best.label, INK, Mark::Model, points(&best.rows, "solved", "seconds")));
    let panel = Panel::new(Axis::new("time for an instance (s)", Spacing::Log), series);
    let plot = Plot::new(Axis::new("instances decided", Spacing::Linear), [panel]);
    add_plot(section, "Cactus plot", &caption, cactus, &["solved", "seconds"], plot);
}
