//! Draws series.

use super::frame::Frame;
use super::palette::{color, symbol};
use super::svg::{Path, Svg};
use super::{Mark, Series};
use crate::sweep::spread;

/// More points than this add nothing that the eye could see.
const MOST_POINTS: usize = 400;
/// A line with more points than this gets a symbol at only a few of them.
const MOST_SYMBOLS: usize = 32;
const DASHES: &str = r#"stroke-dasharray="5 3.5""#;

/// A point in the units of the drawing.
#[derive(Clone, Copy)]
struct Spot {
    at: (f64, f64),
    ends: Option<[(f64, f64); 2]>,
    is_bound: bool,
}

/// Draws all bands, and the lines and symbols over them. False if a point had no place.
pub fn draw(svg: &mut Svg, frame: &Frame<'_>, all: &[Series]) -> bool {
    let placed: Vec<_> = all.iter().map(|series| place(frame, series)).collect();
    let is_complete = all.iter().zip(&placed).all(|(series, spots)| spots.len() == series.points.len());
    let thinned: Vec<_> = all.iter().zip(placed).map(|(series, spots)| (series, thin(spots, series.mark))).collect();
    // Many bands are each fainter, so that together they do not hide the lines.
    let shade = if all.iter().filter(|series| !series.label.is_empty()).count() > 3 { 0.09 } else { 0.16 };
    thinned.iter().for_each(|(series, spots)| intervals(svg, series, spots, shade));
    thinned.iter().for_each(|(series, spots)| body(svg, series, spots));
    is_complete
}

/// What stands for a series in the legend.
pub fn sample(svg: &mut Svg, series: &Series, x: f64, y: f64) {
    let line = Path::through([(x, y), (x + 22.0, y)]);
    match series.mark {
        Mark::Model => svg.stroke(&line, color(series.style), 1.3, DASHES),
        Mark::Bars => svg.stroke(&line, color(series.style), 10.0, ""),
        Mark::Curve | Mark::Steps => svg.stroke(&line, color(series.style), 1.6, ""),
        Mark::Dots | Mark::Spans | Mark::Brackets => {}
    }
    if !matches!(series.mark, Mark::Model | Mark::Bars) {
        symbols(svg, series.style, &[Spot { at: (x + 11.0, y), ends: None, is_bound: false }]);
    }
}

fn place(frame: &Frame<'_>, series: &Series) -> Vec<Spot> {
    let along_x = matches!(series.mark, Mark::Spans | Mark::Brackets | Mark::Bars);
    let spots = series.points.iter().filter_map(|point| {
        let at = frame.point(point.x, point.y)?;
        // An interval that reaches zero on a logarithmic axis runs to the frame.
        let end = |value| match along_x {
            true => (frame.across(frame.x.place(value).unwrap_or(0.0)), at.1),
            false => (at.0, frame.up(frame.y.place(value).unwrap_or(0.0))),
        };
        Some(Spot { at, ends: point.interval.map(|(low, high)| [end(low), end(high)]), is_bound: point.is_bound })
    });
    let mut spots: Vec<_> = spots.collect();
    spots.sort_by(|a, b| a.at.0.total_cmp(&b.at.0));
    spots
}

fn thin(mut spots: Vec<Spot>, mark: Mark) -> Vec<Spot> {
    if mark == Mark::Bars {
        return spots;
    }
    let last = spots.last().copied();
    if spots.len() > 2 * MOST_SYMBOLS {
        spots.dedup_by(|next, kept| (next.at.0 - kept.at.0).hypot(next.at.1 - kept.at.1) < 1.5);
        spots.extend(last.filter(|last| spots.last().is_some_and(|kept| kept.at != last.at)));
    }
    spread(spots, if mark == Mark::Dots { 3 * MOST_POINTS } else { MOST_POINTS })
}

/// The corners of a line through `points`.
fn corners(points: impl Iterator<Item = (f64, f64)>, mark: Mark) -> Vec<(f64, f64)> {
    let mut corners: Vec<(f64, f64)> = Vec::new();
    for point in points {
        corners.extend(corners.last().filter(|_| mark == Mark::Steps).map(|before| (point.0, before.1)));
        corners.push(point);
    }
    corners
}

fn intervals(svg: &mut Svg, series: &Series, spots: &[Spot], shade: f64) {
    let ends = || spots.iter().filter_map(|spot| spot.ends);
    let color = color(series.style);
    if matches!(series.mark, Mark::Curve | Mark::Steps | Mark::Model) {
        let [low, high] = [0, 1].map(|side| corners(ends().map(|ends| ends[side]), series.mark));
        let band = Path::through(low.into_iter().chain(high.into_iter().rev()));
        return svg.path(&band, &format!(r#"fill="{color}" fill-opacity="{shade}""#));
    }
    let mut lines = Path::default();
    for [from, to] in ends() {
        // A bar stays visible however short it is.
        lines.add([from, if series.mark == Mark::Bars { (to.0.max(from.0 + 1.5), to.1) } else { to }]);
        if series.mark == Mark::Brackets {
            [from, to].into_iter().for_each(|end| lines.stamp(end, "m0-6v12"));
        }
    }
    svg.stroke(&lines, color, if series.mark == Mark::Bars { 11.0 } else { 1.2 }, "");
}

fn body(svg: &mut Svg, series: &Series, spots: &[Spot]) {
    let line = || Path::through(corners(spots.iter().map(|spot| spot.at), series.mark));
    match series.mark {
        Mark::Bars | Mark::Brackets => {}
        Mark::Model => {
            svg.stroke(&line(), color(series.style), 1.3, DASHES);
            symbols(svg, series.style, &spots.iter().copied().filter(|spot| spot.is_bound).collect::<Vec<_>>());
        }
        Mark::Dots | Mark::Spans => symbols(svg, series.style, spots),
        Mark::Curve | Mark::Steps => {
            svg.stroke(&line(), color(series.style), 1.6, "");
            let stride = if spots.len() <= MOST_SYMBOLS { 1 } else { spots.len() / 8 };
            // Each series starts elsewhere, so that the symbols of curves that coincide do not.
            let first = series.style * stride * 2 / 5 % stride;
            let shown = spots.iter().enumerate().filter(|(index, spot)| spot.is_bound || index % stride == first);
            symbols(svg, series.style, &shown.map(|(_, &spot)| spot).collect::<Vec<_>>());
        }
    }
}

fn symbols(svg: &mut Svg, style: usize, spots: &[Spot]) {
    let color = color(style);
    for (is_bound, fill) in [(false, color), (true, "#fff")] {
        let mut path = Path::default();
        spots.iter().filter(|spot| spot.is_bound == is_bound).for_each(|spot| path.stamp(spot.at, symbol(style)));
        svg.path(
            &path,
            &format!(r#"fill="{fill}" stroke="{color}" stroke-width="{}""#, if is_bound { 1.1 } else { 0.4 }),
        );
    }
}
