//! The search for the fewest terms, and its lower bounds.
//!
//! ```
//! use problems::Examples;
//! use solvers::minimize::{Session, plan};
//!
//! let mut majority = Examples::new(3);
//! (0..8u64).for_each(|point| majority.push(&[point], point.count_ones() >= 2));
//! let session = Session::new(majority);
//! session.race(&plan(None, 1, 0)?, 1, || true)?;
//! assert_eq!((session.finish(|| true)?.terms.len(), session.board.lower_bound()), (3, 3));
//! # Ok::<(), String>(())
//! ```

mod blocks;
mod bound;
mod cover;
mod falling;
mod goal;
mod grow;
mod killers;
mod lines;
mod order;
mod regrow;
mod repair;
mod session;
mod shorten;
mod space;
#[cfg(test)]
mod tests;
mod tree;
mod workspace;

pub use session::{Session, plan};
pub(crate) use workspace::Prepared;

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[regrow::SOLVER, falling::SOLVER, bound::SOLVER];
