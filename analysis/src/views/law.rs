//! The `law` and `residuals` views.

use super::curves::{Curve, Curves};
use super::{Column, Out, QueryError, Scope, View, header, line};
use crate::stats::Estimate;
use crate::stats::law::{Law, Measured, relative_error};
use campaign::crossing::Crossing;
use campaign::crossing::numeric::Z95;
use problems::Value;
use std::sync::Arc;

pub const VIEW: View =
    View { name: "law", help: "the fit of n_c = (a·log2 neg)^(b·pos + c) for each k", option: None, write };
pub const RESIDUALS: View =
    View { name: "residuals", help: "each crossing beside what the law gives", option: None, write: write_residuals };

const FAMILY: &str = "dnf";
const VARYING: [&str; 2] = ["pos", "neg"];

/// The curves that share a law.
struct Group {
    keys: Vec<Value>,
    /// Those with a crossing that the law can describe.
    curves: Vec<(Arc<Curve>, Crossing)>,
    measured: Vec<Measured>,
    law: Result<Law, String>,
}

impl Group {
    fn parameter(&self, place: usize) -> Estimate {
        self.law.as_ref().map_or(Estimate::UNKNOWN, |law| law.parameters[place])
    }
}

const COLUMNS: &[Column<Group>] = &[
    ("a", |group| group.parameter(0).value.into()),
    ("a_low", |group| group.parameter(0).low.into()),
    ("a_high", |group| group.parameter(0).high.into()),
    ("b", |group| group.parameter(1).value.into()),
    ("b_low", |group| group.parameter(1).low.into()),
    ("b_high", |group| group.parameter(1).high.into()),
    ("c", |group| group.parameter(2).value.into()),
    ("c_low", |group| group.parameter(2).low.into()),
    ("c_high", |group| group.parameter(2).high.into()),
    ("curves", |group| group.measured.len().into()),
    ("fit_error", |group| group.law.as_ref().ok().map(|law| relative_error(&group.measured, &law.predicted)).into()),
    ("holdout_error", |group| group.law.as_ref().ok().map(|law| relative_error(&group.measured, &law.held_out)).into()),
    ("reason", |group| group.law.as_ref().err().map(String::as_str).into()),
];

/// A crossing, what the law gives there, and what it gives when it is fitted without that crossing.
type Residual = (Crossing, f64, f64);

const RESIDUAL_COLUMNS: &[Column<Residual>] = &[
    ("critical", |(crossing, ..)| crossing.at.into()),
    ("critical_low", |(crossing, ..)| crossing.low.into()),
    ("critical_high", |(crossing, ..)| crossing.high.into()),
    ("predicted", |&(_, predicted, _)| predicted.into()),
    ("residual", |(crossing, predicted, _)| (crossing.at / predicted - 1.0).into()),
    ("holdout_residual", |(crossing, _, held_out)| (crossing.at / held_out - 1.0).into()),
];

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let curves = curves(scope)?;
    out.columns(&header(&curves.names_without(&VARYING), COLUMNS))?;
    groups(&curves, out).iter().try_for_each(|group| out.row(&line(&group.keys, COLUMNS, group)))
}

fn write_residuals(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let curves = curves(scope)?;
    out.columns(&header(&curves.names, RESIDUAL_COLUMNS))?;
    for group in groups(&curves, out) {
        let Ok(law) = &group.law else { continue };
        for (place, (curve, crossing)) in group.curves.iter().enumerate() {
            out.row(&line(&curve.keys, RESIDUAL_COLUMNS, &(*crossing, law.predicted[place], law.held_out[place])))?;
        }
    }
    Ok(())
}

fn curves(scope: &Scope) -> Result<Curves, QueryError> {
    Curves::of(scope, scope.keys.place("vars").map(|_| "vars"))
}

fn groups(curves: &Curves, out: &mut Out) -> Vec<Group> {
    let measure = |curve: &Arc<Curve>| {
        let (crossing, [pos, neg]) = (curve.found()?, VARYING.map(|name| curves.key(curve, name).number()));
        let error = (crossing.high? / crossing.low?).ln() / (2.0 * Z95);
        let measured = Measured { pos: pos?, neg: neg.filter(|&neg| neg >= 2.0)?, critical: crossing.at, error };
        Some(((curve.clone(), crossing), measured))
    };
    let mut groups = Vec::new();
    for (keys, members) in curves.groups(&VARYING, Some(FAMILY)) {
        let (curves, measured): (Vec<_>, Vec<_>) = members.iter().filter_map(measure).unzip();
        if measured.len() < members.len() {
            out.note(
                "the law leaves out curves with one negative, or without a crossing and its interval (see `critical`)",
            );
        }
        let law = Law::fit(&measured).inspect_err(|missing| out.note(missing));
        groups.push(Group { keys, curves, measured, law });
    }
    if groups.is_empty() {
        out.note("the law needs the `dnf` family and a complete solver, with `vars`, `pos` and `neg` as axes");
    }
    groups
}
