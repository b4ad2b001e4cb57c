//! Rows gathered into curves of solubility along one parameter.

use super::keys::FAMILY;
use super::scope::{group_by, in_order};
use super::summary::Summary;
use super::{QueryError, Scope};
use campaign::crossing::{self, Crossing, NoCrossing, Point};
use campaign::{Mode, Origin, Row};
use problems::Value;
use problems::text::unknown;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

pub struct Curves {
    /// The names of the keys. An axis that all curves share is not among them.
    pub names: Vec<String>,
    pub curves: Vec<Arc<Curve>>,
}

pub struct Curve {
    pub keys: Vec<Value>,
    /// The name of its axis.
    pub along: Value,
    pub whole_numbers: bool,
    /// Its cells, in the order of the axis.
    pub stations: Vec<Station>,
    /// Nothing if its solver is incomplete.
    pub crossing: Option<Result<Crossing, NoCrossing>>,
    /// The precision that an adaptive search was to reach, once that has ended.
    pub precision_asked: Option<f64>,
}

/// A cell on a curve.
pub struct Station {
    pub point: Point,
    pub runs: u64,
    pub cost_mean: f64,
    pub is_censored: bool,
}

impl Curve {
    pub fn found(&self) -> Option<Crossing> {
        self.crossing?.ok()
    }

    /// A place on its axis, as a whole number if the axis has only those.
    pub fn value(&self, x: f64) -> Value {
        if self.whole_numbers { Value::Int(x as i64) } else { x.into() }
    }

    fn new(scope: &Scope, keys: Vec<Value>, axis: usize, mut members: Vec<Member>) -> Self {
        members.sort_by(|a, b| a.station.point.x.total_cmp(&b.station.point.x));
        let whole_numbers = members.iter().all(|member| member.is_whole);
        let points: Vec<Point> = members.iter().map(|member| member.station.point).collect();
        let crossing = members[0].tells_solubility.then(|| crossing::estimate(&points, whole_numbers));
        let asked = |member: &Member| match scope.definition().locate(member.row.id).0.mode {
            Mode::Critical { precision, .. } => Some(precision),
            _ => None,
        };
        let has_ended = members.iter().all(|member| member.row.first_missing.is_none());
        let precision_asked = members.iter().filter_map(asked).reduce(f64::min).filter(|_| has_ended);
        let stations = members.into_iter().map(|member| member.station).collect();
        Self {
            keys,
            along: scope.keys.names()[axis].as_str().into(),
            whole_numbers,
            stations,
            crossing,
            precision_asked,
        }
    }
}

struct Member {
    row: Row,
    station: Station,
    is_whole: bool,
    tells_solubility: bool,
}

impl Curves {
    /// The curves along the parameter named `along`, or else along each family's own.
    pub fn of(scope: &Scope, along: Option<&str>) -> Result<Self, QueryError> {
        let axes = match along {
            Some(name) => HashMap::from([(None, named_axis(scope, name)?)]),
            None => default_axes(scope),
        };
        let compute = |row: &&Row| {
            let mut keys = scope.keys.values(row.id);
            let family = scope.definition().locate(row.id).0.cells.origin.name();
            let Some(&axis) = axes.get(&along.is_none().then_some(family)) else { return Ok(None) };
            let value = std::mem::take(&mut keys[axis]);
            let Some(x) = value.number() else { return Ok(None) };
            let summary = Summary::of(scope, row)?;
            let solubility = summary.solubility(scope, row)?;
            let point = Point { x, ..solubility.unwrap_or(summary.instances) };
            let (runs, cost_mean, is_censored) = (summary.runs(), summary.cost.mean(), summary.is_censored());
            let (station, is_whole) = (Station { point, runs, cost_mean, is_censored }, value.count().is_some());
            Ok(Some(((keys, axis), Member { row: **row, station, is_whole, tells_solubility: solubility.is_some() })))
        };
        // Neighbouring rows mostly share a curve, so they are gathered first and their keys are kept once.
        let mut stretches: Vec<(_, Vec<Member>)> = Vec::new();
        in_order(&scope.rows, 4096, compute, |_, member| {
            match (member, stretches.last_mut()) {
                (Some((key, member)), Some((last, members))) if key == *last => members.push(member),
                (member, _) => stretches.extend(member.map(|(key, member)| (key, vec![member]))),
            }
            Ok(())
        })?;
        let curve = |((keys, axis), stretches): (_, Vec<Vec<Member>>)| {
            Curve::new(scope, keys, axis, stretches.into_iter().flatten().collect())
        };
        let mut curves: Vec<Curve> = group_by(stretches).into_par_iter().map(curve).collect();
        curves.sort_by(|a, b| a.keys.cmp(&b.keys));
        let mut names = scope.keys.names().to_vec();
        if let Some(&axis) = axes.values().next().filter(|&first| axes.values().all(|axis| axis == first)) {
            names.remove(axis);
            curves.iter_mut().for_each(|curve| _ = curve.keys.remove(axis));
        }
        Ok(Self { names, curves: curves.into_iter().map(Arc::new).collect() })
    }

