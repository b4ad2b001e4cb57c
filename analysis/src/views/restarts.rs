//! The `restarts` and `cutoffs` views.

use super::samples::{Gather, write_pools};
use super::{Out, QueryError, Scope, View};
use crate::stats::restarts::{Forecast, GROUPS, Groups, Prediction};
use crate::stats::{Costs, Estimate};
use campaign::Outcome;
use problems::Value;
use rayon::prelude::*;
use solvers::restarts::Schedule;
use solvers::{Finish, Spec, Status};

pub const VIEW: View = View {
    name: "restarts",
    help: "what restarts and races would cost, and the best policy",
    option: Some("by"),
    write,
};
pub const CUTOFFS: View = View {
    name: "cutoffs",
    help: "the expected cost of restarting at each fixed cutoff",
    option: Some("by"),
    write: write_cutoffs,
};

/// An instance with fewer runs says too little about its own distribution.
const FEWEST_RUNS: u64 = 10;
const CUTOFF_POINTS: usize = 100;

/// The runs of each instance, dealt into groups by their number.
#[derive(Default)]
struct Dealt {
    instances: Vec<Groups>,
    /// The instance at hand, its groups and its number of runs.
    open: Option<(u32, Vec<Costs>, u64)>,
    runs: u64,
    has_given_up: bool,
}

impl Gather for Dealt {
    fn with_capacity(_: u64) -> Self {
        Self::default()
    }

    #[inline]
    fn add(&mut self, outcome: &Outcome) {
        if self.open.as_ref().is_some_and(|open| open.0 != outcome.key.instance) {
            self.close();
        }
        if outcome.status != Status::Failed {
            let (_, groups, runs) = self.open.get_or_insert_with(|| (outcome.key.instance, Vec::new(), 0));
            let group = *runs as usize % GROUPS;
            groups.extend((group == groups.len()).then(Costs::default));
            groups[group].add(outcome);
            *runs += 1;
            self.has_given_up |= outcome.reason == Finish::EXHAUSTED;
        }
    }
}

impl Dealt {
    fn close(&mut self) {
        if let Some((_, mut groups, runs)) = self.open.take().filter(|open| open.2 >= FEWEST_RUNS) {
            groups.resize_with(GROUPS, Costs::default);
            self.instances.push(groups.into_iter().map(Costs::into_sample).collect());
            self.runs += runs;
        }
    }

    /// The runs, or why they say nothing about restarts.
    fn finish(mut self) -> Result<Self, &'static str> {
        self.close();
        if self.instances.is_empty() {
            Err("a restart stays on its instance, so this needs `runs` of 10 or more, and better 1,000")
        } else if self.has_given_up {
            Err("the solver gives up by itself, so its tries have no cutoff to choose")
        } else {
            Ok(self)
        }
    }
}

/// Why the runs of `spec` are no sample of single tries, if they are not.
fn unfit(spec: &Spec) -> Option<&'static str> {
    if !spec.solver().randomized || spec.params().is("order", "given") {
        Some("every run of this solver is the same; restarts need a randomized one, such as `order=random`")
    } else {
        (!spec.params().is("restarts", "none"))
            .then_some("the solver restarts already; `cost_none` is its measured cost")
    }
}

/// A row of the view.
#[derive(Default)]
struct Advice {
    runs: Option<u64>,
    best_cutoff: Option<u64>,
    best_factor: Option<f64>,
    best: Option<Estimate>,
    none: Option<Prediction>,
    luby: Option<Prediction>,
    geometric: Option<Prediction>,
    at_best_factor: Option<Prediction>,
    speedups: Option<[f64; 10]>,
    spec: Option<String>,
    spec_complete: Option<String>,
    reason: Option<&'static str>,
}

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    let names = Advice::default().fields().into_iter().map(|(name, _)| name);
    write_pools(scope, out, names, |row, runs: Dealt| {
        let advice = match runs.finish() {
            Ok(runs) => Advice::of(&runs, &scope.variant(row).spec),
            Err(why) => Advice { reason: Some(why), ..Advice::default() },
        };
        vec![advice.fields().into_iter().map(|(_, value)| value).collect()]
    })?;
    Ok(())
}

