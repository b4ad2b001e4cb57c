//! A probit curve through the points within the transition.
//!
//! The probit of the share is a polynomial in `u`, the logarithm of the axis in standard deviations of the transition
//! from its crossing. A normal prior holds each higher power near 0 until the data ask for it. So many instances are
//! followed closely, and what few cannot say about the curve's shape widens the interval.

use super::numeric::{Scoring, Z95, bisect, dot, normal_cdf, normal_density};
use super::{Band, Tally};
use std::array::from_fn;

/// The prior's standard deviation for each power of `u`. The Gumbel curve, which is very skewed, has 0.17 and 0.03
/// at the second and third.
pub const BEND: [f64; POWERS] = [10.0, 2.0, 0.18, 0.03, 0.008, 0.002];
const POWERS: usize = 6;
type Vector = [f64; POWERS];
/// The prior's mean: a straight line.
const STRAIGHT: Vector = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
/// How far from the crossing points count, in `u`. A narrower window is tried when the curve does not fit.
const WINDOWS: [f64; 3] = [2.2, 1.2, 0.6];

pub struct Smooth {
    center: f64,
    log_spread: f64,
    coefficients: Vector,
    covariance: [Vector; POWERS],
    /// The stretch of the axis for which it speaks.
    range: (f64, f64),
    whole_numbers: bool,
}

impl Smooth {
    /// Fits from rough values of the crossing and the spread, which it improves.
    pub fn fit(tallies: &[Tally], center: f64, log_spread: f64, whole_numbers: bool) -> Option<Self> {
        let tallies = &tallies[tallies.partition_point(|tally| tally.x <= 0.0)..];
        WINDOWS.into_iter().find_map(|window| {
            let mut curve = Self::fit_once(tallies, center, log_spread, window, whole_numbers)?;
            for _ in 0..2 {
                let slope = curve.slope(curve.crossing());
                let log_spread = (slope > 0.0).then(|| curve.log_spread / slope)?;
                curve = Self::fit_once(tallies, curve.crossing(), log_spread, window, whole_numbers)?;
            }
            curve.explains(within(tallies, curve.range)).then_some(curve)
        })
    }

    /// Fisher scoring on the points within `window`.
    fn fit_once(tallies: &[Tally], center: f64, log_spread: f64, window: f64, whole_numbers: bool) -> Option<Self> {
        let reach = libm::exp(window * log_spread);
        let range = ((center / reach).max(tallies.first()?.x), (center * reach).min(tallies.last()?.x));
        let tallies = within(tallies, range);
        if tallies.len() < 3 {
            return None;
        }
        let covariance = [[0.0; POWERS]; POWERS];
        let mut curve = Self { center, log_spread, coefficients: STRAIGHT, covariance, range, whole_numbers };
        let powers: Vec<Vector> = tallies.iter().map(|tally| curve.powers(tally.x)).collect();
        for _ in 0..40 {
            if curve.improve(tallies, &powers)? < 1e-7 {
                return (curve.band(range.0).middle < 0.0 && curve.band(range.1).middle > 0.0).then_some(curve);
            }
        }
        None
    }

    /// Takes one step, and returns its size.
    fn improve(&mut self, tallies: &[Tally], powers: &[Vector]) -> Option<f64> {
        let precisions = BEND.map(|deviation| 1.0 / (deviation * deviation));
        let mut scoring = Scoring::new(precisions, from_fn(|power| self.coefficients[power] - STRAIGHT[power]));
        for (tally, powers) in tallies.iter().zip(powers) {
            scoring.observe(dot(&self.coefficients, powers), powers, tally.after, tally.all);
        }
        let size;
        (size, self.covariance) = scoring.step(&mut self.coefficients)?;
        Some(size)
    }

    /// Whether Pearson's statistic stays within what chance gives in all but about one curve of a thousand.
    fn explains(&self, tallies: &[Tally]) -> bool {
        let misfit = |tally: &Tally| {
            let expected = tally.all * normal_cdf(dot(&self.coefficients, &self.powers(tally.x)));
            // The constant keeps one rare instance in a tail from deciding.
            let excess = tally.after - expected;
            excess * excess / (expected * (1.0 - expected / tally.all) + 0.25)
        };
        let freedom = (tallies.len() - 2) as f64;
        tallies.iter().map(misfit).sum::<f64>() < freedom + 3.1 * (2.0 * freedom).sqrt() + 6.0
    }

    fn u(&self, x: f64) -> f64 {
        libm::log(x / self.center) / self.log_spread
    }

    fn powers(&self, x: f64) -> Vector {
        let (u, mut power) = (self.u(x), 1.0);
        from_fn(|_| {
            let next = power * u;
            std::mem::replace(&mut power, next)
        })
    }

    fn slope(&self, x: f64) -> f64 {
        let derivative: [f64; POWERS - 1] = from_fn(|power| (power + 1) as f64 * self.coefficients[power + 1]);
        dot(&derivative, &self.powers(x))
    }

    pub fn band(&self, x: f64) -> Band {
        let (middle, gradient) = if self.whole_numbers {
            let share = |x: f64, weight: f64| {
                let (powers, z) = (self.powers(x), dot(&self.coefficients, &self.powers(x)));
                (weight * normal_cdf(z), powers.map(|power| weight * normal_density(z) * power))
            };
            let (left, right) = (share(x.floor(), 1.0 - x.fract()), share(x.floor() + 1.0, x.fract()));
            (left.0 + right.0 - 0.5, from_fn(|power| left.1[power] + right.1[power]))
        } else {
            (dot(&self.coefficients, &self.powers(x)), self.powers(x))
        };
        // A search tends to stop when it has overestimated the slope, so doubt about the slope widens the band.
        let doubt = 1.0 + self.covariance[1][1].min(0.02);
        let reach = Z95 * doubt * dot(&self.covariance.map(|row| dot(&row, &gradient)), &gradient).sqrt();
        Band { lower: middle - reach, middle, upper: middle + reach }
    }

    pub fn knots(&self) -> Vec<f64> {
        (0..=32).map(|step| self.range.0 + (self.range.1 - self.range.0) * f64::from(step) / 32.0).collect()
    }

    pub fn crossing(&self) -> f64 {
        bisect(self.range.0, self.range.1, |x| self.band(x).middle < 0.0)
    }

    /// The distance between the shares 0.1 and 0.9, if its points come within half a standard deviation of both.
    pub fn width(&self) -> Option<f64> {
        let reach = libm::exp(self.log_spread / 2.0);
        let (from, to) = (self.range.0 / reach, self.range.1 * reach);
        let share = |x| normal_cdf(dot(&self.coefficients, &self.powers(x)));
        let width = || bisect(self.center, to, |x| share(x) < 0.9) - bisect(from, self.center, |x| share(x) < 0.1);
        (share(from) < 0.1 && share(to) > 0.9).then(width)
    }
}

fn within(tallies: &[Tally], (from, to): (f64, f64)) -> &[Tally] {
    let tallies = &tallies[tallies.partition_point(|tally| tally.x < from)..];
    &tallies[..tallies.partition_point(|tally| tally.x <= to)]
}
