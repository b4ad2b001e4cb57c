//! The adaptive search: it walks outward until it has passed the transition, then spends its instances at the crossing.

use super::joined::Joined;
use super::numeric::wilson;
use super::{NoCrossing, Point, Tally, Undecided, around, estimate, instances, tallies};

/// The instances at each step of the walk.
const PROBE: u64 = 12;
/// The factor from each step of the walk to the next.
const STRIDE: f64 = 1.5;
const SMALLEST_ROUND: u64 = 32;
/// With fewer instances in the transition, a narrow interval is too often luck.
const FEWEST_NEAR: u64 = 250;
/// The least and the greatest share of a round that goes to each flank of the transition, to measure its slope.
const FLANK: (f64, f64) = (0.06, 0.25);
/// The values of a real axis are multiples of one over this.
const TICKS: f64 = 1e4;

/// A search for the crossing of one curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    /// Whether the axis takes only whole numbers.
    pub whole_numbers: bool,
    /// The least value of the axis.
    pub low: f64,
    /// The greatest value of the axis.
    pub high: f64,
    /// A cheap value to begin at.
    pub start: f64,
    /// Whether the soluble share grows along the axis.
    pub rising: bool,
    /// The search ends when the 95% interval is within this share of the crossing on each side.
    pub precision: f64,
    /// It also ends after this many instances.
    pub max_instances: u64,
}

impl Search {
    /// The values at which more instances are wanted, in order, each with the total now wanted there. Nothing when the
    /// search is over. `points` holds all completed rounds, sorted by `x`; nothing else decides.
    pub fn next_round(&self, points: &[Point]) -> Vec<(f64, u32)> {
        let mut left = self.max_instances.min(u32::MAX.into()).saturating_sub(instances(points));
        let mut round: Vec<(f64, u32)> = Vec::new();
        for (x, more) in self.additions(points) {
            let (x, more) = (self.nearest_value(x), more.min(left));
            left -= more;
            if let Some((_, total)) = round.iter_mut().find(|(wanted, _)| *wanted == x) {
                *total += more as u32;
            } else if more > 0 {
                let had = points.iter().find(|point| point.x == x).map_or(0, Point::instances);
                round.push((x, (had + more) as u32));
            }
        }
        round.sort_by(|a, b| a.0.total_cmp(&b.0));
        round
    }

    /// Places with the number of instances to add there, the most useful first.
    fn additions(&self, points: &[Point]) -> Vec<(f64, u64)> {
        let curve = Joined::new(&tallies(points, self.rising, Undecided::Halved), self.whole_numbers);
        let Some((first, last)) = curve.ends() else { return vec![(self.start, PROBE)] };
        let (bottom, top) = (self.nearest_value(self.low), self.nearest_value(self.high));
        let step = |x: f64| (x * (STRIDE - 1.0)).max(self.unit());
        if last.share() < 0.8 && last.x < top {
            return vec![(last.x + step(last.x), PROBE)];
        }
        if first.share() > 0.2 && first.x > bottom {
            return vec![(first.x - step(first.x / STRIDE), PROBE)];
        }
        match curve.crossing() {
            Some(rough) => self.close_in(points, &curve, rough),
            None => confirm_end(points, if last.share() < 0.5 { last } else { first }),
        }
    }

    fn close_in(&self, points: &[Point], curve: &Joined, rough: f64) -> Vec<(f64, u64)> {
        let crossing = estimate(points, self.whole_numbers);
        let (from, to) = (curve.reaches(0.16).unwrap_or(rough), curve.reaches(0.84).unwrap_or(rough));
        let near = instances(around(points, from, to));
        let shortfall = crossing.ok().and_then(|crossing| crossing.precision()).map(|reached| reached / self.precision);
        let is_over = shortfall.is_some_and(|shortfall| shortfall <= 1.0) || crossing == Err(NoCrossing::Undecided);
        if is_over && near >= FEWEST_NEAR {
            return Vec::new();
        }
        // The interval shrinks with the root of the instances. Growing by half at most lets the aim improve meanwhile.
        let growth = shortfall.filter(|_| near >= FEWEST_NEAR).map_or(0.5, |shortfall| shortfall * shortfall - 1.0);
        let size = (near as f64 * growth.clamp(0.03, 0.5)).max(SMALLEST_ROUND as f64);
        let at = crossing.map_or(rough, |crossing| crossing.at);
        let width = crossing.ok().and_then(|crossing| crossing.width).unwrap_or(1.3 * (to - from));
        // Round values, so that later rounds come back to the same cells.
        let pitch = round_pitch(width / 10.0).max(self.unit());
        let (below, along) = ((at / pitch).floor() * pitch, (at / pitch).fract().clamp(0.1, 0.9));
        let flank = |factor: f64| (at * factor / pitch).round() * pitch;
        let reach = width / at / 2.0;
        let reach = reach + (reach * reach + 1.0).sqrt();
        // The slope decides when to stop, so it must be known early.
        let side = (FLANK.1 * FEWEST_NEAR as f64 / near as f64).clamp(FLANK.0, FLANK.1);
        let core = 1.0 - 2.0 * side;
        [(below, core * (1.0 - along)), (below + pitch, core * along), (flank(1.0 / reach), side), (flank(reach), side)]
            .map(|(x, share)| (x, (size * share).round() as u64))
            .into()
    }

    fn unit(&self) -> f64 {
        if self.whole_numbers { 1.0 } else { 1.0 / TICKS }
    }

    fn nearest_value(&self, x: f64) -> f64 {
        let ticks = if self.whole_numbers { 1.0 } else { TICKS };
        (x * ticks).round().min((self.high * ticks).floor()).max((self.low * ticks).ceil()) / ticks
    }
}

/// The curve seems to cross beyond this end of the axis: doubles the instances there until that is certain.
fn confirm_end(points: &[Point], end: Tally) -> Vec<(f64, u64)> {
    let (lower, upper) = wilson(end.after, end.all);
    let point = points.iter().find(|point| point.x == end.x).expect("a tally comes from a point");
    let is_open = lower < 0.55 && upper > 0.45 && point.p_soluble().is_some() && point.instances() < 20 * FEWEST_NEAR;
    if is_open { vec![(end.x, point.instances())] } else { Vec::new() }
}

/// The greatest of 1, 2 or 5 times a power of ten that is at most `most`.
fn round_pitch(most: f64) -> f64 {
    let decade = libm::exp10(libm::log10(most).floor());
    [5.0, 2.0].into_iter().map(|digit| digit * decade).find(|&pitch| pitch <= most).unwrap_or(decade)
}
