//! Whether a sample has a power-law tail, after Clauset, Shalizi and Newman, "Power-law distributions in empirical
//! data", with censored values in the likelihood.

mod bootstrap;
mod power_law;
mod rivals;
#[cfg(test)]
mod tests;
mod xmin;

use super::{Estimate, Sample, Step};
use campaign::crossing::numeric::Z95;
pub use power_law::PowerLaw;
use problems::Value;
pub use rivals::Comparison;
use rivals::Winner;
use xmin::Ladder;
pub use xmin::TailFit;

/// With fewer uncensored values in it, no tail is called heavy.
const FEWEST_IN_TAIL: u64 = 50;
/// A tail with a greater index has a finite variance.
const FINITE_VARIANCE: f64 = 2.0;
/// A tail with a greater index falls too fast to matter, whatever its shape.
const STEEP: f64 = 4.0;

/// How a tail is fitted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The start of the tail, if it is not to be searched for.
    pub xmin: Option<f64>,
    /// The bootstrap's replicates. By default it stops as soon as `p` is clear.
    pub replicates: Option<u64>,
    /// The seed of the bootstrap.
    pub seed: u64,
}

/// What a tail is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It falls like a power law, and more slowly than any exponential that fits.
    Heavy,
    /// It falls fast.
    NotHeavy,
    /// The data cannot tell.
    NotEnoughData,
}

/// The fit of a sample's tail with its tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tail {
    /// The observations.
    pub count: u64,
    /// The censored ones among them.
    pub censored: u64,
    /// The fit, if the sample allows one.
    pub tested: Option<TestedFit>,
}

/// A fit with its tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestedFit {
    /// The fit.
    pub fit: TailFit,
    /// The exponent of the survival curve. Its interval includes the doubt about `xmin`.
    pub index: Estimate,
    /// The chance that a true power law fits as badly.
    pub p: f64,
    /// The replicates behind `p`.
    pub replicates: u64,
    /// The power law against an exponential tail.
    pub exponential: Comparison,
    /// The power law against a log-normal tail.
    pub log_normal: Comparison,
    is_slow_from_median: bool,
}

/// The power law that fits the tail of `sample`, without tests.
pub fn power_law(sample: &Sample, options: &Options) -> Option<TailFit> {
    fit(&Ladder::new(sample), options)
}

fn fit(ladder: &Ladder, options: &Options) -> Option<TailFit> {
    options.xmin.map_or_else(|| ladder.best(), |xmin| ladder.from(xmin))
}

/// A Hill plot of about `points`: thresholds from the top down, each with its uncensored values and its tail index.
pub fn hill(sample: &Sample, points: usize) -> Vec<(f64, u64, Estimate)> {
    let point = |(law, events): (PowerLaw, u64)| {
        (law.xmin, events, Estimate::around(law.alpha - 1.0, Z95 * standard_error(&law, events)))
    };
    Ladder::new(sample).hill(points).into_iter().map(point).collect()
}

fn standard_error(law: &PowerLaw, events: u64) -> f64 {
    (law.alpha - 1.0) / (events as f64).sqrt()
}

impl Tail {
    /// Fits and tests.
    pub fn of(sample: &Sample, options: &Options) -> Self {
        let tested = power_law(sample, options).map(|fit| TestedFit::of(sample, fit, options));
        Self { count: sample.count(), censored: sample.censored(), tested }
    }

    /// The verdict, with its reason in plain words.
    pub fn verdict(&self) -> (Verdict, &'static str) {
        match self.tested {
            _ if self.count > 0 && self.censored == self.count => {
                (Verdict::NotEnoughData, "every value is censored; raise the limit")
            }
            _ if self.count - self.censored < FEWEST_IN_TAIL => {
                (Verdict::NotEnoughData, "fewer than 50 values are not censored")
            }
            Some(tested) => tested.verdict(),
            None if self.censored == 0 => (Verdict::NotHeavy, "there are too few distinct values to form a tail"),
            None => (Verdict::NotEnoughData, "there are too few distinct values before the censoring"),
        }
    }

