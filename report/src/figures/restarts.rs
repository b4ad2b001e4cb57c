//! What restarts and races would gain.

use super::{add_plot, facets, series, titled};
use crate::Section;
use crate::plot::{Axis, INK, Mark, Panel, Plot, Point, Series, Spacing};
use crate::points::point;
use crate::rows::Rows;
use crate::sweep::{Curve, curves};

const MOST_FIGURES: usize = 4;

/// Draws the `cutoffs` view, against the cost without restarts that the `restarts` view has.
pub fn draw_cutoffs(section: &mut Section, cutoffs: &Rows<'_>, restarts: &Rows<'_>) {
    for (label, rows) in facets(section, cutoffs, "", MOST_FIGURES) {
        let curves = curves(&rows, "");
        let mut all = series(&curves, Mark::Curve, "restart_steps", "cost");
        let steps = rows.distinct("restart_steps");
        let without = |(style, curve): (usize, &Curve<'_>)| {
            let level = Point { interval: None, ..point(curve.summary(restarts)?, 0.0, "cost_none")? };
            let ends = [*steps.first()?, *steps.last()?].map(|x| Point { x, ..level });
            Some(Series::new("", style, Mark::Model, ends))
        };
        all.extend(curves.iter().enumerate().filter_map(without));
        let panel = Panel::new(Axis::new("expected cost (steps)", Spacing::Log), all);
        let plot = Plot::new(Axis::new("steps between restarts", Spacing::Log), [panel]);
        let caption = "The cost to expect when the search restarts at a fixed cutoff, with its 95% band. Dashed lines \
                       are the cost without restarts.";
        add_plot(section, &titled("Cost against cutoff", &label), caption, &rows, &["restart_steps", "cost"], plot);
    }
}

/// Draws the speed-ups of the `restarts` view.
pub fn draw_speedups(section: &mut Section, restarts: &Rows<'_>) {
    let threads: Vec<f64> = (1..=10).map(|power| f64::from(1 << power)).collect();
    let columns: Vec<String> = threads.iter().map(|threads| format!("speedup_{threads}")).collect();
    let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
    for (label, rows) in facets(section, &restarts.filter(|row| row.number(columns[0]).is_some()), "", MOST_FIGURES) {
        let gains = |(style, curve): (usize, Curve<'_>)| {
            let gain = |(&threads, column): (&f64, &&str)| {
                let row = curve.rows.first()?;
                Some(Point { is_bound: row.is_bound("cost_none"), ..point(row, threads, column)? })
            };
            Series::new(&curve.label, style, Mark::Curve, threads.iter().zip(&columns).filter_map(gain))
        };
        let mut all: Vec<_> = curves(&rows, "").into_iter().enumerate().map(gains).collect();
        all.push(Series::new("linear", INK, Mark::Model, threads.iter().map(|&threads| Point::at(threads, threads))));
        let panel = Panel::new(Axis::new("predicted speed-up", Spacing::Log), all);
        let plot = Plot::new(Axis::new("threads in the race", Spacing::Log), [panel]);
        let caption = "The mean cost of one run, divided by that of the first of several independent runs to finish.";
        add_plot(section, &titled("Speed-up of a race", &label), caption, &rows, &columns, plot);
    }
}
