//! Algorithm 8 of Rückert's thesis, with the weighting and averaging of section 5.3.3: the best move of one positive
//! to another part, or a random one.
//!
//! A try is what lies between two restarts, so weighting and averaging act only with `restarts`.

use super::state::{Moving, Partitioning, Transfer};
use crate::complete::lgs;
use crate::local::driver::{self, MoveRule, Noise};
use crate::local::lanes::{BARRED, Block, LANES, Scores, lanes_in};
use crate::local::{LOCAL, TABU, limit_memory, noise, starting_noise};
use crate::simd::dispatch;
use crate::{Run, Search, Solver, Stop, Verdict, examples_and_k, sliced};
use fearless_simd::{prelude::*, u64x8};
use problems::params::{Domain, Parameter, Params, Preset};
use problems::rng::Rng;
use problems::{Answer, Examples, Problem, Value, bits};

pub const SOLVER: Solver = Solver {
    name: "partition-gsat",
    help: "Algorithm 8 of the thesis: the best move of one positive to another term",
    parameters: &[
        noise("0.25"),
        flag("weighting", "at each restart, the negatives that are still covered gain weight"),
        flag("averaging", "at each restart, keep what the best partitionings of the last two tries agree on"),
        TABU,
    ],
    prepare: |params| Box::new(PartitionGsat::new(params)),
    ..LOCAL
};

const fn flag(name: &'static str, help: &'static str) -> Parameter {
    Parameter { name, domain: Domain::Flag, preset: Preset::Default("false"), help }
}

pub(super) struct PartitionGsat {
    noise: Value,
    weighting: bool,
    averaging: bool,
    /// The best partitioning of the try before the last.
    earlier_best: Vec<usize>,
    pub state: Partitioning,
    pub rule: BestTransfer,
}

impl PartitionGsat {
    pub fn new(params: &Params) -> Self {
        let (weights, scores, staying) = Default::default();
        Self {
            noise: params.get("noise").clone(),
            weighting: params.flag("weighting"),
            averaging: params.flag("averaging"),
            earlier_best: Vec::new(),
            state: Partitioning::default(),
            rule: BestTransfer {
                noise: Noise::fixed(0.0),
                tenure: params.count("tabu") as u64,
                weights,
                scores,
                staying,
            },
        }
    }

    /// Sets the weights and the partitioning with which try number `attempt` begins.
    pub fn begin(&mut self, examples: &Examples, k: usize, attempt: u64, rng: &mut Rng) {
        if attempt == 0 {
            self.state.load(examples, k);
            self.rule.weights = vec![vec![u64::MAX; self.state.covered.len()]];
            self.rule.scores.resize(k * self.state.blocks());
            self.rule.staying.resize(self.state.blocks(), [0; LANES]);
        } else if self.weighting {
            self.rule.add_weight(self.state.covered.clone());
        }
        self.rule.noise = starting_noise(&self.noise, examples.negatives.rows());
        let last_best = &self.state.best;
        for (positive, part) in self.state.part_of.iter_mut().enumerate() {
            let agreed = self.averaging && attempt >= 2 && last_best[positive] == self.earlier_best[positive];
            *part = if agreed { last_best[positive] } else { rng.below(k) };
        }
        self.earlier_best.clone_from(last_best);
    }
}

impl Search for PartitionGsat {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        let positives = examples.positives.rows();
        let k = k.min(positives);
        if k == 0 && positives > 0 {
            return Err(Stop::Exhausted);
        }
        limit_memory((k * positives).saturating_mul(1 + bits::words_for(examples.negatives.rows())))?;
        self.begin(examples, k, run.attempt, &mut run.rng);
        dispatch!(simd => {
            self.state.start(simd);
            if k == 1 && self.state.errors > 0 {
                // A single part leaves no move.
                Err(Stop::Exhausted)
            } else {
                driver::search(&mut Moving(simd, &mut self.state), &mut self.rule, run)
            }
        })?;
        let parts =
            (0..k).map(|part| (0..positives).filter(|&positive| self.state.part_of[positive] == part).collect());
        Ok(Verdict::Soluble(Answer::Formula(lgs(examples, parts))))
    }
}

pub(super) struct BestTransfer {
    noise: Noise,
    tenure: u64,
    /// For each binary digit, the negatives whose weight has it.
    weights: Vec<Vec<u64>>,
    /// For each part, a lane for each positive: the weight of the covered negatives after that move.
    pub scores: Scores,
    staying: Vec<Block>,
}

impl BestTransfer {
    fn add_weight(&mut self, mut carry: Vec<u64>) {
        sliced::increment(&mut self.weights, &mut carry);
        if bits::count(&carry) > 0 {
            self.weights.push(carry);
        }
    }

    #[inline(always)]
    pub fn score<S: Simd>(&mut self, simd: S, state: &Partitioning, step: u64) {
        let (blocks, positives) = (state.blocks(), state.part_of.len());
        self.scores.blocks.fill([0; LANES]);
        for word in 0..state.covered.len() {
            state.covered_without(simd, word, &mut self.staying);
            for part in 0..state.k {
                let scores = &mut self.scores.blocks[part * blocks..][..blocks];
                for ((score, joined), staying) in scores.iter_mut().zip(state.toggled(part, word)).zip(&self.staying) {
                    let covered = u64x8::load_array_ref(simd, joined) | u64x8::load_array_ref(simd, staying);
                    let mut weight = u64x8::splat(simd, 0);
                    for digit in self.weights.iter().rev() {
                        weight = weight + weight + (covered & digit[word]).count_ones();
                    }
                    (u64x8::load_array_ref(simd, score) + weight).store_array(score);
                }
            }
        }
        for part in 0..state.k {
            let (scores, members) = (&mut self.scores.blocks[part * blocks..][..blocks], state.members(part));
            for (index, score) in scores.iter_mut().enumerate() {
                let is_no_move = lanes_in(simd, index, |word| members[word] | !bits::word_mask(positives, word));
                is_no_move.select(u64x8::splat(simd, BARRED), u64x8::load_array_ref(simd, score)).store_array(score);
            }
            if self.tenure > 0 {
                let tabu = (0..positives).filter(|&positive| state.ages.is_tabu(positive, step, self.tenure));
                tabu.for_each(|positive| scores.as_flattened_mut()[positive] = BARRED);
            }
        }
    }
}

impl<S: Simd> MoveRule<Moving<'_, S>> for BestTransfer {
    #[inline(always)]
    fn pick(&mut self, Moving(simd, state): &Moving<S>, step: u64, rng: &mut Rng) -> Option<Transfer> {
        if rng.chance(self.noise.level(step, state.errors)) {
            // The listing draws any part, but section 5.3.2 defines a flip as a move to another one.
            let (positive, other) = (rng.below(state.part_of.len()), rng.below(state.k - 1));
            return Some((positive, other + usize::from(other >= state.part_of[positive])));
        }
        self.score(*simd, state, step);
        let (lane, lanes) = (self.scores.pick_lowest(*simd, rng)?, state.blocks() * LANES);
        Some((lane % lanes, lane / lanes))
    }
}
