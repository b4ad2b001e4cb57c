//! The stack of feasible sets that the open nodes of the largest-first search choose from.

use super::lanes::{Planes, Set, Word, for_vectors, splat};
use super::pace::{Halt, Pace};
use super::subsets::SubsetIndex;
use fearless_simd::{mask8x64, prelude::*, u8x64};
use problems::bits;
use std::ops::Range;

/// From this many pairs of sets on, an index finds subsets sooner than a scan.
const PAIRS_FOR_INDEX: usize = 1 << 18;

/// The sets, with buffers that serve many runs.
#[derive(Default)]
pub struct Shelf<W, const N: usize> {
    /// The sets of each open node, largest first.
    pub stack: Planes<W, N>,
    /// Sets on their way to the stack.
    pub scratch: Planes<W, N>,
}

impl<W: Word, const N: usize> Shelf<W, N> {
    /// Copies what each of `sets` covers of `rest` to `scratch` if that has one of the `sizes`, and counts the copies.
    #[inline(always)]
    pub fn restrict<S: Simd>(&mut self, simd: S, sets: Range<usize>, rest: Set<N>, sizes: Range<usize>) -> usize {
        self.scratch.reserve(sets.len());
        let (rest, mut end) = (rest.splat(simd), 0);
        let (least, beyond) = (W::narrow(sizes.start as u64), W::narrow(sizes.end as u64));
        for_vectors!(simd, sets, |at, live| {
            let sets = self.stack.load(simd, at).and(rest);
            end = self.scratch.pack(end, sets, live & sets.sizes().simd_ge(least) & sets.sizes().simd_lt(beyond));
        });
        end
    }

    /// The end of those of `sets`, which are sorted by falling size, that have at least `least` members.
    #[inline(always)]
    pub fn end_of_size(&self, Range { mut start, mut end }: Range<usize>, least: usize) -> usize {
        while start < end {
            let middle = start.midpoint(end);
            (start, end) = if self.stack.get(middle).size() >= least { (middle + 1, end) } else { (start, middle) };
        }
        start
    }

    /// The sum of what each of `sets` covers of `rest` beyond `base` members. If they are `sorted` by falling size, it
    /// stops where they grow too small to count.
    #[inline(always)]
    pub fn excess<S: Simd>(
        &self,
        simd: S,
        sets: Range<usize>,
        sorted: bool,
        rest: Set<N>,
        base: usize,
        pace: &mut Pace,
    ) -> Result<usize, Halt> {
        // The blocks do not depend on the width of a vector, and so neither do the steps.
        const BLOCK: usize = 32;
        let (rest, base_lanes, mut total) =
            (rest.splat(simd), splat::<W, S>(simd, base as u64), splat::<W, S>(simd, 0));
        let mut start = sets.start;
        while start < sets.end && (!sorted || self.stack.get(start).size() > base) {
            for_vectors!(simd, start..sets.end.min(start + BLOCK), |at, live| {
                total += self.stack.load(simd, at).and(rest).only(live).sizes().max(base_lanes) - base_lanes;
            });
            start += BLOCK;
        }
        pace.spend(1 + (start - sets.start) / 128)?;
        Ok(total.reduce_sum().into() as usize)
    }

    /// Moves the sets that hold the scarcest positive of `rest` to the front of `sets`, and returns their end.
    #[inline(always)]
    pub fn front_scarcest<S: Simd>(
        &mut self,
        simd: S,
        rest: Set<N>,
        sets: Range<usize>,
        pace: &mut Pace,
    ) -> Result<usize, Halt> {
        pace.spend(3 + sets.len() / 16)?;
        let (holders, scarcest) = self.scarcest(simd, rest, sets.clone());
        if holders == 0 {
            return Ok(sets.start);
        }
        // A vector that is packed in place would overwrite sets behind the range.
        self.scratch.reserve(sets.len());
        let (scarcest, mut others, mut end) = (Set::of(scarcest).splat(simd), 0, sets.start);
        for_vectors!(simd, sets.clone(), |at, live| {
            let sets = self.stack.load(simd, at);
            others = self.scratch.pack(others, sets, live & !scarcest.are_within(sets));
            for lane in bits::ones_of_word((live & scarcest.are_within(sets)).to_bitmask()) {
                self.stack.put(end, self.stack.get(at + lane));
                end += 1;
            }
        });
        for_vectors!(simd, 0..others, |at, live| {
            let behind = self.stack.load(simd, end + at).only(!live);
            self.stack.store(end + at, self.scratch.load(simd, at).only(live).or(behind));
        });
        Ok(end)
    }

