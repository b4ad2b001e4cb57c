//! Algorithm 9 of Rückert's thesis, scored by the errors of the whole formula.
//!
//! The print leaves open which literals the greedy specialization weighs. As in the random one, they are those that
//! shut out the negative, and the opposite of a literal in the term is among them: section 5.3.5 calls that sideways.

use super::FormulaState;
use super::focus::{self, Focused, Repair, Repairs};
use crate::Solver;
use crate::local::LOCAL;
use crate::local::lanes::{Scores, blocks_for};
use fearless_simd::Simd;
use problems::rng::Rng;

pub const SOLVER: Solver = Solver {
    name: "formula-walksat",
    help: "Algorithm 9 of the thesis: repairs a misclassified example by an lgg or by one more literal",
    parameters: focus::PARAMETERS,
    normalize: focus::normalize,
    prepare: |params| super::prepare(Focused::new(ByErrors::default(), params), params),
    ..LOCAL
};

#[derive(Default)]
pub(super) struct ByErrors {
    scores: Scores,
}

impl Repairs for ByErrors {
    fn start<const CHUNK: usize>(&mut self, state: &FormulaState<CHUNK>) {
        self.scores.resize(blocks_for(state.columns.vars()));
    }

    #[inline(always)]
    fn score_generalization<S: Simd, const CHUNK: usize>(&mut self, _: S, repair: Repair<CHUNK>, term: usize) -> usize {
        repair.state.errors_after_generalizing(term, repair.example)
    }

    #[inline(always)]
    fn specialize<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        repair: Repair<CHUNK>,
        term: usize,
        rng: &mut Rng,
    ) -> Option<usize> {
        let state = repair.state;
        if repair.is_random {
            return Some(rng.below(state.columns.vars()));
        }
        let (affected, elsewhere) = state.count_errors_if_true(simd, term, &mut self.scores.blocks);
        repair.orient(simd, &mut self.scores, affected, elsewhere);
        for &literal in &state.terms[term] {
            let score = &mut self.scores.blocks.as_flattened_mut()[literal.var()];
            *score = score.wrapping_add_signed(state.change_without(term, literal));
        }
        repair.best_var(simd, term, &mut self.scores, rng)
    }
}
