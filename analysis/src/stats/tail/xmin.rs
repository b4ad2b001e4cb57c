//! The search for `xmin`: the start of the tail at which the fitted power law is nearest to the data.
//!
//! Trying every start against every value is quadratic. But sums from the top give each start its exponent at once, and
//! a start is out as soon as one value deviates more than the best distance so far. The value that put the last start
//! out mostly does so for the next. Failing that, both curves fall, so their ends bound whole stretches. The result is
//! that of the exhaustive search.

use super::power_law::{PowerLaw, beyond};
use crate::stats::Sample;

/// A tail has at least so many uncensored values.
const FEWEST_EVENTS: f64 = 10.0;
/// And so many distinct ones, since one exponent fits any two.
const FEWEST_DISTINCT: usize = 3;

/// A power law for the tail of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TailFit {
    /// The law of greatest likelihood.
    pub law: PowerLaw,
    /// Its Kolmogorov-Smirnov distance from the Kaplan-Meier curve, as a share of the part that is not censored.
    pub ks: f64,
    /// The observations from `xmin` on.
    pub count: u64,
    /// The uncensored ones among them.
    pub events: u64,
    /// The chance of at least `xmin`.
    pub share: f64,
}

/// A distinct positive value, with sums over the tail that starts there.
#[derive(Clone, Copy, Default)]
struct Rung {
    value: f64,
    log: f64,
    /// The Kaplan-Meier curve just before it.
    before: f64,
    /// The curve just after it. Equal values of a continuous sample take successive ranks, as in the code of Clauset,
    /// Shalizi and Newman, so there it is the curve just before the last of them.
    after: f64,
    events: f64,
    censored: f64,
    /// The sum of ln(x / `value`).
    spread: f64,
    /// The sum of 1/x over the censored values.
    censored_inverses: f64,
}

pub struct Ladder {
    rungs: Vec<Rung>,
    /// The rungs at which a tail may start.
    starts: Vec<u32>,
    /// The Kaplan-Meier curve after the last value.
    end: f64,
    is_discrete: bool,
}

/// A start with its law.
struct Candidate<'a> {
    rungs: &'a [Rung],
    start: usize,
    law: PowerLaw,
    /// Turns the curve into that of the tail alone.
    scale: f64,
    /// The share of the tail that is seen.
    seen: f64,
}

/// Both curves at one rung, just before and just after it.
#[derive(Clone, Copy)]
struct Probe {
    place: usize,
    data: (f64, f64),
    law: (f64, f64),
}

impl Probe {
    fn deviation(&self) -> f64 {
        (self.data.0 - self.law.0).abs().max((self.data.1 - self.law.1).abs())
    }

    /// No rung between this and a later one deviates more.
    fn bound(&self, later: &Self) -> f64 {
        if later.place > self.place + 1 { (self.data.1 - later.law.0).max(self.law.1 - later.data.0) } else { 0.0 }
    }
}

impl Ladder {
    pub fn new(sample: &Sample) -> Self {
        let (mut rungs, mut end) = (Vec::with_capacity(sample.steps().len()), 1.0);
        for point in sample.survival() {
            let (step, before) = (point.step, std::mem::replace(&mut end, point.share));
            let last_rank = if sample.is_discrete() || step.events == 0 { 0.0 } else { before / point.at_risk as f64 };
            let (value, after) = (step.value, (point.share + last_rank).min(before));
            let (events, censored) = (step.events as f64, step.censored as f64);
            let rung = || Rung { value, log: value.ln(), before, after, events, censored, ..Rung::default() };
            rungs.extend((value > 0.0).then(rung));
        }
        let (mut starts, mut above, mut distinct) = (Vec::new(), Rung::default(), 0);
        for (place, rung) in rungs.iter_mut().enumerate().rev() {
            let has_events = rung.events > 0.0;
            distinct += usize::from(has_events);
            rung.censored_inverses = above.censored_inverses + rung.censored / rung.value;
            rung.spread = above.spread + (above.events + above.censored) * (above.log - rung.log);
            rung.events += above.events;
            rung.censored += above.censored;
            above = *rung;
            let may_start = has_events && rung.events >= FEWEST_EVENTS && distinct >= FEWEST_DISTINCT;
            starts.extend((may_start && rung.spread > 0.0).then_some(place as u32));
        }
        Self { rungs, starts, end, is_discrete: sample.is_discrete() }
    }

    /// The fit whose distance is least, if the sample allows any.
    pub fn best(&self) -> Option<TailFit> {
        let (mut best, mut witness) = (None::<(f64, Candidate)>, 0);
        // Coarse passes come first, to have a good distance to beat.
        let strides = std::iter::successors(Some(self.starts.len() / 8), |stride| Some(stride / 16));
        for stride in strides.take_while(|&stride| stride > 1).chain([1]) {
            for &start in self.starts.iter().rev().step_by(stride) {
                let candidate = self.candidate(start as usize);
                let limit = best.as_ref().map_or(f64::INFINITY, |(ks, _)| ks * candidate.seen);
                let mut worst = candidate.probe(witness.max(candidate.start));
                if worst.deviation() < limit {
                    worst = candidate.search(worst, Some(limit));
                }
                if worst.deviation() < limit {
                    worst = candidate.search(worst, None);
                    best = Some((worst.deviation() / candidate.seen, candidate));
                }
                witness = worst.place;
            }
        }
        best.map(|(ks, candidate)| candidate.into_fit(ks))
    }

