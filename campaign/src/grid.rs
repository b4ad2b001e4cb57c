//! The cells of one problem by the variants of one solver.

use crate::crossing::Search;
use crate::{Cells, Origin, Variant};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How a grid decides which runs it wants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The first `instances` of every cell.
    All,
    /// None of its own: it holds the rows that screen for [`Mode::OnlySoluble`] grids.
    Screening,
    /// The first `instances` of every cell that the default solver finds soluble.
    OnlySoluble {
        /// The number of the grid that screens the same cells.
        screening: usize,
        /// The most instances to screen in a cell.
        max_screened: u32,
    },
    /// What an adaptive search for the crossing of each curve asks for.
    Critical {
        /// The number of the axis along which it searches.
        axis: usize,
        /// The half-width of the interval at which it stops, as a share of the crossing.
        precision: f64,
        /// The most instances for one curve.
        max_instances: u64,
    },
    /// One run of each variant, in their order, until the instance is decided.
    Race {
        /// How many must run at the same time, even on fewer threads.
        at_once: usize,
        /// Which variants are the parts of one proof.
        parts: Vec<usize>,
        /// The wall time after which it gives up.
        timeout: Option<Duration>,
    },
}

/// The cells of one problem with the variants of one solver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// The cells.
    pub cells: Cells,
    /// The variants; sorted, except in a race.
    pub variants: Vec<Variant>,
    /// Instances a cell.
    pub instances: u32,
    /// Runs an instance.
    pub runs: u32,
    /// Which runs it wants.
    pub mode: Mode,
}

impl Grid {
    pub(crate) fn only_soluble(&self) -> bool {
        matches!(self.mode, Mode::OnlySoluble { .. })
    }

    pub(crate) fn indices(&self) -> u64 {
        self.cells.count().saturating_mul(self.variants.len() as u64)
    }

    /// The number of its cells, counting a whole adaptive curve as one.
    pub fn cell_count(&self) -> u64 {
        match self.mode {
            Mode::Critical { axis, .. } => self.cells.count() / self.cells.axes[axis].count(),
            _ => self.cells.count(),
        }
    }

    /// The number of its cell `number` of [`Grid::cell_count`]; for a curve, that of its first cell.
    pub(crate) fn cell_index(&self, number: u64) -> u64 {
        let Mode::Critical { axis, .. } = self.mode else { return number };
        let stride = self.cells.stride(axis);
        number / stride * stride * self.cells.axes[axis].count() + number % stride
    }

    /// The adaptive search of the curve through cell `index`, in a [`Mode::Critical`] grid.
    pub fn search(&self, index: u64) -> Option<Search> {
        let (&Mode::Critical { axis, precision, max_instances }, Origin::Family(family)) =
            (&self.mode, &self.cells.origin)
        else {
            return None;
        };
        let (values, mut params) = (&self.cells.axes[axis], self.cells.cell(index).params);
        let mut possible = |&place: &u64| {
            params.set(family.control, values.value(place));
            (family.prepare)(&params).is_ok()
        };
        // Generators refuse only a few values at the low end, and everything above some size.
        let first = (0..values.count().min(64)).find(&mut possible)?;
        let last =
            std::iter::successors(Some(values.count() - 1), |place| Some(place / 2).filter(|&half| half > first))
                .find(possible)
                .unwrap_or(first);
        let [low, high] = [first, last].map(|place| values.value(place).number().unwrap_or_default());
        // More variables make room for a formula; more clauses or edges take it away.
        let rising = family.control == "vars";
        let (whole_numbers, start) = (values.value(0).count().is_some(), if rising { 4.0f64 } else { 1.0 });
        Some(Search { whole_numbers, low, high, start: start.clamp(low, high), rising, precision, max_instances })
    }
}
