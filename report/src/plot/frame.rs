//! The box of one panel, with its axes.

use super::scale::{Scale, Tick};
use super::svg::{Anchor, Path, Svg, TEXT_COLOR, fit_text, text_width};

/// At 13 units to the em, a figure of this width suits one column of a paper, and a phone.
pub const WIDTH: f64 = 480.0;
/// The room that the x axis takes.
pub const BELOW: f64 = 46.0;
const TICK: f64 = 4.0;
const Y_TICKS: usize = 5;
const WIDEST_NAME: f64 = 230.0;

pub struct Frame<'a> {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    pub x: &'a Scale,
    pub y: &'a Scale,
}

/// The room that a y axis takes.
pub fn margin(y: &Scale, name: &str) -> f64 {
    let widest = y.ticks(Y_TICKS).iter().map(|tick| label_width(y, tick)).fold(20.0, f64::max);
    widest + if name.is_empty() { 14.0 } else { 34.0 }
}

fn label_width(scale: &Scale, tick: &Tick) -> f64 {
    match tick.label.split_once('e') {
        _ if scale.is_named() => text_width(&fit_text(&tick.label, WIDEST_NAME)),
        Some(("1", power)) => text_width(power) + 15.0,
        Some(_) => text_width(&tick.label) + 14.0,
        None => text_width(&tick.label) + if tick.label.starts_with('-') { 4.0 } else { 0.0 },
    }
}

impl Frame<'_> {
    pub fn across(&self, place: f64) -> f64 {
        self.left + place.clamp(0.0, 1.0) * (self.right - self.left)
    }

    pub fn up(&self, place: f64) -> f64 {
        self.bottom - place.clamp(0.0, 1.0) * (self.bottom - self.top)
    }

    pub fn point(&self, x: f64, y: f64) -> Option<(f64, f64)> {
        Some((self.across(self.x.place(x)?), self.up(self.y.place(y)?)))
    }

    fn level(&self, place: f64) -> [(f64, f64); 2] {
        [(self.left, self.up(place)), (self.right, self.up(place))]
    }

    /// The ticks along x whose labels have room.
    fn x_ticks(&self) -> Vec<Tick> {
        let ticks = self.x.ticks(7);
        let widest = ticks.iter().map(|tick| label_width(self.x, tick)).fold(0.0, f64::max);
        spaced(ticks, (widest + 8.0) / (self.right - self.left))
    }

    pub fn y_ticks(&self) -> Vec<Tick> {
        spaced(self.y.ticks(Y_TICKS), 17.5 / (self.bottom - self.top))
    }

    pub fn grid(&self, svg: &mut Svg, guide: Option<f64>) {
        let mut lines = Path::default();
        self.y_ticks().iter().for_each(|tick| lines.add(self.level(tick.place)));
        for tick in self.x_ticks() {
            lines.add([(self.across(tick.place), self.top), (self.across(tick.place), self.bottom)]);
        }
        svg.stroke(&lines, "#ececec", 0.8, "");
        if let Some(place) = guide.and_then(|height| self.y.place(height)) {
            svg.stroke(&Path::through(self.level(place)), "#777", 0.8, r#"stroke-dasharray="2 3""#);
        }
    }

    /// Without `x_name` the x axis has no labels, since a panel below has them.
    pub fn axes(&self, svg: &mut Svg, x_name: Option<&str>, y_name: &str) {
        let mut lines = Path::through([(self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)]);
        for tick in self.y_ticks() {
            let (x, y) = (self.left - TICK, self.up(tick.place));
            lines.add([(x, y), (self.left, y)]);
            if self.y.is_named() {
                svg.text(x - 4.0, y + 4.5, Anchor::End, &fit_text(&tick.label, WIDEST_NAME));
            } else {
                svg.number(x - 4.0, y + 4.5, Anchor::End, &tick.label);
            }
        }
        for tick in self.x_ticks() {
            let x = self.across(tick.place);
            lines.add([(x, self.bottom), (x, self.bottom + TICK)]);
            if x_name.is_some() {
                let inside = x.min(WIDTH - 1.0 - label_width(self.x, &tick) / 2.0);
                svg.number(inside, self.bottom + 20.0, Anchor::Middle, &tick.label);
            }
        }
        svg.stroke(&lines, TEXT_COLOR, 0.8, "");
        if let Some(name) = x_name {
            let name = fit_text(name, self.right - self.left);
            svg.formula((self.left + self.right) / 2.0, self.bottom + 39.0, &name);
        }
        if !y_name.is_empty() {
            svg.upright(15.0, (self.top + self.bottom) / 2.0, &fit_text(y_name, self.bottom - self.top + 10.0));
        }
    }
}

/// Every tick, or every second, third, …: the most that stand `gap` apart.
fn spaced(ticks: Vec<Tick>, gap: f64) -> Vec<Tick> {
    let fits = |&stride: &usize| {
        let places: Vec<f64> = ticks.iter().step_by(stride).map(|tick| tick.place).collect();
        places.windows(2).all(|pair| (pair[1] - pair[0]).abs() >= gap)
    };
    let stride = (1..=ticks.len()).find(fits).unwrap_or(1);
    ticks.into_iter().step_by(stride).collect()
}
