//! Local search in formula space: three rules over one state.

pub mod cached;
mod focus;
pub mod gsat;
mod state;
#[cfg(test)]
mod tests;
pub mod walksat;

use super::driver::{self, MoveRule, State};
use super::lanes::LANES;
use super::limit_memory;
use crate::simd::dispatch;
use crate::{Run, Search, Stop, Verdict, examples_and_k};
use fearless_simd::Simd;
use problems::params::Params;
use problems::rng::Rng;
use problems::{Answer, Examples, Problem, bits};
use state::{Flip, FormulaState};

/// A [`MoveRule`] for states of either width, on any code path.
trait FlipRule: Send + 'static {
    /// Forgets earlier tries.
    fn start<const CHUNK: usize>(&mut self, state: &FormulaState<CHUNK>);

    fn pick<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        state: &FormulaState<CHUNK>,
        step: u64,
        rng: &mut Rng,
    ) -> Option<Flip>;
}

impl<S: Simd, R: FlipRule, const CHUNK: usize> MoveRule<FormulaState<CHUNK>> for (S, &mut R) {
    #[inline(always)]
    fn pick(&mut self, state: &FormulaState<CHUNK>, step: u64, rng: &mut Rng) -> Option<Flip> {
        self.1.pick(self.0, state, step, rng)
    }
}

struct FormulaSearch<R> {
    rule: R,
    tenure: u64,
    narrow: FormulaState<1>,
    wide: FormulaState<LANES>,
}

fn prepare(rule: impl FlipRule, params: &Params) -> Box<dyn Search> {
    let (narrow, wide) = Default::default();
    Box::new(FormulaSearch { rule, tenure: params.count("tabu") as u64, narrow, wide })
}

impl<R: FlipRule> Search for FormulaSearch<R> {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        let k = k.min(examples.positives.rows());
        let words = bits::words_for(examples.positives.rows() + examples.negatives.rows());
        limit_memory(k.saturating_mul(4 * (words + examples.vars())))?;
        if words <= 1 {
            try_once(&mut self.narrow, &mut self.rule, (examples, k), self.tenure, run)
        } else {
            try_once(&mut self.wide, &mut self.rule, (examples, k), self.tenure, run)
        }
    }
}

fn try_once<const CHUNK: usize>(
    state: &mut FormulaState<CHUNK>,
    rule: &mut impl FlipRule,
    (examples, k): (&Examples, usize),
    tenure: u64,
    run: &mut Run,
) -> Result<Verdict, Stop> {
    if run.attempt == 0 {
        state.load(examples, k, tenure);
    }
    rule.start(state);
    dispatch!(simd => {
        state.randomize(&mut run.rng);
        let has_no_move = k == 0 || examples.vars() == 0;
        if has_no_move && !state.is_solution() {
            Err(Stop::Exhausted)
        } else {
            driver::search(state, &mut (simd, rule), run)
        }
    })?;
    Ok(Verdict::Soluble(Answer::Formula(state.formula())))
}
