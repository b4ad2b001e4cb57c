//! A curve that assumes little: the points, made monotone and joined to their neighbours.

use super::numeric::{Z95, bisect, wilson};
use super::smooth::BEND;
use super::{Band, Tally};

pub struct Joined {
    /// Each point with the pooled counts of its block in the isotonic regression.
    tallies: Vec<Tally>,
    whole_numbers: bool,
}

impl Joined {
    pub fn new(tallies: &[Tally], whole_numbers: bool) -> Self {
        let mut blocks: Vec<(Tally, usize)> = Vec::new();
        for &tally in tallies {
            let (mut block, mut length) = (tally, 1);
            while let Some((last, last_length)) = blocks.pop_if(|(last, _)| last.share() > block.share()) {
                block = Tally { after: block.after + last.after, all: block.all + last.all, ..block };
                length += last_length;
            }
            blocks.push((block, length));
        }
        let pooled = blocks.into_iter().flat_map(|(block, length)| std::iter::repeat_n(block, length));
        Self { tallies: pooled.zip(tallies).map(|(block, own)| Tally { x: own.x, ..block }).collect(), whole_numbers }
    }

    pub fn knots(&self) -> Vec<f64> {
        self.tallies.iter().map(|tally| tally.x).collect()
    }

    /// The first and the last point.
    pub fn ends(&self) -> Option<(Tally, Tally)> {
        Some((*self.tallies.first()?, *self.tallies.last()?))
    }

    /// Where it is one half; the middle of that stretch if it stays there for a while.
    pub fn crossing(&self) -> Option<f64> {
        let (first, last) = self.ends()?;
        if first.share() > 0.5 || last.share() < 0.5 || first.share() == last.share() {
            return None;
        }
        let from = self.tallies.partition_point(|tally| tally.share() < 0.5);
        let to = self.tallies.partition_point(|tally| tally.share() <= 0.5) - 1;
        let (from, to) = (self.tallies[from].x, self.tallies[to].x);
        Some(if from <= to { (from + to) / 2.0 } else { bisect(to, from, |x| self.band(x).middle < 0.0) })
    }

    /// Where the straight lines between the points reach `share`.
    pub fn reaches(&self, share: f64) -> Option<f64> {
        let place = self.tallies.partition_point(|tally| tally.share() < share);
        let (left, right) = (self.tallies.get(place.checked_sub(1)?)?, self.tallies.get(place)?);
        Some(left.x + (right.x - left.x) * (share - left.share()) / (right.share() - left.share()))
    }

    /// A rough standard deviation of the transition around `at`, in the logarithm of the axis.
    pub fn log_spread(&self, at: f64) -> f64 {
        let (first, last) = self.ends().expect("a curve with a crossing has points");
        let (from, to) = (self.reaches(0.16).unwrap_or(first.x), self.reaches(0.84).unwrap_or(last.x));
        libm::log(to / from.max(at / 100.0)) / 2.0
    }

    /// The band of each point, joined by recovering variances from Wilson's bounds (Zou and Donner).
    pub fn band(&self, x: f64) -> Band {
        let place = self.tallies.partition_point(|tally| tally.x < x).clamp(1, self.tallies.len() - 1);
        let (left, right) = (&self.tallies[place - 1], &self.tallies[place]);
        // Between consecutive whole numbers the straight line is the definition. Elsewhere it is a guess.
        let is_exact = self.whole_numbers && right.x - left.x == 1.0;
        let scale = |x: f64| if is_exact || left.x <= 0.0 { x } else { libm::log(x) };
        let along = (scale(x) - scale(left.x)) / (scale(right.x) - scale(left.x));
        let [left, right] = [left, right].map(if is_exact { share_band } else { probit_band });
        let rise = right.middle - left.middle;
        let bend = if is_exact { 0.0 } else { Z95 * BEND[2] * along * (1.0 - along) * rise * rise };
        let reach = |left: f64, right: f64| {
            let part = |weight: f64, reach: f64| if weight > 0.0 { weight * reach } else { 0.0 };
            libm::hypot(libm::hypot(part(1.0 - along, left), part(along, right)), bend)
        };
        let middle = left.middle + along * rise;
        let lower = middle - reach(left.middle - left.lower, right.middle - right.lower);
        Band { lower, middle, upper: middle + reach(left.upper - left.middle, right.upper - right.middle) }
    }
}

fn share_band(tally: &Tally) -> Band {
    let (lower, upper) = wilson(tally.after, tally.all);
    Band { lower: lower - 0.5, middle: tally.share() - 0.5, upper: upper - 0.5 }
}

fn probit_band(tally: &Tally) -> Band {
    // Tukey's closed form for the normal quantile is within 0.01 of it from 0.01 to 0.99.
    let probit = |share: f64| match share {
        0.0 => f64::NEG_INFINITY,
        1.0 => f64::INFINITY,
        _ => 4.91 * (libm::pow(share, 0.14) - libm::pow(1.0 - share, 0.14)),
    };
    let (lower, upper) = wilson(tally.after, tally.all);
    Band { lower: probit(lower), middle: probit((tally.after + 0.375) / (tally.all + 0.75)), upper: probit(upper) }
}
