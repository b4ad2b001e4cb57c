//! What restarts and races would cost, predicted from independent runs (Luby, Sinclair and Zuckerman, "Optimal speedup
//! of Las Vegas algorithms").
//!
//! A restart stays on its instance. So each instance has its own distribution, and a policy's cost on several is the
//! mean of its costs on each. Intervals come from a jackknife over groups of runs.

use super::{Estimate, Sample, jackknife_error, student_95};
use campaign::crossing::numeric::wilson;
use rayon::prelude::*;
use solvers::restarts::Schedule;

/// The groups into which an instance's runs are dealt.
pub const GROUPS: usize = 20;
/// The most cutoffs that are tried.
const MOST_CUTOFFS: usize = 400;
/// The factors that are tried for a geometric schedule.
const FACTORS: [f64; 10] = [1.02, 1.05, 1.1, 1.2, 1.3, 1.5, 1.75, 2.0, 3.0, 4.0];
/// A schedule is followed until the chance of needing another try is this small.
const NEGLIGIBLE: f64 = 1e-18;

/// The runs on one instance, dealt into [`GROUPS`] samples.
pub type Groups = Vec<Sample>;

/// The expected cost of a policy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The cost. Its interval holds however long the censored runs would have taken, so it may have no upper end.
    pub cost: Estimate,
    /// Whether the policy reaches so far beyond the censoring that `cost` is only a lower bound.
    pub is_lower_bound: bool,
}

/// The distribution of one instance's cost, as a staircase.
struct Distribution {
    stairs: Vec<Stair>,
    runs: f64,
}

#[derive(Clone, Copy)]
struct Stair {
    cost: f64,
    /// The chance of a greater cost.
    survival: f64,
    /// The expected cost of a try that is cut off here.
    spent: f64,
}

/// What becomes of the runs that outlast the data.
#[derive(Clone, Copy, PartialEq)]
enum Beyond {
    EndAtOnce,
    NeverEnd,
}

impl Distribution {
    fn of(sample: &Sample) -> Self {
        let mut stairs = vec![Stair { cost: 0.0, survival: 1.0, spent: 0.0 }];
        for point in sample.survival() {
            let (last, cost) = (stairs[stairs.len() - 1], point.step.value);
            stairs.push(Stair { cost, survival: point.share, spent: last.spent + last.survival * (cost - last.cost) });
        }
        Self { stairs, runs: sample.count() as f64 }
    }

    /// The expected cost of one try of `steps`, and the chance that it fails.
    fn attempt(&self, steps: f64, beyond: Beyond) -> (f64, f64) {
        let place = self.stairs.partition_point(|stair| stair.cost <= steps) - 1;
        let Stair { cost, survival, spent } = self.stairs[place];
        let has_ended =
            survival == 0.0 || (place == self.stairs.len() - 1 && steps > cost && beyond == Beyond::EndAtOnce);
        if has_ended { (spent, 0.0) } else { (spent + survival * (steps - cost), survival) }
    }

    /// The expected cost under `schedule`, or without restarts.
    fn cost(&self, schedule: Option<Schedule>, beyond: Beyond) -> f64 {
        let attempt = |steps: u64| self.attempt(steps as f64, beyond);
        let then = |first: (f64, f64), second: (f64, f64)| (first.0 + first.1 * second.0, first.1 * second.1);
        let mut sofar = (0.0, 1.0);
        for number in 0.. {
            let (steps, before) = match schedule {
                None => (u64::MAX, sofar),
                Some(Schedule::Fixed(steps)) => {
                    let (spent, failure) = attempt(steps);
                    return spent / (1.0 - failure);
                }
                // The sequence up to each new length is that up to the last one twice, and then the new length.
                Some(Schedule::Luby(unit)) => (unit.saturating_mul(2u64.saturating_pow(number)), then(sofar, sofar)),
                Some(geometric) => (geometric.steps(number.into()), sofar),
            };
            sofar = then(before, attempt(steps));
            if sofar.1 < NEGLIGIBLE || steps == u64::MAX {
                break;
            }
        }
        if sofar.1 < NEGLIGIBLE { sofar.0 } else { f64::INFINITY }
    }

    /// A pessimistic cost of restarting every `steps`, so that a few lucky runs cannot choose the cutoff.
    fn cautious_cost(&self, steps: f64) -> f64 {
        let (spent, failure) = self.attempt(steps, Beyond::NeverEnd);
        spent / wilson((1.0 - failure) * self.runs, self.runs).0
    }
}

/// The runs on some instances, ready for predictions.
pub struct Forecast<'a> {
    groups: &'a [Groups],
    /// Each instance's distribution.
    whole: Vec<Distribution>,
    /// For each group that has runs, its number and each instance's distribution without it.
    partial: Vec<(usize, Vec<Distribution>)>,
    cutoffs: Vec<u64>,
    is_censored: bool,
}

fn mean_over(instances: &[Distribution], value: impl Fn(&Distribution) -> f64) -> f64 {
    instances.iter().map(value).sum::<f64>() / instances.len() as f64
}