    /// The fit from the first value that is at least `xmin`.
    pub fn from(&self, xmin: f64) -> Option<TailFit> {
        let start = self.starts.iter().rev().find(|&&start| self.rungs[start as usize].value >= xmin)?;
        let candidate = self.candidate(*start as usize);
        let deviations = (candidate.start..self.rungs.len()).map(|place| candidate.probe(place).deviation());
        let ks = deviations.fold(0.0, f64::max) / candidate.seen;
        Some(candidate.into_fit(ks))
    }

    /// Hill's estimates of the tail index at up to `most` thresholds: each with its threshold and its uncensored values.
    pub fn hill(&self, most: usize) -> Vec<(PowerLaw, u64)> {
        let events = |start: u32| self.rungs[start as usize].events;
        let Some((&first, &last)) = self.starts.first().zip(self.starts.last()) else { return Vec::new() };
        let (factor, mut next) = ((events(last) / events(first)).powf(1.0 / most as f64), 0.0);
        let is_due = |&start: &u32| (events(start) >= next).then(|| next = events(start) * factor).is_some();
        let starts = self.starts.iter().copied().filter(is_due);
        starts.map(|start| (self.candidate(start as usize).law, events(start) as u64)).collect()
    }

    #[inline]
    fn candidate(&self, start: usize) -> Candidate<'_> {
        let rung = &self.rungs[start];
        let index = if self.is_discrete { discrete_index(rung) } else { rung.events / rung.spread };
        let (law, scale) = (PowerLaw::new(1.0 + index, rung.value, self.is_discrete), 1.0 / rung.before);
        Candidate { rungs: &self.rungs, start, law, scale, seen: 1.0 - self.end * scale }
    }
}

/// The exponent less one at which the likelihood of a discrete tail is greatest.
fn discrete_index(rung: &Rung) -> f64 {
    let count = rung.events + rung.censored;
    let rounding = count * (rung.value / (rung.value - 0.5)).ln() + rung.censored_inverses / 2.0;
    let mut index = rung.events / (rung.spread + rounding);
    if rung.value > 300.0 * (index + 1.0) {
        return index;
    }
    // The harmonic mean stands for the censored values. That is exact for one cutoff, and to first order for several.
    let cutoff = rung.censored / rung.censored_inverses;
    let likelihood = |index: f64| {
        let censored = if rung.censored > 0.0 { rung.censored * beyond(1.0 + index, cutoff).ln() } else { 0.0 };
        censored - index * rung.spread - count * beyond(1.0 + index, rung.value).ln_1p()
    };
    for _ in 0..50 {
        const NUDGE: f64 = 1e-3;
        let [below, at, above] = [1.0 - NUDGE, 1.0, 1.0 + NUDGE].map(|factor| likelihood(index * factor));
        let step = NUDGE * (above - below) / 2.0 / (2.0 * at - above - below);
        if !step.is_finite() {
            break;
        }
        index *= 1.0 + step.clamp(-0.5, 1.0);
        if step.abs() < 2e-3 {
            break;
        }
    }
    index
}

impl Candidate<'_> {
    #[inline]
    fn probe(&self, place: usize) -> Probe {
        let rung = &self.rungs[place];
        let law = self.law.survival_around(rung.value, rung.log - self.rungs[self.start].log);
        Probe { place, data: (rung.before * self.scale, rung.after * self.scale), law }
    }

    /// With a `limit`, a rung that deviates at least so much, if there is one. Without, the rung that deviates most.
    fn search(&self, mut worst: Probe, limit: Option<f64>) -> Probe {
        let ends = [self.start, self.rungs.len() - 1].map(|place| self.probe(place));
        worst =
            ends.into_iter().fold(worst, |worst, end| if end.deviation() > worst.deviation() { end } else { worst });
        self.search_between(&ends[0], &ends[1], &mut worst, limit);
        worst
    }

    fn search_between(&self, left: &Probe, right: &Probe, worst: &mut Probe, limit: Option<f64>) {
        let is_settled = match limit {
            Some(limit) => worst.deviation() >= limit || left.bound(right) < limit,
            None => left.bound(right) <= worst.deviation(),
        };
        if is_settled || right.place <= left.place + 1 {
            return;
        }
        let middle = self.probe(left.place.midpoint(right.place));
        if middle.deviation() > worst.deviation() {
            *worst = middle;
        }
        let mut halves = [(left, &middle), (&middle, right)];
        if left.bound(&middle) < middle.bound(right) {
            halves.reverse();
        }
        halves.into_iter().for_each(|(left, right)| self.search_between(left, right, worst, limit));
    }

    fn into_fit(self, ks: f64) -> TailFit {
        let Rung { events, censored, before, .. } = self.rungs[self.start];
        TailFit { law: self.law, ks, count: (events + censored) as u64, events: events as u64, share: before }
    }
}
