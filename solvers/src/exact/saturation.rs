//! Places the positive that the fewest terms can still take, as Brélaz's DSATUR colours a graph, after a clique of
//! positives no two of which can share a term. It is the method for examples whose conflicts lie in pairs.

use super::columns::{Block, Columns, Literal};
use super::share::Share;
use crate::simd::dispatch;
use crate::{Budget, Stop};
use problems::bits::{self, BitMatrix};
use problems::{Examples, Term};

/// The search. Its stack is on the heap, so it can stop after any step and go on later.
pub struct Saturation {
    k: usize,
    columns: Columns,
    /// For each positive, those with which it cannot share a term. It is filled before the search starts.
    conflicts: BitMatrix,
    /// For each positive, a key that grows with the terms that it cannot join, and then with its conflicts.
    urgency: Vec<i32>,
    /// The lgg of each term in use.
    terms: Vec<Term>,
    /// For each term, the positives that are not placed and cannot join it.
    barred: BitMatrix,
    unplaced: Vec<u64>,
    frames: Vec<Frame>,
    /// For each frame whose positive is placed: `care` and `barred` of its term before that.
    trail: Vec<u64>,
    share: Share,
    newly_barred: Vec<Block>,
    scratch: Vec<Block>,
}

struct Frame {
    positive: usize,
    /// The terms in use before it.
    open: usize,
    /// The term that holds it.
    term: Option<usize>,
    branch: usize,
    branches: usize,
    share: Share,
}

/// How much a barred term adds to `urgency`: more than any number of conflicts. Being placed takes away more still.
const BARRED: i32 = 1 << 14;
const PLACED: i32 = 1 << 30;

impl Saturation {
    /// The most positives that it takes: it keeps a bit for each pair.
    pub const MOST_POSITIVES: usize = 1 << 13;

    pub fn new(examples: &Examples, k: usize, share: Share, budget: &mut Budget) -> Result<Self, Stop> {
        let (positives, mut columns) = (examples.positives.rows(), Columns::default());
        columns.load(&examples.positives, budget)?;
        Ok(Self {
            k,
            conflicts: BitMatrix::zeros(0, positives),
            urgency: Vec::new(),
            terms: Vec::new(),
            barred: BitMatrix::zeros(k, positives),
            unplaced: bits::full(positives),
            frames: Vec::new(),
            trail: Vec::new(),
            share,
            newly_barred: columns.all().to_vec(),
            scratch: columns.all().to_vec(),
            columns,
        })
    }

    /// The terms of the solution.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Goes on until it knows whether its share has a solution, or until the budget has counted `until` steps.
    pub fn advance(&mut self, examples: &Examples, until: u64, budget: &mut Budget) -> Result<Option<bool>, Stop> {
        dispatch!(_ => {
            while budget.steps() < until {
                let known = self.conflicts.rows();
                if known < self.conflicts.columns() {
                    let term = Term::of_example(examples.vars(), examples.positives.row(known));
                    self.find_barred(&term, None, examples, budget)?;
                    let conflicts = &self.newly_barred.as_flattened()[..self.unplaced.len()];
                    self.conflicts.push(conflicts);
                    self.urgency.push(bits::count(conflicts) as i32);
                } else if self.terms.is_empty() {
                    let clique = self.large_clique(budget)?;
                    if clique.len() > self.k {
                        return Ok(Some(false));
                    }
                    for (term, positive) in clique.into_iter().enumerate() {
                        self.place(positive, term, examples, budget)?;
                    }
                    self.push_frame(self.share);
                } else if !self.step(examples, budget)? {
                    return Ok(Some(false));
                }
                if bits::count(&self.unplaced) == 0 {
                    return Ok(Some(true));
                }
            }
            Ok(None)
        })
    }

    /// Grows a clique greedily from each positive that has conflicts enough to beat the best.
    fn large_clique(&self, budget: &mut Budget) -> Result<Vec<usize>, Stop> {
        let mut order: Vec<usize> = (0..self.urgency.len()).collect();
        order.sort_by_key(|&positive| -self.urgency[positive]);
        let mut best = Vec::new();
        for &first in order.iter().take(256) {
            if (self.urgency[first] as usize) < best.len() || best.len() > self.k {
                break;
            }
            let (mut clique, mut common) = (vec![first], self.conflicts.row(first).to_vec());
            while let Some(next) = bits::ones(&common).max_by_key(|&positive| self.urgency[positive]) {
                budget.spend_many(1 + bits::count(&common) as u64 / 8)?;
                common.iter_mut().zip(self.conflicts.row(next)).for_each(|(common, conflicts)| *common &= conflicts);
                clique.push(next);
            }
            best = std::cmp::max_by_key(clique, best, Vec::len);
        }
        Ok(best)
    }

