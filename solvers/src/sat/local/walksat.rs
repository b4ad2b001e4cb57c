//! WalkSAT (Selman, Kautz and Cohen, "Noise strategies for improving local search"): Algorithm 6 of Rückert's thesis.
//!
//! Tabu variables are no candidates at all, and a clause that has only such variables costs a null move.

use super::index::{Index, Literal, var};
use super::scores::Breaks;
use super::walk::Walk;
use super::{BASE, Rule, TABU, noise, prepare};
use crate::Solver;
use crate::local::driver::{Ages, MoveRule, Noise};
use problems::params::Params;
use problems::rng::Rng;
use std::hint::select_unpredictable;

pub const SOLVER: Solver = Solver {
    name: "walksat",
    help: "flips the variable of a random false clause that breaks the fewest others (Algorithm 6)",
    parameters: &[noise("0.5", "the probability of a random variable of the clause, if each breaks another"), TABU],
    prepare: prepare::<Walksat>,
    ..BASE
};

/// The breaks of a variable that may not be flipped.
const FORBIDDEN: u32 = u32::MAX;

struct Walksat {
    noise: Noise,
    tenure: u64,
    ages: Ages,
    candidates: Vec<Literal>,
}

impl Rule for Walksat {
    type Scores = Breaks;

    fn new(params: &Params, index: &Index) -> Self {
        let (noise, tenure) = (Noise::of(params.get("noise"), index.clause_count()), params.count("tabu") as u64);
        let mut ages = Ages::default();
        ages.reset(if tenure > 0 { index.vars } else { 0 });
        Self { noise, tenure, ages, candidates: vec![0; index.longest_clause] }
    }
}

impl MoveRule<Walk<Breaks>> for Walksat {
    #[inline(always)]
    fn pick(&mut self, walk: &Walk<Breaks>, step: u64, rng: &mut Rng) -> Option<Literal> {
        let noisy = rng.chance(self.noise.level(step, walk.false_count()));
        let clause = walk.random_false_clause(rng);
        if self.tenure == 0 {
            return choose(clause, |var| walk.scores.of(var), noisy, &mut self.candidates, rng);
        }
        let breaks = |var| if self.ages.is_tabu(var, step, self.tenure) { FORBIDDEN } else { walk.scores.of(var) };
        choose(clause, breaks, noisy, &mut self.candidates, rng).inspect(|&literal| self.ages.touch(var(literal), step))
    }
}

/// A random literal among those with the fewest breaks, or, if the step is `noisy` and none is free, among all.
#[inline(always)]
fn choose(
    clause: &[Literal],
    breaks: impl Fn(usize) -> u32,
    noisy: bool,
    candidates: &mut [Literal],
    rng: &mut Rng,
) -> Option<Literal> {
    let fewest = clause.iter().fold(FORBIDDEN - 1, |fewest, &literal| fewest.min(breaks(var(literal))));
    let most = select_unpredictable(noisy & (fewest > 0), FORBIDDEN - 1, fewest);
    let mut count = 0;
    for &literal in clause {
        candidates[count] = literal;
        count += usize::from(breaks(var(literal)) <= most);
    }
    (count > 0).then(|| candidates[rng.below(count)])
}