impl<'a> Forecast<'a> {
    /// Prepares the runs of each instance.
    pub fn new(groups: &'a [Groups]) -> Self {
        let samples: Vec<Sample> = groups.iter().map(Sample::merge).collect();
        let without = |group: usize| {
            let rest = |(whole, own): (&Sample, &Groups)| Distribution::of(&whole.without(&own[group]));
            (group, samples.iter().zip(groups).map(rest).collect())
        };
        let has_runs = |&group: &usize| groups.iter().any(|own| !own[group].steps().is_empty());
        let partial = (0..GROUPS).into_par_iter().filter(has_runs).map(without).collect();
        let pooled = Sample::merge(&samples);
        let (cutoffs, is_censored) = (cutoffs(&pooled), pooled.censored() > 0);
        Self { groups, whole: samples.iter().map(Distribution::of).collect(), partial, cutoffs, is_censored }
    }

    /// The cutoffs that are worth trying, rising.
    pub fn cutoffs(&self) -> &[u64] {
        &self.cutoffs
    }

    /// The expected cost under `schedule`, or without restarts.
    pub fn predict(&self, schedule: Option<Schedule>) -> Prediction {
        let assuming = |beyond| {
            let cost = |instances: &[Distribution]| mean_over(instances, |own| own.cost(schedule, beyond));
            with_interval(cost(&self.whole), self.partial.iter().map(|(_, instances)| cost(instances)))
        };
        let least = assuming(Beyond::EndAtOnce);
        let most = if self.is_censored { assuming(Beyond::NeverEnd) } else { least };
        Prediction { cost: Estimate { high: most.high, ..least }, is_lower_bound: most.value > 1.02 * least.value }
    }

    fn choose_cutoff(&self, instances: &[Distribution]) -> Option<u64> {
        let cost = |cutoff: u64| mean_over(instances, |own| own.cautious_cost(cutoff as f64));
        let costs = self.cutoffs.iter().map(|&cutoff| (cutoff, cost(cutoff))).filter(|(_, cost)| cost.is_finite());
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cutoff, _)| cutoff)
    }

    /// The best fixed cutoff, and its cost. For that, each group of runs is cut off where the other groups advise.
    pub fn best_cutoff(&self) -> Option<(u64, Estimate)> {
        let best = self.choose_cutoff(&self.whole)?;
        // For each group and instance, the steps that its tries would have spent, and how many would have succeeded.
        let tries = |(group, others): &(usize, Vec<Distribution>)| {
            let cutoff = self.choose_cutoff(others).unwrap_or(self.cutoffs[self.cutoffs.len() - 1]) as f64;
            let tally = |own: &Groups| {
                own[*group].steps().iter().fold((0.0, 0.0), |(spent, successes), step| {
                    let ended = if step.value <= cutoff { step.events as f64 } else { 0.0 };
                    (spent + step.count() as f64 * step.value.min(cutoff), successes + ended)
                })
            };
            self.groups.iter().map(tally).collect()
        };
        let tries: Vec<Vec<(f64, f64)>> = self.partial.par_iter().map(tries).collect();
        let cost = |left_out: Option<usize>| {
            let of_instance = |instance: usize| {
                let kept = tries.iter().enumerate().filter(|(group, _)| Some(*group) != left_out);
                let (spent, successes) =
                    kept.fold((0.0, 0.0), |sum, (_, own)| (sum.0 + own[instance].0, sum.1 + own[instance].1));
                spent / successes
            };
            (0..self.whole.len()).map(of_instance).sum::<f64>() / self.whole.len() as f64
        };
        Some((best, with_interval(cost(None), (0..tries.len()).map(|group| cost(Some(group))))))
    }

    /// The factor at which a geometric schedule from `first` steps costs least, even if no censored run would ever end.
    pub fn best_factor(&self, first: u64) -> Option<f64> {
        let cost =
            |factor| mean_over(&self.whole, |own| own.cost(Some(Schedule::Geometric(first, factor)), Beyond::NeverEnd));
        let costs = FACTORS.into_iter().map(|factor| (factor, cost(factor))).filter(|(_, cost)| cost.is_finite());
        costs.rev().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(factor, _)| factor)
    }

    /// How much sooner than one run the first of 2, 4, … 1024 independent runs ends. With censoring, lower bounds.
    pub fn speedups(&self) -> [f64; 10] {
        let mut costs = [0.0; 11];
        for stairs in self.whole.iter().flat_map(|own| own.stairs.windows(2)) {
            let mut all_survive = stairs[0].survival;
            for cost in &mut costs {
                *cost += all_survive * (stairs[1].cost - stairs[0].cost);
                all_survive *= all_survive;
            }
        }
        std::array::from_fn(|doublings| costs[0] / costs[doublings + 1])
    }
}

/// Costs at which runs ended: all if they are few, else spaced evenly in the logarithm of their rank.
fn cutoffs(pooled: &Sample) -> Vec<u64> {
    let ends: Vec<u64> =
        pooled.steps().iter().filter(|step| step.events > 0).map(|step| step.value.max(1.0) as u64).collect();
    let rank = |number: usize| (ends.len() as f64).powf(number as f64 / (MOST_CUTOFFS - 1) as f64).round() as usize;
    let mut cutoffs = match ends.len() {
        0..=MOST_CUTOFFS => ends.clone(),
        _ => (0..MOST_CUTOFFS).map(|number| ends[rank(number) - 1]).collect(),
    };
    cutoffs.dedup();
    cutoffs
}

/// A cost with an interval on the logarithmic scale, from its values with each group left out.
fn with_interval(value: f64, others: impl Iterator<Item = f64>) -> Estimate {
    let logs: Vec<f64> = others.map(f64::ln).collect();
    let factor = (student_95(logs.len().saturating_sub(1) as u64) * jackknife_error(&logs)).exp();
    Estimate { value, low: value / factor, high: value * factor }
}
