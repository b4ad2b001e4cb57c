//! Where the share of soluble instances crosses one half, and an adaptive search for that place.
//!
//! Real curves are skewed, so one symmetric sigmoid through all points would miss the crossing by more than its own
//! error. A flexible curve is fitted to the points within the transition instead. Where too few points lie there, or
//! they follow no smooth curve, neighbouring points are joined.
//!
//! ```
//! use campaign::crossing::{Point, estimate};
//!
//! let point = |x, soluble| Point { x, soluble, insoluble: 1000 - soluble, undecided: 0 };
//! let crossing = estimate(&[point(7.0, 100), point(8.0, 600)], true).unwrap();
//! assert!((crossing.at - 7.8).abs() < 1e-6);
//! ```

mod joined;
pub mod numeric;
mod search;
mod smooth;
#[cfg(test)]
mod tests;

use joined::Joined;
use numeric::bisect;
pub use search::Search;
use smooth::Smooth;

/// The instances at one value of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The value.
    pub x: f64,
    /// Instances with a solution.
    pub soluble: u32,
    /// Instances proved to have none.
    pub insoluble: u32,
    /// Instances on which every run failed or met a limit.
    pub undecided: u32,
}

impl Point {
    /// All its instances.
    pub fn instances(&self) -> u64 {
        u64::from(self.soluble) + u64::from(self.insoluble) + u64::from(self.undecided)
    }

    /// The soluble share of its decided instances, unless over 5% are undecided.
    pub fn p_soluble(&self) -> Option<f64> {
        let decided = self.instances() - u64::from(self.undecided);
        (decided > 0 && few_undecided(&[*self])).then(|| f64::from(self.soluble) / decided as f64)
    }

    /// The 95% Wilson bounds of the soluble share, with the undecided instances counted against each bound.
    pub fn p_bounds(&self) -> (f64, f64) {
        let (soluble, all) = (f64::from(self.soluble), self.instances() as f64);
        (numeric::wilson(soluble, all).0, numeric::wilson(soluble + f64::from(self.undecided), all).1)
    }
}

fn few_undecided(points: &[Point]) -> bool {
    20 * points.iter().map(|point| u64::from(point.undecided)).sum::<u64>() <= instances(points)
}

fn instances(points: &[Point]) -> u64 {
    points.iter().map(Point::instances).sum()
}

/// Where a curve crosses one half.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// The estimate.
    pub at: f64,
    /// The lower end of its 95% interval, unless that lies before the first point.
    pub low: Option<f64>,
    /// The upper end, unless that lies beyond the last point.
    pub high: Option<f64>,
    /// The distance between the shares 0.1 and 0.9, if the points reach that far.
    pub width: Option<f64>,
    /// Whether the soluble share grows along the axis.
    pub rising: bool,
}

impl Crossing {
    /// How far its interval reaches from the estimate, as a share of the estimate.
    pub fn precision(&self) -> Option<f64> {
        Some((self.at - self.low?).max(self.high? - self.at) / self.at.abs())
    }
}

/// Why a curve has no crossing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoCrossing {
    /// It stays on one side of one half.
    NeverCrosses,
    /// Over 5% of the instances around the crossing are undecided.
    Undecided,
}

/// The crossing of `points`, which are sorted by `x`.
///
/// On an axis of `whole_numbers` it lies on the straight line between the shares of the two numbers around it. The
/// interval holds whichever way the undecided instances would turn out.
pub fn estimate(points: &[Point], whole_numbers: bool) -> Result<Crossing, NoCrossing> {
    let rising = rises(points);
    let locate = |undecided| locate(&tallies(points, rising, undecided), whole_numbers, rising);
    if points.iter().all(|point| point.undecided == 0) {
        return locate(Undecided::Ignored).ok_or(NoCrossing::NeverCrosses);
    }
    let (earliest, latest) = (locate(Undecided::After), locate(Undecided::Before));
    let Some(crossing) = locate(Undecided::Ignored) else {
        let hidden = earliest.or(latest).is_some() || !points.iter().any(|point| point.p_soluble().is_some());
        return Err(if hidden { NoCrossing::Undecided } else { NoCrossing::NeverCrosses });
    };
    let low = earliest.and_then(|earliest| Some(earliest.low?.min(crossing.low?)));
    let high = latest.and_then(|latest| Some(latest.high?.max(crossing.high?)));
    let near = around(points, low.unwrap_or(crossing.at), high.unwrap_or(crossing.at));
    let nearest = around(points, crossing.at, crossing.at);
    let is_known = few_undecided(near) && (few_undecided(nearest) || instances(nearest) * 10 < instances(near));
    if is_known { Ok(Crossing { low, high, ..crossing }) } else { Err(NoCrossing::Undecided) }
}

