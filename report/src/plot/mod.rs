//! Plots as SVG.

pub mod scale;
