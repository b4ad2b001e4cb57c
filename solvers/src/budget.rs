//! The steps and time that a run may spend. Solvers read no clock: they ask here.

use crate::Control;
use crate::stopwatch::Stopwatch;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// The limits of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// The most steps.
    pub cutoff: Option<u64>,
    /// The most CPU time.
    pub timeout: Option<Duration>,
}

impl Limits {
    /// No limit.
    pub const NONE: Self = Self { cutoff: None, timeout: None };
}

/// Why a search ended without a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Its steps are spent.
    Cutoff,
    /// Its time is spent.
    Timeout,
    /// It has nothing left to try, which proves nothing about the whole instance.
    Exhausted,
    /// Nobody wants its result any more.
    Cancelled,
    /// It cannot go on, for this reason.
    Failed(Box<str>),
}

/// Counts the steps of a run and tells it when to stop.
#[derive(Clone, Debug)]
pub struct Budget {
    steps: u64,
    cutoff: u64,
    /// The run's own cutoff, which [`Budget::narrow`] leaves alone.
    limit: u64,
    control: Control,
    timeout: Option<Duration>,
    stopwatch: Stopwatch,
    charged: Duration,
    ticking: Option<Arc<Control>>,
}

impl Budget {
    /// A budget for a run that starts now on this thread.
    pub fn new(limits: Limits, control: Control) -> Self {
        let (stopwatch, charged) = (Stopwatch::new(), Duration::ZERO);
        let mut budget =
            Self { steps: 0, cutoff: 0, limit: 0, control, timeout: None, stopwatch, charged, ticking: None };
        budget.restart(limits);
        budget
    }

    #[inline]
    pub(crate) fn restart(&mut self, limits: Limits) {
        self.steps = 0;
        self.cutoff = limits.cutoff.unwrap_or(u64::MAX);
        self.limit = self.cutoff;
        self.timeout = limits.timeout;
        self.charged = Duration::ZERO;
        if limits.timeout.is_some() != self.ticking.is_some() {
            self.ticking = limits.timeout.map(|_| self.control.start_ticking());
        }
        self.stopwatch.restart();
    }

    /// Takes one step, and returns its number from 1.
    #[inline(always)]
    pub fn spend(&mut self) -> Result<u64, Stop> {
        self.spend_many(1)
    }

    /// Takes `steps` at once. If they pass the cutoff, the cost is the cutoff.
    #[inline(always)]
    pub fn spend_many(&mut self, steps: u64) -> Result<u64, Stop> {
        self.poll()?;
        self.record(steps)
    }

    /// Counts `steps` that are already taken, even if the run's time is up.
    #[inline(always)]
    pub fn record(&mut self, steps: u64) -> Result<u64, Stop> {
        if steps > self.steps_left() {
            self.steps = self.cutoff;
            return Err(Stop::Cutoff);
        }
        self.steps += steps;
        Ok(self.steps)
    }

    /// Obeys timeouts, cancellation and parking without taking a step. Call it at least once a millisecond.
    #[inline(always)]
    pub fn poll(&mut self) -> Result<(), Stop> {
        if self.control.needs_attention() { self.attend() } else { Ok(()) }
    }

    #[cold]
    fn attend(&mut self) -> Result<(), Stop> {
        self.control.attend();
        if self.control.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(Stop::Timeout)
        } else {
            Ok(())
        }
    }

    /// The steps taken so far.
    #[inline(always)]
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The steps left before the cutoff.
    #[inline(always)]
    pub fn steps_left(&self) -> u64 {
        self.cutoff - self.steps
    }

    /// Whether the run's own steps are spent, and not only those of a [`Budget::narrow`].
    pub fn is_spent(&self) -> bool {
        self.steps == self.limit
    }

    /// Allows at most `steps` more, until the result is given to [`Budget::restore`].
    #[must_use]
    #[inline]
    pub fn narrow(&mut self, steps: u64) -> u64 {
        let narrowed = self.cutoff.min(self.steps.saturating_add(steps));
        std::mem::replace(&mut self.cutoff, narrowed)
    }

    /// Ends a [`Budget::narrow`]. A [`Stop::Cutoff`] in between was the run's own only if no steps are left now.
    #[inline]
    pub fn restore(&mut self, outer: u64) {
        self.cutoff = outer;
    }

    /// Adds CPU time that the run spent outside this thread.
    pub fn charge(&mut self, time: Duration) {
        self.charged += time;
    }

    /// The CPU time spent so far.
    #[inline]
    pub fn time(&self) -> Duration {
        self.stopwatch.elapsed() + self.charged
    }

    /// The CPU time left, if it is limited.
    pub fn time_left(&self) -> Option<Duration> {
        self.timeout.map(|timeout| timeout.saturating_sub(self.time()))
    }

    /// The signals that this run obeys.
    pub fn control(&self) -> &Control {
        &self.control
    }
}
