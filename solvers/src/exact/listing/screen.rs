//! The inner loops of the listing: a node's candidates are sifted, and its children screened.

use super::{Lister, Node};
use crate::exact::lanes::{Lanes, Set, Word, broadcast, for_vectors, positions, splat};
use crate::exact::pace::{Halt, Pace};
use fearless_simd::prelude::*;
use std::ops::Range;

impl<W: Word, const N: usize> Lister<W, N> {
    /// Copies the candidates that can still help to the places from `top`, those that shut out the pivot last.
    #[inline(always)]
    pub(super) fn sift<S: Simd>(&mut self, simd: S, node: &mut Node<N>, least: usize, top: usize) -> Range<usize> {
        let (set, zero, wide) = (node.set.splat::<W, S>(simd), W::default(), self.wide);
        let (mut end, mut children) = (top, 0);
        self.scratch.reserve(node.candidates.len());
        for_vectors!(simd, node.candidates.clone(), |at, live| {
            let (keeps, kills) = (self.stack.keeps.load(simd, at).and(set), self.stack.kills.load(simd, at));
            let mut useful = live & keeps.sizes().simd_ge(W::narrow(least as u64));
            let child = (kills.0[0] & W::narrow(node.pivot)).simd_ne(zero);
            if wide {
                let names = self.stack.names.load(simd, at);
                self.stack.names.pack(end, names, useful & !child);
                self.scratch.names.pack(children, names, useful & child);
            } else {
                useful &= (kills.0[0] & W::narrow(node.covered)).simd_ne(zero);
            }
            self.stack.keeps.pack(end, keeps, useful & !child);
            end = self.stack.kills.pack(end, kills, useful & !child);
            self.scratch.keeps.pack(children, keeps, useful & child);
            children = self.scratch.kills.pack(children, kills, useful & child);
        });
        if node.is_root && children > 8 {
            self.append_largest_first(children, end);
        } else {
            for_vectors!(simd, 0..children, |at, _| {
                self.stack.keeps.store(end + at, self.scratch.keeps.load(simd, at));
                self.stack.kills.store(end + at, self.scratch.kills.load(simd, at));
                if wide {
                    self.stack.names.store(end + at, self.scratch.names.load(simd, at));
                }
            });
        }
        node.candidates = top..end + children;
        end..end + children
    }

    /// Moves the root's children from `scratch` to the places from `end`, so that those with the most positives, and
    /// so the deepest trees, have the fewest candidates.
    #[inline(always)]
    fn append_largest_first(&mut self, children: usize, end: usize) {
        // A counting sort.
        let mut places = [0u32; 32];
        let class = |set: Set<N>| 31 - (set.size() / N).min(31);
        (0..children).for_each(|at| places[class(self.scratch.keeps.get(at))] += 1);
        let mut before = 0;
        for place in &mut places {
            before += std::mem::replace(place, before);
        }
        for at in 0..children {
            let place = &mut places[class(self.scratch.keeps.get(at))];
            self.stack.keeps.put(end + *place as usize, self.scratch.keeps.get(at));
            self.stack.kills.put(end + *place as usize, self.scratch.kills.get(at));
            self.stack.names.put(end + *place as usize, self.scratch.names.get(at));
            *place += 1;
        }
    }

    /// Looks one step past each child. One that covers no negative is found; one whose candidates could still shut
    /// out all that it covers waits. A child's candidates are the literals before it, so no term is met twice.
    #[inline(always)]
    pub(super) fn screen<S: Simd>(
        &mut self,
        simd: S,
        node: &Node<N>,
        children: Range<usize>,
        least: usize,
        pace: &mut Pace,
    ) -> Result<(), Halt> {
        pace.spend(children.len() * (children.start + children.len() / 2 - node.candidates.start) / 128)?;
        let (zero, least) = (splat::<W, S>(simd, 0), splat::<W, S>(simd, least as u64));
        let start = node.candidates.start;
        self.waiting.reserve(self.waiting_end + children.len());
        self.found.reserve(self.found_end + children.len());
        for_vectors!(simd, children.clone(), |at, live| {
            pace.budget.poll()?;
            let (sets, places) = (self.stack.keeps.load(simd, at), positions::<W, S>(simd, at));
            let end = children.end.min(at + W::Vector::<S>::LEN) - 1;
            let (all_keeps, [all_kills]) = (self.stack.keeps.before(end), self.stack.kills.before(end));
            let (mut free, mut once, mut twice, mut thrice) = (self.stack.kills.load(simd, at).0[0], zero, zero, zero);
            for (other, &kills) in (start..end).zip(&all_kills[start..]) {
                let keeps = broadcast(simd, all_keeps, other);
                let usable = places.simd_gt(W::narrow(other as u64)) & sets.and(keeps).sizes().simd_ge(least);
                let kills = usable.select(W::Vector::splat(simd, kills), zero);
                free |= sets.are_within(keeps).select(kills, zero);
                (once, twice, thrice) = (once | kills, twice | once & kills, thrice | twice & kills);
            }
            let covered = !free & W::narrow(node.covered);
            let mut scarce = covered;
            for more in [thrice, twice] {
                scarce = (covered & !more).simd_eq(zero).select(scarce, covered & !more);
            }
            let alive = live & (covered & !once).simd_eq(zero);
            // With negatives outside the window, even a child that covers none in it must wait.
            let done = live & (covered | W::narrow(self.wide.into())).simd_eq(zero);
            let waiting =
                Lanes::<W, S, 4>([splat::<W, S>(simd, start as u64), places, covered, scarce & (zero - scarce)]);
            self.waiting_end = self.waiting.pack(self.waiting_end, waiting, alive & !done);
            self.found_end = self.found.pack(self.found_end, sets, done);
        });
        Ok(())
    }
}
