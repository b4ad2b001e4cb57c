//! The step of `regrow`: one term gives way to a term grown from an uncovered positive.

use super::cover::Cover;
use super::grow::{BATCH, Candidate, Grower};
use super::lines::{Line, excess};
use super::shorten::prime;
use super::space::Space;
use crate::simd::dispatch;
use crate::{Run, Stop};
use problems::rng::Rng;

/// The most terms that compete in a step; of more, the nearest do.
const MOST_RIVALS: usize = 48;
/// The terms of a step that get to take in uncovered positives.
const FINALISTS: usize = 4;
/// How many of the nearest positives the winner tries last, whether they are covered or not.
const SATURATION: usize = 128;
/// The most positives among which the nearest are sought.
const NEIGHBOURHOOD: usize = 8192;

/// A cover with weights on its positives, which rise while they are uncovered.
pub struct Repair<'a> {
    space: &'a Space,
    pub cover: Cover<'a>,
    grower: Grower<'a>,
    weights: Vec<u32>,
    /// The terms that changed last, the latest first.
    recent: [usize; 2],
    candidates: Vec<Candidate>,
}

/// A term in the place of another, and the weight that it leaves uncovered.
struct Regrowth {
    number: usize,
    term: Vec<Line>,
    missed: u64,
}

impl<'a> Repair<'a> {
    pub fn new(space: &'a Space) -> Self {
        let (cover, weights) = (Cover::new(space), vec![1; space.positives.len()]);
        Self { space, cover, grower: Grower::new(space), weights, recent: [usize::MAX; 2], candidates: Vec::new() }
    }

    /// Adds a term that covers the uncovered ones of `positives`, which one term can cover, and whatever else fits.
    pub fn add_around(&mut self, mut positives: Vec<u32>, rng: &mut Rng) {
        positives.retain(|&positive| self.cover.depth(positive) == 0);
        let Some(&seed) = positives.first() else { return };
        self.grower.start(&self.space.positives.hull(positives));
        for _ in 0..16 {
            let before = self.grower.term.clone();
            self.take_nearest(seed, BATCH, |depth| depth == 0, rng);
            if self.grower.term == before {
                break;
            }
        }
        self.cover.add(self.widened(rng));
    }

    /// Removes the term that alone covers the least weight.
    pub fn drop_lightest(&mut self) {
        let numbers = self.cover.numbers().to_vec();
        let weight = |positives: &[u32]| positives.iter().map(|&it| u64::from(self.weights[it as usize])).sum::<u64>();
        if let Some(lightest) = numbers.into_iter().min_by_key(|&it| weight(&self.cover.share(it).positives)) {
            self.cover.remove(lightest);
        }
    }

    /// Regrows the terms from one uncovered positive, and keeps the regrowth that leaves the least weight uncovered.
    pub fn step(&mut self, run: &mut Run) -> Result<(), Stop> {
        let uncovered = self.cover.uncovered();
        let drawn = [(); 3].map(|()| uncovered[run.rng.below(uncovered.len())]);
        let seed = drawn.into_iter().max_by_key(|&it| self.weights[it as usize]).expect("three were drawn");
        let finalists = self.finalists(seed, run)?;
        let Regrowth { number, term, .. } = self.winner(seed, &finalists, &mut run.rng);
        self.grower.start(&term);
        self.take_nearest(seed, SATURATION, |_| true, &mut run.rng);
        self.recent = [self.cover.replace(number, self.widened(&mut run.rng)), self.recent[0]];
        for &positive in self.cover.uncovered() {
            self.weights[positive as usize] = self.weights[positive as usize].saturating_add(1);
        }
        Ok(())
    }

    /// The terms that lose the least of their own positives when they are regrown from `seed`, the best first.
    fn finalists(&mut self, seed: u32, run: &mut Run) -> Result<Vec<Regrowth>, Stop> {
        let mut finalists: Vec<Regrowth> = Vec::new();
        for number in self.rivals(seed, &mut run.rng) {
            run.budget.spend()?;
            let to_beat = finalists.get(FINALISTS - 1).map_or(u64::MAX, |last| last.missed);
            let Some(slack) = to_beat.checked_sub(1) else { break };
            let few_threats = self.begin(number, seed, &mut run.rng);
            let weight: u64 = self.candidates.iter().map(|it| u64::from(it.weight)).sum();
            // With many negatives in its way a term loses much, so only a light one stands a chance.
            if (few_threats || weight / 4 <= slack)
                && let Some(missed) = self.grower.grow(&self.candidates, slack, &mut run.rng)
            {
                let place = finalists.partition_point(|other| other.missed <= missed);
                finalists.insert(place, self.regrowth(number, missed));
                finalists.truncate(FINALISTS);
            }
        }
        Ok(finalists)
    }

