//! Algorithm 7 of Rückert's thesis: the best of all changes to one literal, or a random one.

use super::{Flip, FlipRule, FormulaState};
use crate::Solver;
use crate::local::columns::Literal;
use crate::local::driver::Noise;
use crate::local::lanes::{BARRED, LANES, Scores, bar_padding, blocks_for};
use crate::local::{LOCAL, TABU, noise, starting_noise};
use fearless_simd::{prelude::*, u64x8};
use problems::rng::Rng;
use problems::{Value, bits};

pub const SOLVER: Solver = Solver {
    name: "formula-gsat",
    help: "Algorithm 7 of the thesis: the best change to any one literal",
    parameters: &[noise("0.25"), TABU],
    prepare: |params| super::prepare(Gsat::new(params.get("noise")), params),
    ..LOCAL
};

pub(super) struct Gsat {
    setting: Value,
    noise: Noise,
    /// For each term and each value, a lane for each variable: the errors after toggling that literal.
    pub scores: Scores,
}

impl Gsat {
    pub fn new(noise: &Value) -> Self {
        Self { setting: noise.clone(), noise: Noise::fixed(0.0), scores: Scores::default() }
    }

    #[inline(always)]
    pub fn score<S: Simd, const CHUNK: usize>(&mut self, simd: S, state: &FormulaState<CHUNK>, step: u64) {
        let vars = state.columns.vars();
        for (term, scores) in self.scores.blocks.chunks_exact_mut(2 * blocks_for(vars)).enumerate() {
            let (if_false, if_true) = scores.split_at_mut(blocks_for(vars));
            let (affected, elsewhere) = state.count_errors_if_true(simd, term, if_true);
            for (if_false, if_true) in if_false.iter_mut().zip(if_true.iter_mut()) {
                let count = u64x8::load_array_ref(simd, if_true);
                (u64x8::splat(simd, elsewhere + affected) - count).store_array(if_false);
                (count + elsewhere).store_array(if_true);
            }
            bar_padding(if_false, vars);
            bar_padding(if_true, vars);
            let by_value = [if_false.as_flattened_mut(), if_true.as_flattened_mut()];
            for &literal in &state.terms[term] {
                let change = state.change_without(term, literal);
                by_value[usize::from(literal.value())][literal.var()] = (state.errors as i64 + change) as u64;
                let opposite = &mut by_value[usize::from(!literal.value())][literal.var()];
                *opposite = opposite.wrapping_add_signed(change);
            }
            if state.tenure > 0 {
                for var in (0..vars).filter(|&var| state.is_tabu(term, var, step)) {
                    (by_value[0][var], by_value[1][var]) = (BARRED, BARRED);
                }
            }
        }
    }

    /// The flip whose score is in `lane`.
    #[inline(always)]
    pub fn flip<const CHUNK: usize>(state: &FormulaState<CHUNK>, lane: usize) -> Flip {
        let lanes = blocks_for(state.columns.vars()) * LANES;
        toggle(state, lane / lanes / 2, Literal::new(lane % lanes, lane / lanes % 2 == 1))
    }
}

#[inline(always)]
fn toggle<const CHUNK: usize>(state: &FormulaState<CHUNK>, term: usize, literal: Literal) -> Flip {
    if state.terms[term].contains(&literal) { Flip::Remove(term, literal.var()) } else { Flip::Add(term, literal) }
}

impl FlipRule for Gsat {
    fn start<const CHUNK: usize>(&mut self, state: &FormulaState<CHUNK>) {
        self.noise = starting_noise(&self.setting, bits::count(&state.columns.all));
        self.scores.resize(state.terms.len() * 2 * blocks_for(state.columns.vars()));
    }

    #[inline(always)]
    fn pick<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        state: &FormulaState<CHUNK>,
        step: u64,
        rng: &mut Rng,
    ) -> Option<Flip> {
        if rng.chance(self.noise.level(step, state.errors)) {
            let (term, var) = (rng.below(state.terms.len()), rng.below(state.columns.vars()));
            return Some(toggle(state, term, Literal::new(var, rng.coin())));
        }
        self.score(simd, state, step);
        Some(Self::flip(state, self.scores.pick_lowest(simd, rng)?))
    }
}
