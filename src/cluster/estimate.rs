//! What a campaign will cost, from a few of its runs on this machine.

use super::CampaignFile;
use campaign::{Definition, Executor, Grid, Mode, Progress, RowId, RunKey, RunSet};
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

/// Runs of one row, after the count of all runs up to their end.
type Wanted = (u64, RowId, RunSet);

#[derive(Default)]
struct Sample {
    runs: u64,
    time: Duration,
    is_cut_short: bool,
}

pub fn estimate(campaign: &CampaignFile) -> Estimate {
    let definition = Arc::new(campaign.definition.clone());
    let (mut progress, mut wanted, mut first_runs) = (Progress::new(definition.clone()), Vec::new(), 0);
    progress.plan(|row, runs| {
        first_runs += runs.count();
        wanted.push((first_runs, row, runs));
    });
    let control = Control::default();
    let mut executor = Executor::new(definition, Arc::new(campaign.uploads.clone()), control.clone(), None);
    let (_sampling, ended) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        if ended.recv_timeout(SAMPLE_TIME) == Err(RecvTimeoutError::Timeout) {
            control.cancel();
        }
    });
    let sample = sample(&mut executor, &wanted, first_runs);
    Estimate {
        cells: count_cells(&campaign.definition),
        first_runs,
        runs: progress.total(),
        sampled: sample.runs,
        cpu_seconds: (sample.runs > 0).then(|| sample.time.as_secs_f64() / sample.runs as f64 * first_runs as f64),
        is_lower_bound: sample.is_cut_short || progress.total().is_none(),
    }
}

/// Cells that several solvers share count once.
fn count_cells(definition: &Definition) -> u64 {
    let mut distinct: Vec<&Grid> = Vec::new();
    for grid in definition.grids.iter().filter(|grid| grid.mode != Mode::Screening) {
        if distinct.iter().all(|other| other.cells != grid.cells) {
            distinct.push(grid);
        }
    }
    distinct.iter().map(|grid| grid.cell_count()).sum()
}

/// Times runs that are drawn from the `count` wanted ones, until `executor` is cancelled.
fn sample(executor: &mut Executor, wanted: &[Wanted], count: u64) -> Sample {
    let (mut rng, mut sample) = (Rng::new(0), Sample::default());
    for _ in 0..MOST_SAMPLES.min(count) {
        let (row, key) = run_number(wanted, rng.below(count as usize) as u64);
        let started = Instant::now();
        let finish = executor.run(row, key);
        if finish.as_ref().is_none_or(|finish| finish.status != Status::Failed) {
            sample.runs += 1;
            sample.time += started.elapsed();
        }
        if finish.is_none() {
            sample.is_cut_short = started.elapsed() > SAMPLE_TIME / 10;
            break;
        }
    }
    sample
}

fn run_number(wanted: &[Wanted], number: u64) -> (RowId, RunKey) {
    let (end, row, runs) = &wanted[wanted.partition_point(|(end, ..)| *end <= number)];
    let mut later = runs.clone();
    later.take_first(runs.count() - (end - number));
    (*row, later.first().unwrap_or_default())
}
