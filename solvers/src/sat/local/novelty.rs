//! Novelty (McAllester, Selman and Kautz, "Evidence for invariants in local search").
//!
//! It can circle for ever. With `walk` above 0 it is Hoos's Novelty+, which cannot.

use super::index::{Index, Literal, var};
use super::scores::Gains;
use super::walk::Walk;
use super::{BASE, Rule, noise, prepare};
use crate::Solver;
use crate::local::driver::{Ages, MoveRule, Noise};
use problems::params::{Domain, Parameter, Params, Preset};
use problems::rng::Rng;

pub const SOLVER: Solver = Solver {
    name: "novelty",
    help: "flips the best variable of a random false clause, but shuns the one that was flipped last",
    parameters: &[
        noise("0.5", "the probability of the second best variable, if the best was flipped last"),
        Parameter {
            name: "walk",
            domain: Domain::Number(0.0, 1.0),
            preset: Preset::Default("0"),
            help: "the probability of a random variable of the clause; 0.01 gives Novelty+",
        },
    ],
    prepare: prepare::<Novelty>,
    ..BASE
};

struct Novelty {
    noise: Noise,
    walk: f64,
    ages: Ages,
}

impl Rule for Novelty {
    type Scores = Gains;

    fn new(params: &Params, index: &Index) -> Self {
        let mut ages = Ages::default();
        ages.reset(index.vars);
        Self { noise: Noise::of(params.get("noise"), index.clause_count()), walk: params.number("walk"), ages }
    }
}

impl Novelty {
    /// The best literal, or the second best if the step is `noisy` and the best was flipped last.
    #[inline(always)]
    fn choose(&self, clause: &[Literal], gains: &Gains, noisy: bool) -> Literal {
        let changed_at = |literal| self.ages.changed_at(var(literal));
        // The highest gain comes first, and among equals the variable that has rested longest.
        let rank = |literal| (i128::from(-gains.of(var(literal))) << 96) + (i128::from(changed_at(literal)) << 32);
        let (mut best, mut second, mut latest) = (i128::MAX, i128::MAX, 0);
        for (&literal, place) in clause.iter().zip(0..) {
            let key = rank(literal) + place;
            second = second.min(best.max(key));
            best = best.min(key);
            latest = latest.max(changed_at(literal));
        }
        let literal_of = |key: i128| clause[key as u32 as usize];
        let shunned = noisy & (clause.len() > 1) & (latest > 0) & (changed_at(literal_of(best)) == latest);
        literal_of(std::hint::select_unpredictable(shunned, second, best))
    }
}

impl MoveRule<Walk<Gains>> for Novelty {
    #[inline(always)]
    fn pick(&mut self, walk: &Walk<Gains>, step: u64, rng: &mut Rng) -> Option<Literal> {
        let noisy = rng.chance(self.noise.level(step, walk.false_count()));
        let clause = walk.random_false_clause(rng);
        let chosen = if rng.chance(self.walk) {
            clause[rng.below(clause.len())]
        } else {
            self.choose(clause, &walk.scores, noisy)
        };
        self.ages.touch(var(chosen), step);
        Some(chosen)
    }
}
