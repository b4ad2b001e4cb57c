//! The distributions that `rtd`, `tail` and `restarts` describe: a row's runs together, or instance by instance.

use super::scope::in_order;
use super::{Out, QueryError, Scope};
use crate::stats::{Costs, Sample};
use campaign::{Outcome, Row, Unreadable};
use problems::Value;
use problems::text::unknown;
use rayon::prelude::*;

/// Instances are handled so many at a time.
const BATCH: usize = 256;

/// The runs that one distribution is made of, gathered in a `T`.
struct Pool<T> {
    runs: T,
    first_instance: u32,
    instances: u64,
}

/// A way to gather runs.
pub trait Gather: Send {
    /// Room for about so many runs.
    fn with_capacity(runs: u64) -> Self;
    fn add(&mut self, outcome: &Outcome);
}

impl Gather for Costs {
    fn with_capacity(runs: u64) -> Self {
        Self::with_capacity(runs)
    }

    #[inline]
    fn add(&mut self, outcome: &Outcome) {
        self.add(outcome);
    }
}

/// Writes, for each distribution of costs, the rows that `describe` makes of it.
pub fn write_samples(
    scope: &Scope,
    out: &mut Out,
    columns: impl IntoIterator<Item = impl Into<String>>,
    describe: impl Fn(&Sample) -> Vec<Vec<Value>> + Sync,
) -> Result<(), QueryError> {
    let pooled = write_pools(scope, out, columns, |_, costs: Costs| describe(&costs.into_sample()))?;
    if pooled {
        out.note("rows `by` cell pool instances, whose differences alone can make a tail; see `--by instance`");
    }
    Ok(())
}

/// Writes, for each pool of runs, the rows that `describe` makes of it. Says whether any pool had several instances.
pub fn write_pools<T: Gather>(
    scope: &Scope,
    out: &mut Out,
    columns: impl IntoIterator<Item = impl Into<String>>,
    describe: impl Fn(&Row, T) -> Vec<Vec<Value>> + Sync,
) -> Result<bool, QueryError> {
    let by_instance = match scope.request.by.as_ref().map(|by| by.trim().to_lowercase()).as_deref() {
        None | Some("cell") => false,
        Some("instance") => true,
        Some(other) => return Err(unknown("`--by`", other, ["instance", "cell"]).into()),
    };
    let own = ["by", "instance", "instances"].map(String::from).into_iter().chain(columns.into_iter().map(Into::into));
    let names: Vec<String> = scope.keys.names().iter().cloned().chain(own).collect();
    // The choice of instances comes first, so that one of them can be had without describing all.
    let chosen = out.take_conditions("instance");
    out.columns(&names)?;

    let lines = |row: &Row, pool: Pool<T>| {
        let is_single = pool.instances == 1;
        let mut keys = scope.keys.values(row.id);
        keys.push(if is_single { "instance" } else { "cell" }.into());
        keys.extend([is_single.then_some(pool.first_instance).into(), pool.instances.into()]);
        (keys, describe(row, pool.runs), pool.instances > 1)
    };
    let compute = |row: &&Row| {
        let (mut described, mut pools) = (Vec::new(), Vec::new());
        let is_chosen = |instance: u32| chosen.passes(|_| Value::from(instance));
        gather(scope, row, by_instance, is_chosen, |pool| {
            pools.push(pool);
            if pools.len() == BATCH {
                described.par_extend(pools.par_drain(..).map(|pool| lines(row, pool)));
            }
        })?;
        described.par_extend(pools.into_par_iter().map(|pool| lines(row, pool)));
        Ok(described)
    };
    let mut any_pooled = false;
    in_order(&scope.rows, if by_instance { 8 } else { 64 }, compute, |_, described| {
        for (mut line, rows, is_pooled) in described {
            any_pooled |= is_pooled;
            let keys = line.len();
            for values in rows {
                line.splice(keys.., values);
                out.row(&line)?;
            }
        }
        Ok(())
    })?;
    Ok(any_pooled)
}

fn gather<T: Gather>(
    scope: &Scope,
    row: &Row,
    by_instance: bool,
    is_chosen: impl Fn(u32) -> bool,
    mut take: impl FnMut(Pool<T>),
) -> Result<(), Unreadable> {
    let capacity = if by_instance { scope.definition().locate(row.id).0.runs.into() } else { row.runs_done };
    let (mut open, mut instance, mut is_wanted) = (None::<Pool<T>>, None, false);
    scope.results.unbroken_outcomes(row, |outcome| {
        if instance != Some(outcome.key.instance) {
            let first_instance = *instance.insert(outcome.key.instance);
            open.take_if(|_| by_instance).map(&mut take);
            is_wanted = is_chosen(first_instance);
            if is_wanted {
                let empty = || Pool { runs: T::with_capacity(capacity), first_instance, instances: 0 };
                open.get_or_insert_with(empty).instances += 1;
            }
        }
        if let Some(pool) = open.as_mut().filter(|_| is_wanted) {
            pool.runs.add(outcome);
        }
    })?;
    open.map(take);
    Ok(())
}