    #[inline(always)]
    fn push_frame(&mut self, share: Share) {
        let most = self.urgency.iter().copied().max().unwrap_or(0);
        let positive = self.urgency.iter().take_while(|&&urgency| urgency != most).count();
        let (open, barred) = (self.terms.len(), (most.max(0) / BARRED) as usize);
        self.frames.push(Frame {
            positive,
            open,
            term: None,
            branch: 0,
            branches: self.k.min(open + 1) - barred,
            share,
        });
    }

    /// Takes the next branch of the deepest frame, or leaves the frame. Says whether any frame was left.
    #[inline(always)]
    fn step(&mut self, examples: &Examples, budget: &mut Budget) -> Result<bool, Stop> {
        budget.spend_many(1 + self.urgency.len() as u64 / 64)?;
        let Some(mut frame) = self.frames.pop() else { return Ok(false) };
        if let Some(term) = frame.term {
            self.unplace(frame.positive, term, frame.open);
        }
        while frame.branch < frame.branches {
            let first = frame.term.map_or(0, |term| term + 1);
            let fits = |&term: &usize| term == frame.open || !bits::get(self.barred.row(term), frame.positive);
            let term = (first..=frame.open).find(fits).expect("a branch is left");
            (frame.term, frame.branch) = (Some(term), frame.branch + 1);
            if let Some(share) = frame.share.of_branch(frame.branch - 1, frame.branches) {
                self.place(frame.positive, term, examples, budget)?;
                self.frames.push(frame);
                self.push_frame(share);
                break;
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn place(&mut self, positive: usize, term: usize, examples: &Examples, budget: &mut Budget) -> Result<(), Stop> {
        let (example, start) = (examples.positives.row(positive), self.trail.len());
        bits::put(&mut self.unplaced, positive, false);
        self.urgency[positive] -= PLACED;
        if term == self.terms.len() {
            self.terms.push(Term::of_example(examples.vars(), example));
        }
        let mut lgg = std::mem::replace(&mut self.terms[term], Term::empty(0));
        let mut trail = std::mem::take(&mut self.trail);
        trail.extend(lgg.care.iter().chain(&lgg.values).chain(self.barred.row(term)));
        lgg.generalize(example);
        self.find_barred(&lgg, Some(&trail[start..]), examples, budget)?;
        (self.terms[term], self.trail) = (lgg, trail);
        for (word, barred) in self.barred.row_mut(term).iter_mut().enumerate() {
            let conflicts = self.newly_barred.as_flattened()[word] | self.conflicts.row(positive)[word];
            let newly = conflicts & self.unplaced[word] & !*barred;
            bits::ones_of_word(newly).for_each(|bit| self.urgency[word * 64 + bit] += BARRED);
            *barred |= newly;
        }
        Ok(())
    }

    #[inline(always)]
    fn unplace(&mut self, positive: usize, term: usize, open: usize) {
        for (word, barred) in self.barred.row_mut(term).iter_mut().enumerate().rev() {
            let before = self.trail.pop().expect("the trail holds the placement");
            bits::ones_of_word(*barred & !before).for_each(|bit| self.urgency[word * 64 + bit] -= BARRED);
            *barred = before;
        }
        let Term { care, values } = &mut self.terms[term];
        let start = self.trail.len() - 2 * care.len();
        care.iter_mut().chain(values).zip(self.trail.drain(start..)).for_each(|(word, before)| *word = before);
        self.terms.truncate(open);
        bits::put(&mut self.unplaced, positive, true);
        self.urgency[positive] += PLACED;
    }

    /// Sets `newly_barred` to the positives that would make `term` cover a negative: those that agree with it wherever
    /// the term shuts it out. Given `care` from before a join, it looks only at negatives that the join brought nearer.
    #[inline(always)]
    fn find_barred(
        &mut self,
        term: &Term,
        before: Option<&[u64]>,
        examples: &Examples,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let stride = term.care.len();
        self.newly_barred.fill([0; 4]);
        let mut work = 0;
        for negative in examples.negatives.iter() {
            work += stride;
            if let Some(before) = before
                && (0..stride)
                    .all(|word| (negative[word] ^ before[stride + word]) & before[word] & !term.care[word] == 0)
            {
                continue;
            }
            budget.poll()?;
            self.scratch.copy_from_slice(self.columns.all());
            let differing = |word: usize| bits::ones_of_word(negative[word] & term.care[word] ^ term.values[word]);
            let mut vars = (0..stride).flat_map(|word| differing(word).map(move |bit| word * 64 + bit));
            if vars.all(|var| {
                work += 4 + self.scratch.len();
                self.columns.restrict(&mut self.scratch, Literal::of(var, negative))
            }) {
                let found = self.scratch.as_flattened();
                self.newly_barred.as_flattened_mut().iter_mut().zip(found).for_each(|(barred, found)| *barred |= found);
            }
        }
        budget.spend_many(1 + work as u64 / 16).map(drop)
    }
}
