//! Scores in vector lanes, and the uniform choice among the best of them.

use fearless_simd::{mask64x8, prelude::*, u64x8};
use problems::bits;
use problems::rng::Rng;

/// The lanes of a [`Block`].
pub const LANES: usize = 8;

/// One vector of words or counts.
pub type Block = [u64; LANES];

/// The score of a move that may not be chosen.
pub const BARRED: u64 = u64::MAX;

/// The blocks that hold `lanes` lanes.
#[inline(always)]
pub fn blocks_for(lanes: usize) -> usize {
    lanes.div_ceil(LANES)
}

/// The `N` words of `set` from word `start`.
#[inline(always)]
pub fn chunk<const N: usize>(set: &[u64], start: usize) -> [u64; N] {
    set[start..start + N].try_into().expect("the lengths are equal")
}

/// What is in `set` and not in `other`.
#[inline(always)]
pub fn without<const N: usize>(set: [u64; N], other: [u64; N]) -> [u64; N] {
    std::array::from_fn(|word| set[word] & !other[word])
}

/// As `!=`, which would call `memcmp`.
#[inline(always)]
pub fn differ<const N: usize>(set: [u64; N], other: [u64; N]) -> bool {
    (0..N).fold(0, |differing, word| differing | set[word] ^ other[word]) != 0
}

/// Bars the lanes that fill up the last block after `used` scores.
#[inline(always)]
pub fn bar_padding(scores: &mut [Block], used: usize) {
    if let Some(last) = scores.last_mut() {
        let first_unused = (used - 1) % LANES + 1;
        *last = std::array::from_fn(|lane| if lane < first_unused { last[lane] } else { BARRED });
    }
}

/// Makes `set` the lanes whose value lies within `span` above `low`.
#[inline(always)]
pub fn find_within<S: Simd>(simd: S, blocks: &[Block], low: u64, span: u64, set: &mut Vec<u64>) {
    set.clear();
    for group in blocks.chunks(64 / LANES) {
        let mut word = 0;
        for block in group.iter().rev() {
            word = word << LANES | (u64x8::load_array_ref(simd, block) - low).simd_le(span).to_bitmask();
        }
        set.push(word);
    }
}

/// The lanes of block number `index` that are in the set whose words `word` gives.
#[inline(always)]
pub fn lanes_in<S: Simd>(simd: S, index: usize, word: impl Fn(usize) -> u64) -> mask64x8<S> {
    mask64x8::from_bitmask(simd, word(index * LANES / 64) >> (index * LANES % 64) & 0xff)
}

/// A uniform choice from the set with these `words`, which has `size` members, one at least.
#[inline(always)]
pub fn random_member(words: impl Iterator<Item = u64>, size: usize, rng: &mut Rng) -> usize {
    let mut rank = rng.below(size) as u32;
    for (index, word) in words.enumerate() {
        match rank.checked_sub(word.count_ones()) {
            Some(rest) => rank = rest,
            None => return index * 64 + member_of_rank(word, rank),
        }
    }
    unreachable!("the set has the stated size")
}

/// A binary search, since a loop over the members would end where no predictor expects it.
#[inline(always)]
fn member_of_rank(word: u64, rank: u32) -> usize {
    let mut member = 0;
    for half in [32, 16, 8, 4, 2, 1] {
        let below = (word & ((1 << (member + half)) - 1)).count_ones();
        member += std::hint::select_unpredictable(below <= rank, half, 0);
    }
    member
}

/// The scores of many moves; lower is better.
#[derive(Debug, Default)]
pub struct Scores {
    /// A lane for each move.
    pub blocks: Vec<Block>,
    ties: Vec<u64>,
}

impl Scores {
    /// Makes room for `blocks` blocks of scores.
    pub fn resize(&mut self, blocks: usize) {
        self.blocks.resize(blocks, [BARRED; LANES]);
    }

    /// A uniform choice among the lowest lanes, unless all are barred.
    #[inline(always)]
    pub fn pick_lowest<S: Simd>(&mut self, simd: S, rng: &mut Rng) -> Option<usize> {
        let mut lows = u64x8::splat(simd, BARRED);
        for block in &self.blocks {
            lows = lows.min(u64x8::load_array_ref(simd, block));
        }
        let lowest = lows.reduce_min();
        if lowest == BARRED {
            return None;
        }
        find_within(simd, &self.blocks, lowest, 0, &mut self.ties);
        Some(random_member(self.ties.iter().copied(), bits::count(&self.ties), rng))
    }
}

/// A uniform choice among the lowest of a few candidates, which come one at a time.
#[derive(Clone, Copy, Debug)]
pub struct Lowest {
    key: u64,
    candidate: usize,
}

impl Lowest {
    /// No candidate yet.
    pub const NONE: Self = Self { key: u64::MAX, candidate: 0 };

    /// Considers a candidate, whose `score` is below 2^31. Random low bits break ties without a branch.
    #[inline(always)]
    pub fn offer(&mut self, candidate: usize, score: usize, rng: &mut Rng) {
        let key = (score as u64) << 32 | rng.bits() >> 32;
        *self = std::hint::select_unpredictable(key < self.key, Self { key, candidate }, *self);
    }

    /// The choice.
    #[inline(always)]
    pub fn get(self) -> Option<usize> {
        (self.key != u64::MAX).then_some(self.candidate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::dispatch;
    use std::collections::BTreeMap;

    fn assert_uniform_over(expected: &[usize], mut draw: impl FnMut(&mut Rng) -> usize) {
        let (mut rng, mut counts) = (Rng::new(0), BTreeMap::new());
        (0..1000 * expected.len()).for_each(|_| *counts.entry(draw(&mut rng)).or_insert(0) += 1);
        assert!(counts.keys().eq(expected), "{counts:?}");
        assert!(counts.values().all(|count| (880..1120).contains(count)), "{counts:?}");
    }

    #[test]
    fn ties_are_broken_uniformly() {
        let best = [0, 31, 32, 63, 64, 76];
        let score = |lane| if best.contains(&lane) { 3 } else { 4 + lane };
        let mut scores = Scores::default();
        scores.resize(blocks_for(77));
        scores.blocks.as_flattened_mut().iter_mut().zip(0..).for_each(|(slot, lane)| *slot = score(lane % 77) as u64);
        bar_padding(&mut scores.blocks, 77);
        assert_uniform_over(&best, |rng| dispatch!(simd => scores.pick_lowest(simd, rng)).unwrap());
        assert_uniform_over(&best, |rng| {
            let mut lowest = Lowest::NONE;
            (0..77).for_each(|lane| lowest.offer(lane, score(lane), rng));
            lowest.get().unwrap()
        });
    }
}
