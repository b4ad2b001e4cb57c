//! Largest term first: one of k terms must cover a k-th of the positives that are left, and few sets are that large.

mod supply;

use super::columns::Columns;
use super::cover::Cover;
use super::lanes::{Set, Word, apart};
use super::listing::{Goal, Lister};
use super::pace::{Halt, Pace};
use super::share::Share;
use super::shelf::Shelf;
use fearless_simd::prelude::*;
use problems::bits::BitMatrix;
use std::ops::Range;
use supply::Source;

/// With many small terms, the search gets this many times the steps of its first listing before set cover takes over.
const PATIENCE: u64 = 8;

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
    /// The `listing_steps` at which a node above would rather list smaller sets than let this one list its own.
    due_above: u64,
    /// The same for this node and its descendants.
    due: u64,
    share: Share,
}

impl<const N: usize> Task<N> {
    #[inline(always)]
    fn root(positives: usize, terms: usize, share: Share) -> Self {
        let (rest, never) = (Set::full(positives), u64::MAX);
        Self { rest, terms, cap: positives, sets: 0..0, listed_from: usize::MAX, due_above: never, due: never, share }
    }

    /// What is left after `set`. It has no sets yet, and will keep them behind those of this task.
    #[inline(always)]
    fn child(&self, set: Set<N>) -> Self {
        let (rest, terms, sets) = (self.rest.without(set), self.terms - 1, self.sets.end..self.sets.end);
        Self { rest, terms, sets, listed_from: usize::MAX, due_above: self.due, share: Share::WHOLE, ..*self }
    }

    /// The size that the largest term must have.
    #[inline(always)]
    fn least(&self) -> usize {
        self.rest.size().div_ceil(self.terms)
    }
}

/// The search, with buffers that serve many runs.
#[derive(Default)]
pub struct LargestFirst<W, const N: usize> {
    lister: Lister<W, N>,
    shelf: Shelf<W, N>,
    cover: Cover<N>,
    /// The sets of the open nodes, from the root down.
    sources: Vec<Source>,
    /// The steps of the main search at which it gives up.
    deadline: u64,
    /// The steps of all listings so far.
    listing_steps: u64,
    /// The steps so far of fetching sets that a node's parent lacks.
    fetching_steps: u64,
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
        self.sources.clear();
        (self.deadline, self.listing_steps) = (u64::MAX, 0);
        let task = Task::root(positives.rows(), pace.k, share);
        if task.terms >= 8 && task.terms >= task.least() + 3 {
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
        self.list(simd, &mut trial, task.least(), pace)?;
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
        let (rest, size, least) = (task.rest, task.rest.size(), task.least());
        if size == 0 || size > task.terms * task.cap {
            return Ok(size == 0);
        }
        if pace.steps() > self.deadline {
            return Err(Halt::GaveUp);
        }
        if task.terms == 1 {
            let feasible = self.lister.is_feasible(simd, rest, pace)?;
            self.chosen.extend(feasible.then_some(rest));
            return Ok(feasible);
        }
        if task.listed_from > least {
            match self.source(least) {
                Some(source) => self.fetch(simd, &mut task, source, least, pace)?,
                None if self.listing_steps > task.due_above => return Err(Halt::GaveUp),
                None if task.terms == 2 => return self.halve(simd, rest, least, pace),
                None => self.list(simd, &mut task, least, pace)?,
            }
        }
        self.branch(simd, task, pace)
    }

    #[inline(always)]
    fn halve<S: Simd>(&mut self, simd: S, rest: Set<N>, least: usize, pace: &mut Pace) -> Result<bool, Halt> {
        let found = self.find(simd, Goal { halves: true, ..Goal::new(rest, least) }, pace)? > 0;
        if found {
            self.chosen.extend([self.lister.found.get(0), rest.without(self.lister.found.get(0))]);
        }
        Ok(found)
    }

    /// Tries the sets by falling size. Once even the smallest term would have to be among them, it is enough to try
    /// those that hold the scarcest positive.
    #[inline(always)]
    fn branch<S: Simd>(&mut self, simd: S, mut task: Task<N>, pace: &mut Pace) -> Result<bool, Halt> {
        let (size, least, terms) = (task.rest.size(), task.least(), task.terms - 1);
        // Which branches there are must not depend on the smaller sets that come later: other parts may lack them.
        let branches = task.sets.clone();
        let (mut at, mut end, mut sorted) = (branches.start, branches.end, true);
        let mut fetched_before = self.fetching_steps;
        while at < end {
            let set = self.shelf.stack.get(at);
            if sorted && set.size() <= task.cap {
                task.cap = set.size();
                if size > task.terms * task.cap {
                    break;
                }
                if terms > 1 && size >= terms * task.cap + least {
                    task.sets.end = branches.end;
                    (end, sorted) = (self.shelf.front_scarcest(simd, task.rest, at..end, pace)?, false);
                    continue;
                }
            }
            at += 1;
            if set.size() > task.cap || !task.share.owns_branch(at - 1 - branches.start, branches.len()) {
                continue;
            }
            if sorted && self.fetch_more(simd, &mut task, set, self.fetching_steps - fetched_before, pace)? {
                fetched_before = self.fetching_steps;
            }
            let source = Source { sets: at..task.sets.end, listed_from: task.listed_from, sorted };
            match self.try_branch(simd, task.child(set), source, pace) {
                Ok(false) => {}
                // The descendants have listed enough for themselves. The branch starts again with smaller sets.
                Err(Halt::GaveUp) if task.due < self.listing_steps && self.listing_steps <= task.due_above => {
                    let smaller = task.listed_from - 1;
                    self.list(simd, &mut task, smaller, pace)?;
                    at -= 1;
                }
                found => return found.inspect(|_| self.chosen.push(set)),
            }
        }
        Ok(false)
    }

    /// Searches `task`, which may use the sets of `source`, unless a first look at them rules it out. That is so for
    /// most: terms below the mean size leave positives over, and the larger sets cannot make up for them.
    #[inline(always)]
    fn try_branch<S: Simd>(&mut self, simd: S, task: Task<N>, source: Source, pace: &mut Pace) -> Result<bool, Halt> {
        let least = task.least();
        if least >= source.listed_from {
            let excess = self.shelf.excess(simd, source.sets.clone(), source.sorted, task.rest, least - 1, pace)?;
            if excess < task.rest.size() - task.terms * (least - 1) {
                return Ok(false);
            }
        }
        self.sources.push(source);
        let found = self.descend(simd, task, pace);
        self.sources.pop();
        found
    }
}
