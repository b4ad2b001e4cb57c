//! What the screen cannot see: the need for a second term, and the negatives outside the window.

use super::rows::WORTHWHILE_LITERALS;
use super::{Goal, Lister, Node};
use crate::exact::columns::Literal;
use crate::exact::lanes::{Set, Word, broadcast, for_vectors, splat};
use crate::exact::pace::{Halt, Pace};
use fearless_simd::prelude::*;

impl<W: Word, const N: usize> Lister<W, N> {
    /// Copies the node's candidates to the places from `top`, without those that leave no second term if the goal
    /// needs one. With `shift` it moves the window. Says whether the node lives on.
    #[inline(always)]
    pub(super) fn refine<S: Simd>(
        &mut self,
        simd: S,
        node: &mut Node<N>,
        top: usize,
        goal: Goal<N>,
        shift: bool,
        pace: &mut Pace,
    ) -> Result<bool, Halt> {
        let (set, mut end) = (node.set.splat(simd), top);
        for_vectors!(simd, node.candidates.clone(), |at, live| {
            let keeps = self.stack.keeps.load(simd, at).and(set);
            let large = live & keeps.sizes().simd_ge(W::narrow(goal.least as u64));
            self.stack.keeps.pack(end, keeps, large);
            self.stack.names.pack(end, self.stack.names.load(simd, at), large);
            end = self.stack.kills.pack(end, self.stack.kills.load(simd, at), large);
        });
        node.candidates = top..end;
        if goal.halves {
            self.drop_inseparable(simd, node, goal.rest, pace)?;
        }
        if shift {
            pace.spend(2 + node.candidates.len() * (2 + pace.negatives.all().len()) / 16)?;
            let Some(word) = self.window.shift(pace.negatives, node.set, &mut self.stack, top..end) else {
                return Ok(false);
            };
            (node.covered, node.pivot) = word;
        }
        Ok(true)
    }

    /// Empties the candidates that would lose more of `rest` than one other term can cover.
    #[inline(always)]
    fn drop_inseparable<S: Simd>(
        &mut self,
        simd: S,
        node: &Node<N>,
        rest: Set<N>,
        pace: &mut Pace,
    ) -> Result<(), Halt> {
        let others = self.literals_keeping(simd, rest.without(node.set));
        if others > WORTHWHILE_LITERALS {
            return self.drop_inseparable_by_rows(simd, node, rest, pace);
        }
        pace.spend(self.table / 64 + node.candidates.len() * others / 256)?;
        let (zero, all_keeps) = (splat::<W, S>(simd, 0), self.scratch.keeps.before(others));
        for_vectors!(simd, node.candidates.clone(), |at, _| {
            pace.budget.poll()?;
            let keeps = self.stack.keeps.load(simd, at);
            let (lost, mut killed) = (rest.splat(simd).without(keeps), zero);
            for (other, &kills) in self.scratch.kills.before(others)[0].iter().enumerate() {
                killed |=
                    lost.are_within(broadcast(simd, all_keeps, other)).select(W::Vector::splat(simd, kills), zero);
            }
            let separable = killed.simd_eq(W::narrow(self.negatives)) | node.set.splat(simd).are_within(keeps);
            self.stack.keeps.store(at, keeps.only(separable));
        });
        Ok(())
    }

    /// The same where very many literals could serve the other term.
    #[inline(always)]
    fn drop_inseparable_by_rows<S: Simd>(
        &mut self,
        simd: S,
        node: &Node<N>,
        rest: Set<N>,
        pace: &mut Pace,
    ) -> Result<(), Halt> {
        for at in node.candidates.clone() {
            pace.spend(self.rows.steps())?;
            let (keeps, mut covered) = (self.stack.keeps.get(at), self.negatives);
            let shuts_out_all = |literal: Literal| {
                covered &= !self.stack.kills.get(literal.0).0[0];
                covered == 0
            };
            if keeps != node.set && !self.rows.any_shared_literal(simd, rest.without(keeps), shuts_out_all) {
                self.stack.keeps.put(at, Set::EMPTY);
            }
        }
        Ok(())
    }

    /// Empties `found`, unless one of its sets leaves a feasible part of `rest`. That set then comes first.
    #[inline(always)]
    pub(super) fn found_halves<S: Simd>(&mut self, simd: S, rest: Set<N>, pace: &mut Pace) -> Result<bool, Halt> {
        for at in 0..std::mem::take(&mut self.found_end) {
            let set = self.found.get(at);
            if set == rest || self.is_feasible(simd, rest.without(set), pace)? {
                self.found.put(0, set);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
