//! Finite-size scaling, equation 4.1 of Rückert's thesis: p = f(α · N^(1/ν)), where α = (x − x_c) / x_c.
//!
//! The master curve f is the normal distribution function of a cubic, which can be skewed. It is fitted to the counts
//! of all curves together by maximum likelihood, once with N^(1/ν) and once without.

use super::{Estimate, jackknife_error, student_95};
use campaign::crossing::numeric::{Scoring, Z95, normal_cdf};

/// So many groups of curves are left out in turn, to see how much the exponent owes to single curves.
const MOST_GROUPS: usize = 20;

/// A point within a curve's transition.
#[derive(Clone, Copy, Debug)]
pub struct Reduced {
    /// The number of its curve, from 0.
    pub curve: usize,
    /// The size N of the curve's system.
    pub size: f64,
    /// Its distance from the curve's crossing, as a share of the crossing.
    pub alpha: f64,
    /// Its soluble instances.
    pub soluble: f64,
    /// Its decided instances.
    pub decided: f64,
}

/// How well some curves fall on one.
#[derive(Clone, Copy, Debug)]
pub struct Collapse {
    /// The master curve under α alone.
    pub plain: Master,
    /// The master curve under α · N^(1/ν), if the sizes differ.
    pub scaled: Option<Master>,
    /// 1/ν.
    pub exponent: Estimate,
}

/// A master curve.
#[derive(Clone, Copy, Debug)]
pub struct Master {
    /// The coefficients of the first three powers, and the exponent.
    parameters: [f64; 4],
    /// The units in which α and N are of order 1.
    units: (f64, f64),
    /// Pearson's χ² per degree of freedom: about 1 if the curves differ by chance alone.
    pub quality: f64,
    /// The root mean square distance of the shares from the curve, weighted by instances.
    pub scatter: f64,
    exponent_variance: f64,
}

impl Collapse {
    /// Fits points of two or more curves, if they are enough.
    pub fn fit(points: &[Reduced]) -> Option<Self> {
        let curves = points.iter().map(|point| point.curve + 1).max().filter(|_| points.len() >= 6)?;
        let mean = |of: fn(&Reduced) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
        let units = (mean(|point| point.alpha.powi(2)).sqrt(), mean(|point| point.size.ln()).exp());
        let start = Master { parameters: [0.0; 4], units, quality: 0.0, scatter: 0.0, exponent_variance: 0.0 };
        let plain = start.refit(points, false)?;
        let scaled = sizes_differ(points).then(|| plain.refit(points, true)).flatten();
        let exponent = scaled.map_or(Estimate::UNKNOWN, |scaled| scaled.exponent(points, curves));
        Some(Self { plain, scaled, exponent })
    }
}

fn sizes_differ(points: &[Reduced]) -> bool {
    points.iter().any(|point| point.size != points[0].size)
}

impl Master {
    /// The share that it gives at `alpha` for a system of `size`.
    pub fn share(&self, alpha: f64, size: f64) -> f64 {
        normal_cdf(self.probit(alpha, size).0)
    }

    /// The probit of the share, and its gradient.
    fn probit(&self, alpha: f64, size: f64) -> (f64, [f64; 4]) {
        let ([first, second, third, exponent], log_size) = (self.parameters, (size / self.units.1).ln());
        let u = alpha / self.units.0 * (exponent * log_size).exp();
        let slope = first + u * (2.0 * second + 3.0 * third * u);
        (u * (first + u * (second + third * u)), [u, u * u, u * u * u, slope * u * log_size])
    }

    /// Fisher scoring from this curve.
    fn refit(mut self, points: &[Reduced], with_exponent: bool) -> Option<Self> {
        // A weak prior keeps few points from bending the curve at will, and a strong one holds the exponent at 0.
        let prior = [1e-2, 4.0, 25.0, if with_exponent { 1e-2 } else { 1e30 }];
        for _ in 0..100 {
            let mut scoring = Scoring::new(prior, self.parameters);
            let (mut pearson, mut squares) = (0.0, 0.0);
            for point in points {
                let (probit, gradient) = self.probit(point.alpha, point.size);
                let share = scoring.observe(probit, &gradient, point.soluble, point.decided);
                let (excess, share) = (point.soluble - share * point.decided, share.clamp(1e-3, 1.0 - 1e-3));
                pearson += excess * excess / (point.decided * share * (1.0 - share));
                squares += excess * excess / point.decided;
            }
            let (size, covariance) = scoring.step(&mut self.parameters)?;
            if size < 1e-6 {
                let quality = pearson / (points.len() - 3 - usize::from(with_exponent)) as f64;
                let scatter = (squares / points.iter().map(|point| point.decided).sum::<f64>()).sqrt();
                return Some(Self { quality, scatter, exponent_variance: covariance[3][3], ..self });
            }
        }
        None
    }

    /// The exponent. Where curves differ by more than chance, its error is at least what leaving some out shows.
    fn exponent(&self, points: &[Reduced], curves: usize) -> Estimate {
        let groups = curves.min(MOST_GROUPS);
        let without = |group: usize| {
            let kept: Vec<Reduced> = points.iter().filter(|point| point.curve % groups != group).copied().collect();
            Some(self.refit(Some(&kept).filter(|kept| kept.len() >= 6 && sizes_differ(kept))?, true)?.parameters[3])
        };
        let is_misfit = self.quality > 1.0 + 2.0 * (2.0 / points.len() as f64).sqrt();
        let others = (is_misfit && groups > 3).then(|| (0..groups).map(without).collect::<Option<Vec<_>>>()).flatten();
        let between_curves = others.map_or(0.0, |others| student_95(groups as u64 - 2) * jackknife_error(&others));
        let by_chance = Z95 * (self.exponent_variance * self.quality.max(1.0)).sqrt();
        Estimate::around(self.parameters[3], by_chance.max(between_curves))
    }
}
