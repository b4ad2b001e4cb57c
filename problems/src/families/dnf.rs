//! Uniform examples, as in chapter 4 of Rückert's thesis: every bit is a fair coin.

use super::{Draw, Family, K, count, limit_examples};
use crate::bits::BitMatrix;
use crate::params::{Domain, Parameter, Params, Preset};
use crate::rng::Rng;
use crate::{Examples, Instance, Kind};
use rustc_hash::FxHashSet;

pub const FAMILY: Family = Family {
    name: "dnf",
    help: "positive and negative examples whose every bit is a fair coin",
    kind: Kind::Examples,
    parameters: &[
        K,
        count("pos", 0, 1 << 24, "the number of positive examples"),
        count("neg", 0, 1 << 24, "the number of negative examples"),
        count("vars", 1, 1 << 20, "the number of variables"),
        Parameter {
            name: "disjoint",
            domain: Domain::Flag,
            preset: Preset::Default("false"),
            help: "draw a negative again when it equals a positive",
        },
    ],
    k_shapes_instances: false,
    control: "vars",
    prepare,
};

fn prepare(cell: &Params) -> Result<Draw, String> {
    let (pos, neg, vars, disjoint) = (cell.count("pos"), cell.count("neg"), cell.count("vars"), cell.flag("disjoint"));
    limit_examples(pos + neg, vars)?;
    if disjoint && neg > 0 && vars < 32 && pos >= 1 << vars {
        return Err(format!("{pos} positives can fill all points of {vars} variables; `disjoint` needs more `vars`"));
    }
    Ok(Box::new(move |rng| {
        let positives = BitMatrix::from_words(pos, vars, || rng.bits());
        let negatives =
            if disjoint { outside(&positives, neg, rng) } else { BitMatrix::from_words(neg, vars, || rng.bits()) };
        Instance::Examples(Examples { positives, negatives })
    }))
}

fn outside(positives: &BitMatrix, wanted: usize, rng: &mut Rng) -> BitMatrix {
    let taken: FxHashSet<&[u64]> = positives.iter().collect();
    let mut negatives = BitMatrix::zeros(0, positives.columns());
    while negatives.rows() < wanted {
        let drawn = BitMatrix::from_words(wanted - negatives.rows(), positives.columns(), || rng.bits());
        drawn.iter().filter(|example| !taken.contains(example)).for_each(|example| negatives.push(example));
    }
    negatives
}
