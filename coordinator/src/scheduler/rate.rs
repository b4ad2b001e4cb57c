//! Runs a second, over about the last ten seconds.

use std::time::Duration;

const MEMORY_SECONDS: f64 = 10.0;

#[derive(Debug)]
pub struct Rate {
    since: Duration,
    updated: Duration,
    faded_runs: f64,
}

impl Rate {
    pub fn new(now: Duration) -> Self {
        Self { since: now, updated: now, faded_runs: 0.0 }
    }

    pub fn add(&mut self, now: Duration, runs: u64) {
        self.faded_runs = self.faded_runs * fading(now.saturating_sub(self.updated)) + runs as f64;
        self.updated = now;
    }

    pub fn per_second(&self, now: Duration) -> f64 {
        let faded_seconds = MEMORY_SECONDS * (1.0 - fading(now.saturating_sub(self.since)));
        self.faded_runs * fading(now.saturating_sub(self.updated)) / faded_seconds.max(1e-3)
    }
}

fn fading(age: Duration) -> f64 {
    (-age.as_secs_f64() / MEMORY_SECONDS).exp()
}
