//! What the solvers' tests share: seeded examples, and an oracle that restates the definition of the problem.

// Each test file compiles this module and uses a part of it.
#![allow(dead_code)]

use problems::bits::BitMatrix;
use problems::rng::Rng;
use problems::{Examples, Formula, Instance, Problem};
use solvers::{Finish, Limits, Runner};

/// Examples whose every bit is a fair coin.
pub fn uniform(positives: usize, negatives: usize, vars: usize, seed: u64) -> Examples {
    let mut rng = Rng::new(seed);
    let mut draw = |rows| BitMatrix::from_words(rows, vars, || rng.bits());
    Examples { positives: draw(positives), negatives: draw(negatives) }
}

/// Examples that are few enough for [`fewest_terms`]. A class may be empty, and an example may be in both.
pub fn small(seed: u64) -> Examples {
    let mut rng = Rng::new(seed);
    uniform(rng.below(11), rng.below(11), 3 + rng.below(5), rng.bits())
}

/// The fewest terms that explain `examples`, or `None` if no number does. It tries every term over at most
/// 8 variables, and every union of what they cover among at most 16 positives.
pub fn fewest_terms(examples: &Examples) -> Option<usize> {
    let (positives, negatives) = (examples.positives.words(), examples.negatives.words());
    assert!((1..=8).contains(&examples.vars()) && positives.len() <= 16);
    let points = 1u64 << examples.vars();
    let terms =
        (0..points).flat_map(|care| (0..=care).filter(move |values| values & !care == 0).map(move |v| (care, v)));
    let mut covers: Vec<usize> = terms
        .filter(|&(care, values)| negatives.iter().all(|negative| negative & care != values))
        .map(|(care, values)| {
            positives.iter().fold(0, |set, positive| set << 1 | usize::from(positive & care == values))
        })
        .collect();
    covers.sort_unstable();
    covers.dedup();
    let mut fewest: Vec<Option<usize>> = vec![Some(0)];
    for set in 1usize..1 << positives.len() {
        let useful = covers.iter().filter(|&cover| cover >> set.trailing_zeros() & 1 == 1);
        fewest.push(useful.filter_map(|cover| fewest[set & !cover]).min().map(|terms| terms + 1));
    }
    fewest[fewest.len() - 1]
}

/// One run of the solver `spec` on `examples`.
pub fn solve(spec: &str, examples: &Examples, k: usize, seed: u64, limits: Limits) -> Finish {
    let instance = Instance::Examples(examples.clone());
    Runner::new(&spec.parse().unwrap()).run(Problem { instance: &instance, k: Some(k) }, seed, limits).unwrap()
}

/// Whether some literal of `formula` can go without a negative being covered.
pub fn has_needless_literal(formula: &Formula, examples: &Examples) -> bool {
    formula.terms.iter().any(|term| {
        term.literals().any(|(var, _)| {
            let mut wider = term.clone();
            wider.set(var, None);
            !examples.negatives.iter().any(|negative| wider.covers(negative))
        })
    })
}