    /// The result as named values, the same in the `tail` view and from `fit`.
    pub fn fields(&self) -> Vec<(&'static str, Value)> {
        let number = |of: fn(&TestedFit) -> f64| Value::from(self.tested.as_ref().map(of));
        let (verdict, reason) = self.verdict();
        let xmin = self.tested.map(|tested| tested.fit.law.xmin);
        vec![
            ("n", self.count.into()),
            ("n_censored", self.censored.into()),
            ("alpha", number(|tested| tested.fit.law.alpha)),
            ("alpha_low", number(|tested| tested.index.low + 1.0)),
            ("alpha_high", number(|tested| tested.index.high + 1.0)),
            ("tail_index", number(|tested| tested.index.value)),
            ("tail_index_low", number(|tested| tested.index.low)),
            ("tail_index_high", number(|tested| tested.index.high)),
            (
                "xmin",
                xmin.filter(|xmin| xmin.fract() == 0.0 && *xmin < 1e18).map_or(xmin.into(), |x| (x as i64).into()),
            ),
            ("n_tail", self.tested.map(|tested| tested.fit.count).into()),
            ("tail_share", number(|tested| tested.fit.share)),
            ("standard_err", number(|tested| standard_error(&tested.fit.law, tested.fit.events))),
            ("ks", number(|tested| tested.fit.ks)),
            ("p", number(|tested| tested.p)),
            ("replicates", self.tested.map(|tested| tested.replicates).into()),
            ("lr_exponential", number(|tested| tested.exponential.ratio)),
            ("p_exponential", number(|tested| tested.exponential.p)),
            ("lr_lognormal", number(|tested| tested.log_normal.ratio)),
            ("p_lognormal", number(|tested| tested.log_normal.p)),
            ("verdict", ["heavy", "not-heavy", "not-enough-data"][verdict as usize].into()),
            ("reason", reason.into()),
        ]
    }
}

/// The observations of `sample` that `law` describes.
fn under<'a>(sample: &'a Sample, law: &PowerLaw) -> &'a [Step] {
    &sample.steps()[sample.steps().partition_point(|step| step.value < law.xmin)..]
}

/// Whether a power law beats the exponential from the median of the uncensored values on, if that is before `xmin`.
fn is_slow_from_median(sample: &Sample, xmin: f64) -> Option<bool> {
    let (half, mut passed) = ((sample.count() - sample.censored()) / 2, 0);
    let median = sample.steps().iter().find(|step| {
        passed += step.events;
        passed > half
    })?;
    let fit =
        Ladder::new(sample).from(median.value).filter(|fit| fit.law.xmin < xmin && fit.events >= FEWEST_IN_TAIL)?;
    Some(
        rivals::exponential(under(sample, &fit.law), &fit.law, sample.is_discrete()).winner() == Some(Winner::PowerLaw),
    )
}

impl TestedFit {
    fn of(sample: &Sample, fit: TailFit, options: &Options) -> Self {
        let (tail, tests) = (under(sample, &fit.law), [rivals::exponential, rivals::log_normal]);
        let compare = || tests.map(|test| test(tail, &fit.law, sample.is_discrete()));
        let (bootstrap, [exponential, log_normal]) = rayon::join(|| bootstrap::run(sample, &fit, options), compare);
        let reach = Z95 * standard_error(&fit.law, fit.events).max(bootstrap.error);
        let index = Estimate::around(fit.law.alpha - 1.0, reach);
        // A cutoff can leave the best-fitting stretch too short to tell, however slowly the whole curve falls.
        let is_open = index.high < FINITE_VARIANCE && (exponential.winner().is_none() || fit.events < FEWEST_IN_TAIL);
        Self {
            fit,
            index: Estimate { low: index.low.max(0.0), ..index },
            p: bootstrap.p,
            replicates: bootstrap.replicates,
            exponential,
            log_normal,
            is_slow_from_median: is_open && is_slow_from_median(sample, fit.law.xmin) == Some(true),
        }
    }

    fn verdict(&self) -> (Verdict, &'static str) {
        let beats_exponential = self.exponential.winner() == Some(Winner::PowerLaw);
        let bends = self.log_normal.winner() == Some(Winner::Rival);
        let has_variance = self.index.value - Z95 * standard_error(&self.fit.law, self.fit.events) > FINITE_VARIANCE;
        if self.exponential.winner() == Some(Winner::Rival) {
            (Verdict::NotHeavy, "an exponential tail fits better than a power law")
        } else if has_variance && (!beats_exponential || bends || self.index.value > STEEP) {
            (Verdict::NotHeavy, "the tail falls fast enough for a finite variance")
        } else if self.is_slow_from_median {
            (Verdict::Heavy, "from the median on, the curve falls more slowly than an exponential")
        } else if self.fit.events < FEWEST_IN_TAIL {
            (Verdict::NotEnoughData, "fewer than 50 values in the tail are not censored")
        } else if !beats_exponential {
            (Verdict::NotEnoughData, "the tail is too short to tell a power law from an exponential")
        } else if bends {
            (Verdict::Heavy, "the tail falls more slowly than an exponential, but a log-normal fits it better")
        } else if self.p < 0.1 {
            (Verdict::Heavy, "the tail falls more slowly than an exponential, but is no pure power law")
        } else {
            (Verdict::Heavy, "a power law fits the tail, and better than an exponential")
        }
    }
}
