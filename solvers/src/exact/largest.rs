//! Largest term first: one of k terms must cover a k-th of the positives that are left, and few sets are that large.

use super::columns::Columns;
use super::cover::Cover;
use super::lanes::{Set, Word, apart, for_vectors};
use super::library::{Listing, Record, SLICES};
use super::listing::{Goal, Lister};
use super::pace::{Halt, Pace};
use super::share::Share;
use super::shelf::Shelf;
use fearless_simd::prelude::*;
use problems::bits::BitMatrix;
use std::ops::Range;

/// With many small terms, the search gets this many times the steps of its first listing before set cover takes over.
const PATIENCE: u64 = 8;

/// A node lists smaller sets only while its descendants spend this share of their steps on listings.
const LISTING_PERCENT: u64 = 40;

/// What is left to do at a node.
#[derive(Clone)]
struct Task<const N: usize> {
    rest: Set<N>,
    terms: usize,
    /// Every set with more members of `rest` has been tried higher up, and led nowhere.
    cap: usize,
    /// The places of sets that hold every untried, usable set with at least `listed_from` members.
    sets: Range<usize>,
    listed_from: usize,
    /// If the sets were listed for this very task, what its descendants may spend on listings of their own before it
    /// lists the next smaller size for them all.
    allowance: Option<u64>,
    share: Share,
}

/// The search, with buffers that serve many runs.
#[derive(Default)]
pub struct LargestFirst<W, const N: usize> {
    lister: Lister<W, N>,
    shelf: Shelf<W, N>,
    cover: Cover<N>,
    /// The steps of the main search at which it gives up.
    deadline: u64,
    /// The steps of all listings so far.
    listing_steps: u64,
    /// The sets of the solution.
    pub chosen: Vec<Set<N>>,
}

