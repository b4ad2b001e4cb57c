//! Figures and pages: tables in, SVG and HTML out.
//!
//! A [`Page`] is a list of [`Section`]s. A section takes text, tables and whole campaigns, whose views may come from
//! memory or from a coordinator.
//!
//! ```
//! use analysis::{Table, views};
//! use report::{Page, Section, Source};
//! use std::sync::Arc;
//!
//! let text = "name = 'small'\nproblem = [{ family = 'dnf', k = 2, pos = 6, neg = 6, vars = [3, 6, 12], instances = 50 }]";
//! let definition = campaign::file::parse("small.toml", text, &mut |_, _| Ok(Vec::new()))?;
//! let results = campaign::memory::run(definition.clone(), Arc::new(Vec::new()));
//! let view = |request: &views::Request| {
//!     let mut table = Table::default();
//!     views::query(&results, request, &mut table).map(|()| table).map_err(|error| error.to_string())
//! };
//!
//! let mut section = Section::new("small");
//! section.text("Six examples of each class.").campaign(&Source { definition: &definition, version: "0.1.0", view: &view })?;
//! assert!(Page::new("small", vec![section]).html().contains("Solubility and cost against variables"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod downloads;
mod figures;
mod findings;
mod latex;
mod listing;
mod overview;
mod page;
mod plot;
mod points;
mod rows;
#[cfg(test)]
mod samples;
mod section;
mod sweep;
pub mod terminal;
mod words;

pub use findings::Source;
pub use overview::{campaign_address, overview};
pub use page::{CONTENT_POLICY, Page};
pub use section::Section;
