//! Growing a term over weighted positives, the near and heavy ones first.

use super::killers::Killers;
use super::lines::{Line, excess, intersect, is_subset};
use super::space::Space;
use crate::simd::dispatch;
use problems::rng::Rng;

/// The candidates that compete at a time. An index among them fits the low bits of a score.
pub const BATCH: usize = 256;
/// The longest list of threats that is quicker to go through than all negatives.
const MOST_THREATS: usize = 128;

/// A positive that a term may take in.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub positive: u32,
    pub weight: u32,
}

/// Grows terms. Most of its time would go to searching the negatives, so it looks there as seldom as it can.
///
/// The candidates that are expected to fit span a *hull* with the term. While the term stays inside the hull, only the
/// few negatives in the hull, its *threats*, can be covered.
pub struct Grower<'a> {
    space: &'a Space,
    /// The term so far. It covers no negative.
    pub term: Vec<Line>,
    merged: Vec<Line>,
    hull: Vec<Line>,
    /// Whether `threats` has every negative of the hull. If not, they are only likely ones.
    threats_complete: bool,
    threats: Vec<u32>,
    killers: Killers<'a>,
    open: Vec<Candidate>,
    appeal: Vec<f32>,
    scores: Vec<u32>,
}

impl<'a> Grower<'a> {
    pub fn new(space: &'a Space) -> Self {
        let set = || vec![Line::EMPTY; space.width];
        Self {
            space,
            term: set(),
            merged: set(),
            hull: set(),
            threats_complete: false,
            threats: Vec::new(),
            killers: Killers::new(space),
            open: Vec::new(),
            appeal: Vec::new(),
            scores: Vec::new(),
        }
    }

    /// Starts from a term that covers no negative.
    pub fn start(&mut self, term: &[Line]) {
        self.term.copy_from_slice(term);
        self.threats.clear();
        self.threats_complete = false;
    }

    /// Expects the positives that span `hull` to come, and says whether few negatives stand in their way.
    pub fn expect(&mut self, hull: &[Line]) -> bool {
        self.hull.copy_from_slice(hull);
        intersect(&mut self.hull, &self.term);
        self.threats_complete = self.space.gather(&self.space.negatives, &self.hull, MOST_THREATS, &mut self.threats);
        self.threats_complete
    }

    /// Takes in the candidates that fit, and returns the weight of the others; or gives up once that passes `slack`.
    pub fn grow(&mut self, candidates: &[Candidate], slack: u64, rng: &mut Rng) -> Option<u64> {
        candidates.chunks(BATCH).try_fold(0, |missed, batch| {
            let more = dispatch!(_ => match self.space.width {
                // Compiled apart, without the loops over lines.
                1 => self.grow_batch(1, batch, slack - missed, rng),
                width => self.grow_batch(width, batch, slack - missed, rng),
            });
            Some(missed + more?)
        })
    }

    #[inline(always)]
    fn grow_batch(&mut self, width: usize, batch: &[Candidate], slack: u64, rng: &mut Rng) -> Option<u64> {
        self.open.clear();
        self.open.extend_from_slice(batch);
        self.appeal.clear();
        self.appeal.extend(batch.iter().map(|it| it.weight as f32 * (1.0 + 2.0 * rng.unit() as f32)));
        self.score(width);
        let mut missed = 0;
        while let Some(best) = self.scores.iter().copied().max().filter(|&best| best != 0) {
            let index = best as usize % BATCH;
            self.scores[index] = 0;
            self.appeal[index] = 0.0;
            if self.take(width, self.open[index].positive) {
                self.score(width);
            } else {
                missed += u64::from(self.open[index].weight);
                if missed > slack {
                    return None;
                }
            }
        }
        Some(missed)
    }

    /// Closes the candidates that are covered or were tried, and scores the rest by the literals that they cost.
    #[inline(always)]
    fn score(&mut self, width: usize) {
        let (term, mut kept) = (&self.term[..width], 0);
        self.scores.resize(self.open.len(), 0);
        for index in 0..self.open.len() {
            let (candidate, appeal) = (self.open[index], self.appeal[index]);
            let lost = excess(term, &self.space.positives.row(candidate.positive)[..width]) as f32;
            (self.open[kept], self.appeal[kept]) = (candidate, appeal);
            self.scores[kept] = (appeal / (lost * lost)).to_bits() & !(BATCH as u32 - 1) | kept as u32;
            kept += usize::from((appeal > 0.0) & (lost > 0.0));
        }
        self.open.truncate(kept);
        self.scores.truncate(kept);
    }

    /// Generalizes the term to `positive`, unless it would then cover a negative.
    #[inline(always)]
    fn take(&mut self, width: usize, positive: u32) -> bool {
        let (space, merged) = (self.space, &mut self.merged[..width]);
        merged.copy_from_slice(&self.term[..width]);
        intersect(merged, &space.positives.row(positive)[..width]);
        let merged = &*merged;
        for index in 0..self.threats.len() {
            if is_subset(merged, &space.negatives.row(self.threats[index])[..width]) {
                self.threats.swap(index, index / 2);
                return false;
            }
        }
        let stays_inside = self.threats_complete && is_subset(&self.hull[..width], merged);
        if !stays_inside && let Some(negative) = self.killers.counterexample(merged, positive) {
            self.threats.extend((self.threats.len() < 2 * MOST_THREATS).then_some(negative));
            return false;
        }
        self.term[..width].copy_from_slice(merged);
        true
    }
}
