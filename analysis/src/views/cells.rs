//! The `cells` view.

use super::keys::{ONLY, grids_with};
use super::scope::in_order;
use super::summary::Summary;
use super::{Column, Out, QueryError, Scope, View, header};
use campaign::crossing::Point;
use campaign::{Mode, Row, Unreadable};
use problems::Value;
use solvers::Status;

pub const VIEW: View =
    View { name: "cells", help: "the share of soluble instances and the costs of each cell", option: None, write };

struct Cell {
    summary: Summary,
    solubility: Option<Point>,
    p_bounds: Option<(f64, f64)>,
    success_bounds: Option<(f64, f64)>,
    cost_reach: Option<f64>,
    median: Option<f64>,
    p90: Option<f64>,
    par2: Option<f64>,
    /// How many fewer soluble instances the screening found than were asked for.
    shortfall: Option<u64>,
}

const COLUMNS: &[Column<Cell>] = &[
    ("instances", |cell| cell.summary.instances.instances().into()),
    ("runs", |cell| cell.summary.runs().into()),
    ("soluble", |cell| cell.summary.count(Status::Soluble).into()),
    ("insoluble", |cell| cell.summary.count(Status::Insoluble).into()),
    ("unknown", |cell| cell.summary.count(Status::Unknown).into()),
    ("failed", |cell| cell.summary.count(Status::Failed).into()),
    ("p_soluble", |cell| cell.solubility.and_then(|point| point.p_soluble()).into()),
    ("p_low", |cell| cell.p_bounds.map(|bounds| bounds.0).into()),
    ("p_high", |cell| cell.p_bounds.map(|bounds| bounds.1).into()),
    ("success_rate", |cell| cell.summary.success.mean().into()),
    ("success_rate_low", |cell| cell.success_bounds.map(|bounds| bounds.0).into()),
    ("success_rate_high", |cell| cell.success_bounds.map(|bounds| bounds.1).into()),
    ("cost_mean", |cell| cell.summary.cost.mean().into()),
    ("cost_mean_low", |cell| cell.cost_reach.map(|reach| (cell.summary.cost.mean() - reach).max(0.0)).into()),
    ("cost_mean_high", |cell| {
        cell.cost_reach.filter(|_| !cell.summary.is_censored()).map(|reach| cell.summary.cost.mean() + reach).into()
    }),
    ("cost_is_lower_bound", |cell| cell.summary.is_censored().into()),
    ("cost_sd", |cell| cell.summary.cost.deviation().into()),
    ("cost_median", |cell| cell.median.into()),
    ("cost_p90", |cell| cell.p90.into()),
    ("cost_max", |cell| (cell.summary.cost.count() > 0).then_some(cell.summary.cost_max).into()),
    ("seconds_mean", |cell| cell.summary.seconds_mean().into()),
    ("par2", |cell| cell.par2.into()),
];

const SCREENING: &[Column<Cell>] = &[
    ("screened", |cell| cell.shortfall.and(cell.solubility).map(|point| point.instances()).into()),
    ("shortfall", |cell| cell.shortfall.into()),
];

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let columns = [COLUMNS, if scope.keys.place(ONLY).is_some() { SCREENING } else { &[] }].concat();
    let measures = scope.measures();
    let mut names = header(scope.keys.names(), &columns);
    names.extend(measures.iter().map(|measure| format!("{measure}_mean")));
    out.columns(&names)?;

    let compute = |row: &&Row| {
        let cell = Cell::of(scope, row)?;
        let mut line = scope.keys.values(row.id);
        line.reserve_exact(names.len() - line.len());
        line.extend(columns.iter().map(|(_, value)| value(&cell)));
        let place = |name: &&str| scope.variant(row).measures.iter().position(|own| own == name);
        line.extend(measures.iter().map(|name| Value::from(place(name).map(|place| cell.summary.measure(place)))));
        Ok((line, cell.remarks()))
    };
    in_order(&scope.rows, 1024, compute, |_, (line, remarks)| {
        remarks.into_iter().flatten().for_each(|remark| out.note(remark));
        out.row(&line)
    })
}

impl Cell {
    fn of(scope: &Scope, row: &Row) -> Result<Self, Unreadable> {
        let (summary, mut costs) = Summary::with_costs(scope, row)?;
        let solubility = summary.solubility(scope, row)?;
        Ok(Self {
            solubility,
            p_bounds: solubility.filter(|point| point.instances() > 0).map(|point| point.p_bounds()),
            success_bounds: summary.success.share_bounds(),
            cost_reach: summary.cost.reach(),
            median: costs.quantile(0.5),
            p90: costs.quantile(0.9),
            par2: summary.par2(scope.variant(row).limits.timeout),
            shortfall: solubility.and_then(|screened| shortfall(scope, row, screened)),
            summary,
        })
    }

    fn remarks(&self) -> [Option<&'static str>; 3] {
        let is_undecided = self.solubility.is_some_and(|point| point.undecided > 0 && point.p_soluble().is_none());
        [
            is_undecided.then_some("`p_soluble` is missing where over 5% of the instances are undecided"),
            self.summary.is_censored().then_some(
                "where a limit ended runs (`cost_is_lower_bound`), means and `cost_max` are lower bounds, \
                 and quantiles beyond the limit are missing",
            ),
            (self.shortfall > Some(0)).then_some(
                "screening found too few soluble instances in some cells (see `shortfall`); raise `max_screened`",
            ),
        ]
    }
}

/// Nothing unless `row` keeps only soluble instances, and 0 while its screening goes on.
fn shortfall(scope: &Scope, row: &Row, screened: Point) -> Option<u64> {
    let screening = scope.results.row(scope.definition().screening_row(row.id)?)?;
    let asking = grids_with(scope.definition(), row.id).filter(|grid| matches!(grid.mode, Mode::OnlySoluble { .. }));
    let wanted = asking.map(|grid| grid.instances).max().filter(|_| screening.first_missing.is_none());
    Some(wanted.unwrap_or(0).saturating_sub(screened.soluble).into())
}