/// The points from `low` to `high`, and the next one on each side.
fn around(points: &[Point], low: f64, high: f64) -> &[Point] {
    let first = points.partition_point(|point| point.x < low).saturating_sub(1);
    &points[first..points.len().min(points.partition_point(|point| point.x <= high) + 1)]
}

/// Whether a soluble instance lies more often after an insoluble one than before it.
fn rises(points: &[Point]) -> bool {
    let (mut soluble_before, mut insoluble_before, mut lead) = (0.0, 0.0, 0.0);
    for point in points {
        let (soluble, insoluble) = (f64::from(point.soluble), f64::from(point.insoluble));
        lead += soluble * insoluble_before - insoluble * soluble_before;
        soluble_before += soluble;
        insoluble_before += insoluble;
    }
    lead >= 0.0
}

/// A point of a curve that has been turned to rise: `after` of its instances are like those after the crossing.
#[derive(Clone, Copy, Debug)]
struct Tally {
    x: f64,
    after: f64,
    all: f64,
}

impl Tally {
    fn share(&self) -> f64 {
        self.after / self.all
    }
}

/// How undecided instances are counted.
#[derive(Clone, Copy)]
enum Undecided {
    Ignored,
    Before,
    After,
    Halved,
}

fn tallies(points: &[Point], rising: bool, undecided: Undecided) -> Vec<Tally> {
    let tally = |point: &Point| {
        let (after, open) = (f64::from(if rising { point.soluble } else { point.insoluble }), point.undecided.into());
        let (added, dropped) = match undecided {
            Undecided::Ignored => (0.0, open),
            Undecided::Before => (0.0, 0.0),
            Undecided::After => (open, 0.0),
            Undecided::Halved => (open / 2.0, 0.0),
        };
        Tally { x: point.x, after: after + added, all: point.instances() as f64 - dropped }
    };
    points.iter().map(tally).filter(|tally| tally.all > 0.0).collect()
}

/// A curve's 95% band at one place, on a scale where 0 stands for one half.
struct Band {
    lower: f64,
    middle: f64,
    upper: f64,
}

fn locate(tallies: &[Tally], whole_numbers: bool, rising: bool) -> Option<Crossing> {
    let joined = Joined::new(tallies, whole_numbers);
    let at = joined.crossing()?;
    let width = joined.reaches(0.1).zip(joined.reaches(0.9)).map(|(from, to)| to - from);
    let Some(smooth) = Smooth::fit(tallies, at, joined.log_spread(at), whole_numbers) else {
        let (low, high) = interval(|x| joined.band(x), at, &joined.knots());
        return Some(Crossing { at, low, high, width, rising });
    };
    let at = smooth.crossing();
    let (mut low, mut high) = interval(|x| smooth.band(x), at, &smooth.knots());
    if low.is_none() || high.is_none() {
        let (far_low, far_high) = interval(|x| joined.band(x), at, &joined.knots());
        (low, high) = (low.or(far_low), high.or(far_high));
    }
    Some(Crossing { at, low, high, width: smooth.width().or(width), rising })
}

/// The stretch around `at` in which the band holds one half, as in Fieller's interval. `knots` are sorted.
fn interval(band: impl Fn(f64) -> Band, at: f64, knots: &[f64]) -> (Option<f64>, Option<f64>) {
    let before = knots.iter().rev().find(|&&x| x < at && band(x).upper < 0.0);
    let after = knots.iter().find(|&&x| x > at && band(x).lower > 0.0);
    (before.map(|&x| bisect(x, at, |x| band(x).upper < 0.0)), after.map(|&x| bisect(at, x, |x| band(x).lower <= 0.0)))
}
