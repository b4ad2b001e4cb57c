//! Colors that readers with any common color blindness can tell apart, and symbols for those who print in gray.

/// Okabe and Ito's palette without its yellow, which is faint on white, and three dark colors of Paul Tol's.
const COLORS: [&str; 10] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933", "#222222"];

/// The style of what belongs to no one series, such as a bound.
pub const INK: usize = COLORS.len() - 1;

/// How many series one plot can tell apart.
pub const MOST_SERIES: usize = INK;

/// Outlines, relative to their middle.
const SYMBOLS: [&str; 5] = [
    "m-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0",
    "m-2.3-2.3h4.6v4.6h-4.6z",
    "m0-3.3 3 5.2h-6z",
    "m0-3.2 3.2 3.2-3.2 3.2-3.2-3.2z",
    "m0 3.3 3-5.2h-6z",
];

pub fn color(style: usize) -> &'static str {
    COLORS[style % COLORS.len()]
}

pub fn symbol(style: usize) -> &'static str {
    SYMBOLS[style % SYMBOLS.len()]
}

/// From orange through white to blue, after ColorBrewer's PuOr and RdBu.
pub const DIVERGING: [u32; 7] = [0xd9822b, 0xf0b26e, 0xfbe0bd, 0xf7f7f7, 0xcde3ef, 0x85b9d8, 0x3c86bd];

/// From light to dark, after ColorBrewer's YlGnBu.
pub const SEQUENTIAL: [u32; 7] = [0xffffd9, 0xedf8b1, 0xc7e9b4, 0x7fcdbb, 0x41b6c4, 0x1d91c0, 0x225ea8];

/// The color at a place from 0 to 1 along `stops`.
pub fn blend(stops: &[u32; 7], place: f64) -> String {
    let along = place.clamp(0.0, 1.0) * 6.0;
    let below = (along as usize).min(5);
    let [from, to] = [stops[below], stops[below + 1]].map(u32::to_be_bytes);
    let channel = |index: usize| {
        let (from, to) = (f64::from(from[index]), f64::from(to[index]));
        (from + (to - from) * (along - below as f64)).round() as u8
    };
    format!("#{:02x}{:02x}{:02x}", channel(1), channel(2), channel(3))
}
