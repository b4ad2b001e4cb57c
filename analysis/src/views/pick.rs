//! One run, chosen as rows of the `runs` view are.

use super::filter::Filters;
use super::scope::Scope;
use super::{QueryError, Request};
use crate::output::shell_word;
use campaign::{Outcome, Results, Row, RowId};
use problems::Value;
use problems::text::grouped;
use std::collections::BTreeSet;

/// The first run that meets `conditions`. They must leave one cell and one solver.
pub fn pick_run(results: &Results, conditions: &[String]) -> Result<(RowId, Outcome), QueryError> {
    let (request, mut filters) = (Request::of(super::runs::VIEW.name), Filters::parse(conditions)?);
    let scope = Scope::new(results, &request, &mut filters)?;
    let own = ["instance", "run", "status", "cost"].map(String::from);
    let test = filters.take(&own);
    filters.refuse_rest(scope.keys.names().iter().chain(&own))?;

    let row = match &scope.rows[..] {
        [] => return Err("no cell and solver meet the conditions; `phasesweep query` lists them".to_owned().into()),
        [row] => row,
        [first, others @ ..] => {
            let (count, example) = (grouped(scope.rows.len() as u64), conditions_for(&scope, first, others));
            return Err(format!("{count} rows meet the conditions; choose one, as with {example}").into());
        }
    };
    let mut found = None;
    results.outcomes(row, |outcome| {
        let values: [Value; 4] =
            [outcome.key.instance.into(), outcome.key.run.into(), outcome.status.name().into(), outcome.cost.into()];
        if found.is_none() && test.passes(|column| &values[column]) {
            found = Some((row.id, outcome.clone()));
        }
    })?;
    Ok(found.ok_or_else(|| "no stored run meets the conditions; `phasesweep query NAME runs` lists them".to_owned())?)
}

/// Options for a shell that tell `row` from the `others`: for each of those, the first key in which it differs.
fn conditions_for(scope: &Scope, row: &Row, others: &[&Row]) -> String {
    let values = scope.keys.values(row.id);
    let difference = |other: &&Row| scope.keys.values(other.id).iter().zip(&values).position(|(a, b)| a != b);
    let places: BTreeSet<usize> = others.iter().filter_map(difference).collect();
    let option =
        |place: usize| format!("--where {}={}", scope.keys.names()[place], shell_word(&values[place].to_string()));
    places.into_iter().map(option).collect::<Vec<_>>().join(" ")
}
