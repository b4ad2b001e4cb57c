//! Families of random instances. To add one, write its file and list it in [`FAMILIES`].

mod coloring;
mod dnf;
mod planted_dnf;
mod sample;
mod sat;
mod target_dnf;

use crate::params::{Domain, Parameter, Params, Preset};
use crate::rng::{Rng, mix, mix_text};
use crate::text::unknown;
use crate::{Instance, Kind};

/// Every generated family.
pub const FAMILIES: &[Family] = &[dnf::FAMILY, planted_dnf::FAMILY, coloring::FAMILY, sat::FAMILY, target_dnf::FAMILY];

/// The number of terms allowed, as a parameter of a family whose instances do not depend on it.
pub const K: Parameter =
    Parameter { name: "k", domain: Domain::Count(0, 1 << 20), preset: Preset::Absent, help: "the most terms allowed" };

/// Draws one instance of a cell.
pub type Draw = Box<dyn Fn(&mut Rng) -> Instance + Send + Sync>;

/// The declaration of a family.
#[derive(Debug)]
pub struct Family {
    /// Its name in a campaign file.
    pub name: &'static str,
    /// One line for users.
    pub help: &'static str,
    /// What it makes.
    pub kind: Kind,
    /// The parameters of a cell.
    pub parameters: &'static [Parameter],
    /// Whether `k` is a generator parameter. If not, every `k` sees the same instances.
    pub k_shapes_instances: bool,
    /// The parameter along which its instances turn soluble or insoluble.
    pub control: &'static str,
    /// Checks a cell, its size included, and returns its generator. It must be cheap: it is called for every cell.
    pub prepare: fn(&Params) -> Result<Draw, String>,
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Family {
    /// The family of that name.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let found = FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| unknown("family", name, FAMILIES.iter().map(|family| family.name)))
    }

    /// The instances of `cell` in a campaign with this `seed`.
    pub fn generator(&self, cell: &Params, seed: u64) -> Result<Generator, String> {
        let shaping = cell.canonical(|name, _| name != K.name || self.k_shapes_instances);
        Ok(Generator { cell_identity: mix_text(mix_text(seed, self.name), &shaping), draw: (self.prepare)(cell)? })
    }
}

/// The numbered instances of one cell.
pub struct Generator {
    cell_identity: u64,
    draw: Draw,
}

impl Generator {
    /// The number from which instance `index`, and the stream of every run on it, is derived.
    #[inline]
    pub fn identity(&self, index: u32) -> u64 {
        mix(self.cell_identity, index.into())
    }

    /// Instance `index`.
    pub fn instance(&self, index: u32) -> Instance {
        (self.draw)(&mut Rng::new(self.identity(index)))
    }
}

/// A required whole-number parameter.
const fn count(name: &'static str, low: u64, high: u64, help: &'static str) -> Parameter {
    Parameter { name, domain: Domain::Count(low, high), preset: Preset::Required, help }
}

/// Refuses an instance of examples that would take more than 1 GiB.
pub(crate) fn limit_examples(examples: usize, vars: usize) -> Result<(), String> {
    let mebibytes = examples.saturating_mul(crate::bits::words_for(vars) * 8) >> 20;
    if mebibytes > 1024 {
        return Err(format!("{examples} examples of {vars} variables take {mebibytes} MiB; the limit is 1024 MiB"));
    }
    Ok(())
}
