//! Options that several commands share.

use problems::text::{grouped, parse_count, parse_duration};
use solvers::Limits;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::time::Duration;

/// More threads than any one machine has cores.
pub const MOST_THREADS: u16 = 4096;

#[derive(clap::Args, Clone, Copy)]
pub struct Threads {
    /// Solver threads [default: the cores that this process may use]
    #[arg(long, value_name = "N", value_parser = count_within(1..=MOST_THREADS))]
    pub threads: Option<u16>,
}

impl Threads {
    pub fn count(self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Seed {
    /// The seed of all random choices
    #[arg(id = "seed", long, value_name = "S", default_value = "0", value_parser = parse_count)]
    pub value: u64,
}

/// The limits of a single run.
#[derive(clap::Args, Clone, Copy)]
pub struct RunLimits {
    /// Give up after this many of the solver's steps
    #[arg(long, value_name = "STEPS", value_parser = parse_count)]
    cutoff: Option<u64>,
    /// Give up after this much CPU time, such as 500ms, 10s or 2h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,
}

impl From<RunLimits> for Limits {
    fn from(RunLimits { cutoff, timeout }: RunLimits) -> Self {
        Self { cutoff, timeout }
    }
}

/// A parser of the counts in `range`, which also reads `1e3` and `1_000`.
pub fn count_within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: Copy + PartialOrd + TryFrom<u64> + Into<u64>,
{
    move |text| {
        let count = T::try_from(parse_count(text)?).ok().filter(|count| range.contains(count));
        let [least, most] = [range.start(), range.end()].map(|&end| grouped(end.into()));
        count.ok_or_else(|| format!("write a number from {least} to {most}"))
    }
}
