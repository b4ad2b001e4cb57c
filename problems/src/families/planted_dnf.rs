//! Uniform examples that a hidden formula labels, as in the test set of Kamath et al.

use super::{Draw, Family, count, limit_examples, sample};
use crate::bits::BitMatrix;
use crate::params::Params;
use crate::{Examples, Instance, Kind};

pub const FAMILY: Family = Family {
    name: "planted-dnf",
    help: "uniform examples, labelled by a random formula of k terms",
    kind: Kind::Examples,
    parameters: &[
        count("k", 1, 1 << 20, "the terms of the hidden formula, and the most terms allowed"),
        count("vars", 1, 1 << 20, "the number of variables"),
        count("width", 1, 1 << 20, "the literals in each hidden term"),
        count("examples", 0, 1 << 24, "the number of examples of both classes together"),
    ],
    k_shapes_instances: true,
    control: "examples",
    prepare,
};

fn prepare(cell: &Params) -> Result<Draw, String> {
    let [k, vars, width, wanted] = ["k", "vars", "width", "examples"].map(|name| cell.count(name));
    sample::limit_width(width, vars)?;
    limit_examples(wanted + 2 * k, vars)?;
    Ok(Box::new(move |rng| {
        let hidden = sample::formula(rng, k, width, vars);
        let mut examples = Examples::new(vars);
        for point in BitMatrix::from_words(wanted, vars, || rng.bits()).iter() {
            examples.push(point, hidden.covers(point));
        }
        Instance::Examples(examples)
    }))
}
