//! Figures and pages: tables in, SVG and HTML out.

mod figures;
mod findings;
mod listing;
mod overview;
mod page;
mod plot;
mod points;
mod rows;
#[cfg(test)]
mod samples;
mod sweep;
pub mod terminal;
mod words;

pub use findings::Source;
pub use overview::{campaign_address, overview};
pub use page::{CONTENT_POLICY, Page, Section};
