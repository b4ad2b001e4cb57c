//! One run, chosen as rows of the `runs` view are.

use super::filter::Filters;
use super::scope::Scope;
use super::{QueryError, Request};
use campaign::{Outcome, Results, RowId};
use problems::Value;
use problems::text::grouped;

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
            let values = scope.keys.values(first.id);
            let mut differs = vec![false; values.len()];
            for other in others.iter().map(|other| scope.keys.values(other.id)) {
                differs.iter_mut().zip(other.iter().zip(&values)).for_each(|(differs, (a, b))| *differs |= a != b);
            }
            let choices = scope.keys.names().iter().zip(&values).zip(differs).filter(|(_, differs)| *differs);
            let example: Vec<_> = choices.map(|((name, value), _)| format!("--where {name}={value}")).collect();
            let count = grouped(scope.rows.len() as u64);
            return Err(format!("{count} rows meet the conditions; choose one, as with {}", example.join(" ")).into());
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
