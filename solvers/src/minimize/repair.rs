//! The step of `regrow`: one term gives way to a term grown from an uncovered positive.

use super::cover::Cover;
use super::grow::{BATCH, Candidate, Grower};
use super::knob;
use super::lines::{Line, excess};
use super::space::Space;
use crate::simd::dispatch;
use crate::{Run, Stop};
use problems::rng::Rng;

/// The most terms that compete in a step; of more, the nearest do.
const MOST_RIVALS: usize = 128;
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
    steps: usize,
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
        Self {
            space,
            cover,
            grower: Grower::new(space),
            weights,
            recent: [usize::MAX; 2],
            candidates: Vec::new(),
            steps: 0,
        }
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
        self.cover.add(self.grower.term.clone());
    }

    /// Removes the term that alone covers the least weight.
    pub fn drop_lightest(&mut self) {
        let numbers = self.cover.numbers().to_vec();
        let weight = |positives: &[u32]| positives.iter().map(|&it| u64::from(self.weights[it as usize])).sum::<u64>();
        if let Some(lightest) = numbers.into_iter().min_by_key(|&it| weight(&self.cover.share(it).positives)) {
            self.cover.remove(lightest);
        }
    }

    /// Regrows every term from one uncovered positive, and keeps the regrowth that leaves the least weight uncovered.
    pub fn step(&mut self, run: &mut Run) -> Result<(), Stop> {
        let uncovered = self.cover.uncovered();
        let seed = uncovered[run.rng.below(uncovered.len())];
        let uncovered: Vec<Candidate> = uncovered.iter().map(|&it| self.candidate(it)).collect();
        let mut best: Option<Regrowth> = None;
        let finalists = self.finalists(seed, run)?;
        for finalist in &finalists {
            let Some(slack) = best.as_ref().map_or(u64::MAX, |best| best.missed).checked_sub(finalist.missed + 1)
            else {
                break;
            };
            self.grower.start(&finalist.term);
            if let Some(missed) = self.grower.grow(&uncovered, slack, &mut run.rng) {
                best = Some(Regrowth {
                    number: finalist.number,
                    term: self.grower.term.clone(),
                    missed: finalist.missed + missed,
                });
            }
        }
        let mut best = best.expect("the first regrowth has no limit");
        for finalist in finalists.iter().take(knob(5, 0)) {
            if best.missed == 0 {
                break;
            }
            let share = self.cover.share(finalist.number);
            self.grower.start(self.space.positives.row(seed));
            self.grower.expect(&share.hull);
            self.candidates.clear();
            self.candidates.extend(
                share
                    .positives
                    .iter()
                    .map(|&positive| Candidate { positive, weight: self.weights[positive as usize] })
                    .chain(uncovered.iter().copied()),
            );
            if let Some(missed) = self.grower.grow(&self.candidates, best.missed - 1, &mut run.rng) {
                best = Regrowth { number: finalist.number, term: self.grower.term.clone(), missed };
            }
        }
        self.grower.start(&best.term);
        self.take_nearest(seed, knob(2, 128), |_| true, &mut run.rng);
        self.recent = [self.cover.replace(best.number, self.grower.term.clone()), self.recent[0]];
        for &positive in self.cover.uncovered() {
            self.weights[positive as usize] = self.weights[positive as usize].saturating_add(1);
        }
        self.steps += 1;
        if self.steps % knob(7, usize::MAX) == 0 {
            self.weights.iter_mut().for_each(|w| *w = (*w * 3 / 4).max(1));
        }
        Ok(())
    }

    /// The terms that lose the least of their own positives when they are regrown from `seed`, the best first.
    fn finalists(&mut self, seed: u32, run: &mut Run) -> Result<Vec<Regrowth>, Stop> {
        let mut finalists: Vec<Regrowth> = Vec::new();
        for number in self.rivals(seed, &mut run.rng) {
            run.budget.spend()?;
            let to_beat = finalists.get(knob(4, 4) - 1).map_or(u64::MAX, |last| last.missed);
            let Some(slack) = to_beat.checked_sub(1) else { break };
            let share = self.cover.share(number);
            self.candidates.clear();
            self.candidates.extend(
                share.positives.iter().map(|&positive| Candidate { positive, weight: self.weights[positive as usize] }),
            );
            if self.candidates.len() > BATCH {
                run.rng.shuffle(&mut self.candidates);
            }
            let weight: u64 = self.candidates.iter().map(|it| u64::from(it.weight)).sum();
            self.grower.start(self.space.positives.row(seed));
            // With many negatives in its way a term loses much, so only a light one stands a chance.
            if (self.grower.expect(&share.hull) || weight / knob(6, 4) as u64 <= slack)
                && let Some(missed) = self.grower.grow(&self.candidates, slack, &mut run.rng)
            {
                let place = finalists.partition_point(|other| other.missed <= missed);
                finalists.insert(place, Regrowth { number, term: self.grower.term.clone(), missed });
                finalists.truncate(knob(4, 4));
            }
        }
        Ok(finalists)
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
        rivals.truncate(knob(3, MOST_RIVALS));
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
