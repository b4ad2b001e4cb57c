//! What a campaign asks for: grids of cells by solver variants.

use crate::crossing::Search;
use crate::{Cell, Cells, File, Origin};
use problems::text::{grouped, quote};
use serde::{Deserialize, Serialize};
use solvers::{Limits, Spec};
use std::cmp::Ordering;
use std::time::Duration;

/// The most rows (cells times solver variants) of one campaign.
pub const MOST_ROWS: u64 = 4_000_000;
/// The most runs of one campaign.
pub const MOST_RUNS: u64 = 1_000_000_000_000;
/// The most pairs of a problem and a solver, over all files sent under one name.
const MOST_GRIDS: usize = 10_000;
/// What one adaptive search counts for against [`MOST_ROWS`].
const ROWS_OF_A_SEARCH: u64 = 100;
const INDEX_BITS: u32 = 40;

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

/// Everything about a run, other than its instance and number, that can change its outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    /// The solver and its parameters.
    #[serde(serialize_with = "with_defaults")]
    pub spec: Spec,
    /// Its cutoff and timeout.
    pub limits: Limits,
    /// The solver's revision when the campaign was sent.
    pub revision: String,
    /// The seed of a race's member. A sweep derives its seeds.
    pub seed: Option<u64>,
    /// The names of its outcomes' measures.
    pub measures: Vec<String>,
}

/// Spells out every parameter, so that a stored spec means the same after a default has changed.
fn with_defaults<S: serde::Serializer>(spec: &Spec, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&format_args!("{}:{}", spec.solver().name, spec.params().canonical(|_, _| true)))
}

impl Variant {
    /// `spec` in the revision of this program.
    pub fn new(spec: Spec, limits: Limits) -> Self {
        let measures = spec.solver().measures.iter().map(|&name| name.into()).collect();
        Self { revision: spec.solver().revision.into(), spec, limits, seed: None, measures }
    }

    /// The seed of run number `run` on the instance with this identity.
    #[inline]
    pub fn seed(&self, instance_identity: u64, run: u32) -> u64 {
        self.seed.unwrap_or_else(|| self.spec.seed(instance_identity, run))
    }

    /// The order of a view's rows within a cell.
    pub fn compare(&self, other: &Self) -> Ordering {
        fn key(variant: &Variant) -> impl Ord {
            (variant.spec.solver().name, variant.spec.params(), variant.limits, &variant.revision, variant.seed)
        }
        key(self).cmp(&key(other))
    }
}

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
    fn only_soluble(&self) -> bool {
        matches!(self.mode, Mode::OnlySoluble { .. })
    }

    fn indices(&self) -> u64 {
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

    fn is_sound(&self, earlier: &[Grid]) -> bool {
        let mode_fits = match self.mode {
            Mode::OnlySoluble { screening, .. } => earlier.get(screening).is_some_and(|grid| grid.cells == self.cells),
            Mode::Critical { axis, .. } => axis < self.cells.axes.len(),
            Mode::Race { .. } => earlier.is_empty() && (self.cells.count(), self.instances, self.runs) == (1, 1, 1),
            _ => true,
        };
        let declared = self.cells.origin.parameters();
        let axis_fits = |(axis, parameter): (&crate::Axis, &problems::params::Parameter)| {
            let ends = [0, axis.count() - 1].map(|place| axis.value(place));
            ends.iter().all(|end| end.is_null() || parameter.parse(&end.to_string()).is_ok())
        };
        mode_fits
            && (1..1 << INDEX_BITS).contains(&self.indices())
            && self.cells.axes.len() == declared.len()
            && self.cells.axes.iter().zip(declared).all(axis_fits)
    }
}

/// A campaign: the union of all that was sent under its name. Grids are only ever appended, so rows keep their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Its name.
    pub name: String,
    /// The seed of its instances.
    pub seed: u64,
    /// What it asks for.
    pub grids: Vec<Grid>,
    /// The campaign files that it was made from.
    pub sources: Vec<String>,
}

impl Definition {
    /// Reads a definition that [`Definition::to_json`] wrote, and checks it.
    pub fn from_json(json: &[u8]) -> Result<Self, String> {
        let definition: Self = serde_json::from_slice(json).map_err(|error| quote(&error.to_string()))?;
        definition.check()?;
        Ok(definition)
    }

