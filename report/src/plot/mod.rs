//! Plots as SVG that stands alone: no script, no style sheet and no id, so that any number fit in one page.

mod frame;
mod heat;
mod marks;
mod palette;
pub mod scale;
mod svg;

pub use heat::{HeatMap, Ramp};
pub use palette::{INK, MOST_SERIES};
pub use scale::Spacing;

use frame::{Frame, WIDTH};
use scale::Scale;
use std::collections::HashMap;
use svg::{Anchor, Svg};

/// The share of an axis left free at each end, so that no mark touches the frame.
const PADDING: f64 = 0.035;
const PANEL_GAP: f64 = 14.0;
const LINE_HEIGHT: f64 = 18.0;

pub struct Axis {
    name: String,
    spacing: Spacing,
}

impl Axis {
    pub fn new(name: impl Into<String>, spacing: Spacing) -> Self {
        Self { name: name.into(), spacing }
    }
}

/// How a series is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// A line through the points, with their intervals as a band.
    Curve,
    /// As `Curve`, but level from each point to the next.
    Steps,
    /// The points alone, with their intervals as whiskers.
    Dots,
    /// The points alone, with intervals that run along x.
    Spans,
    /// Intervals along x, without their points and without a say in the axes.
    Brackets,
    /// A thick bar over each point's interval along x.
    Bars,
    /// A dashed line: a fit or a bound, not a measurement.
    Model,
}

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub interval: Option<(f64, f64)>,
    /// Drawn hollow: the true value is at least this.
    pub is_bound: bool,
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }
}

pub struct Series {
    /// Its entry in the legend, unless empty.
    pub label: String,
    /// Picks a color and a symbol.
    pub style: usize,
    pub mark: Mark,
    pub points: Vec<Point>,
}

impl Series {
    pub fn new(label: impl Into<String>, style: usize, mark: Mark, points: impl IntoIterator<Item = Point>) -> Self {
        Self { label: label.into(), style, mark, points: points.into_iter().collect() }
    }

    /// The values that an axis must hold: the points' own, and the ends of the intervals that run along it. Only a
    /// plain linear axis makes room for bands, since those of costs can be far wider than the curves.
    fn extent(&self, along_x: bool, spacing: &Spacing) -> impl Iterator<Item = f64> {
        let has_intervals = match self.mark {
            Mark::Spans | Mark::Bars => along_x,
            Mark::Dots => !along_x,
            Mark::Curve => !along_x && *spacing == Spacing::Linear,
            _ => false,
        };
        self.points.iter().filter(|_| self.mark != Mark::Brackets).flat_map(move |point| {
            let ends = point.interval.filter(|_| has_intervals).map(<[f64; 2]>::from);
            ends.into_iter().flatten().chain([if along_x { point.x } else { point.y }])
        })
    }
}

pub struct Panel {
    pub y: Axis,
    pub series: Vec<Series>,
    /// The height of a line to compare with.
    pub guide: Option<f64>,
}

impl Panel {
    pub fn new(y: Axis, series: Vec<Series>) -> Self {
        Self { y, series, guide: None }
    }

    pub fn with_guide(self, height: f64) -> Self {
        Self { guide: Some(height), ..self }
    }

    fn is_empty(&self) -> bool {
        self.series.iter().all(|series| series.points.is_empty())
    }
}

/// Panels, one over the other, that share their x axis.
pub struct Plot {
    x: Axis,
    panels: Vec<Panel>,
}

impl Plot {
    /// The plot of those panels that hold anything, if any does.
    pub fn new(x: Axis, panels: impl IntoIterator<Item = Panel>) -> Option<Self> {
        let panels: Vec<_> = panels.into_iter().filter(|panel| !panel.is_empty()).collect();
        (!panels.is_empty()).then_some(Self { x, panels })
    }

    fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series).filter(|series| !series.points.is_empty())
    }

    /// Gives a label the style that it has in `known`, where that is free, and adds the new labels.
    pub fn keep_styles(&mut self, known: &mut HashMap<String, usize>) {
        let labelled = || self.series().filter(|series| !series.label.is_empty() && series.style != INK);
        let wishes = labelled().filter_map(|series| Some((series.style, *known.get(&series.label)?)));
        let others = labelled().flat_map(|series| (0..INK).map(|step| (series.style, (series.style + step) % INK)));
        let mut moves: HashMap<usize, usize> = HashMap::new();
        for (from, to) in wishes.chain(others) {
            if !moves.values().any(|&taken| taken == to) {
                moves.entry(from).or_insert(to);
            }
        }
        for series in self.panels.iter_mut().flat_map(|panel| &mut panel.series) {
            series.style = moves.get(&series.style).copied().unwrap_or(series.style);
            known.entry(series.label.clone()).or_insert(series.style);
        }
    }

    pub fn svg(&self, title: &str) -> String {
        let xs = self.series().flat_map(|series| series.extent(true, &self.x.spacing));
        let x = Scale::fit(&self.x.spacing, xs, PADDING);
        let fit = |panel: &Panel| {
            let values = panel.series.iter().flat_map(|series| series.extent(false, &panel.y.spacing));
            Scale::fit(&panel.y.spacing, values.chain(panel.guide), PADDING)
        };
        let ys: Vec<_> = self.panels.iter().map(fit).collect();
        let left = self.panels.iter().zip(&ys).map(|(panel, y)| frame::margin(y, &panel.y.name)).fold(0.0, f64::max);

        let mut svg = Svg::default();
        let mut bottom = self.legend(&mut svg, left) - PANEL_GAP;
        let mut is_complete = true;
        for (index, (panel, y)) in self.panels.iter().zip(&ys).enumerate() {
            let height = match &panel.y.spacing {
                Spacing::Names(names) => LINE_HEIGHT * names.len().max(3) as f64,
                _ if self.panels.len() == 1 => 270.0,
                _ => 170.0,
            };
            let top = bottom + PANEL_GAP;
            bottom = top + height;
            let frame = Frame { left, right: WIDTH - 14.0, top, bottom, x: &x, y };
            frame.grid(&mut svg, panel.guide);
            is_complete &= marks::draw(&mut svg, &frame, &panel.series);
            frame.axes(&mut svg, (index + 1 == self.panels.len()).then_some(&self.x.name), &panel.y.name);
        }
        bottom += frame::BELOW;
        let has_bounds = self.series().any(|series| series.points.iter().any(|point| point.is_bound));
        let remarks = [
            (has_bounds, "Hollow marks are lower bounds: a limit cut some runs short."),
            (!is_complete, "Zeros have no place on a logarithmic axis and are left out."),
        ];
        for (_, remark) in remarks.iter().filter(|(applies, _)| *applies) {
            svg.remark(WIDTH - 14.0, bottom + 8.0, remark);
            bottom += 15.0;
        }
        svg.finish(WIDTH, bottom, title)
    }

    /// Draws the legend in as many columns as fit, and returns where it ends.
    fn legend(&self, svg: &mut Svg, left: f64) -> f64 {
        const SAMPLE: f64 = 28.0;
        let mut entries: Vec<(String, &Series)> = Vec::new();
        for series in self.series().filter(|series| !series.label.is_empty()) {
            if entries.iter().all(|(_, known)| known.label != series.label) {
                entries.push((svg::fit_text(&series.label, WIDTH - SAMPLE - 24.0), series));
            }
        }
        let step = entries.iter().map(|(label, _)| svg::text_width(label)).fold(0.0, f64::max) + SAMPLE + 12.0;
        let rows = entries.len().div_ceil(((WIDTH / step) as usize).max(1));
        let left = left.min(70.0).min(WIDTH + 6.0 - step * entries.len().div_ceil(rows.max(1)) as f64);
        for (index, (label, series)) in entries.iter().enumerate() {
            let (x, y) = (left + step * (index / rows) as f64, 12.0 + LINE_HEIGHT * (index % rows) as f64);
            marks::sample(svg, series, x, y);
            svg.text(x + SAMPLE, y + 4.5, Anchor::Start, label);
        }
        10.0 + LINE_HEIGHT * rows as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linear_axis_reaches_to_the_ends_of_a_band() {
        let point = |x| Point { interval: Some((0.0, 100.0)), ..Point::at(x, 50.0 + x) };
        let series = Series::new("", 0, Mark::Curve, [1.0, 2.0].map(point));
        let panel = Panel::new(Axis::new("y", Spacing::Linear), vec![series]);
        let svg = Plot::new(Axis::new("x", Spacing::Parameter), [panel]).unwrap().svg("");
        assert!(svg.contains(">0</text>") && svg.contains(">100</text>"), "{svg}");
    }
}
