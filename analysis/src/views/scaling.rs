//! The `scaling` and `collapse` views.

use super::curves::{Curve, Curves};
use super::{Column, Out, QueryError, Scope, View, header, line};
use crate::stats::Estimate;
use crate::stats::collapse::{Collapse, Reduced};
use campaign::crossing::Point;
use problems::Value;
use std::sync::Arc;

pub const VIEW: View = View {
    name: "scaling",
    help: "how well curves fall on one under finite-size scaling",
    option: Some("along"),
    write,
};
pub const COLLAPSE: View =
    View { name: "collapse", help: "the points of the curves, rescaled", option: Some("along"), write: write_points };

/// The parameters in which the curves of a group may differ.
const VARYING: [&str; 7] = ["pos", "neg", "examples", "vars", "nodes", "clauses", "file"];
/// The parameters that give the size of a system. Where none varies, the crossing itself does.
const SIZES: [&str; 2] = ["vars", "nodes"];
/// A transition runs from this share to its complement.
const FOOT: f64 = 0.03;
/// `collapse` shows about so many points of a group.
const MOST_POINTS: usize = 4000;

struct Group {
    keys: Vec<Value>,
    along: Value,
    /// What stands for the size N.
    size: &'static str,
    /// Those with a crossing.
    curves: Vec<Arc<Curve>>,
    points: Vec<(Reduced, Point)>,
    collapse: Option<Collapse>,
}

impl Group {
    fn exponent(&self) -> Estimate {
        self.collapse.map_or(Estimate::UNKNOWN, |collapse| collapse.exponent)
    }

    /// ν, whose interval has no ends where that of 1/ν holds 0.
    fn nu(&self) -> Estimate {
        let Estimate { value, low, high } = self.exponent();
        let (low, high) = if low * high > 0.0 { (1.0 / high, 1.0 / low) } else { (f64::NAN, f64::NAN) };
        Estimate { value: 1.0 / value, low, high }
    }

    fn reason(&self) -> Option<&'static str> {
        match self.collapse {
            _ if self.curves.len() < 2 => Some("a collapse needs two or more curves that cross 0.5"),
            None => Some("too few cells lie within the transitions; make the axis finer"),
            Some(Collapse { scaled: None, .. }) => Some("an exponent needs curves of different sizes"),
            Some(_) => self.nu().low.is_nan().then_some("no exponent is needed: 1/nu may be 0"),
        }
    }
}

const COLUMNS: &[Column<Group>] = &[
    ("along", |group| group.along.clone()),
    ("size", |group| group.size.into()),
    ("curves", |group| group.curves.len().into()),
    ("points", |group| group.points.len().into()),
    ("nu", |group| group.nu().value.into()),
    ("nu_low", |group| group.nu().low.into()),
    ("nu_high", |group| group.nu().high.into()),
    ("exponent", |group| group.exponent().value.into()),
    ("exponent_low", |group| group.exponent().low.into()),
    ("exponent_high", |group| group.exponent().high.into()),
    ("quality_plain", |group| group.collapse.map(|collapse| collapse.plain.quality).into()),
    ("quality_scaled", |group| group.collapse.and_then(|collapse| Some(collapse.scaled?.quality)).into()),
    ("scatter_plain", |group| group.collapse.map(|collapse| collapse.plain.scatter).into()),
    ("scatter_scaled", |group| group.collapse.and_then(|collapse| Some(collapse.scaled?.scatter)).into()),
    ("reason", |group| group.reason().into()),
];

