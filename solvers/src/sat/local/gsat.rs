//! GSAT (Selman, Levesque and Mitchell, "A new method for solving hard satisfiability problems"): Algorithm 5 of
//! Rückert's thesis, with the random walk and the tabu list of its section 5.1.2.

use super::index::{Index, Literal, var};
use super::scores::Ranking;
use super::walk::Walk;
use super::{BASE, Rule, TABU, noise, prepare};
use crate::Solver;
use crate::local::driver::{Ages, MoveRule, Noise};
use problems::params::Params;
use problems::rng::Rng;

pub const SOLVER: Solver = Solver {
    name: "gsat",
    help: "flips the variable that leaves the fewest false clauses (Algorithm 5)",
    parameters: &[noise("0", "the probability of flipping a random variable of a false clause instead"), TABU],
    prepare: prepare::<Gsat>,
    ..BASE
};

struct Gsat {
    noise: Noise,
    tenure: u64,
    ages: Ages,
}

impl Rule for Gsat {
    type Scores = Ranking;

    fn new(params: &Params, index: &Index) -> Self {
        let mut ages = Ages::default();
        ages.reset(index.vars);
        Self { noise: Noise::of(params.get("noise"), index.clause_count()), tenure: params.count("tabu") as u64, ages }
    }
}

impl Gsat {
    /// A random one of the best variables that are not tabu.
    #[inline(always)]
    fn greedy(&self, ranking: &Ranking, step: u64, rng: &mut Rng) -> Option<usize> {
        let is_free = |var: &u32| !self.ages.is_tabu(*var as usize, step, self.tenure);
        let best = ranking.classes().find(|class| class.iter().any(is_free))?;
        std::iter::repeat_with(|| best[rng.below(best.len())]).find(is_free).map(|var| var as usize)
    }
}

impl MoveRule<Walk<Ranking>> for Gsat {
    #[inline(always)]
    fn pick(&mut self, walk: &Walk<Ranking>, step: u64, rng: &mut Rng) -> Option<Literal> {
        let chosen = if rng.chance(self.noise.level(step, walk.false_count())) {
            let clause = walk.random_false_clause(rng);
            var(clause[rng.below(clause.len())])
        } else {
            self.greedy(&walk.scores, step, rng)?
        };
        self.ages.touch(chosen, step);
        Some(walk.false_literal(chosen))
    }
}
