//! The numbers of a campaign's rows, and the cell and variant that each stands for.

use crate::{Cell, Definition, Grid, Mode, Variant};
use std::cmp::Ordering;

/// The bits of an id that number the rows within a grid.
pub(crate) const INDEX_BITS: u32 = 40;

/// A row: a cell with a solver variant. It is the row's number in the first grid that has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId(pub u64);

impl RowId {
    fn new(grid: usize, index: u64) -> Self {
        Self((grid as u64) << INDEX_BITS | index)
    }

    /// The number of its grid in [`Definition::grids`].
    pub fn grid(self) -> usize {
        (self.0 >> INDEX_BITS) as usize
    }

    fn index(self) -> u64 {
        self.0 & ((1 << INDEX_BITS) - 1)
    }
}

impl Definition {
    /// Whether `row` lies in one of its grids. The methods below panic on any other.
    pub fn has(&self, row: RowId) -> bool {
        self.grids.get(row.grid()).is_some_and(|grid| row.index() < grid.indices())
    }

    /// The grid of `row`, with the numbers of its cell and variant there.
    #[inline]
    pub fn locate(&self, row: RowId) -> (&Grid, u64, usize) {
        let grid = &self.grids[row.grid()];
        let variants = grid.variants.len() as u64;
        (grid, row.index() / variants, (row.index() % variants) as usize)
    }

    /// The cell of `row`.
    pub fn cell(&self, row: RowId) -> Cell {
        let (grid, cell, _) = self.locate(row);
        Cell { only_soluble: grid.only_soluble(), ..grid.cells.cell(cell) }
    }

    /// The solver variant of `row`.
    #[inline]
    pub fn variant(&self, row: RowId) -> &Variant {
        let (grid, _, variant) = self.locate(row);
        &grid.variants[variant]
    }

    /// The row of a cell and a variant of grid number `grid`.
    pub fn row(&self, grid: usize, cell: u64, variant: usize) -> RowId {
        let own = &self.grids[grid];
        let in_earlier = self.grids[..grid].iter().enumerate().find_map(|(number, earlier)| {
            let cell = earlier.cells.find(&own.cells, cell).filter(|_| earlier.only_soluble() == own.only_soluble())?;
            let variant = earlier.variants.binary_search_by(|known| known.compare(&own.variants[variant])).ok()?;
            Some(RowId::new(number, cell * earlier.variants.len() as u64 + variant as u64))
        });
        in_earlier.unwrap_or(RowId::new(grid, cell * own.variants.len() as u64 + variant as u64))
    }

    /// The row whose runs screened the instances of `row`, if that keeps only soluble ones.
    pub fn screening_row(&self, row: RowId) -> Option<RowId> {
        let (grid, cell, _) = self.locate(row);
        let Mode::OnlySoluble { screening, .. } = grid.mode else { return None };
        Some(self.row(screening, cell, 0))
    }

    /// The order of a view's rows: by cell, then by variant. It does not depend on how the campaign grew.
    pub fn compare(&self, a: RowId, b: RowId) -> Ordering {
        if a.grid() == b.grid() {
            return a.cmp(&b);
        }
        let ((grid_a, cell_a, variant_a), (grid_b, cell_b, variant_b)) = (self.locate(a), self.locate(b));
        (grid_a.cells.compare(cell_a, &grid_b.cells, cell_b))
            .then(grid_a.only_soluble().cmp(&grid_b.only_soluble()))
            .then_with(|| grid_a.variants[variant_a].compare(&grid_b.variants[variant_b]))
    }
}
