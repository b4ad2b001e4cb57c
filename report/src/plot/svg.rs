//! The few SVG elements that plots are made of. All text passes through here, and is escaped here.

use crate::words::shorten;
use askama::filters::{Html, escape};
use unicode_width::UnicodeWidthChar;

const FONT_SIZE: f64 = 13.0;
pub const TEXT_COLOR: &str = "#222";

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// The outline of a path.
#[derive(Default)]
pub struct Path(String);

impl Path {
    pub fn through(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut path = Self::default();
        path.add(points);
        path
    }

    /// Adds a line of its own.
    pub fn add(&mut self, points: impl IntoIterator<Item = (f64, f64)>) {
        for (index, (x, y)) in points.into_iter().enumerate() {
            self.0 += &format!("{}{} {}", if index == 0 { 'M' } else { ' ' }, tenths(x), tenths(y));
        }
    }

    /// Adds an outline that is given relative to a point.
    pub fn stamp(&mut self, point: (f64, f64), outline: &str) {
        self.add([point]);
        self.0 += outline;
    }
}

#[derive(Default)]
pub struct Svg(String);

impl Svg {
    pub fn path(&mut self, path: &Path, attributes: &str) {
        if !path.0.is_empty() {
            self.0 += &format!("<path d=\"{}\" {attributes}/>\n", path.0);
        }
    }

    pub fn stroke(&mut self, path: &Path, color: &str, width: f64, more: &str) {
        self.path(path, format!(r#"fill="none" stroke="{color}" stroke-width="{width}" {more}"#).trim_end());
    }

    pub fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.0 += &format!("<g {attributes}>\n");
        draw(self);
        self.0 += "</g>\n";
    }

    pub fn text(&mut self, x: f64, y: f64, anchor: Anchor, text: &str) {
        self.element(x, y, anchor, "", &escaped(text));
    }

    /// A number, with one such as `2e6` set as a power of ten.
    pub fn number(&mut self, x: f64, y: f64, anchor: Anchor, label: &str) {
        let label = escaped(label).replace('-', "−");
        let markup = match label.split_once('e') {
            Some((factor, power)) => {
                let factor = if factor == "1" { String::new() } else { format!("{factor}·") };
                raised(&format!("{factor}10"), power)
            }
            None => label,
        };
        self.element(x, y, anchor, "", &markup);
    }

    /// The name of an axis, in which `^` starts an exponent.
    pub fn formula(&mut self, x: f64, y: f64, text: &str) {
        let text = escaped(text);
        let markup = text.split_once('^').map_or(text.clone(), |(base, power)| raised(base, &power.replace('-', "−")));
        self.element(x, y, Anchor::Middle, "", &markup);
    }

    /// Text that reads upwards, around a point.
    pub fn upright(&mut self, x: f64, y: f64, text: &str) {
        self.element(-y, x, Anchor::Middle, r#" transform="rotate(-90)""#, &escaped(text));
    }

    /// Small print that ends at `x`.
    pub fn remark(&mut self, x: f64, y: f64, text: &str) {
        self.element(x, y, Anchor::End, r##" font-size="11.5" fill="#595959""##, &escaped(text));
    }

    fn element(&mut self, x: f64, y: f64, anchor: Anchor, more: &str, markup: &str) {
        let anchor = ["start", "middle", "end"][anchor as usize];
        self.0 +=
            &format!("<text x=\"{}\" y=\"{}\" text-anchor=\"{anchor}\"{more}>{markup}</text>\n", tenths(x), tenths(y));
    }

    pub fn finish(self, width: f64, height: f64, title: &str) -> String {
        let height = height.ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" \
             font-size=\"{FONT_SIZE}\" fill=\"{TEXT_COLOR}\" stroke-linejoin=\"round\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            escaped(&shorten(title, 200)),
            self.0
        )
    }
}

fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(text, Html);
    escaped.to_string()
}

fn raised(base: &str, power: &str) -> String {
    format!(r#"{base}<tspan dy="-5" font-size="10">{power}</tspan>"#)
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

/// No less than the width of `text` in Helvetica.
pub fn text_width(text: &str) -> f64 {
    let ems = |char: char| match char {
        ' ' | ',' | '.' | ':' | '/' | 'f' | 'i' | 'j' | 'l' | 't' => 0.28,
        '(' | ')' | '-' | 'r' => 0.34,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 1.02,
        'a'..='z' | '0'..='9' | '_' => 0.56,
        _ => 0.78 * char.width().unwrap_or(0) as f64,
    };
    text.chars().map(ems).sum::<f64>() * FONT_SIZE
}

/// As much of `text` as fits in `width`.
pub fn fit_text(text: &str, width: f64) -> String {
    let start = shorten(text, 200);
    (1..=start.len())
        .rev()
        .map(|most| shorten(&start, most))
        .find(|short| text_width(short) <= width)
        .unwrap_or_default()
}
