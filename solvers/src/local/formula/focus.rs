//! What both forms of Algorithm 9 share: each step repairs one misclassified example, greedily or at random.

use super::{Flip, FlipRule, FormulaState};
use crate::local::driver::Noise;
use crate::local::lanes::{BARRED, Lowest, Scores, bar_padding};
use crate::local::{TABU, noise, starting_noise};
use fearless_simd::{prelude::*, u64x8};
use problems::params::{Domain, Parameter, Params, Preset};
use problems::rng::Rng;
use problems::{Value, bits};

const NOISE: Parameter = noise("0.2");
const GENERALIZE: &str = "noise_generalize";
const SPECIALIZE: &str = "noise_specialize";

pub const PARAMETERS: &[Parameter] = &[
    NOISE,
    own_noise(GENERALIZE, "the noise for an uncovered positive, in place of `noise`"),
    own_noise(SPECIALIZE, "the noise for a covered negative, in place of `noise`"),
    TABU,
];

const fn own_noise(name: &'static str, help: &'static str) -> Parameter {
    Parameter { name, domain: Domain::Number(0.0, 1.0), preset: Preset::Absent, help }
}

/// Writes equal noises as `noise`, and different ones as the two others.
pub fn normalize(params: &mut Params) -> Result<(), String> {
    let shared = params.get("noise").clone();
    let own = [GENERALIZE, SPECIALIZE].map(|name| params.get(name).clone());
    if !own.iter().any(Value::is_null) && shared != NOISE.default() {
        return Err(format!("`{GENERALIZE}` and `{SPECIALIZE}` leave nothing to `noise`; drop it"));
    }
    let [generalize, specialize] = own.map(|own| if own.is_null() { shared.clone() } else { own });
    if generalize == specialize {
        params.set("noise", generalize);
        [GENERALIZE, SPECIALIZE].iter().for_each(|name| params.set(name, Value::Null));
    } else if shared.number().is_some() {
        params.set("noise", NOISE.default());
        params.set(GENERALIZE, generalize);
        params.set(SPECIALIZE, specialize);
    }
    Ok(())
}

/// One step's task.
#[derive(Clone, Copy)]
pub struct Repair<'a, const CHUNK: usize> {
    pub state: &'a FormulaState<CHUNK>,
    pub example: usize,
    pub step: u64,
    /// Whether to choose at random, not by score.
    pub is_random: bool,
}

impl<const CHUNK: usize> Repair<'_, CHUNK> {
    /// Turns a count for asking each variable to be true, which with that for false makes `total`, into the count
    /// for the literal that the example violates, plus `base`.
    #[inline(always)]
    pub fn orient<S: Simd>(&self, simd: S, scores: &mut Scores, total: u64, base: u64) {
        let (band, bit) = (self.state.columns.band(self.example / 64), 1 << (self.example % 64));
        for (score, ones) in scores.blocks.iter_mut().zip(band) {
            let if_true = u64x8::load_array_ref(simd, score);
            let example_is_false = (u64x8::load_array_ref(simd, ones) & bit).simd_eq(0);
            example_is_false.select(if_true + base, u64x8::splat(simd, base + total) - if_true).store_array(score);
        }
    }

    /// The variable with the lowest of `scores` among those that are not tabu in `term`.
    #[inline(always)]
    pub fn best_var<S: Simd>(&self, simd: S, term: usize, scores: &mut Scores, rng: &mut Rng) -> Option<usize> {
        let vars = self.state.columns.vars();
        bar_padding(&mut scores.blocks, vars);
        if self.state.tenure > 0 {
            for (var, score) in scores.blocks.as_flattened_mut()[..vars].iter_mut().enumerate() {
                *score = if self.state.is_tabu(term, var, self.step) { BARRED } else { *score };
            }
        }
        scores.pick_lowest(simd, rng)
    }
}

/// The two kinds of repair.
pub trait Repairs: Send + 'static {
    /// Forgets earlier tries.
    fn start<const CHUNK: usize>(&mut self, state: &FormulaState<CHUNK>);

    /// The score of the lgg of `term` and a positive.
    fn score_generalization<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        repair: Repair<CHUNK>,
        term: usize,
    ) -> usize;

    /// The variable whose literal is to shut a negative out of `term`.
    fn specialize<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        repair: Repair<CHUNK>,
        term: usize,
        rng: &mut Rng,
    ) -> Option<usize>;
}

/// Algorithm 9 with these repairs.
pub struct Focused<R> {
    repairs: R,
    setting: Value,
    noise: Noise,
    /// What replaces `noise` for a negative, and for a positive.
    own_noise: [Option<f64>; 2],
}

impl<R: Repairs> Focused<R> {
    pub fn new(repairs: R, params: &Params) -> Self {
        let own_noise = [SPECIALIZE, GENERALIZE].map(|name| params.get(name).number());
        Self { repairs, setting: params.get("noise").clone(), noise: Noise::fixed(0.0), own_noise }
    }

    #[inline(always)]
    fn term_to_generalize<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        repair: Repair<CHUNK>,
        rng: &mut Rng,
    ) -> Option<usize> {
        let Repair { state, example, step, is_random } = repair;
        if is_random {
            return Some(rng.below(state.terms.len()));
        }
        let mut best = Lowest::NONE;
        for (term, literals) in state.terms.iter().enumerate() {
            let mut removed = literals.iter().filter(|&&literal| !state.satisfies(example, literal));
            if state.tenure == 0 || !removed.any(|literal| state.is_tabu(term, literal.var(), step)) {
                best.offer(term, self.repairs.score_generalization(simd, repair, term), rng);
            }
        }
        best.get()
    }
}

impl<R: Repairs> FlipRule for Focused<R> {
    fn start<const CHUNK: usize>(&mut self, state: &FormulaState<CHUNK>) {
        self.noise = starting_noise(&self.setting, bits::count(&state.columns.all));
        self.repairs.start(state);
    }

    #[inline(always)]
    fn pick<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        state: &FormulaState<CHUNK>,
        step: u64,
        rng: &mut Rng,
    ) -> Option<Flip> {
        let (example, shared) = (state.random_error(rng), self.noise.level(step, state.errors));
        let is_positive = state.is_positive(example);
        let is_random = rng.chance(self.own_noise[usize::from(is_positive)].unwrap_or(shared));
        let repair = Repair { state, example, step, is_random };
        if is_positive {
            return Some(Flip::Generalize(self.term_to_generalize(simd, repair, rng)?, example));
        }
        let term = state.random_term_covering(example, rng);
        let var = self.repairs.specialize(simd, repair, term, rng)?;
        Some(Flip::Add(term, state.literal_against(example, var)))
    }
}
