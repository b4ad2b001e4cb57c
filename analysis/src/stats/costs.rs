//! The costs of many runs, in memory that grows no further than the costs are large.

use super::{Sample, Step};
use campaign::Outcome;
use rayon::slice::ParallelSliceMut;
use solvers::{Finish, Status};

/// From this many runs on, keys below this are at first counted in place of being listed.
const DENSE: usize = 1 << 16;

/// Costs with their censoring. Failed runs are left out.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// How often each small key has come. A key is twice a cost, plus one if that is censored.
    counted: Vec<u64>,
    /// All greater keys.
    listed: Vec<u64>,
    count: u64,
    least_censored: Option<u64>,
    /// Runs that gave up. No limit ended them and more steps would not have, so they outlast every other run.
    exhausted: u64,
}

impl Costs {
    /// Room for about so many runs.
    pub fn with_capacity(runs: u64) -> Self {
        let is_dense = runs >= DENSE as u64;
        let listed = Vec::with_capacity(if is_dense { 0 } else { runs as usize });
        Self { counted: vec![0; if is_dense { DENSE } else { 0 }], listed, ..Self::default() }
    }

    /// Adds a run.
    #[inline(always)]
    pub fn add(&mut self, outcome: &Outcome) {
        let mut key = outcome.cost << 1;
        if !outcome.status.is_decided() {
            if outcome.status == Status::Failed {
                return;
            } else if outcome.reason == Finish::EXHAUSTED {
                self.exhausted += 1;
                return;
            }
            key += 1;
            self.least_censored = Some(self.least_censored.map_or(key, |least| least.min(key)));
        }
        self.count += 1;
        self.add_key(key);
    }

    /// Adds the runs of `other`.
    pub fn join(&mut self, other: Self) {
        self.count_below(other.counted.len());
        self.counted.iter_mut().zip(other.counted).for_each(|(count, more)| *count += more);
        other.listed.into_iter().for_each(|key| self.add_key(key));
        self.count += other.count;
        self.exhausted += other.exhausted;
        self.least_censored = self.least_censored.into_iter().chain(other.least_censored).min();
    }

    #[inline(always)]
    fn add_key(&mut self, key: u64) {
        if let Some(count) = self.counted.get_mut(key as usize) {
            *count += 1;
            return;
        }
        self.listed.push(key);
        // Beside so long a list a larger table costs little, and it may absorb the list.
        if self.listed.len() >= 8 * self.counted.len().max(DENSE) {
            self.count_below(2 * self.counted.len().max(DENSE));
        }
    }

    #[cold]
    fn count_below(&mut self, end: usize) {
        if end <= self.counted.len() {
            return;
        }
        self.counted.resize(end, 0);
        self.listed.retain(|&key| self.counted.get_mut(key as usize).map(|count| *count += 1).is_none());
    }

    /// A quantile, interpolated as in pandas and R. Nothing if a censored run could change it.
    pub fn quantile(&mut self, share: f64) -> Option<f64> {
        let rank = (self.count + self.exhausted).checked_sub(1)? as f64 * share;
        let (below, above) = self.ranked(rank as u64)?;
        let above = if rank.fract() > 0.0 { above? } else { below };
        let [below, cost] = [below, above].map(|key| (key >> 1) as f64);
        self.least_censored.is_none_or(|least| above < least).then(|| below + (cost - below) * rank.fract())
    }

    /// The key at `rank`, from 0, and the next.
    fn ranked(&mut self, mut rank: u64) -> Option<(u64, Option<u64>)> {
        let mut small = (0u64..).zip(&self.counted).filter(|(_, count)| **count > 0);
        while let Some((key, &count)) = small.next() {
            if rank < count {
                let next = || small.next().map(|(key, _)| key).or_else(|| self.listed.iter().copied().min());
                return Some((key, (rank + 1 < count).then_some(key).or_else(next)));
            }
            rank -= count;
        }
        let rank = Some(rank as usize).filter(|&rank| rank < self.listed.len())?;
        let (_, key, rest) = self.listed.select_nth_unstable(rank);
        Some((*key, rest.iter().copied().min()))
    }

    /// The costs as a discrete sample.
    pub fn into_sample(mut self) -> Sample {
        self.listed.par_sort_unstable();
        let small = (0u64..).zip(self.counted).filter(|(_, count)| *count > 0);
        let large = self.listed.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u64));
        let mut sample = Sample::new(true);
        small.chain(large).for_each(|(key, count)| sample.push(Step::new((key >> 1) as f64, count, key & 1 == 1)));
        if self.exhausted > 0 {
            sample.push(Step::new(sample.steps().last().map_or(0.0, |last| last.value), self.exhausted, true));
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use campaign::RunKey;

    #[test]
    fn many_large_costs_take_little_room_and_keep_their_quantiles() {
        let (mut costs, runs) = (Costs::with_capacity(0), 3_000_000);
        let all: Vec<u64> = (0..runs).map(|run| 40_000 + run * 7919 % 30_000).collect();
        all.iter().for_each(|&cost| costs.add(&Outcome::new(RunKey::default(), Status::Soluble, cost)));
        assert!(costs.counted.len() + costs.listed.len() < all.len() / 5);
        assert_eq!([0.0, 0.5, 1.0].map(|share| costs.quantile(share)), [40_000.0, 54_999.5, 69_999.0].map(Some));
    }
}