    /// The form in which it is stored and sent.
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a definition has only string keys")
    }

    /// Refuses a bad name, and a campaign past the limits.
    pub fn check(&self) -> Result<(), String> {
        let name = &self.name;
        if name.trim().is_empty() || name.len() > 250 || name.contains(char::is_control) {
            return Err(format!("{} is no name; use 1 to 250 bytes, without control characters", quote(name)));
        }
        if self.grids.len() > MOST_GRIDS {
            return Err(format!("the campaign has more than {MOST_GRIDS} pairs of a problem and a solver; split it"));
        }
        let (mut rows, mut runs) = (0u64, 0u64);
        for (number, grid) in self.grids.iter().enumerate() {
            if grid.indices() < 1 << INDEX_BITS && !grid.is_sound(&self.grids[..number]) {
                return Err("the campaign's definition is malformed".into());
            }
            let weight = if matches!(grid.mode, Mode::Critical { .. }) { ROWS_OF_A_SEARCH } else { 1 };
            let own = grid.cell_count().saturating_mul(grid.variants.len() as u64 * weight);
            // A grid that an extension repeats is counted once.
            let repeated = self.grids[number + 1..].iter().any(|later| covers(later, grid));
            rows = rows.saturating_add(if repeated { 0 } else { own });
            runs = runs.max(own.saturating_mul(u64::from(grid.instances) * u64::from(grid.runs)));
        }
        for (count, most, what) in [(rows, MOST_ROWS, "rows (cells times solver variants)"), (runs, MOST_RUNS, "runs")]
        {
            if count > most {
                let (count, most) = (grouped(count), grouped(most));
                return Err(format!("the campaign has {count} {what}, and the limit is {most}; split or coarsen it"));
            }
        }
        Ok(())
    }

    /// The union with the same campaign sent again, or `None` if that adds nothing.
    pub fn extended(&self, again: &Self) -> Result<Option<Self>, String> {
        let name = quote(&self.name);
        if self.race().is_some() || again.race().is_some() {
            return Err(format!("{name} exists, and a race cannot share a name; choose another, or delete it"));
        }
        if self.seed != again.seed {
            let (stored, sent) = (self.seed, again.seed);
            return Err(format!("{name} is stored with seed {stored}, not {sent}; choose another name, or delete it"));
        }
        let mut union = self.clone();
        let mut numbers = Vec::new();
        for mut grid in again.grids.iter().cloned() {
            if let Mode::OnlySoluble { screening, .. } = &mut grid.mode {
                *screening = numbers[*screening];
            }
            numbers.push(union.add(grid));
        }
        if union.grids.len() == self.grids.len() {
            return Ok(None);
        }
        union.sources.extend(again.sources.iter().cloned());
        union.check()?;
        Ok(Some(union))
    }

    /// Appends `grid` unless it is there, and returns its number.
    pub(crate) fn add(&mut self, grid: Grid) -> usize {
        self.grids.iter().position(|known| *known == grid).unwrap_or_else(|| {
            self.grids.push(grid);
            self.grids.len() - 1
        })
    }

    /// Every file of every grid, perhaps with repeats.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.grids.iter().flat_map(|grid| grid.cells.origin.files())
    }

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

    /// Whether no later revision of the variant's solver has been sent under this name.
    pub fn is_newest(&self, variant: &Variant) -> bool {
        let name = variant.spec.solver().name;
        let mut firsts = self.grids.iter().rev().map(|grid| &grid.variants[0]);
        firsts.find(|newest| newest.spec.solver().name == name).is_none_or(|newest| newest.revision == variant.revision)
    }

    /// The solver parameters that take several values for one solver, in the order of their declaration.
    ///
    /// Such a name may also be that of a cell's parameter.
    pub fn solver_axes(&self) -> Vec<&'static str> {
        let mut axes = Vec::new();
        for solver in solvers::all().filter(|_| self.race().is_none()) {
            let specs = self.grids.iter().flat_map(|grid| &grid.variants).map(|variant| &variant.spec);
            let specs: Vec<_> = specs.filter(|spec| spec.solver().name == solver.name).collect();
            for (name, value) in specs.first().into_iter().flat_map(|spec| spec.params().iter()) {
                if !axes.contains(&name) && specs.iter().any(|spec| spec.params().get(name) != value) {
                    axes.push(name);
                }
            }
        }
        axes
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

/// Whether `large` has the same variants as `small`, and all of its cells.
fn covers(large: &Grid, small: &Grid) -> bool {
    let axes = || large.cells.axes.iter().zip(&small.cells.axes);
    large.mode == small.mode
        && large.variants == small.variants
        && large.cells.origin == small.cells.origin
        && small.cells.count() <= MOST_ROWS
        && axes().all(|(large, small)| small.values().all(|value| large.place(&value).is_some()))
}
