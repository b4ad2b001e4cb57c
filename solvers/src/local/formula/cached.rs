//! The optimized form of Algorithm 9, from section 5.3.5 of Rückert's thesis: scores are breaks, read from tables.
//!
//! The tables hold a score for each single literal, and the print does not say how they score an lgg that removes
//! several. Here it is the sum of theirs.

use super::FormulaState;
use super::focus::{self, Focused, Repair, Repairs};
use crate::Solver;
use crate::local::LOCAL;
use crate::local::columns::{Columns, Literal};
use crate::local::lanes::{BARRED, Block, LANES, Scores, blocks_for, chunk, differ, without};
use fearless_simd::{prelude::*, u64x8};
use problems::rng::Rng;

pub const SOLVER: Solver = Solver {
    name: "formula-walksat-cached",
    help: "section 5.3.5 of the thesis: `formula-walksat` by tables of the examples that each literal breaks",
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

    /// Follows the chunk of the set from word `start` to `now`. Only the examples that came or went are counted.
    #[inline(always)]
    fn follow<S: Simd, const CHUNK: usize>(&mut self, simd: S, columns: &Columns, start: usize, now: [u64; CHUNK]) {
        if differ(chunk(&self.members, start), now) {
            for (word, now) in (start..).zip(now) {
                self.follow_word(simd, columns, word, now);
            }
        }
    }

    #[inline(always)]
    fn follow_word<S: Simd>(&mut self, simd: S, columns: &Columns, word: usize, now: u64) {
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
        for start in state.chunks() {
            let near = state.nearly_covered_by(term, start);
            tally.follow(simd, &state.columns, start, without(near, state.positives(start)));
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
        for start in state.chunks().take_while(|&start| state.positives(start)[0] != 0) {
            let negatives = state.positives(start).map(|word| !word);
            tally.follow(simd, &state.columns, start, without(state.only_covered_by(term, start), negatives));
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
    fn score_generalization<S: Simd, const CHUNK: usize>(
        &mut self,
        simd: S,
        repair: Repair<CHUNK>,
        term: usize,
    ) -> usize {
        let (state, breaks) = (repair.state, self.generalization(simd, repair.state, term));
        let if_removed = |&literal| u64::from(!state.satisfies(repair.example, literal)) * breaks.violators(literal);
        state.terms[term].iter().map(if_removed).sum::<u64>() as usize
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
        repair.orient(simd, &mut self.scores, size, 0);
        literals.iter().for_each(|literal| self.scores.blocks.as_flattened_mut()[literal.var()] = BARRED);
        repair.best_var(simd, term, &mut self.scores, rng)
    }
}