    /// How many of `sets`, up to 255, hold the positive of `rest` that the fewest hold, and that positive.
    #[inline(always)]
    fn scarcest<S: Simd>(&self, simd: S, rest: Set<N>, sets: Range<usize>) -> (u8, usize) {
        let (zero, mut best) = (u8x64::splat(simd, 0), (u8::MAX, bits::ones(&rest.0).next().unwrap_or(0)));
        for (word, plane) in self.stack.before(sets.end).into_iter().enumerate() {
            let mut holders = mask8x64::from_bitmask(simd, rest.0[word]).select(zero, u8x64::splat(simd, u8::MAX));
            for &members in &plane[sets.start..] {
                holders = holders.saturating_add(mask8x64::from_bitmask(simd, members.into()).select(zero + 1, zero));
            }
            let fewest = holders.reduce_min();
            if fewest < best.0 {
                best = (fewest, 64 * word + holders.simd_eq(fewest).to_bitmask().trailing_zeros() as usize);
            }
        }
        best
    }

    /// Moves the first `count` sets of `scratch` behind the `earlier` ones, largest first, and returns their end. Of
    /// those with at least `least` members, which the search branches on, it keeps only the maximal. With none of
    /// them and no earlier set, it moves nothing.
    #[inline(always)]
    pub fn push_maximal<S: Simd>(
        &mut self,
        simd: S,
        mut count: usize,
        least: usize,
        earlier: Range<usize>,
        pace: &mut Pace,
    ) -> Result<usize, Halt> {
        let Range { start: top, mut end } = earlier;
        self.stack.reserve(end + count);
        while count > 0 {
            pace.spend(1 + count / 32)?;
            let mut largest = W::Vector::splat(simd, W::default());
            for_vectors!(simd, 0..count, |at, live| {
                largest = largest.max(self.scratch.load(simd, at).only(live).sizes());
            });
            let largest = largest.reduce_max();
            let branched_on = largest.into() >= least as u64;
            if !branched_on && end == top {
                break;
            }
            let (mut class_end, mut left) = (end, 0);
            for_vectors!(simd, 0..count, |at, live| {
                let sets = self.scratch.load(simd, at);
                class_end = self.stack.pack(class_end, sets, live & sets.sizes().simd_eq(largest));
                left = self.scratch.pack(left, sets, live & sets.sizes().simd_ne(largest));
            });
            count = left;
            end = if branched_on { self.drop_subsets(simd, top, end..class_end, pace)? } else { class_end };
        }
        Ok(end)
    }

    /// Drops those of `sets` that lie within an earlier set from place `top` on, and returns the end of the others.
    #[inline(always)]
    fn drop_subsets<S: Simd>(
        &mut self,
        simd: S,
        top: usize,
        sets: Range<usize>,
        pace: &mut Pace,
    ) -> Result<usize, Halt> {
        let mut end = sets.start;
        if sets.len() * (sets.end - top) > PAIRS_FOR_INDEX {
            let mut index = SubsetIndex::default();
            (top..end).for_each(|at| index.insert(self.stack.get(at)));
            for at in sets {
                pace.spend(2 + (end - top) / 2048)?;
                let set = self.stack.get(at);
                if !index.has_superset(set) {
                    index.insert(set);
                    self.stack.put(end, set);
                    end += 1;
                }
            }
            return Ok(end);
        }
        for at in sets {
            pace.spend((end - top + at % 128) / 128)?;
            let set = self.stack.get(at);
            let mut within = <W::Vector<S> as SimdBase<S>>::Mask::splat(simd, false);
            for_vectors!(simd, top..end, |earlier, live| {
                within |= live & set.splat(simd).are_within(self.stack.load(simd, earlier));
            });
            self.stack.put(end, set);
            end += usize::from(within.all_false());
        }
        Ok(end)
    }
}
