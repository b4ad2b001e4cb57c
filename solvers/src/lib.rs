//! Complete and local-search solvers for k-term DNF learning and SAT, behind one call shape.
//!
//! ```
//! use problems::{Examples, Instance, Problem};
//! use solvers::{Limits, Runner, Status};
//!
//! let mut parity = Examples::new(2);
//! (0..4u64).for_each(|point| parity.push(&[point], point.count_ones() == 1));
//! let instance = Instance::Examples(parity);
//! let mut runner = Runner::new(&"exact".parse()?);
//! let mut status = |k| runner.run(Problem { instance: &instance, k: Some(k) }, 0, Limits::NONE).unwrap().status;
//! assert_eq!([status(1), status(2)], [Status::Insoluble, Status::Soluble]);
//! # Ok::<(), String>(())
//! ```

mod board;
pub mod bounds;
mod budget;
pub mod complete;
mod control;
pub mod exact;
pub mod learn;
pub mod local;
pub mod minimize;
pub mod race;
pub mod restarts;
mod runner;
pub mod sat;
pub mod simd;
mod sliced;
mod solver;
mod spec;
mod stopwatch;

pub use board::{Board, Standing};
pub use budget::{Budget, Limits, Stop};
pub use control::Control;
pub use runner::{Finish, Runner, STACK_BYTES, Status};
pub use solver::{Run, Search, Solver, Verdict, examples_and_k};
pub use spec::Spec;

/// Every solver. To add one, write its file and list it in its group's `SOLVERS`.
pub fn all() -> impl Iterator<Item = &'static Solver> {
    let groups = [exact::SOLVERS, complete::SOLVERS, local::SOLVERS, minimize::SOLVERS, sat::SOLVERS, learn::SOLVERS];
    groups.into_iter().flatten()
}