    /// Lets each finalist take in the uncovered positives too.
    fn winner(&mut self, seed: u32, finalists: &[Regrowth], rng: &mut Rng) -> Regrowth {
        let uncovered: Vec<Candidate> = self.cover.uncovered().iter().map(|&it| self.candidate(it)).collect();
        let mut best = Regrowth { number: 0, term: Vec::new(), missed: u64::MAX };
        for finalist in finalists {
            let Some(slack) = best.missed.checked_sub(finalist.missed + 1) else { break };
            self.grower.start(&finalist.term);
            if let Some(missed) = self.grower.grow(&uncovered, slack, rng) {
                best = self.regrowth(finalist.number, finalist.missed + missed);
            }
        }
        // The first also tries without putting its own positives first.
        if let Some(slack) = best.missed.checked_sub(1) {
            self.begin(finalists[0].number, seed, rng);
            self.candidates.extend(uncovered);
            if let Some(missed) = self.grower.grow(&self.candidates, slack, rng) {
                best = self.regrowth(finalists[0].number, missed);
            }
        }
        best
    }

    /// Starts a growth from `seed` with a term's own positives as candidates, and says whether threats are few.
    fn begin(&mut self, number: usize, seed: u32, rng: &mut Rng) -> bool {
        let share = self.cover.share(number);
        let weigh = |&positive: &u32| Candidate { positive, weight: self.weights[positive as usize] };
        self.candidates.clear();
        self.candidates.extend(share.positives.iter().map(weigh));
        if self.candidates.len() > BATCH {
            rng.shuffle(&mut self.candidates);
        }
        self.grower.start(self.space.positives.row(seed));
        self.grower.expect(&share.hull)
    }

    fn regrowth(&self, number: usize, missed: u64) -> Regrowth {
        Regrowth { number, term: self.grower.term.clone(), missed }
    }

    /// The grown term. Among too many positives to try each, dropping literals finds the far ones that fit.
    fn widened(&self, rng: &mut Rng) -> Vec<Line> {
        if self.space.positives.len() <= NEIGHBOURHOOD {
            return self.grower.term.clone();
        }
        prime(self.space, &self.grower.term, rng)
    }

    fn candidate(&self, positive: u32) -> Candidate {
        Candidate { positive, weight: self.weights[positive as usize] }
    }

    /// The terms that are not tabu, those nearest to `seed` first.
    fn rivals(&self, seed: u32, rng: &mut Rng) -> Vec<usize> {
        let tabu = &self.recent[..(1 + rng.below(2)).min(self.cover.numbers().len() - 1)];
        let mut rivals: Vec<usize> = self.cover.numbers().iter().copied().filter(|it| !tabu.contains(it)).collect();
        let seed = self.space.positives.row(seed);
        rivals.sort_by_cached_key(|&number| (excess(self.cover.term(number), seed), rng.bits() as u32));
        rivals.truncate(MOST_RIVALS);
        rivals
    }

    /// Grows the term over the `count` nearest positives outside it whose depth of cover is `wanted`.
    fn take_nearest(&mut self, seed: u32, count: usize, wanted: impl Fn(u32) -> bool, rng: &mut Rng) {
        let (positives, mut near) = (&self.space.positives, Vec::new());
        let end = positives.len().min((seed as usize + NEIGHBOURHOOD / 2).max(NEIGHBOURHOOD));
        dispatch!(_ => for positive in end.saturating_sub(NEIGHBOURHOOD) as u32..end as u32 {
            if wanted(self.cover.depth(positive)) {
                let lost = excess(&self.grower.term, positives.row(positive));
                near.extend((lost > 0).then_some(u64::from(lost) << 32 | u64::from(positive)));
            }
        });
        if near.len() > count {
            near.select_nth_unstable(count);
            near.truncate(count);
        }
        near.sort_unstable();
        let candidates: Vec<Candidate> = near.iter().map(|&key| self.candidate(key as u32)).collect();
        self.grower.grow(&candidates, u64::MAX, rng);
    }
}
