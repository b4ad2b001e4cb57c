//! The optimized form of Algorithm 9, from section 5.3.5 of Rückert's thesis: scores are breaks, read from tables.
//!
//! The tables hold a score for each single literal, so here a generalization removes one literal where the lgg removes
//! several. The print does not say from which term. It is the one that the positive violates least.

use super::focus::{self, Focused, Repair, Repairs};
use super::{Flip, FormulaState};
use crate::Solver;
use crate::local::LOCAL;
use crate::local::columns::{Columns, Literal};
use crate::local::lanes::{BARRED, Block, LANES, Lowest, Scores, blocks_for};
use fearless_simd::{prelude::*, u64x8};
use problems::rng::Rng;

pub const SOLVER: Solver = Solver {
    name: "formula-walksat-cached",
    help: "section 5.3.5 of the thesis: adds or removes one literal, by tables of the examples that this breaks",
    parameters: focus::PARAMETERS,
    normalize: focus::normalize,
    prepare: |params| super::prepare(Focused::new(ByTables::default(), params), params),
    ..LOCAL
};

/// For each variable, in how many members of a changing set of examples it is false.
#[derive(Clone)]
pub(super) struct Tally {
    members: Vec<u64>,
    size: u64,
    falses: Vec<Block>,
}

impl Tally {
    fn new(columns: &Columns) -> Self {
        Self { members: vec![0; columns.words()], size: 0, falses: vec![[0; LANES]; blocks_for(columns.vars())] }
    }

    /// Follows one word of the set to `now`. Only the examples that came or went are counted.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, columns: &Columns, word: usize, now: u64) {
        let before = std::mem::replace(&mut self.members[word], now);
        if before == now {
            return;
        }
        self.size = self.size + u64::from(now.count_ones()) - u64::from(before.count_ones());
        // Those that came count where they are false; those that went count where they are true, less all of them.
        let went = u64::from((before & !now).count_ones());
        for (count, ones) in self.falses.iter_mut().zip(columns.band(word)) {
            let counted = ((u64x8::load_array_ref(simd, ones) ^ now) & (before ^ now)).count_ones();
            (u64x8::load_array_ref(simd, count) + counted - went).store_array(count);
        }
    }

    #[inline(always)]
    pub fn violators(&self, literal: Literal) -> u64 {
        let falses = self.falses.as_flattened()[literal.var()];
        if literal.value() { falses } else { self.size - falses }
    }
}

/// The two tables. A term's row catches up with the flips when it is read, so a flip pays for no row that nobody reads.
#[derive(Default)]
pub(super) struct ByTables {
    near_negatives: Vec<Tally>,
    own_positives: Vec<Tally>,
    scores: Scores,
}

impl ByTables {
    /// For each literal of `term`, its violators are the uncovered negatives that its removal would cover.
    #[inline(always)]
    pub fn generalization<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        state: &FormulaState<CHUNK>,
        term: usize,
    ) -> &Tally {
        let tally = &mut self.near_negatives[term];
        for word in 0..state.words() {
            tally.follow(simd, &state.columns, word, state.nearly_covered_by(term, word) & !state.positives(word));
        }
        tally
    }

    /// For each literal outside `term`, its violators are the covered positives that its addition would uncover.
    #[inline(always)]
    pub fn specialization<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        state: &FormulaState<CHUNK>,
        term: usize,
    ) -> &Tally {
        let tally = &mut self.own_positives[term];
        for word in (0..state.words()).take_while(|&word| state.positives(word) != 0) {
            tally.follow(simd, &state.columns, word, state.only_covered_by(term, word) & state.positives(word));
        }
        tally
    }
}

impl Repairs for ByTables {
    fn start<const CHUNK: usize>(&mut self, state: &FormulaState<CHUNK>) {
        self.near_negatives = vec![Tally::new(&state.columns); state.terms.len()];
        self.own_positives = self.near_negatives.clone();
        self.scores.resize(blocks_for(state.columns.vars()));
    }

    #[inline(always)]
    fn generalize<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        repair: Repair<CHUNK>,
        rng: &mut Rng,
    ) -> Option<Flip> {
        let Repair { state, example, step, is_random } = repair;
        let violated = |term: usize| state.terms[term].iter().filter(|&&literal| !state.satisfies(example, literal));
        let mut best = Lowest::NONE;
        if is_random {
            let term = rng.below(state.terms.len());
            violated(term).for_each(|literal| best.offer(literal.var(), 0, rng));
            return Some(Flip::Remove(term, best.get()?));
        }
        let mut nearest = Lowest::NONE;
        for term in 0..state.terms.len() {
            if state.tenure == 0 || !violated(term).any(|literal| state.is_tabu(term, literal.var(), step)) {
                nearest.offer(term, violated(term).count(), rng);
            }
        }
        let term = nearest.get()?;
        let breaks = self.generalization(simd, state, term);
        violated(term).for_each(|&literal| best.offer(literal.var(), breaks.violators(literal) as usize, rng));
        Some(Flip::Remove(term, best.get()?))
    }

    #[inline(always)]
    fn specialize<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        repair: Repair<CHUNK>,
        term: usize,
        rng: &mut Rng,
    ) -> Option<usize> {
        let (literals, vars) = (&repair.state.terms[term], repair.state.columns.vars());
        if literals.len() == vars {
            // The term is the negative itself, and only a sideways flip leads on.
            return Some(rng.below(vars));
        }
        if repair.is_random {
            return std::iter::repeat_with(|| rng.below(vars))
                .find(|&var| literals.iter().all(|used| used.var() != var));
        }
        let size = self.specialization(simd, repair.state, term).size;
        self.scores.blocks.copy_from_slice(&self.own_positives[term].falses);
        repair.orient(simd, &mut self.scores, size);
        literals.iter().for_each(|literal| self.scores.blocks.as_flattened_mut()[literal.var()] = BARRED);
        repair.best_var(simd, term, &mut self.scores, rng)
    }
}