const POINT_COLUMNS: &[Column<(Reduced, Point, Collapse)>] = &[
    ("size", |(reduced, ..)| reduced.size.into()),
    ("alpha", |(reduced, ..)| reduced.alpha.into()),
    ("alpha_scaled", |(reduced, _, collapse)| (reduced.alpha * reduced.size.powf(collapse.exponent.value)).into()),
    ("instances", |(_, point, _)| point.instances().into()),
    ("p_soluble", |(_, point, _)| point.p_soluble().into()),
    ("p_low", |(_, point, _)| point.p_bounds().0.into()),
    ("p_high", |(_, point, _)| point.p_bounds().1.into()),
    ("p_plain", |(reduced, _, collapse)| collapse.plain.share(reduced.alpha, reduced.size).into()),
    ("p_scaled", |(reduced, _, collapse)| collapse.scaled.map(|curve| curve.share(reduced.alpha, reduced.size)).into()),
];

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let curves = Curves::of(scope, scope.request.along.as_deref())?;
    out.columns(&header(&curves.names_without(&VARYING), COLUMNS))?;
    groups(&curves, out).iter().try_for_each(|group| out.row(&line(&group.keys, COLUMNS, group)))
}

fn write_points(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let curves = Curves::of(scope, scope.request.along.as_deref())?;
    let keys: Vec<String> = curves.names.iter().cloned().chain(["along".into(), "x".into()]).collect();
    out.columns(&header(&keys, POINT_COLUMNS))?;
    for group in groups(&curves, out) {
        let Some(collapse) = group.collapse else { continue };
        for &(reduced, point) in group.points.iter().step_by(group.points.len().div_ceil(MOST_POINTS)) {
            let curve = &group.curves[reduced.curve];
            let keys = [&curve.keys[..], &[curve.along.clone(), curve.value(point.x)]].concat();
            out.row(&line(&keys, POINT_COLUMNS, &(reduced, point, collapse)))?;
        }
    }
    Ok(())
}

fn groups(curves: &Curves, out: &mut Out) -> Vec<Group> {
    let groups = curves.groups(&VARYING, None);
    if groups.is_empty() {
        out.note("a collapse needs a complete solver and two or more curves along an axis");
    }
    groups.into_iter().map(|(keys, members)| group(curves, keys, members)).collect()
}

fn group(all: &Curves, keys: Vec<Value>, mut curves: Vec<Arc<Curve>>) -> Group {
    let along = curves[0].along.clone();
    curves.retain(|curve| curve.found().is_some_and(|crossing| crossing.at > 0.0));
    let varies = |name: &&str| curves.iter().any(|curve| all.key(curve, name) != all.key(&curves[0], name));
    let size_name = SIZES.into_iter().find(varies).unwrap_or("critical");
    let mut points = Vec::new();
    for (number, (curve, crossing)) in curves.iter().filter_map(|curve| Some((curve, curve.found()?))).enumerate() {
        let size = all.key(curve, size_name).number().unwrap_or(crossing.at);
        points.extend(transition(curve).into_iter().map(|point| {
            let (soluble, decided) = (f64::from(point.soluble), f64::from(point.soluble) + f64::from(point.insoluble));
            (Reduced { curve: number, size, alpha: point.x / crossing.at - 1.0, soluble, decided }, point)
        }));
    }
    let reduced: Vec<Reduced> = points.iter().map(|(reduced, _)| *reduced).collect();
    let has_several = reduced.iter().any(|point| point.curve != reduced[0].curve);
    Group {
        keys,
        along,
        size: size_name,
        curves,
        points,
        collapse: has_several.then(|| Collapse::fit(&reduced)).flatten(),
    }
}

/// The points of a curve within its transition. They are chosen by place where the width is known, since choosing by
/// each point's own share would keep only those that chance has moved inward.
fn transition(curve: &Curve) -> Vec<Point> {
    let Some(crossing) = curve.found() else { return Vec::new() };
    let is_within = |point: &Point| match (point.p_soluble(), crossing.width) {
        (None, _) => false,
        (_, Some(width)) => (point.x / crossing.at).ln().abs() <= 0.75 * width / crossing.at,
        (Some(share), None) => (FOOT..=1.0 - FOOT).contains(&share),
    };
    curve.stations.iter().map(|station| station.point).filter(is_within).collect()
}
