//! A coordinator and workers as real processes, on loopback.

mod control;
mod faults;
mod files;
mod safety;

use crate::support::{Lab, Running, eventually};
use serde_json::Value;

pub const CLIENT: &str = "--access phasesweep-store/client.access";
pub const WORKER: &str = "--access phasesweep-store/worker.access";

impl Lab {
    /// A coordinator of the default store that listens.
    pub fn coordinator(&self, flags: &str) -> Running {
        let coordinator = self.start(&format!("coordinator --listen 127.0.0.1:0 {flags}"));
        eventually("the coordinator listens", || coordinator.stderr().contains("listening").then_some(()));
        coordinator
    }

    /// A worker with one thread, which may not have connected yet.
    pub fn worker(&self, flags: &str) -> Running {
        self.start(&format!("worker {WORKER} --threads 1 {flags}"))
    }

    /// The `workers` table, as soon as it `is_awaited`.
    #[track_caller]
    pub fn workers_when(&self, is_awaited: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        eventually("the workers are as awaited", || {
            Some(self.rows(&format!("workers {CLIENT}"))).filter(|rows| is_awaited(rows))
        })
    }

    /// Waits until exactly so many threads have a lease.
    #[track_caller]
    pub fn await_busy_threads(&self, count: u64) {
        self.workers_when(|workers| {
            workers.iter().filter_map(|worker| worker["busy_threads"].as_u64()).sum::<u64>() == count
        });
    }
}
