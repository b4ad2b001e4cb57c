//! Campaigns: the file that describes one, its grid of rows, the identity of each run, planners and outcomes.
//!
//! ```
//! use std::sync::Arc;
//!
//! let text = "problem = { family = 'dnf', k = 2, pos = 8, neg = 8, vars = [4, 40], instances = 50 }";
//! let results = campaign::memory::run(text.parse()?, Arc::new(Vec::new()));
//! let mut soluble = Vec::new();
//! for row in results.rows() {
//!     let mut count = 0;
//!     results.outcomes(row, |outcome| count += u32::from(outcome.status == solvers::Status::Soluble))?;
//!     soluble.push(count);
//! }
//! assert!(soluble[0] < 5 && soluble[1] > 45);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axis;
pub mod block;
pub mod builtin;
mod cell;
mod codec;
pub mod content;
pub mod crossing;
mod definition;
mod executor;
pub mod file;
mod grid;
mod limits;
pub mod memory;
mod outcome;
mod planner;
mod race;
mod results;
mod row_id;
mod row_map;
mod run_set;
mod variant;

pub use axis::Axis;
pub use cell::{Cell, Cells, FILES, File, Origin};
pub use codec::Malformed;
pub use content::ContentId;
pub use definition::Definition;
pub use executor::{CellInstances, Contents, Executor, failure};
pub use grid::{Grid, Mode};
pub use limits::MOST_ROWS;
pub use outcome::{Outcome, RunKey};
pub use planner::{Counts, Fresh, Progress};
pub use race::TIMELINE;
pub use results::{Log, Results, Row, Unreadable};
pub use row_id::RowId;
pub use row_map::RowMap;
pub use run_set::{RunSet, Span};
pub use variant::Variant;
