//! Outcomes in, tables out: the estimators and views of phasesweep.
//!
//! ```
//! use analysis::{Table, views};
//! use std::sync::Arc;
//!
//! let text = "name = 'small'
//!     problem = { family = 'dnf', k = 2, pos = 8, neg = 8, vars = { from = 4, to = 24 }, instances = 100 }";
//! let results = campaign::memory::run(text.parse()?, Arc::new(Vec::new()));
//! let mut table = Table::default();
//! views::query(&results, &views::Request::of("critical"), &mut table)?;
//! let critical = table.get(&table.rows[0], "critical").number().unwrap();
//! assert!((8.0..16.0).contains(&critical));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod disagreement;
pub mod output;
pub mod stats;
mod table;
pub mod views;

pub use disagreement::{Disagreement, disagreements};
pub use table::{Sink, Table};
