//! Small numerical tools that give the same bits on every machine.

use std::array::from_fn;
use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// The standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;

/// The distribution function of the standard normal distribution.
pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z * FRAC_1_SQRT_2)
}

/// The density of the standard normal distribution.
pub fn normal_density(z: f64) -> f64 {
    libm::exp(-0.5 * z * z) / TAU.sqrt()
}

/// Wilson's 95% interval for the chance behind `hits` in `trials`.
pub fn wilson(hits: f64, trials: f64) -> (f64, f64) {
    let squared = Z95 * Z95;
    let reach = Z95 * (hits * (trials - hits) / trials + squared / 4.0).sqrt();
    let bound = |reach: f64| (hits + squared / 2.0 + reach) / (trials + squared);
    (if hits > 0.0 { bound(-reach) } else { 0.0 }, if hits < trials { bound(reach) } else { 1.0 })
}

/// The place between `low` and `high` at which `is_before` turns false.
pub fn bisect(mut low: f64, mut high: f64, is_before: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        *(if is_before(middle) { &mut low } else { &mut high }) = middle;
    }
    (low + high) / 2.0
}

/// The sum of the products of two vectors' entries.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// One step of Fisher scoring for a probit model of counts, under a normal prior.
pub struct Scoring<const N: usize> {
    score: [f64; N],
    information: [[f64; N]; N],
}

impl<const N: usize> Scoring<N> {
    /// Starts from the prior's `precisions`, for parameters that are `offsets` from its mean.
    pub fn new(precisions: [f64; N], offsets: [f64; N]) -> Self {
        let information = from_fn(|row| from_fn(|column| if row == column { precisions[row] } else { 0.0 }));
        Self { score: from_fn(|place| -offsets[place] * precisions[place]), information }
    }

    /// Adds `hits` in `trials` at a place where the model has this `probit` and `gradient`. Returns the model's chance.
    pub fn observe(&mut self, probit: f64, gradient: &[f64; N], hits: f64, trials: f64) -> f64 {
        let probit = probit.clamp(-6.0, 6.0);
        let (chance, density) = (normal_cdf(probit), normal_density(probit));
        let weight = density / (chance * (1.0 - chance));
        for ((score, row), slope) in self.score.iter_mut().zip(&mut self.information).zip(gradient) {
            *score += (hits - trials * chance) * weight * slope;
            row.iter_mut().zip(gradient).for_each(|(entry, other)| *entry += trials * density * weight * slope * other);
        }
        chance
    }

    /// Moves `parameters` toward the optimum, by 1 at most. Returns how far that seemed, and their covariance.
    pub fn step(self, parameters: &mut [f64; N]) -> Option<(f64, [[f64; N]; N])> {
        let covariance = invert(self.information)?;
        let step = covariance.map(|row| dot(&row, &self.score));
        let size = dot(&step, &step).sqrt();
        parameters.iter_mut().zip(step).for_each(|(parameter, step)| *parameter += step / size.max(1.0));
        Some((size, covariance))
    }
}

/// The inverse of a symmetric matrix, if that is positive definite.
fn invert<const N: usize>(mut matrix: [[f64; N]; N]) -> Option<[[f64; N]; N]> {
    for step in 0..N {
        let pivot = Some(std::mem::replace(&mut matrix[step][step], 1.0)).filter(|&pivot| pivot > 1e-300)?;
        let scaled = matrix[step].map(|entry| entry / pivot);
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(scaled).for_each(|(entry, scaled)| *entry -= factor * scaled);
        }
        matrix[step] = scaled;
    }
    Some(matrix)
}
