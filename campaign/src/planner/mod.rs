//! Planners: from a campaign's definition and its finished runs to the runs wanted next.
//!
//! What they want depends only on which runs have finished and how, never on the order, so a campaign resumes from
//! its stored outcomes alone.

mod critical;
mod screening;
mod verdicts;

use crate::block::{Block, BlockWriter};
use crate::codec::Malformed;
use crate::{Definition, Mode, RowId, RowMap, RunKey, RunSet, Span};
use critical::CriticalPlanner;
use rustc_hash::FxHashMap;
use screening::ScreeningPlanner;
use solvers::Status;
use std::collections::BTreeSet;
use std::sync::Arc;
use verdicts::Verdicts;

/// A planner that has to see outcomes before it knows what it wants.
trait Adaptive: Send + Sync {
    /// Asks for the runs that follow from the verdicts so far.
    fn advance(&mut self, definition: &Definition, verdicts: &RowMap<Verdicts>, wishes: &mut Wishes);
    /// Whether it will ask for nothing more.
    fn is_finished(&self) -> bool;
}

#[derive(Default)]
struct Wishes {
    runs: Vec<(RowId, RunSet)>,
    /// The rows whose verdicts the planner waits for.
    awaited: Vec<RowId>,
}

#[derive(Clone, Debug, Default)]
struct RowProgress {
    done: RunSet,
    missing: RunSet,
}

/// The fresh outcomes among those that were offered.
#[derive(Debug, Default)]
pub struct Fresh {
    /// Those that are kept for good.
    pub sound: BlockWriter,
    /// The failed ones, which `retry` drops.
    pub failed: BlockWriter,
}

/// A campaign's numbers of runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Finished, the failed ones included.
    pub done: u64,
    /// Failed.
    pub failed: u64,
    /// Wanted and not finished.
    pub missing: u64,
}

/// Which runs of a campaign are finished, and which are still wanted.
pub struct Progress {
    definition: Arc<Definition>,
    rows: RowMap<RowProgress>,
    counts: Counts,
    /// The grids that have been asked what they want.
    planned_grids: usize,
    /// Kept only for a campaign with adaptive grids.
    verdicts: Option<RowMap<Verdicts>>,
    planners: Vec<Box<dyn Adaptive>>,
    waiting: FxHashMap<RowId, Vec<usize>>,
    woken: BTreeSet<usize>,
    unfinished_planners: usize,
}

impl Progress {
    /// A campaign with nothing done. [`Progress::record`] what is stored, then [`Progress::plan`].
    pub fn new(definition: Arc<Definition>) -> Self {
        let adaptive = |mode: &Mode| matches!(mode, Mode::OnlySoluble { .. } | Mode::Critical { .. });
        Self {
            verdicts: definition.grids.iter().any(|grid| adaptive(&grid.mode)).then(RowMap::default),
            definition,
            rows: RowMap::default(),
            counts: Counts::default(),
            planned_grids: 0,
            planners: Vec::new(),
            waiting: FxHashMap::default(),
            woken: BTreeSet::new(),
            unfinished_planners: 0,
        }
    }

    /// The campaign.
    pub fn definition(&self) -> &Arc<Definition> {
        &self.definition
    }

    /// Its numbers of runs.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The number of its runs in the end, once that is known.
    pub fn total(&self) -> Option<u64> {
        (self.unfinished_planners == 0).then_some(self.counts.done + self.counts.missing)
    }

    /// Those of `runs` that are wanted and not finished.
    pub fn missing_among(&self, row: RowId, runs: &RunSet) -> RunSet {
        self.rows.get(row).map(|progress| progress.missing.intersection(runs)).unwrap_or_default()
    }