    /// The value of a curve's key.
    pub fn key<'a>(&self, curve: &'a Curve, name: &str) -> &'a Value {
        self.names.iter().position(|known| known == name).map_or(&Value::Null, |place| &curve.keys[place])
    }

    /// The names of the keys other than `varying`.
    pub fn names_without(&self, varying: &[&str]) -> Vec<String> {
        self.names.iter().filter(|name| !varying.contains(&name.as_str())).cloned().collect()
    }

    /// The curves of complete solvers in groups that differ only in the keys `varying`, each with its other keys.
    pub fn groups(&self, varying: &[&str], family: Option<&str>) -> Vec<(Vec<Value>, Vec<Arc<Curve>>)> {
        let counts = |curve: &&Arc<Curve>| {
            curve.crossing.is_some() && family.is_none_or(|name| self.key(curve, FAMILY).text() == Some(name))
        };
        let shared = self.names_without(varying);
        let keys = |curve: &Curve| shared.iter().map(|name| self.key(curve, name).clone()).collect();
        group_by(self.curves.iter().filter(counts).map(|curve| (keys(curve), curve.clone())))
    }
}

fn named_axis(scope: &Scope, name: &str) -> Result<usize, String> {
    let is_numeric = |place: &usize| {
        let axes = scope
            .definition()
            .grids
            .iter()
            .flat_map(|grid| grid.cells.origin.parameters().iter().zip(&grid.cells.axes));
        axes.filter(|(parameter, _)| parameter.name == scope.keys.names()[*place])
            .any(|(_, axis)| axis.value(0).number().is_some())
    };
    let choices: Vec<usize> = scope.keys.parameters().filter(is_numeric).collect();
    let names = choices.iter().map(|&place| scope.keys.names()[place].as_str());
    scope.keys.place(name.trim()).filter(|place| choices.contains(place)).ok_or_else(|| unknown("axis", name, names))
}

/// For each family its control parameter, or, if that is fixed, the one parameter that varies in its place.
fn default_axes(scope: &Scope) -> HashMap<Option<&'static str>, usize> {
    let origin = |row: &Row| &scope.definition().locate(row.id).0.cells.origin;
    let axis = |rows: &[&Row]| {
        let first = scope.keys.values(rows[0].id);
        let control = if let Origin::Family(family) = origin(rows[0]) { family.control } else { "k" };
        let places = [control, "clauses"].into_iter().filter_map(|name| scope.keys.place(name));
        let control = places.into_iter().find(|&place| !first[place].is_null());
        let varies = |&place: &usize| rows.iter().any(|row| scope.keys.values(row.id)[place] != first[place]);
        let axis = control.filter(varies).or_else(|| {
            let numeric = scope.keys.parameters().filter(|&place| first[place].number().is_some());
            if let [only] = numeric.filter(varies).collect::<Vec<_>>()[..] { Some(only) } else { control }
        });
        Some((Some(origin(rows[0]).name()), axis?))
    };
    scope.rows.chunk_by(|a, b| origin(a).name() == origin(b).name()).filter_map(axis).collect()
}
