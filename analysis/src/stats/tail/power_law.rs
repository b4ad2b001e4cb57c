//! The power law from `xmin` on, continuous or discrete.

/// A density in proportion to x^-`alpha` from `xmin` on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PowerLaw {
    /// The exponent, above 1.
    pub alpha: f64,
    /// The least value.
    pub xmin: f64,
    /// For a law on whole numbers, the sum of (x/`xmin`)^-`alpha` over them.
    weight: Option<f64>,
}

impl PowerLaw {
    /// The law with these parameters.
    pub fn new(alpha: f64, xmin: f64, is_discrete: bool) -> Self {
        Self { alpha, xmin, weight: is_discrete.then(|| 1.0 + beyond(alpha, xmin)) }
    }

    /// The chances of at least `x` and of more than `x`, given also the logarithm of `x` over `xmin`.
    #[inline]
    pub(super) fn survival_around(&self, x: f64, log_ratio: f64) -> (f64, f64) {
        let Some(weight) = self.weight else { return [((1.0 - self.alpha) * log_ratio).exp(); 2].into() };
        let (own, rest) = ((-self.alpha * log_ratio).exp() / weight, beyond(self.alpha, x));
        (own * (1.0 + rest), own * rest)
    }

    /// The chance of more than `x`.
    pub fn survival(&self, x: f64) -> f64 {
        self.survival_around(x, (x / self.xmin).ln()).1
    }

    /// The logarithm of the density at `x`, or of the chance of more than `x` if that `is_censored`.
    pub(super) fn log_likelihood(&self, x: f64, is_censored: bool) -> f64 {
        let decay = self.alpha * (x / self.xmin).ln();
        match (self.weight, is_censored) {
            (None, false) => ((self.alpha - 1.0) / self.xmin).ln() - decay,
            (None, true) => (x / self.xmin).ln() - decay,
            (Some(weight), false) => -weight.ln() - decay,
            (Some(weight), true) => (beyond(self.alpha, x) / weight).ln() - decay,
        }
    }

    /// The least value whose survival is at most e^-`hazard`. An exponential `hazard` gives a draw from the law.
    pub fn value_at(&self, hazard: f64) -> f64 {
        let index = self.alpha - 1.0;
        let continuous = |hazard: f64| (self.xmin * (hazard / index).exp()).min(1e300);
        let Some(weight) = self.weight else { return continuous(hazard) };
        let mut x = continuous(hazard - (index * weight / self.xmin).ln()).round().max(self.xmin);
        // Far out, the sum over whole numbers is its integral.
        if x < (100.0 * self.alpha).min(1e15) {
            let share = (-hazard).exp();
            while self.survival(x) > share {
                x += 1.0;
            }
            while x > self.xmin && self.survival(x - 1.0) <= share {
                x -= 1.0;
            }
        }
        x
    }
}

/// The sum of (y/x)^-alpha over y = x + 1, x + 2, …: Hurwitz's zeta function, scaled so that it cannot underflow.
#[inline]
pub fn beyond(alpha: f64, x: f64) -> f64 {
    let (mut sum, mut term, mut steps) = (0.0, 1.0, 0.0);
    while x + steps < 2.0 * alpha + 3.0 {
        steps += 1.0;
        term = (-alpha * (steps / x).ln_1p()).exp();
        sum += term;
        if term <= 1e-13 * sum {
            return sum;
        }
    }
    // The rest by Euler and Maclaurin.
    let (y, inverse) = (x + steps, 1.0 / (x + steps));
    let ratio = |order: f64| (alpha + order) * (alpha + order + 1.0) * inverse * inverse;
    let corrections = alpha * inverse / 12.0 * (1.0 - ratio(1.0) / 60.0 * (1.0 - ratio(3.0) / 42.0));
    sum + term * (y / (alpha - 1.0) - 0.5 + corrections)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_is_the_zeta_function() {
        let pi = std::f64::consts::PI;
        assert!((1.0 + beyond(2.0, 1.0) - pi * pi / 6.0).abs() < 1e-8);
        assert!((1.0 + beyond(1.5, 1.0) - 2.612_375_348_685_488).abs() < 1e-7);
        let direct: f64 = (1..2000).map(|step| (1.0 + f64::from(step) / 500.0).powf(-300.0)).sum();
        assert!((beyond(300.0, 500.0) / direct - 1.0).abs() < 1e-7);
    }
}
