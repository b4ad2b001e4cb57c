//! The `critical` view.

use super::curves::{Curve, Curves, Station};
use super::{Column, Out, QueryError, Scope, View, header, line};
use campaign::crossing::NoCrossing;

pub const VIEW: View =
    View { name: "critical", help: "where each curve of the soluble share crosses 0.5", option: Some("along"), write };

const COLUMNS: &[Column<Curve>] = &[
    ("along", |curve| curve.along.clone()),
    ("critical", |curve| curve.found().map(|crossing| crossing.at).into()),
    ("critical_low", |curve| curve.found().and_then(|crossing| crossing.low).into()),
    ("critical_high", |curve| curve.found().and_then(|crossing| crossing.high).into()),
    ("transition_width", |curve| curve.found().and_then(|crossing| crossing.width).into()),
    ("rising", |curve| curve.found().map(|crossing| crossing.rising).into()),
    ("cost_peak", |curve| peak(curve).map(|station| curve.value(station.point.x)).into()),
    ("cost_at_peak", |curve| peak(curve).map(|station| station.cost_mean).into()),
    ("cost_is_lower_bound", |curve| peak(curve).map(|station| station.is_censored).into()),
    ("cells", |curve| curve.stations.len().into()),
    ("instances", |curve| curve.stations.iter().map(|station| station.point.instances()).sum::<u64>().into()),
    ("reason", |curve| reason(curve).into()),
];

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let Curves { names, curves } = Curves::of(scope, scope.request.along.as_deref())?;
    out.columns(&header(&names, COLUMNS))?;
    if curves.is_empty() && !scope.rows.is_empty() {
        out.note("no cell lies on a curve; make a parameter an axis, and name it with `--along`");
    }
    curves.iter().try_for_each(|curve| out.row(&line(&curve.keys, COLUMNS, curve)))
}

/// The cell with the highest mean cost. Those that a search merely probed are too noisy to count.
fn peak(curve: &Curve) -> Option<&Station> {
    let most_runs = curve.stations.iter().map(|station| station.runs).max()?;
    let counts = |station: &&Station| station.runs * 20 >= most_runs && station.cost_mean.is_finite();
    curve.stations.iter().filter(counts).rev().max_by(|a, b| a.cost_mean.total_cmp(&b.cost_mean))
}

/// Why a value is missing, or less precise than was asked.
fn reason(curve: &Curve) -> Option<&'static str> {
    match curve.crossing {
        None => Some("only a complete solver gives `p_soluble`"),
        Some(Err(NoCrossing::NeverCrosses)) => Some("the curve does not cross 0.5; widen the axis"),
        Some(Err(NoCrossing::Undecided)) => Some("over 5% of the instances near 0.5 are undecided; raise the limits"),
        Some(Ok(crossing)) => match (crossing.precision(), curve.precision_asked) {
            (Some(reached), Some(asked)) if reached > asked => Some("`max_instances` came before the precision"),
            (None, _) => Some("the interval reaches past the cells; add instances or widen the axis"),
            _ => None,
        },
    }
}
