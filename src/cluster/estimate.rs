//! What a campaign will cost, from a few of its runs on this machine.

use super::CampaignFile;
use campaign::{Executor, Mode, Progress, RowId, RunKey, RunSet};
use problems::rng::Rng;
use solvers::{Control, Status};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const MOST_SAMPLES: u64 = 2000;
/// The sample ends after this long, and a run that is still going counts with the time that it has had.
const SAMPLE_TIME: Duration = Duration::from_millis(1500);

pub struct Estimate {
    /// A curve of an adaptive search counts as one.
    pub cells: u64,
    /// The runs that are wanted from the start.
    pub first_runs: u64,
    /// All runs, unless screening or an adaptive search will ask for more.
    pub runs: Option<u64>,
    pub sampled: u64,
    /// For `first_runs`; unknown if no sampled run could take place here.
    pub cpu_seconds: Option<f64>,
    /// Whether a run was cut short or more will be wanted.
    pub is_lower_bound: bool,
}

pub fn estimate(campaign: &CampaignFile) -> Estimate {
    let definition = Arc::new(campaign.definition.clone());
    let (mut progress, mut wanted, mut first_runs) = (Progress::new(definition.clone()), Vec::new(), 0);
    progress.plan(|row, runs| {
        first_runs += runs.count();
        wanted.push((first_runs, row, runs));
    });
    let mut products: Vec<&campaign::Grid> = Vec::new();
    for grid in definition.grids.iter().filter(|grid| grid.mode != Mode::Screening) {
        products.extend((!products.iter().any(|other| other.cells == grid.cells)).then_some(grid));
    }

    let (control, (finished, deadline)) = (Control::default(), mpsc::channel::<()>());
    let mut executor = Executor::new(definition.clone(), Arc::new(campaign.uploads.clone()), control.clone(), None);
    std::thread::spawn(move || {
        (deadline.recv_timeout(SAMPLE_TIME) == Err(RecvTimeoutError::Timeout)).then(|| control.cancel())
    });
    let (mut rng, mut sampled, mut time, mut cut_short) = (Rng::new(0), 0, Duration::ZERO, false);
    for _ in 0..MOST_SAMPLES.min(first_runs) {
        let ((row, key), started) = (run_number(&wanted, rng.below(first_runs as usize) as u64), Instant::now());
        let finish = executor.run(row, key);
        if finish.as_ref().is_none_or(|finish| finish.status != Status::Failed) {
            (sampled, time) = (sampled + 1, time + started.elapsed());
        }
        if finish.is_none() {
            cut_short = started.elapsed() > SAMPLE_TIME / 10;
            break;
        }
    }
    drop(finished);
    Estimate {
        cells: products.iter().map(|grid| grid.cell_count()).sum(),
        first_runs,
        runs: progress.total(),
        sampled,
        cpu_seconds: (sampled > 0).then(|| time.as_secs_f64() / sampled as f64 * first_runs as f64),
        is_lower_bound: cut_short || progress.total().is_none(),
    }
}

/// Run `number` among `wanted`, whose items start with the count of runs up to their end.
fn run_number(wanted: &[(u64, RowId, RunSet)], number: u64) -> (RowId, RunKey) {
    let (end, row, runs) = &wanted[wanted.partition_point(|(end, ..)| *end <= number)];
    let mut later = runs.clone();
    later.take_first(runs.count() - (end - number));
    (*row, later.first().unwrap_or_default())
}
