//! The power law against an exponential and a log-normal tail, fitted to the same values.

use super::PowerLaw;
use crate::stats::{Step, nelder_mead};
use campaign::crossing::numeric::{normal_cdf, normal_density};

/// The log-normal is fitted to about so many groups of neighbouring values.
const GROUPS: f64 = 400.0;

/// The outcome of Vuong's test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The logarithm of the likelihood ratio; positive when the power law fits better.
    pub ratio: f64,
    /// The chance of a ratio so far from 0 between laws that fit equally well.
    pub p: f64,
}

#[derive(PartialEq, Eq)]
pub enum Winner {
    PowerLaw,
    Rival,
}

impl Comparison {
    /// The law that fits better at the 5% level.
    pub(super) fn winner(&self) -> Option<Winner> {
        (self.p < 0.05).then_some(if self.ratio > 0.0 { Winner::PowerLaw } else { Winner::Rival })
    }
}

/// Each value with its count, and whether those are censored.
fn observations(tail: &[Step]) -> impl Iterator<Item = (f64, f64, bool)> {
    let sorts = tail.iter().flat_map(Step::sorts).filter(|sort| sort.1 > 0);
    sorts.map(|(value, count, is_censored)| (value, count as f64, is_censored))
}

fn compare(tail: &[Step], law: &PowerLaw, rival: impl Fn(f64, bool) -> f64) -> Comparison {
    let (mut all, mut ratio, mut squares) = (0.0, 0.0, 0.0);
    for (value, count, is_censored) in observations(tail) {
        let lead = law.log_likelihood(value, is_censored) - rival(value, is_censored);
        (all, ratio, squares) = (all + count, ratio + count * lead, squares + count * lead * lead);
    }
    let scatter = (squares - ratio * ratio / all).sqrt();
    // A log-normal can turn into the power law itself, and then only rounding is left to compare.
    Comparison { ratio, p: if scatter > 1e-4 { 2.0 * normal_cdf(-ratio.abs() / scatter) } else { 1.0 } }
}

/// Against the exponential distribution, or the geometric one for counts.
pub fn exponential(tail: &[Step], law: &PowerLaw, is_discrete: bool) -> Comparison {
    let lived = |value: f64, is_censored: bool| value - law.xmin + f64::from(is_discrete && is_censored);
    let exposure: f64 = observations(tail).map(|(value, count, is_censored)| count * lived(value, is_censored)).sum();
    let ratio = tail.iter().map(|step| step.events).sum::<u64>() as f64 / exposure;
    let (rate, at_event) =
        if is_discrete { (ratio.ln_1p(), (ratio / (1.0 + ratio)).ln()) } else { (ratio, ratio.ln()) };
    compare(tail, law, |value, is_censored| if is_censored { 0.0 } else { at_event } - rate * lived(value, is_censored))
}

/// Against the log-normal distribution, rounded for counts.
pub fn log_normal(tail: &[Step], law: &PowerLaw, is_discrete: bool) -> Comparison {
    let (groups, index) = (grouped(tail), law.alpha - 1.0);
    let rival = |&[slope, bend]: &[f64; 2]| LogNormal::new(law.xmin, slope * index, bend.abs() * index, is_discrete);
    let cost = |parameters: &[f64; 2]| {
        let rival = rival(parameters);
        -groups.iter().map(|&(value, count, is_censored)| count * rival.log_likelihood(value, is_censored)).sum::<f64>()
    };
    let rival = rival(&nelder_mead::minimize(cost, [0.9, 0.2], [0.2, 0.2], 1e-3).0);
    compare(tail, law, |value, is_censored| rival.log_likelihood(value, is_censored))
}

/// The observations, with those that are close on a logarithmic axis at their geometric mean.
fn grouped(tail: &[Step]) -> Vec<(f64, f64, bool)> {
    let factor = (tail[tail.len() - 1].value / tail[0].value).powf(1.0 / GROUPS);
    let (mut groups, mut rest) = (Vec::new(), tail);
    while let Some(first) = rest.first() {
        let group;
        (group, rest) = rest.split_at(rest.partition_point(|step| step.value <= first.value * factor));
        for is_censored in [false, true] {
            let own = observations(group).filter(|observation| observation.2 == is_censored);
            let (all, logs) =
                own.fold((0.0, 0.0), |(all, logs), (value, count, _)| (all + count, logs + count * value.ln()));
            groups.extend((all > 0.0).then(|| ((logs / all).exp(), all, is_censored)));
        }
    }
    groups
}

/// The log-normal tail in which t = ln(x / `start`) has a density in proportion to exp(-`slope` t - (`bend` t)² / 2).
/// In these terms the power law is an ordinary point, at `bend` = 0.
struct LogNormal {
    start: f64,
    slope: f64,
    bend: f64,
    log_weight: f64,
    is_discrete: bool,
}

impl LogNormal {
    fn new(xmin: f64, slope: f64, bend: f64, is_discrete: bool) -> Self {
        let (start, bend) = (if is_discrete { xmin - 0.5 } else { xmin }, bend.max(1e-9));
        Self { start, slope, bend, log_weight: log_mills(slope / bend), is_discrete }
    }

    fn log_kernel(&self, t: f64) -> f64 {
        -t * (self.slope + self.bend * self.bend * t / 2.0) - self.log_weight
    }

    fn log_survival(&self, x: f64) -> f64 {
        let t = (x / self.start).ln();
        self.log_kernel(t) + log_mills(self.slope / self.bend + self.bend * t)
    }

    fn log_likelihood(&self, x: f64, is_censored: bool) -> f64 {
        if is_censored {
            self.log_survival(if self.is_discrete { x + 0.5 } else { x })
        } else if self.is_discrete && x < 100.0 * (1.0 + self.slope.abs() + self.bend) {
            let (from, to) = (self.log_survival(x - 0.5), self.log_survival(x + 0.5));
            from + (-(to - from).exp_m1()).ln()
        } else {
            self.log_kernel((x / self.start).ln()) + (self.bend / x).ln()
        }
    }
}

/// The logarithm of Mills's ratio: the normal distribution's survival over its density.
fn log_mills(z: f64) -> f64 {
    if z < 12.0 {
        return (normal_cdf(-z) / normal_density(0.0)).ln() + z * z / 2.0;
    }
    // Laplace's continued fraction.
    -[5.0, 4.0, 3.0, 2.0, 1.0].iter().fold(z, |below, level| z + level / below).ln()
}
