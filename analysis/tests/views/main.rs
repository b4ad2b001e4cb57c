//! The views of campaigns whose outcomes are made up, so that the truth is known.

mod cells;
mod distributions;
mod requests;
mod thresholds;

use analysis::Table;
use analysis::views::{QueryError, Request, query};
use campaign::{Definition, Outcome, Results, RunKey};
use problems::rng::{Rng, mix};
use serde_json::Value as Json;
use solvers::Status;

/// A run that is to be made up.
struct Asked<'a> {
    cell: campaign::Cell,
    variant: &'a campaign::Variant,
    key: RunKey,
    /// A stream of this run alone.
    rng: Rng,
}

impl Asked<'_> {
    fn number(&self, parameter: &str) -> f64 {
        self.cell.params.number(parameter)
    }

    fn solver(&self) -> &str {
        self.variant.spec.solver().name
    }

    /// The run takes `cost` steps of a microsecond to end so, unless its cutoff comes first.
    fn ends(&self, status: Status, cost: u64) -> Option<Outcome> {
        let cutoff = self.variant.limits.cutoff.filter(|&cutoff| cutoff < cost);
        let outcome = Outcome::new(self.key, cutoff.map_or(status, |_| Status::Unknown), cutoff.unwrap_or(cost));
        Some(Outcome { nanos: outcome.cost * 1000, ..outcome })
    }

    fn soluble_with(&mut self, chance: f64, cost: u64) -> Option<Outcome> {
        let status = if self.rng.chance(chance) { Status::Soluble } else { Status::Insoluble };
        self.ends(status, cost)
    }
}

fn play(campaign: &str, outcome: impl FnMut(Asked) -> Option<Outcome>) -> Results {
    play_definition(campaign.parse().unwrap(), outcome)
}

fn play_definition(definition: Definition, mut outcome: impl FnMut(Asked) -> Option<Outcome>) -> Results {
    campaign::memory::play(definition.clone(), |row, key| {
        let rng = Rng::new(mix(mix(mix(definition.seed, row.0), key.instance.into()), key.run.into()));
        outcome(Asked { cell: definition.cell(row), variant: definition.variant(row), key, rng })
    })
}

/// `line` is a view's name, then conditions, `by:…`, `along:…` or `all`.
fn ask(results: &Results, line: &str) -> Result<Table, QueryError> {
    let mut words = line.split_whitespace();
    let (mut request, mut table) = (Request::of(words.next().unwrap()), Table::default());
    for word in words {
        match word.split_once(':') {
            Some(("by", value)) => request.by = Some(value.into()),
            Some(("along", value)) => request.along = Some(value.into()),
            _ if word == "all" => request.all_revisions = true,
            _ => request.filters.push(word.into()),
        }
    }
    query(results, &request, &mut table)?;
    assert!(table.rows.iter().all(|row| row.len() == table.columns.len()), "{line}");
    Ok(table)
}

fn rows(results: &Results, line: &str) -> Vec<Json> {
    let Table { columns, rows, .. } = ask(results, line).unwrap();
    rows.iter()
        .map(|row| columns.iter().zip(row).map(|(name, value)| (name, serde_json::json!(value))).collect())
        .collect()
}

#[track_caller]
fn row(results: &Results, line: &str) -> Json {
    let [row] = rows(results, line).try_into().unwrap();
    row
}

fn notes(results: &Results, line: &str) -> String {
    ask(results, line).unwrap().notes.join("\n")
}

#[track_caller]
fn number(row: &Json, column: &str) -> f64 {
    row[column].as_f64().unwrap_or_else(|| panic!("no `{column}` in {row}"))
}

#[track_caller]
fn assert_has(row: &Json, expected: Json) {
    for (column, value) in expected.as_object().unwrap() {
        let found = row.get(column).unwrap_or_else(|| panic!("no `{column}` in {row}"));
        let is_close = found.as_f64().zip(value.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-4 * b.abs());
        assert!(is_close || found == value, "`{column}` is not {value} in {row}");
    }
}

#[track_caller]
fn covers(row: &Json, column: &str, truth: f64) -> bool {
    (number(row, &format!("{column}_low"))..=number(row, &format!("{column}_high"))).contains(&truth)
}
