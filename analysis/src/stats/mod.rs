//! Estimators. They take numbers, and know nothing of views.

mod clustered;
pub mod collapse;
mod costs;
pub mod law;
mod nelder_mead;
pub mod restarts;
mod sample;
pub mod tail;
mod times;

pub use clustered::Clustered;
pub use costs::Costs;
pub use sample::{Sample, Step, Survival};
pub(crate) use times::Times;

use campaign::crossing::numeric::Z95;

/// The standard errors on each side of a 95% interval, where those come from `freedom` degrees of freedom.
fn student_95(freedom: u64) -> f64 {
    const FEW: [f64; 5] = [f64::INFINITY, 12.706, 4.303, 3.182, 2.776];
    // Fisher's expansion, which is right to three decimals from 5 on.
    let series = [1.6, 2.556, 2.8225, 2.37227].iter().fold(0.0, |sum, term| (sum + term) / freedom as f64);
    FEW.get(freedom as usize).copied().unwrap_or(Z95 + series)
}

/// The jackknife's standard error, from the estimates that leave out one group each.
fn jackknife_error(estimates: &[f64]) -> f64 {
    let groups = estimates.len() as f64;
    let mean = estimates.iter().sum::<f64>() / groups;
    (estimates.iter().map(|estimate| (estimate - mean).powi(2)).sum::<f64>() * (groups - 1.0) / groups).sqrt()
}

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// The lower end; NaN if it is not known.
    pub low: f64,
    /// The upper end; NaN or infinite if it is not known.
    pub high: f64,
}

impl Estimate {
    /// Nothing is known.
    pub const UNKNOWN: Self = Self { value: f64::NAN, low: f64::NAN, high: f64::NAN };

    fn around(value: f64, reach: f64) -> Self {
        Self { value, low: value - reach, high: value + reach }
    }
}
