//! The mean of runs that come in clusters, one an instance.

use super::student_95;
use campaign::crossing::numeric::wilson;

/// Sums over whole numbers. Runs on one instance are alike, so with several instances the error of the mean comes from
/// how the instances differ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clustered {
    count: u64,
    /// The first value. All sums are of distances from it, which keeps the digits of large values that differ little.
    origin: i64,
    sum: f64,
    squares: f64,
    /// The sum and the count of the cluster at hand.
    open: (f64, f64),
    clusters: u64,
    /// Over the clusters: sum², sum × count and count².
    products: [f64; 3],
}

impl Clustered {
    /// Adds a value to the cluster at hand.
    #[inline(always)]
    pub fn add(&mut self, value: u64) {
        if self.count == 0 {
            self.origin = value as i64;
        }
        let distance = (value as i64 - self.origin) as f64;
        self.count += 1;
        self.squares += distance * distance;
        self.open = (self.open.0 + distance, self.open.1 + 1.0);
    }

    /// Ends the cluster at hand. Only ended clusters count.
    #[inline(always)]
    pub fn end_cluster(&mut self) {
        let (sum, count) = std::mem::take(&mut self.open);
        let [squares, mixed, counts] = self.products;
        self.sum += sum;
        self.clusters += u64::from(count > 0.0);
        self.products = [squares + sum * sum, mixed + sum * count, counts + count * count];
    }

    /// Adds the ended clusters of `other`.
    pub fn join(&mut self, other: Self) {
        if self.count == 0 {
            self.origin = other.origin;
        }
        let (shift, count, [squares, mixed, counts]) =
            ((other.origin - self.origin) as f64, other.count as f64, other.products);
        self.sum += other.sum + shift * count;
        self.squares += other.squares + shift * (2.0 * other.sum + shift * count);
        self.products[0] += squares + shift * (2.0 * mixed + shift * counts);
        self.products[1] += mixed + shift * counts;
        self.products[2] += counts;
        self.count += other.count;
        self.clusters += other.clusters;
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean; NaN of none.
    pub fn mean(&self) -> f64 {
        (self.origin as f64 * self.count as f64 + self.sum) / self.count as f64
    }

    /// Their sample standard deviation.
    pub fn deviation(&self) -> Option<f64> {
        let count = self.count as f64;
        (self.count > 1).then(|| ((self.squares - self.sum * self.sum / count).max(0.0) / (count - 1.0)).sqrt())
    }

    /// The variance of the mean, and the number of independent units behind it.
    fn variance(&self) -> Option<(f64, u64)> {
        let (count, clusters) = (self.count as f64, self.clusters as f64);
        if self.clusters < 2 {
            return Some((self.deviation()?.powi(2) / count, self.count));
        }
        let ([squares, mixed, counts], mean) = (self.products, self.sum / count);
        let scatter = (squares - 2.0 * mean * mixed + mean * mean * counts).max(0.0);
        Some((scatter * clusters / (clusters - 1.0) / (count * count), self.clusters))
    }

    /// How far the 95% interval of the mean reaches on each side.
    pub fn reach(&self) -> Option<f64> {
        self.variance().map(|(variance, units)| student_95(units - 1) * variance.sqrt())
    }

    /// Wilson's 95% bounds for the mean of zeros and ones, at the number of independent runs that they are worth.
    pub fn share_bounds(&self) -> Option<(f64, f64)> {
        let share = (self.count > 0).then(|| self.mean())?;
        let worth = match self.variance() {
            Some((variance, units)) => (share * (1.0 - share) / variance).max(units as f64).min(self.count as f64),
            None => 1.0,
        };
        Some(wilson(share * worth, worth))
    }
}
