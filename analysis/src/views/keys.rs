//! The columns that say which row of a campaign a row of a view is about.

use campaign::{Axis, Definition, Grid, Mode, RowId, Variant};
use problems::Value;
use std::collections::HashMap;
use std::ops::Range;

pub const FAMILY: &str = "family";
pub const ONLY: &str = "only";
pub const SOLVER: &str = "solver";
pub const REVISION: &str = "revision";
/// What stands under [`ONLY`] in a row that exists only to screen instances for others.
pub const SCREENING: &str = "screening";

/// The keys of one campaign: first those of the cell, then those of the solver's variant.
pub struct Keys<'a> {
    definition: &'a Definition,
    names: Vec<String>,
    /// Where the parameters of cells stand.
    parameters: Range<usize>,
    has_files: bool,
    /// Whether two files share a name, so that only their content tells them apart.
    has_contents: bool,
    has_only: bool,
    grids: Vec<GridKeys>,
}

/// What is worked out once for all rows of a grid.
struct GridKeys {
    family: Value,
    /// For each parameter column, its place among the grid's own parameters.
    places: Vec<Option<usize>>,
    variants: Vec<Vec<Value>>,
}

impl<'a> Keys<'a> {
    pub fn new(definition: &'a Definition) -> Self {
        let has_files = definition.files().next().is_some();
        let mut contents = HashMap::new();
        let has_contents = definition.files().any(|file| *contents.entry(&file.name).or_insert(file) != file);
        let has_only = definition.grids.iter().any(|grid| grid.mode == Mode::Screening);
        let (parameters, axes) = (cell_parameters(definition), definition.solver_axes());
        let is_race = definition.race().is_some();

        let mut names = vec![FAMILY.to_string()];
        names.extend(has_files.then(|| "file".into()));
        names.extend(has_contents.then(|| "content".into()));
        let first_parameter = names.len();
        names.extend(parameters.iter().map(|&name| name.into()));
        names.extend(has_only.then(|| ONLY.into()));
        names.push(SOLVER.into());
        names.extend(
            axes.iter().map(|name| format!("{}{name}", if parameters.contains(name) { "solver_" } else { "" })),
        );
        names.extend(["cutoff", "timeout", REVISION].map(String::from));
        names.extend(is_race.then(|| "seed".into()));

        let grid_keys = |grid: &Grid| {
            let place = |name: &&str| grid.cells.origin.parameters().iter().position(|own| own.name == *name);
            GridKeys {
                family: grid.cells.origin.name().into(),
                places: parameters.iter().map(place).collect(),
                variants: grid.variants.iter().map(|variant| variant_keys(variant, &axes, is_race)).collect(),
            }
        };
        let grids = definition.grids.iter().map(grid_keys).collect();
        let parameters = first_parameter..first_parameter + parameters.len();
        Self { definition, names, parameters, has_files, has_contents, has_only, grids }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known.eq_ignore_ascii_case(name))
    }

    /// Where the parameters of cells stand.
    pub fn parameters(&self) -> Range<usize> {
        self.parameters.clone()
    }

    /// Where the keys of the solver's variant stand.
    pub fn variant(&self) -> Range<usize> {
        self.parameters.end + usize::from(self.has_only)..self.names.len()
    }

    pub fn values(&self, row: RowId) -> Vec<Value> {
        let (cell, own) = (self.definition.cell(row), &self.grids[row.grid()]);
        let mut values = Vec::with_capacity(self.names.len());
        values.push(own.family.clone());
        if self.has_files {
            values.push(cell.file.as_ref().map_or(Value::Null, |file| Value::Text(file.name.clone())));
        }
        if self.has_contents {
            values.push(cell.file.as_ref().map(|file| format!("{:.12}", file.content.to_string())).into());
        }
        let parameter = |place: &Option<usize>| Some(cell.params.iter().nth((*place)?)?.1.clone());
        values.extend(own.places.iter().map(|place| parameter(place).unwrap_or_default()));
        if self.has_only {
            let screening = || self.only_screens(row).then_some(SCREENING);
            values.push(cell.only_soluble.then_some("soluble").or_else(screening).into());
        }
        values.extend_from_slice(&own.variants[self.definition.locate(row).2]);
        values
    }

    /// Whether nothing but the screening for soluble instances asks for the runs of `row`.
    pub fn only_screens(&self, row: RowId) -> bool {
        self.definition.grids[row.grid()].mode == Mode::Screening
            && !grids_with(self.definition, row).any(|grid| matches!(grid.mode, Mode::All | Mode::Critical { .. }))
    }
}

/// The grids that have both the cell and the variant of `row`, whatever their mode.
pub fn grids_with(definition: &Definition, row: RowId) -> impl Iterator<Item = &Grid> {
    let (cell, variant) = (definition.cell(row), definition.variant(row));
    definition.grids.iter().filter(move |grid| {
        grid.cells.origin.name() == cell.family
            && grid.cells.axes.iter().zip(cell.params.iter()).all(|(axis, (_, value))| axis.place(value).is_some())
            && cell.file.as_ref().is_none_or(|file| grid.cells.origin.files().binary_search(file).is_ok())
            && grid.variants.contains(variant)
    })
}

/// The parameters that have a value in some cell, in the order of their declaration.
fn cell_parameters(definition: &Definition) -> Vec<&'static str> {
    let is_set = |axis: &Axis| !axis.value(axis.count() - 1).is_null();
    // Sorted, so that the order of the columns does not depend on how the campaign grew.
    let mut grids: Vec<&Grid> = definition.grids.iter().collect();
    grids.sort_by_key(|grid| grid.cells.origin.name());
    let mut names = Vec::new();
    for family in grids.chunk_by(|a, b| a.cells.origin.name() == b.cells.origin.name()) {
        for (place, parameter) in family[0].cells.origin.parameters().iter().enumerate() {
            if !names.contains(&parameter.name) && family.iter().any(|grid| is_set(&grid.cells.axes[place])) {
                names.push(parameter.name);
            }
        }
    }
    names
}

fn variant_keys(variant: &Variant, axes: &[&str], is_race: bool) -> Vec<Value> {
    let mut values = vec![variant.spec.to_string().into()];
    values.extend(axes.iter().map(|name| variant.spec.params().get(name).clone()));
    values.push(variant.limits.cutoff.into());
    values.push(variant.limits.timeout.map(|timeout| timeout.as_secs_f64()).into());
    values.push(variant.revision.as_str().into());
    // As text, because readers of JSON round numbers above 2^53.
    values.extend(is_race.then(|| variant.seed.map(|seed| seed.to_string()).into()));
    values
}
