//! Where a node's sets come from: an open node above it, or else a listing.
//!
//! Each smaller size has several times as many sets. So a node starts with only those that it branches on, and gets
//! smaller ones when its descendants ask for them.

use super::{LargestFirst, Task};
use crate::exact::lanes::{Set, Word, apart, for_vectors};
use crate::exact::library::{Listing, Record, SLICES};
use crate::exact::listing::Goal;
use crate::exact::pace::{Halt, Pace};
use crate::exact::share::Share;
use fearless_simd::prelude::*;
use std::ops::Range;

/// A listing of the next smaller size takes about so many times the steps, and is due when as many are wasted.
const GROWTH: u64 = 4;

/// The sets that an open node has left for its descendants.
pub struct Source {
    /// Their places. They hold every untried, usable set with at least `listed_from` members.
    pub sets: Range<usize>,
    pub listed_from: usize,
    /// Whether they are in the order of falling size.
    pub sorted: bool,
}

impl<W: Word, const N: usize> LargestFirst<W, N> {
    /// The sets with `least` or more members of the nearest open node that has them all.
    #[inline(always)]
    pub(super) fn source(&self, least: usize) -> Option<Range<usize>> {
        let Source { sets, sorted, .. } = self.sources.iter().rfind(|source| source.listed_from <= least)?;
        Some(sets.start..if *sorted { self.shelf.end_of_size(sets.clone(), least) } else { sets.end })
    }

    /// Fetches smaller sets for `task` if its child after `set` would fetch them anyway, or if its descendants have
    /// `wasted` as much on fetching their own. Says whether it did.
    #[inline(always)]
    pub(super) fn fetch_more<S: Simd>(
        &mut self,
        simd: S,
        task: &mut Task<N>,
        set: Set<N>,
        wasted: u64,
        pace: &mut Pace,
    ) -> Result<bool, Halt> {
        let needed = task.child(set).least();
        let is_needed = needed < task.listed_from && task.terms > 2;
        let least = if is_needed { needed } else { task.listed_from - 1 };
        let source = (is_needed || wasted > 0).then(|| self.source(least)).flatten();
        match source.filter(|source| is_needed || wasted > source.len() as u64 / 32) {
            Some(source) => self.fetch(simd, task, source, least, pace).map(|()| true),
            None => Ok(false),
        }
    }

    /// Adds to the task's sets, which end the stack, those from `source` that they lack with at least `least` members.
    #[inline(always)]
    pub(super) fn fetch<S: Simd>(
        &mut self,
        simd: S,
        task: &mut Task<N>,
        source: Range<usize>,
        least: usize,
        pace: &mut Pace,
    ) -> Result<(), Halt> {
        apart!(simd, {
            let before = pace.steps();
            pace.spend(1 + source.len() / 64)?;
            let count = self.shelf.restrict(simd, source, task.rest, least..task.listed_from);
            task.sets.end = self.shelf.push_maximal(simd, count, task.least(), task.sets.clone(), pace)?;
            task.listed_from = least;
            if self.sources.last().is_some_and(|parent| parent.listed_from > least) {
                self.fetching_steps += pace.steps() - before;
            }
            Ok(())
        })
    }

    #[inline(always)]
    pub(super) fn find<S: Simd>(&mut self, simd: S, goal: Goal<N>, pace: &mut Pace) -> Result<usize, Halt> {
        let before = pace.steps();
        let found = self.lister.list(simd, goal, pace)?;
        self.listing_steps += pace.steps() - before;
        if found > goal.most_sets() { Err(Halt::GaveUp) } else { Ok(found) }
    }

    /// Adds to the task's sets, which end the stack, the maximal ones that they lack with at least `least` members.
    #[inline(always)]
    pub(super) fn list<S: Simd>(
        &mut self,
        simd: S,
        task: &mut Task<N>,
        least: usize,
        pace: &mut Pace,
    ) -> Result<(), Halt> {
        let (goal, before) = (Goal::new(task.rest, least), pace.steps());
        task.sets.end = if task.share == Share::WHOLE {
            let found = self.find(simd, goal, pace)?;
            self.shelve(simd, found, task, least, pace)?
        } else {
            self.list_together(simd, goal, task, pace)?
        };
        let next_due = self.listing_steps + GROWTH * (pace.steps() - before);
        (task.listed_from, task.due) = (least, if least > 1 { next_due.min(task.due_above) } else { task.due_above });
        Ok(())
    }

    /// Puts the new ones among the `found` sets behind those of the task, and returns their end.
    #[inline(always)]
    fn shelve<S: Simd>(
        &mut self,
        simd: S,
        found: usize,
        task: &Task<N>,
        least: usize,
        pace: &mut Pace,
    ) -> Result<usize, Halt> {
        apart!(simd, {
            let (listed_from, mut new) = (W::narrow(task.listed_from as u64), 0);
            self.shelf.scratch.reserve(found);
            for_vectors!(simd, 0..found, |at, live| {
                let sets = self.lister.found.load(simd, at);
                new = self.shelf.scratch.pack(new, sets, live & sets.sizes().simd_lt(listed_from));
            });
            self.shelf.push_maximal(simd, new, least, task.sets.clone(), pace)
        })
    }

    /// The root's listing for a part, which shares the work with the other parts in this process.
    #[cold]
    fn list_together<S: Simd>(
        &mut self,
        simd: S,
        goal: Goal<N>,
        task: &Task<N>,
        pace: &mut Pace,
    ) -> Result<usize, Halt> {
        let listing = Listing::shared(pace.examples, goal.least..task.listed_from);
        let mut words = Vec::new();
        for index in 0..SLICES {
            let slice = listing.slice(index, |index| {
                let goal = Goal { slice: (index, SLICES), ..goal };
                let (found, steps) = pace.measure(|pace| self.lister.list(simd, goal, pace))?;
                Ok(Record { steps, words: self.lister.found.words(0..found) })
            })?;
            pace.spend_shared(slice.steps)?;
            words.push(&slice.words);
            if words.iter().map(|words| words.len()).sum::<usize>() > N * goal.most_sets() {
                return Err(Halt::GaveUp);
            }
        }
        let maximal = listing.maximal(|| {
            let found = words.iter().fold(0, |end, words| self.lister.found.put_words(end, words));
            let (end, steps) = pace.measure(|pace| self.shelve(simd, found, task, goal.least, pace))?;
            Ok(Record { steps, words: self.shelf.stack.words(task.sets.end..end) })
        })?;
        pace.spend_shared(maximal.steps)?;
        Ok(self.shelf.stack.put_words(task.sets.end, &maximal.words))
    }
}
