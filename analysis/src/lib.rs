//! Outcomes in, tables out: the estimators and views of phasesweep.

pub mod output;
mod table;

pub use table::{Sink, Table};
