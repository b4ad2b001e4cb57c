//! The times within which instances were solved, in memory that does not grow with their number.

/// A longer list has its times rounded up, by under 0.4%, and the equal ones merged.
const MOST_LISTED: usize = 1 << 15;
/// The low bits of a time that this rounding drops.
const DROPPED_BITS: u32 = 15;
const MOST_POINTS: usize = 200;

/// Seconds, each with how much was solved in that time.
#[derive(Clone, Debug, Default)]
pub struct Times(Vec<(f32, f64)>);

impl Times {
    /// Adds what was `solved` in `seconds`, which are not negative.
    pub fn add(&mut self, seconds: f32, solved: f64) {
        self.0.push((seconds, solved));
        if self.0.len() > MOST_LISTED {
            let rounded = |time: f32| f32::from_bits(time.to_bits().next_multiple_of(1 << DROPPED_BITS));
            let mut merged = rustc_hash::FxHashMap::default();
            for (time, solved) in self.0.drain(..) {
                *merged.entry(rounded(time).to_bits()).or_default() += solved;
            }
            self.0.extend(merged.into_iter().map(|(bits, solved)| (f32::from_bits(bits), solved)));
        }
    }

    /// Adds all of `other`.
    pub fn join(&mut self, other: Self) {
        other.0.into_iter().for_each(|(seconds, solved)| self.add(seconds, solved));
    }

    /// Rising times, each with all that was solved within it. A long curve is thinned to even steps of that.
    pub fn into_curve(mut self) -> Vec<(f32, f64)> {
        self.0.sort_unstable_by_key(|point| point.0.to_bits());
        let mut solved = 0.0;
        for point in &mut self.0 {
            solved += point.1;
            point.1 = solved;
        }
        if self.0.len() > MOST_POINTS {
            let step = |point: &(f32, f64)| (point.1 / solved * MOST_POINTS as f64).ceil();
            self.0 = self.0.chunk_by(|a, b| step(a) == step(b)).map(|same| same[same.len() - 1]).collect();
        }
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_times_take_little_room_and_keep_their_curve() {
        let mut times = Times::default();
        (1..=1_000_000).for_each(|micros| times.add(micros as f32 / 1e6, 1.0));
        assert!(times.0.len() <= MOST_LISTED);
        let curve = times.into_curve();
        assert!((150..=MOST_POINTS).contains(&curve.len()) && curve[curve.len() - 1].1 == 1e6);
        assert!(curve.iter().all(|&(seconds, solved)| (0.995..1.0001).contains(&(solved / 1e6 / f64::from(seconds)))));
    }
}