impl<W: Word, const N: usize> LargestFirst<W, N> {
    /// Whether `pace.k` terms cover `positives`, as far as `share` can tell.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        positives: &BitMatrix,
        columns: &Columns,
        share: Share,
        pace: &mut Pace,
    ) -> Result<bool, Halt> {
        self.lister.load(positives, columns, pace.negatives);
        self.chosen.clear();
        (self.deadline, self.listing_steps) = (u64::MAX, 0);
        let (rest, terms, cap) = (Set::full(positives.rows()), pace.k, positives.rows());
        let task = Task { rest, terms, cap, sets: 0..0, listed_from: usize::MAX, allowance: None, share };
        if terms >= 8 && terms >= cap.div_ceil(terms) + 3 {
            match self.solve_many_small(simd, &task, pace) {
                Err(Halt::GaveUp) => {}
                ended => return ended,
            }
        }
        self.descend(simd, task, pace)
    }

    /// Many small terms can be combined in too many ways. But then the list of all sets is short, and bounds pay.
    #[inline(always)]
    fn solve_many_small<S: Simd>(&mut self, simd: S, task: &Task<N>, pace: &mut Pace) -> Result<bool, Halt> {
        // Every part makes the same trial, so that all go on with the same method.
        let mut trial = Task { share: Share::WHOLE, ..task.clone() };
        self.list(simd, &mut trial, task.cap.div_ceil(task.terms), pace)?;
        self.deadline = pace.steps() + PATIENCE * self.listing_steps;
        match self.descend(simd, trial, pace) {
            Ok(false) => return Err(Halt::INSOLUBLE),
            Err(Halt::GaveUp) => self.deadline = u64::MAX,
            ended => return ended,
        }
        let mut all = task.clone();
        self.list(simd, &mut all, 1, pace)?;
        self.cover.solve(all.sets.map(|at| self.shelf.stack.get(at)), task.rest, task.share, &mut self.chosen, pace)
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, task: Task<N>, pace: &mut Pace) -> Result<bool, Halt> {
        apart!(simd, self.search(simd, task, pace))
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, mut task: Task<N>, pace: &mut Pace) -> Result<bool, Halt> {
        let (rest, size, top) = (task.rest, task.rest.size(), task.sets.end);
        if size == 0 || size > task.terms * task.cap {
            return Ok(size == 0);
        }
        if pace.steps() > self.deadline {
            return Err(Halt::GaveUp);
        }
        let least = size.div_ceil(task.terms);
        if task.terms == 1 {
            let feasible = self.lister.is_feasible(simd, rest, pace)?;
            self.chosen.extend(feasible.then_some(rest));
            return Ok(feasible);
        } else if task.terms == 2 && least < task.listed_from {
            let halves = self.find(simd, Goal { halves: true, ..Goal::new(rest, least) }, pace)? > 0;
            if halves {
                self.chosen.extend([self.lister.found.get(0), rest.without(self.lister.found.get(0))]);
            }
            return Ok(halves);
        } else if least < task.listed_from {
            (task.sets, task.listed_from) = (top..top, usize::MAX);
            self.list(simd, &mut task, least, pace)?;
        } else if task.allowance.is_none() {
            pace.spend(1 + task.sets.len() / 64)?;
            let smallest_term = size.saturating_sub((task.terms - 1) * task.cap);
            let count = self.shelf.restrict(simd, task.sets, rest, smallest_term.max(task.listed_from));
            task.sets = top..self.shelf.push_maximal(simd, count, least, top..top, pace)?;
        }
        self.branch(simd, task, pace)
    }

    /// Tries the sets by falling size. Once even the smallest term would have to be among them, it is enough to try
    /// those that hold the scarcest positive.
    #[inline(always)]
    fn branch<S: Simd>(&mut self, simd: S, mut task: Task<N>, pace: &mut Pace) -> Result<bool, Halt> {
        let (size, terms) = (task.rest.size(), task.terms - 1);
        // Which branches there are must not depend on a later, deeper listing: other parts may not make it.
        let (sets, listed_from) = (task.sets.clone(), task.listed_from);
        let (mut at, mut end, mut by_size) = (sets.start, sets.end, true);
        let mut since = (self.listing_steps, pace.steps());
        while at < end {
            let set = self.shelf.stack.get(at);
            if by_size && set.size() <= task.cap {
                task.cap = set.size();
                if size > task.terms * task.cap {
                    break;
                }
                if terms > 1 && size >= terms * task.cap + listed_from {
                    (end, by_size) = (self.shelf.front_scarcest(simd, task.rest, at..end, pace)?, false);
                    continue;
                }
            }
            at += 1;
            if set.size() > task.cap || !task.share.owns_branch(at - 1 - sets.start, sets.len()) {
                continue;
            }
            let (listing, all) = (self.listing_steps - since.0, pace.steps() - since.1);
            // More sets spare the descendants their listings, but slow down all else that they do.
            if task.allowance.is_some_and(|steps| listing > steps)
                && 100 * listing > LISTING_PERCENT * all
                && task.listed_from > 1
            {
                let least = task.listed_from - 1;
                self.list(simd, &mut task, least, pace)?;
                since = (self.listing_steps, pace.steps());
            }
            let (rest, sets) = (task.rest.without(set), at..task.sets.end);
            let child = Task { rest, terms, sets, allowance: None, share: Share::WHOLE, ..task };
            if self.has_enough_large_sets(simd, &child, by_size, pace)? && self.descend(simd, child, pace)? {
                self.chosen.push(set);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Terms below the mean size leave some positives over, which larger ones must make up for. Most branches fail
    /// this test, which costs far less than their own list of sets.
    #[inline(always)]
    fn has_enough_large_sets<S: Simd>(
        &self,
        simd: S,
        task: &Task<N>,
        sorted: bool,
        pace: &mut Pace,
    ) -> Result<bool, Halt> {
        let size = task.rest.size();
        let least = size.div_ceil(task.terms);
        if least < task.listed_from {
            return Ok(true);
        }
        let excess = self.shelf.excess(simd, task.sets.clone(), sorted, task.rest, least - 1, pace)?;
        Ok(excess >= size - task.terms * (least - 1))
    }

    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, goal: Goal<N>, pace: &mut Pace) -> Result<usize, Halt> {
        let before = pace.steps();
        let found = self.lister.list(simd, goal, pace)?;
        self.listing_steps += pace.steps() - before;
        if found > goal.most_sets() { Err(Halt::GaveUp) } else { Ok(found) }
    }

    /// Adds to the task's sets, which end the stack, the maximal ones that they lack with at least `least` members.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, task: &mut Task<N>, least: usize, pace: &mut Pace) -> Result<(), Halt> {
        let (goal, before) = (Goal::new(task.rest, least), pace.steps());
        task.sets.end = if task.share == Share::WHOLE {
            let found = self.find(simd, goal, pace)?;
            self.shelve(simd, found, task, least, pace)?
        } else {
            self.list_together(simd, goal, task, pace)?
        };
        // The next smaller size costs about four times as much to list, and is due when that much is wasted.
        (task.listed_from, task.allowance) = (least, Some((pace.steps() - before) * 4));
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
