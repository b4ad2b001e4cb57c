//! The `rtd` view.

use super::samples::write_samples;
use super::{Column, Out, QueryError, Scope, View, line};
use crate::stats::{Sample, Survival};

pub const VIEW: View =
    View { name: "rtd", help: "the run-time distribution: the chance of a greater cost", option: Some("by"), write };

/// A curve with more distinct costs is thinned.
const MOST_POINTS: usize = 5000;
/// A thinned curve keeps a point whenever it has moved by this share of an axis.
const RESOLUTION: f64 = 1.0 / 400.0;

/// A point of the curve with its band.
type Banded = (Survival, (f64, f64));

const COLUMNS: &[Column<Banded>] = &[
    ("cost", |(point, _)| (point.step.value as u64).into()),
    ("survival", |(point, _)| point.share.into()),
    ("survival_low", |(_, band)| band.0.into()),
    ("survival_high", |(_, band)| band.1.into()),
    ("at_risk", |(point, _)| point.at_risk.into()),
    ("censored", |(point, _)| point.step.censored.into()),
];

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    write_samples(scope, out, COLUMNS.iter().map(|column| column.0), |sample| {
        let count = sample.count();
        points(sample).into_iter().map(|point| line(&[], COLUMNS, &(point, point.band(count)))).collect()
    })
}

/// The whole curve, or enough of its points to draw it on linear or logarithmic axes.
fn points(sample: &Sample) -> Vec<Survival> {
    let Some(last) = sample.steps().last().filter(|_| sample.steps().len() > MOST_POINTS) else {
        return sample.survival().collect();
    };
    let cost_factor = (last.value / sample.steps()[0].value.max(1.0)).powf(RESOLUTION);
    let share_factor = (sample.count() as f64).powf(RESOLUTION);
    let mut kept: Vec<Survival> = Vec::new();
    for point in sample.survival() {
        let has_moved = |before: &Survival| {
            point.step.value > before.step.value * cost_factor
                || point.share * share_factor < before.share
                || point.share + RESOLUTION < before.share
        };
        kept.extend((kept.last().is_none_or(has_moved) || point.step == *last).then_some(point));
    }
    kept
}
