//! Figures and pages: tables in, SVG and HTML out.

mod plot;
mod rows;
#[cfg(test)]
mod samples;
mod sweep;
pub mod terminal;
mod words;
