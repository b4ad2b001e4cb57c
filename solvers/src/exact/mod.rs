//! The fastest complete solver for k-term DNF learning.

mod simplify;

pub use simplify::drop_needless_literals;

use crate::{Solver, Spec};
use problems::params::{Domain, Parameter, Preset};

/// The most parts into which a search can be split.
pub const MOST_PARTS: usize = 1 << 20;

pub(crate) const SOLVERS: &[Solver] = &[Solver {
    name: "exact",
    help: "the fastest complete solver for examples",
    complete: |_| true,
    parameters: &[
        Parameter { name: "part", domain: Domain::Count(0, 1 << 20), preset: Preset::Default("0"), help: "which part" },
        Parameter { name: "parts", domain: Domain::Count(1, 1 << 20), preset: Preset::Default("1"), help: "how many" },
    ],
    prepare: |_| {
        let spec: Spec = "partition:symmetry=broken".parse().expect("the spec is valid");
        (spec.solver().prepare)(spec.params())
    },
    ..Solver::BASE
}];
