//! Random DNF formulas, to be learned from queries.

use super::{Draw, Family, count, sample};
use crate::params::Params;
use crate::{Instance, Kind};

pub const FAMILY: Family = Family {
    name: "target-dnf",
    help: "a hidden DNF of random terms, for the learners from equivalence queries",
    kind: Kind::Target,
    parameters: &[
        count("terms", 0, 1 << 16, "the number of terms"),
        count("width", 0, 1 << 12, "the literals in each term"),
        count("vars", 1, 1 << 12, "the number of variables"),
    ],
    k_shapes_instances: false,
    control: "vars",
    prepare,
};

fn prepare(cell: &Params) -> Result<Draw, String> {
    let (terms, width, vars) = (cell.count("terms"), cell.count("width"), cell.count("vars"));
    sample::limit_width(width, vars)?;
    Ok(Box::new(move |rng| Instance::Target(sample::formula(rng, terms, width, vars))))
}
