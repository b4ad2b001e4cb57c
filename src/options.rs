//! Options that several commands share.

use std::num::NonZero;

/// More threads than any one machine has cores.
const MOST_THREADS: i64 = 4096;

#[derive(clap::Args, Clone, Copy)]
pub struct Threads {
    /// Solver threads [default: the cores that this process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
}

impl Threads {
    pub fn count(self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
    }
}
