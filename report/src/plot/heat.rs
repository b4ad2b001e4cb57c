//! A value over a grid of two parameters, with the line where the probability is one half.

use super::frame::{self, Frame, WIDTH};
use super::palette::{DIVERGING, SEQUENTIAL, blend};
use super::scale::{Scale, Spacing};
use super::svg::{Anchor, Path, Svg, TEXT_COLOR};

/// Odd, so that one shade lies at the middle.
const SHADES: usize = 41;
const NO_VALUE: &str = "#c4c4c4";

/// What the colors stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Ramp {
    /// From 0 to 1, whatever the data, and white at one half.
    Share,
    /// From light to dark over the data.
    Amount,
}

pub struct HeatMap<'a> {
    /// The names of the x axis, the y axis and the colors.
    pub names: [String; 3],
    pub xs: &'a [f64],
    pub ys: &'a [f64],
    pub ramp: Ramp,
    /// A row for each of `ys`, with a value for each of `xs`.
    pub values: &'a [Vec<Option<f64>>],
    /// Like `values`: the shares whose contour at one half is drawn.
    pub shares: &'a [Vec<Option<f64>>],
}

impl HeatMap<'_> {
    pub fn svg(&self, title: &str) -> String {
        let [x, y] = [self.xs, self.ys].map(|grid| Scale::fit(&Spacing::Grid(grid.to_vec()), std::iter::empty(), 0.0));
        let (spacing, stops) =
            if self.ramp == Ramp::Share { (Spacing::Share, &DIVERGING) } else { (Spacing::Amount, &SEQUENTIAL) };
        let colors = Scale::fit(&spacing, self.values.iter().flatten().flatten().copied(), 0.0);
        let right = WIDTH - 28.0 - frame::margin(&colors, &self.names[2]);
        let frame = Frame { left: frame::margin(&y, &self.names[1]), right, top: 12.0, bottom: 322.0, x: &x, y: &y };

        let mut svg = Svg::default();
        self.cells(&mut svg, &frame, &colors, stops);
        let contour = self.contour(&frame);
        svg.stroke(&contour, TEXT_COLOR, 1.3, r#"stroke-linecap="round""#);
        frame.axes(&mut svg, Some(&self.names[0]), &self.names[1]);
        color_bar(
            &mut svg,
            &Frame { left: right + 14.0, right: right + 26.0, y: &colors, ..frame },
            stops,
            &self.names[2],
        );
        svg.finish(WIDTH, frame.bottom + frame::BELOW, title)
    }

    /// One path for each shade, in units of cells, in which neighbours of one shade are one stroke.
    fn cells(&self, svg: &mut Svg, frame: &Frame<'_>, colors: &Scale, stops: &[u32; 7]) {
        let shade = |value: &Option<f64>| match value {
            Some(value) => (colors.place(*value).unwrap_or(0.0).clamp(0.0, 1.0) * (SHADES - 1) as f64).round() as usize,
            None => SHADES,
        };
        let mut paths: Vec<Path> = (0..=SHADES).map(|_| Path::default()).collect();
        for (y, row) in self.values.iter().enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| shade(a) == shade(b)) {
                paths[shade(&run[0])].stamp((x as f64, y as f64), &format!("h{}", run.len()));
                x += run.len();
            }
        }
        let width = (frame.right - frame.left) / self.xs.len() as f64;
        let height = (frame.bottom - frame.top) / self.ys.len() as f64;
        let transform =
            format!("matrix({width:.4} 0 0 -{height:.4} {:.2} {:.2})", frame.left, frame.bottom - height / 2.0);
        svg.group(&format!(r#"transform="{transform}" shape-rendering="crispEdges""#), |svg| {
            for (shade, path) in paths.iter().enumerate() {
                let color =
                    if shade == SHADES { NO_VALUE.into() } else { blend(stops, shade as f64 / (SHADES - 1) as f64) };
                svg.stroke(path, &color, 1.0, "");
            }
        });
    }

    /// Marching squares: in each square of four known values, joins the places on its sides where the share is one half.
    fn contour(&self, frame: &Frame<'_>) -> Path {
        let mut path = Path::default();
        for (x, y) in (1..self.ys.len()).flat_map(|y| (1..self.xs.len()).map(move |x| (x, y))) {
            let corners = [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)];
            let [Some(a), Some(b), Some(c), Some(d)] = corners.map(|(x, y)| self.shares[y][x]) else { continue };
            let shares = [a, b, c, d];
            let crossing = |side: usize| {
                let (from, to) = (side, (side + 1) % 4);
                let part = (0.5 - shares[from]) / (shares[to] - shares[from]);
                let between = |from: usize, to: usize| from as f64 + (to as f64 - from as f64) * part + 0.5;
                let x = frame.across(between(corners[from].0, corners[to].0) / self.xs.len() as f64);
                let y = frame.up(between(corners[from].1, corners[to].1) / self.ys.len() as f64);
                ((shares[from] < 0.5) != (shares[to] < 0.5)).then_some((x, y))
            };
            let crossings: Vec<_> = (0..4).filter_map(crossing).collect();
            crossings.chunks(2).for_each(|pair| path.add(pair.iter().copied()));
        }
        path
    }
}

fn color_bar(svg: &mut Svg, bar: &Frame<'_>, stops: &[u32; 7], name: &str) {
    let middle = (bar.left + bar.right) / 2.0;
    for shade in 0..SHADES {
        // Each shade runs to the top under the next, so that no seam shows.
        let line = Path::through([(middle, bar.up(shade as f64 / SHADES as f64)), (middle, bar.top)]);
        svg.stroke(&line, &blend(stops, shade as f64 / (SHADES - 1) as f64), bar.right - bar.left, "");
    }
    let mut ticks = Path::default();
    for tick in bar.y_ticks() {
        ticks.stamp((bar.right, bar.up(tick.place)), "h3");
        svg.number(bar.right + 6.0, bar.up(tick.place) + 4.5, Anchor::Start, &tick.label);
    }
    svg.stroke(&ticks, TEXT_COLOR, 0.8, "");
    svg.upright(WIDTH - 7.0, (bar.top + bar.bottom) / 2.0, name);
}
