//! A partitioning of the positives, with the negatives that the lgg of each part covers, now and after any one move.

use crate::local::columns::{Columns, Literal};
use crate::local::driver::{Ages, State};
use crate::local::lanes::{Block, LANES, blocks_for, find_within, lanes_in};
use fearless_simd::{prelude::*, u64x8};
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
    /// The first partitioning of this try with the fewest errors.
    pub best: Vec<usize>,
    fewest_errors: usize,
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
        self.fewest_errors = usize::MAX;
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

    /// The positives in `part`.
    #[inline(always)]
    pub fn members(&self, part: usize) -> &[u64] {
        &self.members[part * self.positives.words()..][..self.positives.words()]
    }

    /// Gives each positive's lane one word of the negatives that stay covered when it leaves its part.
    #[inline(always)]
    pub fn covered_without<S: Simd>(&self, simd: S, word: usize, lanes: &mut [Block]) {
        for part in 0..self.k {
            let (members, cover) = (self.members(part), self.covers[part * self.covered.len() + word]);
            let by_others = self.covered_twice[word] | self.covered[word] & !cover;
            for (index, (block, toggled)) in lanes.iter_mut().zip(self.toggled(part, word)).enumerate() {
                let staying = u64x8::load_array_ref(simd, toggled) | by_others;
                let is_member = lanes_in(simd, index, |word| members[word]);
                is_member.select(staying, u64x8::load_array_ref(simd, block)).store_array(block);
            }
        }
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
        for (word, &all) in self.negatives.all.iter().enumerate() {
            cover[word] = all;
            toggled[word * blocks..][..blocks].fill([all; LANES]);
        }
        self.positives.count_true(simd, members, &mut self.true_counts);
        let size = bits::count(members) as u64;
        for (value, fewest_trues) in [(false, 0), (true, size.wrapping_sub(1))] {
            find_within(simd, &self.true_counts, fewest_trues, 1, &mut self.found_vars);
            for var in bits::ones(&self.found_vars).take_while(|&var| var < vars) {
                let literal = Literal::new(var, value);
                let (kept, passing) = (self.positives.satisfiers(literal), self.negatives.satisfiers(literal));
                // All ones or all zeros, since a branch on it would be a coin toss.
                let in_lgg = u64::from(self.true_counts.as_flattened()[var] != u64::from(value) * size).wrapping_sub(1);
                for (word, &passing) in passing.iter().enumerate() {
                    cover[word] &= passing | !in_lgg;
                    for (index, block) in toggled[word * blocks..][..blocks].iter_mut().enumerate() {
                        let has_it = lanes_in(simd, index, |word| kept[word] & in_lgg | members[word] & !kept[word]);
                        let before = u64x8::load_array_ref(simd, block);
                        has_it.select(before & passing, before).store_array(block);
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
        if self.errors < self.fewest_errors {
            self.best.clone_from(&self.part_of);
            self.fewest_errors = self.errors;
        }
    }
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
