//! A partitioning of the positives, with the negatives that the lgg of each part covers, now and after any one move.

use crate::local::columns::{Columns, Literal, intersect};
use crate::local::driver::{Ages, State};
use crate::local::lanes::{Block, LANES, blocks_for, find_equal};
use fearless_simd::{mask64x8, prelude::*, u64x8};
use problems::{Examples, bits};

/// A positive, and the part that it moves to.
pub type Transfer = (usize, usize);

/// A point of partitioning space. Parts may be empty.
#[derive(Debug, Default)]
pub struct Partitioning {
    pub k: usize,
    /// The part of each positive.
    pub part_of: Vec<usize>,
    /// The negatives that at least one part covers.
    pub covered: Vec<u64>,
    pub errors: usize,
    /// When each positive last moved.
    pub ages: Ages,
    /// The first partitioning of this try with the fewest errors, and that number.
    pub best: (Vec<usize>, usize),
    positives: Columns,
    negatives: Columns,
    /// For each part, its positives, and the negatives that it covers.
    members: Vec<u64>,
    covers: Vec<u64>,
    covered_twice: Vec<u64>,
    /// For each part and word of negatives, a lane for each positive: its cover once that positive joins or leaves.
    toggled: Vec<Block>,
    true_counts: Vec<Block>,
    found_vars: Vec<u64>,
}

impl Partitioning {
    /// Takes in the examples. [`Partitioning::start`] must follow.
    pub fn load(&mut self, examples: &Examples, k: usize) {
        (self.positives, self.negatives) = (Columns::new(&examples.positives, 1), Columns::new(&examples.negatives, 1));
        self.k = k;
        self.part_of.resize(examples.positives.rows(), 0);
        let words = self.negatives.words();
        [&mut self.covered, &mut self.covered_twice].into_iter().for_each(|set| set.resize(words, 0));
        self.covers.resize(k * words, 0);
        self.toggled.resize(k * words * self.blocks(), [0; LANES]);
    }

    /// Begins a try at the partitioning in `part_of`.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S) {
        self.members = vec![0; self.k * self.positives.words()];
        for positive in 0..self.part_of.len() {
            self.set_member(self.part_of[positive], positive, true);
        }
        self.ages.reset(self.part_of.len());
        self.best.1 = usize::MAX;
        for part in 0..self.k {
            self.refresh(simd, part);
        }
        self.recount();
    }

    /// The blocks that hold a lane for each positive.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        blocks_for(self.part_of.len())
    }

    /// For each positive, one word of the negatives that `part` covers once the positive joins or leaves it.
    #[inline(always)]
    pub fn toggled(&self, part: usize, word: usize) -> &[Block] {
        &self.toggled[(part * self.covered.len() + word) * self.blocks()..][..self.blocks()]
    }

    /// One word of the negatives that stay covered when `positive` leaves its part.
    #[inline(always)]
    pub fn covered_without(&self, positive: usize, word: usize) -> u64 {
        let part = self.part_of[positive];
        let by_others = self.covered_twice[word] | self.covered[word] & !self.covers[part * self.covered.len() + word];
        by_others | self.toggled(part, word).as_flattened()[positive]
    }

    #[inline(always)]
    fn set_member(&mut self, part: usize, positive: usize, is_member: bool) {
        bits::put(&mut self.members[part * self.positives.words()..], positive, is_member);
    }

    /// The lgg of a part has the literals that no member violates. Without one member it gains those that this one
    /// alone violates; with one more it keeps those that this one satisfies.
    #[inline(always)]
    fn refresh<S: Simd>(&mut self, simd: S, part: usize) {
        let (words, blocks, vars) = (self.covered.len(), self.blocks(), self.positives.vars());
        let members = &self.members[part * self.positives.words()..][..self.positives.words()];
        let cover = &mut self.covers[part * words..][..words];
        let toggled = &mut self.toggled[part * words * blocks..][..words * blocks];
        for ((cover, row), &all) in cover.iter_mut().zip(toggled.chunks_exact_mut(blocks)).zip(&self.negatives.all) {
            *cover = all;
            row.fill([all; LANES]);
        }
        self.positives.count_true(simd, members, &mut self.true_counts);
        let size = bits::count(members) as u64;
        for (value, violators) in [(false, 0), (true, 0), (false, 1), (true, 1)] {
            let trues = if value { size.wrapping_sub(violators) } else { violators };
            find_equal(simd, &self.true_counts, trues, &mut self.found_vars);
            for var in bits::ones(&self.found_vars).take_while(|&var| var < vars) {
                let literal = Literal::new(var, value);
                let (kept, passing) = (self.positives.satisfiers(literal), self.negatives.satisfiers(literal));
                if violators == 0 {
                    intersect(cover, passing);
                    intersect_lanes(simd, toggled, blocks, kept, passing);
                } else {
                    let violator = first_outside(members, kept);
                    for (row, passing) in toggled.chunks_exact_mut(blocks).zip(passing) {
                        row.as_flattened_mut()[violator] &= passing;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn recount(&mut self) {
        let words = self.covered.len();
        for word in 0..words {
            let covers = (0..self.k).map(|part| self.covers[part * words + word]);
            (self.covered[word], self.covered_twice[word]) =
                covers.fold((0, 0), |(once, twice), cover| (once | cover, twice | once & cover));
        }
        self.errors = bits::count(&self.covered);
        if self.errors < self.best.1 {
            self.best.0.clone_from(&self.part_of);
            self.best.1 = self.errors;
        }
    }
}

/// Intersects the set in each of `lanes` with `set`. A row of `blocks` blocks holds one word of every lane's set.
#[inline(always)]
fn intersect_lanes<S: Simd>(simd: S, rows: &mut [Block], blocks: usize, lanes: &[u64], set: &[u64]) {
    for (row, &word) in rows.chunks_exact_mut(blocks).zip(set) {
        for (index, block) in row.iter_mut().enumerate() {
            let chosen = mask64x8::from_bitmask(simd, lanes[index * LANES / 64] >> (index * LANES % 64) & 0xff);
            let before = u64x8::load_array_ref(simd, block);
            chosen.select(before & word, before).store_array(block);
        }
    }
}

#[inline(always)]
fn first_outside(set: &[u64], other: &[u64]) -> usize {
    let mut outside = set.iter().zip(other).map(|(set, other)| set & !other).enumerate();
    let (index, word) = outside.find(|&(_, word)| word != 0).expect("one member is outside");
    index * 64 + word.trailing_zeros() as usize
}

/// A partitioning on one code path.
pub struct Moving<'a, S>(pub S, pub &'a mut Partitioning);

impl<S: Simd> State for Moving<'_, S> {
    type Move = Transfer;

    #[inline(always)]
    fn is_solution(&self) -> bool {
        self.1.errors == 0
    }

    #[inline(always)]
    fn apply(&mut self, (positive, target): Transfer, step: u64) {
        let Self(simd, state) = self;
        let source = std::mem::replace(&mut state.part_of[positive], target);
        state.ages.touch(positive, step);
        for part in [source, target] {
            state.set_member(part, positive, part == target);
            state.refresh(*simd, part);
        }
        state.recount();
    }
}
