//! A solver with its parameters and limits.

use serde::{Deserialize, Serialize};
use solvers::{Limits, Spec};
use std::cmp::Ordering;

/// Everything about a run, other than its instance and number, that can change its outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    /// The solver and its parameters.
    #[serde(serialize_with = "with_defaults")]
    pub spec: Spec,
    /// Its cutoff and timeout.
    pub limits: Limits,
    /// The solver's revision when the campaign was sent.
    pub revision: String,
    /// The seed of a race's member. A sweep derives its seeds.
    pub seed: Option<u64>,
    /// The names of its outcomes' measures.
    pub measures: Vec<String>,
}

/// Spells out every parameter, so that a stored spec means the same after a default has changed.
fn with_defaults<S: serde::Serializer>(spec: &Spec, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&format_args!("{}:{}", spec.solver().name, spec.params().canonical(|_, _| true)))
}

impl Variant {
    /// `spec` in the revision of this program.
    pub fn new(spec: Spec, limits: Limits) -> Self {
        let measures = spec.solver().measures.iter().map(|&name| name.into()).collect();
        Self { revision: spec.solver().revision.into(), spec, limits, seed: None, measures }
    }

    /// The seed of run number `run` on the instance with this identity.
    #[inline]
    pub fn seed(&self, instance_identity: u64, run: u32) -> u64 {
        self.seed.unwrap_or_else(|| self.spec.seed(instance_identity, run))
    }

    /// The order of a view's rows within a cell.
    pub fn compare(&self, other: &Self) -> Ordering {
        fn key(variant: &Variant) -> impl Ord {
            (variant.spec.solver().name, variant.spec.params(), variant.limits, &variant.revision, variant.seed)
        }
        key(self).cmp(&key(other))
    }
}
