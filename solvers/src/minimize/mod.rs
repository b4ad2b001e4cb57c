//! The search for the fewest terms, and its lower bounds.
//!
//! ```
//! use problems::Examples;
//! use solvers::minimize::{Session, members};
//!
//! let mut majority = Examples::new(3);
//! (0..8u64).for_each(|point| majority.push(&[point], point.count_ones() >= 2));
//! let session = Session::new(majority);
//! session.race(&members(None, 1, 0)?, 1, || true)?;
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
mod regrow;
mod repair;
mod session;
mod shorten;
mod space;
mod tree;
mod workspace;

pub use session::{Session, members};
pub(crate) use workspace::Prepared;

use crate::Solver;

pub(crate) const SOLVERS: &[Solver] = &[regrow::SOLVER, falling::SOLVER, bound::SOLVER];

#[inline(always)]
fn knob(i: usize, d: usize) -> usize {
    static K: std::sync::LazyLock<Vec<Option<usize>>> = std::sync::LazyLock::new(|| {
        (0..20).map(|i| std::env::var(format!("K{i}")).ok().map(|v| v.parse().unwrap())).collect()
    });
    K[i].unwrap_or(d)
}