    /// Each row that has runs, with the number of its finished ones and the first that is missing.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (RowId, u64, Option<RunKey>)> {
        let rows = self.rows.iter().map(|(row, progress)| (row, progress.done.count(), progress.missing.first()));
        rows.filter(|(_, done, first_missing)| *done > 0 || first_missing.is_some())
    }

    /// Takes note of a stored block. A run that is stored twice is an error.
    pub fn record(&mut self, block: &Block, failed: bool) -> Result<(), Malformed> {
        let runs = block.runs();
        if !self.definition.has(block.row) || !self.rows.entry(block.row).done.intersection(&runs).is_empty() {
            return Err(Malformed);
        }
        self.finish(block, &runs)?;
        self.counts.failed += if failed { block.count.into() } else { 0 };
        Ok(())
    }

    /// Moves the outcomes of `block` that are wanted and new to `fresh`, and returns their number and CPU time.
    pub fn accept(&mut self, block: &Block, fresh: &mut Fresh) -> Result<(u64, u64), Malformed> {
        let runs = self.missing_among(block.row, &block.runs());
        let (mut failed, mut nanos) = (false, 0u64);
        block.for_each(|outcome| {
            failed |= outcome.status == Status::Failed;
            nanos = nanos.saturating_add(outcome.nanos);
        })?;
        let count = runs.count();
        if count == 0 {
            return Ok((0, 0));
        }
        if count == u64::from(block.count) && !failed {
            fresh.sound.append(block);
        } else {
            block.for_each(|outcome| match outcome.status {
                _ if !runs.contains(outcome.key) => nanos = nanos.saturating_sub(outcome.nanos),
                Status::Failed => {
                    self.counts.failed += 1;
                    fresh.failed.push(block.row, outcome);
                }
                _ => fresh.sound.push(block.row, outcome),
            })?;
        }
        self.counts.missing -= count;
        self.finish(block, &runs)?;
        Ok((count, nanos))
    }

    fn finish(&mut self, block: &Block, runs: &RunSet) -> Result<(), Malformed> {
        let progress = self.rows.entry(block.row);
        progress.done = progress.done.union(runs);
        progress.missing = progress.missing.without(runs);
        self.counts.done += runs.count();
        if let Some(verdicts) = self.verdicts.as_mut().filter(|_| block.first.run == 0) {
            let verdicts = verdicts.entry(block.row);
            block.for_each(|outcome| verdicts.note(outcome))?;
            self.woken.extend(self.waiting.remove(&block.row).unwrap_or_default());
        }
        Ok(())
    }

    /// Asks the planners, and tells `wanted` of each run that has become missing since the last call.
    pub fn plan(&mut self, mut wanted: impl FnMut(RowId, RunSet)) {
        while self.planned_grids < self.definition.grids.len() {
            self.plan_grid(self.planned_grids, &mut wanted);
            self.planned_grids += 1;
        }
        while let Some(number) = self.woken.pop_first() {
            let (planner, mut wishes) = (&mut self.planners[number], Wishes::default());
            let Some(verdicts) = self.verdicts.as_ref().filter(|_| !planner.is_finished()) else { continue };
            planner.advance(&self.definition, verdicts, &mut wishes);
            self.unfinished_planners -= usize::from(planner.is_finished());
            for row in wishes.awaited {
                let waiting = self.waiting.entry(row).or_default();
                waiting.extend((!waiting.contains(&number)).then_some(number));
            }
            wishes.runs.into_iter().for_each(|(row, runs)| self.want(row, &runs, &mut wanted));
        }
    }

    fn plan_grid(&mut self, number: usize, wanted: &mut impl FnMut(RowId, RunSet)) {
        let definition = self.definition.clone();
        let grid = &definition.grids[number];
        let screener = if let Mode::OnlySoluble { screening, .. } = grid.mode { screening } else { number };
        // Nobody may be able to run an old revision any more, so its rows stay as they are.
        if [number, screener].iter().any(|&grid| !definition.is_newest(&definition.grids[grid].variants[0])) {
            return;
        }
        let whole = RunSet::from(Span::new(0..grid.instances, 0..grid.runs));
        for cell in (0..grid.cell_count()).map(|number| grid.cell_index(number)) {
            let variants = 0..grid.variants.len();
            match grid.mode {
                Mode::Screening => return,
                Mode::All | Mode::Race { .. } => {
                    variants.for_each(|variant| self.want(definition.row(number, cell, variant), &whole, wanted));
                }
                Mode::OnlySoluble { screening, max_screened } => {
                    self.start(ScreeningPlanner::new(number, cell, definition.row(screening, cell, 0), max_screened));
                }
                Mode::Critical { axis, .. } => {
                    let Some(search) = grid.search(cell).map(Arc::new) else { continue };
                    variants.for_each(|variant| self.start(CriticalPlanner::new(number, axis, cell, variant, &search)));
                }
            }
        }
    }

    fn start(&mut self, planner: impl Adaptive + 'static) {
        self.woken.insert(self.planners.len());
        self.planners.push(Box::new(planner));
        self.unfinished_planners += 1;
    }

    fn want(&mut self, row: RowId, runs: &RunSet, wanted: &mut impl FnMut(RowId, RunSet)) {
        let progress = self.rows.entry(row);
        let new = runs.without(&progress.done).without(&progress.missing);
        if !new.is_empty() {
            progress.missing = progress.missing.union(&new);
            self.counts.missing += new.count();
            wanted(row, new);
        }
    }
}
