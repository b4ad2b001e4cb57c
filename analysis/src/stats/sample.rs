//! Observations, some of them censored, and their Kaplan-Meier curve.

use campaign::crossing::numeric::Z95;
use rayon::slice::ParallelSliceMut;

/// The observations at one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The value.
    pub value: f64,
    /// How many have just this value.
    pub events: u64,
    /// How many are only known to be greater.
    pub censored: u64,
}

impl Step {
    /// `count` observations of one sort.
    pub fn new(value: f64, count: u64, is_censored: bool) -> Self {
        Self { value, events: if is_censored { 0 } else { count }, censored: if is_censored { count } else { 0 } }
    }

    /// Its value with the number of its events, and then with that of its censored observations, flagged so.
    pub(super) fn sorts(&self) -> [(f64, u64, bool); 2] {
        [(self.value, self.events, false), (self.value, self.censored, true)]
    }

    /// All its observations.
    pub fn count(&self) -> u64 {
        self.events + self.censored
    }
}

/// Observations by rising value.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    steps: Vec<Step>,
    is_discrete: bool,
}

/// A point of a Kaplan-Meier curve.
#[derive(Clone, Copy, Debug)]
pub struct Survival {
    /// The observations at this point.
    pub step: Step,
    /// The chance of a greater value.
    pub share: f64,
    /// The observations from this value on.
    pub at_risk: u64,
    /// Greenwood's sum.
    variance_of_log: f64,
}

impl Sample {
    /// A sample without observations. A discrete one takes only whole numbers.
    pub fn new(is_discrete: bool) -> Self {
        Self { steps: Vec::new(), is_discrete }
    }

    /// The sample of finite values in any order: those that were `observed`, and those that are `censored`.
    pub fn of(mut observed: Vec<f64>, mut censored: Vec<f64>, is_discrete: bool) -> Self {
        for values in [&mut observed, &mut censored] {
            if values.len() < 1 << 16 {
                values.sort_unstable_by(f64::total_cmp);
            } else {
                values.par_sort_unstable_by(f64::total_cmp);
            }
        }
        let (mut sample, mut censored) = (Self::new(is_discrete), censored.into_iter().peekable());
        for same in observed.chunk_by(|a, b| a == b) {
            while let Some(value) = censored.next_if(|&value| value < same[0]) {
                sample.push(Step::new(value, 1, true));
            }
            sample.push(Step::new(same[0], same.len() as u64, false));
        }
        censored.for_each(|value| sample.push(Step::new(value, 1, true)));
        sample
    }

    /// Adds observations that are no less than all before.
    #[inline]
    pub fn push(&mut self, step: Step) {
        match self.steps.last_mut().filter(|last| last.value == step.value) {
            Some(last) => (last.events, last.censored) = (last.events + step.events, last.censored + step.censored),
            None => self.steps.push(step),
        }
    }

    /// The observations of several discrete samples together.
    pub fn merge(samples: impl AsRef<[Self]>) -> Self {
        let mut steps: Vec<Step> = samples.as_ref().iter().flat_map(Self::steps).copied().collect();
        steps.sort_by(|a, b| a.value.total_cmp(&b.value));
        let mut merged = Self::new(true);
        steps.into_iter().for_each(|step| merged.push(step));
        merged
    }

    /// Its observations other than those of `part`, which are among them.
    pub fn without(&self, part: &Self) -> Self {
        let mut part = part.steps.iter().peekable();
        let rest = self.steps.iter().map(|&step| match part.next_if(|taken| taken.value == step.value) {
            Some(taken) => {
                Step { events: step.events - taken.events, censored: step.censored - taken.censored, ..step }
            }
            None => step,
        });
        Self { steps: rest.filter(|step| step.count() > 0).collect(), is_discrete: self.is_discrete }
    }

    /// Its distinct values.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether its values are counts.
    pub fn is_discrete(&self) -> bool {
        self.is_discrete
    }

    /// The number of its observations.
    pub fn count(&self) -> u64 {
        self.steps.iter().map(Step::count).sum()
    }

    /// How many of them are censored.
    pub fn censored(&self) -> u64 {
        self.steps.iter().map(|step| step.censored).sum()
    }

    /// The Kaplan-Meier curve, with a point for each distinct value.
    pub fn survival(&self) -> impl Iterator<Item = Survival> {
        let (mut left, mut variance_of_log) = (self.count(), 0.0);
        // What each remaining observation weighs. Without censoring it stays 1/n, and the curve is exact.
        let (mut share_before, mut left_before) = (1.0, left as f64);
        self.steps.iter().map(move |&step| {
            let (at_risk, beyond) = (left, (left - step.events) as f64);
            let share = share_before * beyond / left_before;
            variance_of_log += step.events as f64 / (at_risk as f64 * beyond);
            left -= step.count();
            if step.censored > 0 {
                (share_before, left_before) = (share, left as f64);
            }
            Survival { step, share, at_risk, variance_of_log }
        })
    }
}

impl Survival {
    /// The pointwise 95% band, from Greenwood's variance on the log-log scale. At 0 and 1, where that has none, it is
    /// the exact bound for `count` observations.
    pub fn band(&self, count: u64) -> (f64, f64) {
        let all_alike = |count: u64| 0.025f64.powf(1.0 / count as f64);
        match self.share {
            1.0 => (all_alike(self.at_risk), 1.0),
            0.0 => (0.0, 1.0 - all_alike(count)),
            share => {
                let power = (Z95 * self.variance_of_log.sqrt() / -share.ln()).exp();
                (share.powf(power), share.powf(1.0 / power))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The 6-MP arm of Freireich's leukemia trial, whose curve is in every textbook.
    #[test]
    fn the_curve_is_that_of_the_textbook_example() {
        let observed = vec![6.0, 6.0, 6.0, 7.0, 10.0, 13.0, 16.0, 22.0, 23.0];
        let censored = vec![6.0, 9.0, 10.0, 11.0, 17.0, 19.0, 20.0, 25.0, 32.0, 32.0, 34.0, 35.0];
        let sample = Sample::of(observed, censored, true);
        let drops: Vec<Survival> = sample.survival().filter(|point| point.step.events > 0).collect();
        let thousandths = |share: f64| (share * 1000.0).round() as u32;
        let shares: Vec<u32> = drops.iter().map(|point| thousandths(point.share)).collect();
        assert_eq!(shares, [857, 807, 753, 690, 627, 538, 448]);
        assert_eq!(<[f64; 2]>::from(drops[0].band(21)).map(thousandths), [620, 952]);
    }
}
