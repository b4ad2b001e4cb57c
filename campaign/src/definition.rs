//! What a campaign asks for: grids of cells by solver variants.

use crate::{File, Grid, Mode, Variant};
use problems::text::quote;
use serde::{Deserialize, Serialize};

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
}
