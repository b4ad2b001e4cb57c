//! What is kept of a run.

use problems::Value;
use solvers::{Finish, Status};
use std::borrow::Cow;

/// The place of a run in its row. Keys sort by instance, then by run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunKey {
    /// The number of the instance in its cell.
    pub instance: u32,
    /// The number of the run on that instance.
    pub run: u32,
}

/// A finished run.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Which run of its row it is.
    pub key: RunKey,
    /// How it ended.
    pub status: Status,
    /// Why it is unknown or failed; else empty.
    pub reason: Cow<'static, str>,
    /// Its steps.
    pub cost: u64,
    /// Its CPU time.
    pub nanos: u64,
    /// Values for the first of its variant's [`measures`](crate::Variant::measures); the others are null.
    pub measures: Vec<Value>,
}

impl Outcome {
    /// A run that ended with `status` and has nothing more to say.
    pub fn new(key: RunKey, status: Status, cost: u64) -> Self {
        Self { key, status, reason: usual_reason(status).into(), cost, nanos: 0, measures: Vec::new() }
    }

    /// What is kept of `finish`: all but the answer.
    #[inline]
    pub fn of(key: RunKey, finish: Finish) -> Self {
        let Finish { status, reason, cost, time, measures, .. } = finish;
        Self { key, status, reason, cost, nanos: time.as_nanos() as u64, measures }
    }

    /// Its CPU time in seconds.
    #[inline]
    pub fn seconds(&self) -> f64 {
        self.nanos as f64 / 1e9
    }
}

/// The reason that a block need not spell out.
#[inline]
pub(crate) fn usual_reason(status: Status) -> &'static str {
    if status == Status::Unknown { "cutoff" } else { "" }
}
