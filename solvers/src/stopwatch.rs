//! The CPU time of a run, without a system call for the shortest ones.

use rustix::time::{ClockId, clock_gettime};
use std::time::{Duration, Instant};

/// Below this span the monotonic clock stands in for the thread's CPU clock.
const TRUSTED_SPAN: Duration = Duration::from_micros(250);

/// Times the runs of one thread.
#[derive(Clone, Debug)]
pub struct Stopwatch {
    /// Both clocks, read together shortly before `started`.
    reading: (Instant, Duration),
    started: Instant,
}

impl Stopwatch {
    pub fn new() -> Self {
        let reading = read_clocks();
        Self { reading, started: reading.0 }
    }

    #[inline]
    pub fn restart(&mut self) {
        self.started = Instant::now();
        if self.started - self.reading.0 > TRUSTED_SPAN {
            *self = Self::new();
        }
    }

    #[inline]
    pub fn elapsed(&self) -> Duration {
        let wall = self.started.elapsed();
        if wall <= TRUSTED_SPAN {
            return wall;
        }
        let cpu_at_start = self.reading.1 + (self.started - self.reading.0);
        read_clocks().1.saturating_sub(cpu_at_start).min(wall)
    }
}

fn read_clocks() -> (Instant, Duration) {
    let cpu = clock_gettime(ClockId::ThreadCPUTime);
    (Instant::now(), Duration::new(cpu.tv_sec as u64, cpu.tv_nsec as u32))
}
