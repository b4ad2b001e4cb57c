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

struct Walksat {
    noise: Noise,
    tenure: u64,
    ages: Ages,
    /// Room for a clause's literals that are not tabu, and for its best ones.
    free: Vec<Literal>,
    best: Vec<Literal>,
}

impl Rule for Walksat {
    type Scores = Breaks;

    fn new(params: &Params, index: &Index) -> Self {
        let (noise, tenure) = (Noise::of(params.get("noise"), index.clause_count()), params.count("tabu") as u64);
        let mut ages = Ages::default();
        ages.reset(if tenure > 0 { index.vars } else { 0 });
        Self { noise, tenure, ages, free: Vec::new(), best: vec![0; index.longest_clause] }
    }
}

impl MoveRule<Walk<Breaks>> for Walksat {
    #[inline(always)]
    fn pick(&mut self, walk: &Walk<Breaks>, step: u64, rng: &mut Rng) -> Option<Literal> {
        let noisy = rng.chance(self.noise.level(step, walk.false_count()));
        let clause = walk.random_false_clause(rng);
        if self.tenure == 0 {
            return Some(choose(clause, &walk.scores, noisy, &mut self.best, rng));
        }
        self.free.clear();
        self.free.extend(clause.iter().filter(|&&literal| !self.ages.is_tabu(var(literal), step, self.tenure)));
        let chosen = (!self.free.is_empty()).then(|| choose(&self.free, &walk.scores, noisy, &mut self.best, rng))?;
        self.ages.touch(var(chosen), step);
        Some(chosen)
    }
}

/// A random literal among those with the fewest breaks, or among all if the step is `noisy` and each breaks a clause.
#[inline(always)]
fn choose(literals: &[Literal], scores: &Breaks, noisy: bool, best: &mut [Literal], rng: &mut Rng) -> Literal {
    let (mut fewest, mut count) = (u32::MAX, 0);
    for &literal in literals {
        let breaks = scores.of(var(literal));
        count = select_unpredictable(breaks < fewest, 0, count);
        best[count] = literal;
        count += usize::from(breaks <= fewest);
        fewest = fewest.min(breaks);
    }
    let candidates = select_unpredictable(noisy & (fewest > 0), literals, &best[..count]);
    candidates[rng.below(candidates.len())]
}
