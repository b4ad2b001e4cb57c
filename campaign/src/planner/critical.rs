//! `vars = "critical"`: plays the rounds of the adaptive search on one curve.

use super::{Adaptive, Verdicts, Wishes};
use crate::crossing::{Point, Search};
use crate::{Definition, RowId, RowMap, Span};
use solvers::Status;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct CriticalPlanner {
    grid: usize,
    axis: usize,
    first_cell: u64,
    variant: usize,
    search: Arc<Search>,
    /// By place on the axis.
    probes: BTreeMap<u64, Probe>,
    finished: bool,
}

struct Probe {
    row: RowId,
    asked: u32,
    /// Only the instances that this search asked for: another grid may have run more of the row.
    point: Point,
}

impl Probe {
    fn counted(&self) -> u32 {
        self.point.soluble + self.point.insoluble + self.point.undecided
    }

    fn count(&mut self, verdicts: &Verdicts) {
        for instance in self.counted()..self.asked.min(verdicts.unbroken()) {
            match verdicts.status(instance) {
                Status::Soluble => self.point.soluble += 1,
                Status::Insoluble => self.point.insoluble += 1,
                Status::Unknown | Status::Failed => self.point.undecided += 1,
            }
        }
    }
}

impl CriticalPlanner {
    pub fn new(grid: usize, axis: usize, first_cell: u64, variant: usize, search: &Arc<Search>) -> Self {
        Self { grid, axis, first_cell, variant, search: search.clone(), probes: BTreeMap::new(), finished: false }
    }

    /// Asks for the next round, and says whether there is one.
    fn next_round(&mut self, definition: &Definition, wishes: &mut Wishes) -> bool {
        let grid = &definition.grids[self.grid];
        let axis = &grid.cells.axes[self.axis];
        let points: Vec<Point> = self.probes.values().map(|probe| probe.point).collect();
        let mut grew = false;
        for (x, instances) in self.search.next_round(&points) {
            let place = axis.nearest(x);
            let cell = self.first_cell + place * grid.cells.stride(self.axis);
            let probe = self.probes.entry(place).or_insert_with(|| Probe {
                row: definition.row(self.grid, cell, self.variant),
                asked: 0,
                point: Point { x: axis.value(place).number().unwrap_or(x), soluble: 0, insoluble: 0, undecided: 0 },
            });
            if instances > probe.asked {
                (probe.asked, grew) = (instances, true);
                wishes.runs.push((probe.row, Span::new(0..instances, 0..grid.runs).into()));
            }
        }
        grew
    }
}

impl Adaptive for CriticalPlanner {
    fn advance(&mut self, definition: &Definition, verdicts: &RowMap<Verdicts>, wishes: &mut Wishes) {
        while wishes.awaited.is_empty() && !self.finished {
            for probe in self.probes.values_mut() {
                verdicts.get(probe.row).into_iter().for_each(|verdicts| probe.count(verdicts));
                wishes.awaited.extend((probe.counted() < probe.asked).then_some(probe.row));
            }
            self.finished = wishes.awaited.is_empty() && !self.next_round(definition, wishes);
        }
    }

    fn is_finished(&self) -> bool {
        self.finished
    }
}
