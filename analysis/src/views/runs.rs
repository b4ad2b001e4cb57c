//! The `runs` view.

use super::{Out, QueryError, Scope, View};
use campaign::Outcome;
use problems::Value;
use solvers::Status;

pub const VIEW: View = View { name: "runs", help: "every finished run", option: None, write };

const COLUMNS: [&str; 6] = ["instance", "run", "status", "reason", "cost", "seconds"];

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let measures = scope.measures();
    let mut names = scope.keys.names().to_vec();
    names.extend(COLUMNS.map(String::from));
    for measure in &measures {
        let is_taken = names.iter().any(|name| name == measure);
        names.push(format!("{measure}{}", if is_taken { "_measured" } else { "" }));
    }
    out.columns(&names)?;

    let mut statuses = Status::ALL.map(|status| Value::from(status.name()));
    for row in &scope.rows {
        let mut line = scope.keys.values(row.id);
        let first = line.len();
        line.resize(names.len(), Value::Null);
        let place = |own: &String| measures.iter().position(|name| name == own);
        let places: Vec<usize> = scope.variant(row).measures.iter().filter_map(place).collect();
        let mut written = Ok(());
        scope.results.outcomes(row, |outcome| {
            if written.is_ok() {
                fill(&mut line[first..], outcome, &places);
                // Lent, because counting references would cost as much as printing.
                std::mem::swap(&mut line[first + 2], &mut statuses[outcome.status as usize]);
                written = out.row(&line);
                std::mem::swap(&mut line[first + 2], &mut statuses[outcome.status as usize]);
            }
        })?;
        written?;
    }
    Ok(())
}

/// Sets all but the status. `places` says where each of the outcome's measures goes.
#[inline]
fn fill(line: &mut [Value], outcome: &Outcome, places: &[usize]) {
    let [instance, run, _, reason, cost, seconds, measures @ ..] = line else { unreachable!("these are `COLUMNS`") };
    (*instance, *run) = (outcome.key.instance.into(), outcome.key.run.into());
    if outcome.reason.is_empty() {
        *reason = Value::Null;
    } else if reason.text() != Some(&outcome.reason) {
        *reason = (&*outcome.reason).into();
    }
    // A run that took its process down left no count and no time.
    let is_known = outcome.status != Status::Failed || outcome.nanos > 0;
    (*cost, *seconds) = (is_known.then_some(outcome.cost).into(), is_known.then(|| outcome.seconds()).into());
    for (number, &place) in places.iter().enumerate() {
        measures[place] = outcome.measures.get(number).cloned().unwrap_or_default();
    }
}
