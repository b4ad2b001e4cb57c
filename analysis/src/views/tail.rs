//! The `tail` and `hill` views.

use super::samples::write_samples;
use super::{Column, Out, QueryError, Scope, View, line};
use crate::stats::Estimate;
use crate::stats::tail::{Options, Tail, hill};

pub const VIEW: View =
    View { name: "tail", help: "whether the costs have a heavy tail, and its power law", option: Some("by"), write };
pub const HILL: View =
    View { name: "hill", help: "the tail index against where the tail starts", option: Some("by"), write: write_hill };

const HILL_POINTS: usize = 100;

const HILL_COLUMNS: &[Column<(f64, u64, Estimate)>] = &[
    ("xmin", |point| (point.0 as u64).into()),
    ("n_uncensored", |point| point.1.into()),
    ("tail_index", |point| point.2.value.into()),
    ("tail_index_low", |point| point.2.low.into()),
    ("tail_index_high", |point| point.2.high.into()),
];

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let names = Tail { count: 0, censored: 0, tested: None }.fields().into_iter().map(|(name, _)| name);
    write_samples(scope, out, names, |sample| {
        vec![Tail::of(sample, &Options::default()).fields().into_iter().map(|(_, value)| value).collect()]
    })
}

fn write_hill(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    write_samples(scope, out, HILL_COLUMNS.iter().map(|column| column.0), |sample| {
        hill(sample, HILL_POINTS).iter().map(|point| line(&[], HILL_COLUMNS, point)).collect()
    })
}
