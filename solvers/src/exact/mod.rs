//! The fastest complete solver for k-term DNF learning.

mod simplify;

pub use simplify::drop_needless_literals;

use crate::{Solver, Spec};

pub(crate) const SOLVERS: &[Solver] = &[Solver {
    name: "exact",
    help: "the fastest complete solver for examples",
    complete: |_| true,
    prepare: |_| {
        let spec: Spec = "partition:symmetry=broken".parse().expect("the spec is valid");
        (spec.solver().prepare)(spec.params())
    },
    ..Solver::BASE
}];
