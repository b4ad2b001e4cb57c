//! The sizes that a campaign may have, and the check of a definition that came from outside.

use crate::row_id::INDEX_BITS;
use crate::{Axis, Definition, Grid, Mode};
use problems::params::Parameter;
use problems::text::{grouped, quote};

/// The most rows (cells times solver variants) of one campaign.
pub const MOST_ROWS: u64 = 4_000_000;
/// The most runs of one grid.
const MOST_RUNS: u64 = 1_000_000_000_000;
/// The most pairs of a problem and a solver, over all files sent under one name.
const MOST_GRIDS: usize = 10_000;
/// What one adaptive search counts for against [`MOST_ROWS`].
const ROWS_OF_A_SEARCH: u64 = 100;

impl Definition {
    /// Refuses a bad name, a malformed grid, and a campaign past the limits.
    pub fn check(&self) -> Result<(), String> {
        let name = &self.name;
        if name.trim().is_empty() || name.len() > 250 || name.contains(char::is_control) {
            return Err(format!("{} is no name; use 1 to 250 bytes, without control characters", quote(name)));
        }
        limit_grids(self.grids.len())?;
        let mut grids = self.grids.iter().enumerate();
        if !grids.all(|(number, grid)| grid.is_sound(&self.grids[..number])) {
            return Err("the campaign's definition is malformed".into());
        }
        // A grid that an extension repeats is counted once. Finding those takes time, and seldom matters.
        limit_size(&self.grids).or_else(|_| {
            self.grids.iter().try_for_each(|grid| limit_size([grid]))?;
            let is_repeated = |number: usize| self.grids[number + 1..].iter().any(|it| it.covers(&self.grids[number]));
            limit_size((0..self.grids.len()).filter(|&number| !is_repeated(number)).map(|number| &self.grids[number]))
        })
    }
}

/// The size of some grids together.
#[derive(Default)]
pub(crate) struct Size {
    grids: usize,
    rows: u64,
}

impl Size {
    /// Counts in `grid`, or says which limit that passes.
    pub fn add(&mut self, grid: &Grid) -> Result<(), String> {
        let weight = if matches!(grid.mode, Mode::Critical { .. }) { ROWS_OF_A_SEARCH } else { 1 };
        let rows = grid.cell_count().saturating_mul(grid.variants.len() as u64 * weight);
        let runs = rows.saturating_mul(u64::from(grid.instances) * u64::from(grid.runs));
        (self.grids, self.rows) = (self.grids + 1, self.rows.saturating_add(rows));
        limit_grids(self.grids)?;
        limit(self.rows, MOST_ROWS, "rows (cells times solver variants)")?;
        limit(runs, MOST_RUNS, "runs")
    }
}

fn limit_size<'a>(grids: impl IntoIterator<Item = &'a Grid>) -> Result<(), String> {
    let mut size = Size::default();
    grids.into_iter().try_for_each(|grid| size.add(grid))
}

fn limit_grids(count: usize) -> Result<(), String> {
    if count > MOST_GRIDS {
        return Err(format!("the campaign has more than {MOST_GRIDS} pairs of a problem and a solver; split it"));
    }
    Ok(())
}

fn limit(count: u64, most: u64, what: &str) -> Result<(), String> {
    if count > most {
        let (count, most) = (grouped(count), grouped(most));
        return Err(format!("the campaign has at least {count} {what}, and the limit is {most}; split or coarsen it"));
    }
    Ok(())
}

impl Grid {
    fn is_sound(&self, earlier: &[Grid]) -> bool {
        let mode_fits = match self.mode {
            Mode::OnlySoluble { screening, .. } => earlier.get(screening).is_some_and(|grid| grid.cells == self.cells),
            Mode::Critical { axis, .. } => axis < self.cells.axes.len(),
            Mode::Race { .. } => earlier.is_empty() && (self.cells.count(), self.instances, self.runs) == (1, 1, 1),
            _ => true,
        };
        let declared = self.cells.origin.parameters();
        let axis_fits = |(axis, parameter): (&Axis, &Parameter)| {
            let ends = [0, axis.count() - 1].map(|place| axis.value(place));
            ends.iter().all(|end| end.is_null() || parameter.parse(&end.to_string()).is_ok())
        };
        mode_fits
            && (1..1 << INDEX_BITS).contains(&self.indices())
            && self.cells.axes.len() == declared.len()
            && self.cells.axes.iter().zip(declared).all(axis_fits)
    }

    /// Whether it has the same variants as `small`, and all of its cells.
    fn covers(&self, small: &Grid) -> bool {
        let axes = || self.cells.axes.iter().zip(&small.cells.axes);
        self.mode == small.mode
            && self.variants == small.variants
            && self.cells.origin == small.cells.origin
            && small.cells.count() <= MOST_ROWS
            && axes().all(|(large, small)| small.values().all(|value| large.place(&value).is_some()))
    }
}
