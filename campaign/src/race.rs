//! A race as a campaign: one file, and a variant for each entry of its plan.

use crate::{Axis, Cells, Definition, File, Grid, Mode, Origin, Variant};
use problems::{Kind, Problem};
use solvers::Limits;
use solvers::race::{Entry, Plan};
use std::time::Duration;

/// The last measures of a race's member: when it was handed out and when it ended, from the race's start.
pub const TIMELINE: [&str; 2] = ["started_seconds", "ended_seconds"];

impl Definition {
    /// The race of `plan` on `problem`, whose instance is that of `file`.
    pub fn of_race(name: String, file: File, problem: Problem, plan: &Plan, timeout: Option<Duration>) -> Self {
        let variant = |entry: &Entry| {
            let mut variant = Variant::new(entry.spec.clone(), Limits { cutoff: entry.cutoff, timeout: None });
            variant.seed = Some(entry.seed);
            variant.measures.extend(TIMELINE.map(String::from));
            variant
        };
        let parts = (0..plan.entries.len()).filter(|&entry| plan.entries[entry].is_part).collect();
        let origin = Origin::Files(problem.instance.kind(), vec![file]);
        let grid = Grid {
            cells: Cells { origin, axes: vec![Axis::List(vec![problem.k.into()])] },
            variants: plan.entries.iter().map(variant).collect(),
            instances: 1,
            runs: 1,
            mode: Mode::Race { at_once: plan.at_once, parts, timeout },
        };
        Self { name, seed: 0, grids: vec![grid], sources: Vec::new() }
    }

    /// The grid of a race.
    pub fn race(&self) -> Option<&Grid> {
        self.grids.first().filter(|grid| matches!(grid.mode, Mode::Race { .. }))
    }

    /// The plan of a race, and its timeout. The number of an entry is the id of its row.
    pub fn race_plan(&self) -> Option<(Plan, Option<Duration>)> {
        let Grid { variants, mode: Mode::Race { at_once, parts, timeout }, .. } = self.race()? else { return None };
        let entry = |(number, variant): (usize, &Variant)| Entry {
            spec: variant.spec.clone(),
            seed: variant.seed.unwrap_or_default(),
            cutoff: variant.limits.cutoff,
            is_part: parts.binary_search(&number).is_ok(),
        };
        Some((Plan { entries: variants.iter().enumerate().map(entry).collect(), at_once: *at_once }, *timeout))
    }

    /// Whether it is a race for the fewest terms, whose members share their formulas and bounds.
    pub fn minimizes(&self) -> bool {
        self.race().is_some_and(|race| race.cells.origin.kind() == Kind::Examples && race.cells.cell(0).k().is_none())
    }
}
