//! `only = "soluble"`: screens a cell's instances in order, and passes the soluble ones on.

use super::{Adaptive, Verdicts, Wishes};
use crate::{Definition, RowId, RowMap, RunSet, Span};
use solvers::Status;

pub struct ScreeningPlanner {
    grid: usize,
    cell: u64,
    screening: RowId,
    max_screened: u32,
    seen: u32,
    kept: u32,
    finished: bool,
}

impl ScreeningPlanner {
    pub fn new(grid: usize, cell: u64, screening: RowId, max_screened: u32) -> Self {
        Self { grid, cell, screening, max_screened, seen: 0, kept: 0, finished: false }
    }
}

impl Adaptive for ScreeningPlanner {
    fn advance(&mut self, definition: &Definition, verdicts: &RowMap<Verdicts>, wishes: &mut Wishes) {
        let grid = &definition.grids[self.grid];
        let mut soluble = Vec::new();
        if let Some(verdicts) = verdicts.get(self.screening) {
            while self.seen < verdicts.unbroken().min(self.max_screened) && self.kept < grid.instances {
                if verdicts.status(self.seen) == Status::Soluble {
                    soluble.push(self.seen);
                    self.kept += 1;
                }
                self.seen += 1;
            }
        }
        let runs = RunSet::of_instances(soluble, 0..grid.runs);
        let rows = (0..grid.variants.len()).map(|variant| definition.row(self.grid, self.cell, variant));
        wishes.runs.extend(rows.map(|row| (row, runs.clone())));

        // Only as many as are needed if all of them are soluble: so no instance is screened by the luck of timing.
        let needed = self.seen.saturating_add(grid.instances - self.kept).min(self.max_screened);
        wishes.runs.push((self.screening, Span::new(0..needed, 0..1).into()));
        wishes.awaited.push(self.screening);
        self.finished = needed == self.seen;
    }

    fn is_finished(&self) -> bool {
        self.finished
    }
}
