//! Portfolios, and their race on local threads.
//!
//! A [`Plan`] is a list of ordinary runs, and a [`Judge`] says when their outcomes settle the race. Both are free of
//! threads and clocks, so a cluster runs the very same race as [`race_locally`].

mod judge;
mod local;
mod portfolio;

pub use judge::{Judge, Ruling};
pub use local::{Race, race_locally};
pub use portfolio::{Entry, Plan, plan};