impl Advice {
    fn of(runs: &Dealt, spec: &Spec) -> Self {
        let forecast = Forecast::new(&runs.instances);
        let (none, speedups) = (forecast.predict(None), Some(forecast.speedups()));
        let measured = Self { runs: Some(runs.runs), none: Some(none), speedups, ..Self::default() };
        let Some((cutoff, best)) = unfit(spec).is_none().then(|| forecast.best_cutoff()).flatten() else {
            return Self {
                reason: unfit(spec).or(Some("on some instance no run ended; raise the limits")),
                ..measured
            };
        };
        // The schedules are predicted as the solver runs them by default.
        let (first, factor) = (spec.params().count("restart_steps") as u64, spec.params().number("restart_factor"));
        let geometric = |factor| forecast.predict(Some(Schedule::Geometric(first, factor)));
        let best_factor = forecast.best_factor(first);
        // Where a limit ended runs, nothing bounds their cost but restarts.
        let pays = best.high < none.cost.value || none.is_lower_bound;
        let advice = |kind| if pays { with_restarts(spec, kind, cutoff) } else { spec.to_string() };
        Self {
            best_cutoff: Some(cutoff),
            best_factor,
            best: Some(best),
            luby: Some(forecast.predict(Some(Schedule::Luby(first)))),
            geometric: Some(geometric(factor)),
            at_best_factor: best_factor.map(geometric),
            spec: Some(advice("fixed")),
            spec_complete: spec.is_complete().then(|| advice("luby")),
            reason: (!pays).then_some("restarts bring no clear gain"),
            ..measured
        }
    }

    fn fields(&self) -> Vec<(String, Value)> {
        let cost = |name: &str, cost: Option<Estimate>| {
            let Estimate { value, low, high } = cost.unwrap_or(Estimate::UNKNOWN);
            [("", value), ("_low", low), ("_high", high)]
                .map(|(end, value)| (format!("cost_{name}{end}"), value.into()))
        };
        let mut fields = vec![("runs".into(), self.runs.into()), ("best_cutoff".into(), self.best_cutoff.into())];
        fields.extend(cost("best", self.best));
        let policies = [self.none, self.luby, self.geometric, self.at_best_factor];
        for (name, prediction) in ["none", "luby", "geometric", "best_factor"].into_iter().zip(policies) {
            fields.extend(cost(name, prediction.map(|prediction| prediction.cost)));
            fields.push((format!("cost_{name}_is_lower_bound"), prediction.map(|own| own.is_lower_bound).into()));
        }
        fields.push(("best_factor".into(), self.best_factor.into()));
        let speedups = (1..).zip(self.speedups.unwrap_or([f64::NAN; 10]));
        fields.extend(speedups.map(|(doublings, gain)| (format!("speedup_{}", 1 << doublings), gain.into())));
        let words = [self.spec.as_deref(), self.spec_complete.as_deref(), self.reason];
        fields.extend(["spec", "spec_complete", "reason"].map(String::from).into_iter().zip(words.map(Value::from)));
        fields
    }
}

fn with_restarts(spec: &Spec, kind: &str, steps: u64) -> String {
    let mut params = spec.params().clone();
    params.set("restarts", kind);
    params.set("restart_steps", steps);
    Spec::new(spec.solver(), params).unwrap_or_else(|_| spec.clone()).to_string()
}

fn write_cutoffs(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    write_pools(scope, out, ["restart_steps", "cost", "cost_low", "cost_high"], |row, runs: Dealt| {
        let (Ok(runs), None) = (runs.finish(), unfit(&scope.variant(row).spec)) else { return Vec::new() };
        let forecast = Forecast::new(&runs.instances);
        let shown = forecast.cutoffs().par_rchunks(forecast.cutoffs().len().div_ceil(CUTOFF_POINTS).max(1)).rev();
        let line = |steps: u64| {
            let Estimate { value, low, high } = forecast.predict(Some(Schedule::Fixed(steps))).cost;
            value.is_finite().then(|| vec![steps.into(), value.into(), low.into(), high.into()])
        };
        shown.filter_map(|stretch| line(stretch[stretch.len() - 1])).collect()
    })?;
    if out.is_empty() {
        out.note("no cutoff can be judged; the `restarts` view says why");
    }
    Ok(())
}
