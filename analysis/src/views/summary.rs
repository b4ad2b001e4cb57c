//! One pass over a row's unbroken outcomes, and what it gives.

use super::Scope;
use crate::stats::{Clustered, Costs};
use campaign::crossing::Point;
use campaign::{Outcome, Row, Unreadable};
use problems::Value;
use rayon::prelude::*;
use solvers::Status;
use std::ops::Range;
use std::sync::Mutex;

#[derive(Default)]
pub struct Summary {
    /// Runs, by status.
    pub statuses: [u64; 4],
    /// Instances, by what their runs found.
    pub instances: Point,
    /// The costs of the runs that did not fail.
    pub cost: Clustered,
    /// 1 for each decided run, and 0 for each other.
    pub success: Clustered,
    pub cost_max: u64,
    /// CPU time, by status.
    nanos: [u128; 4],
    /// The sum and the number of the values of each of the variant's measures.
    measures: Vec<(f64, u64)>,
}

impl Summary {
    pub fn of(scope: &Scope, row: &Row) -> Result<Self, Unreadable> {
        Self::by_stretches(scope, row, |stretch| Self::of_stretch(scope, row, stretch, |_| ()))
    }

    /// The summary of `row`, and all its costs.
    pub fn with_costs(scope: &Scope, row: &Row) -> Result<(Self, Costs), Unreadable> {
        let all = Mutex::new(None::<Costs>);
        let summary = Self::by_stretches(scope, row, |stretch| {
            let mut costs = Costs::with_capacity(row.runs_done);
            let summary = Self::of_stretch(scope, row, stretch, |outcome| costs.add(outcome));
            match &mut *all.lock().unwrap() {
                Some(all) => all.join(costs),
                none => *none = Some(costs),
            }
            summary
        })?;
        Ok((summary, all.into_inner().unwrap().unwrap_or_default()))
    }

    /// Sums up a long row on every core. The sums are joined in order, so that their rounding is always the same.
    fn by_stretches(
        scope: &Scope,
        row: &Row,
        sum_up: impl Fn(Range<u32>) -> Result<Self, Unreadable> + Send + Sync,
    ) -> Result<Self, Unreadable> {
        let stretches: Vec<_> = scope.results.stretches(row).collect();
        if let [only] = &stretches[..] {
            return sum_up(only.clone());
        }
        let summaries: Vec<Self> = stretches.into_par_iter().map(sum_up).collect::<Result<_, _>>()?;
        Ok(summaries.into_iter().reduce(Self::join).unwrap_or_default())
    }

    /// Sums up some `instances` of `row`, and shows each outcome to `visit` on the way.
    #[inline]
    fn of_stretch(
        scope: &Scope,
        row: &Row,
        instances: Range<u32>,
        mut visit: impl FnMut(&Outcome),
    ) -> Result<Self, Unreadable> {
        let mut summary = Self { measures: vec![(0.0, 0); scope.variant(row).measures.len()], ..Self::default() };
        // The instance at hand, and a bit for each status that its runs have had.
        let (mut instance, mut seen) = (0, 0u8);
        scope.results.unbroken_outcomes_of(row, instances, |outcome| {
            if outcome.key.instance != instance {
                summary.end_instance(std::mem::take(&mut seen));
                instance = outcome.key.instance;
            }
            seen |= 1 << outcome.status as u8;
            summary.add(outcome);
            visit(outcome);
        })?;
        summary.end_instance(seen);
        Ok(summary)
    }

    #[inline(always)]
    fn add(&mut self, outcome: &Outcome) {
        self.statuses[outcome.status as usize] += 1;
        self.nanos[outcome.status as usize] += u128::from(outcome.nanos);
        self.success.add(outcome.status.is_decided().into());
        if outcome.status != Status::Failed {
            self.cost.add(outcome.cost);
            self.cost_max = self.cost_max.max(outcome.cost);
        }
        for ((sum, count), value) in self.measures.iter_mut().zip(&outcome.measures) {
            if let Some(number) = if let Value::Bool(flag) = value { Some(f64::from(*flag)) } else { value.number() } {
                (*sum, *count) = (*sum + number, *count + 1);
            }
        }
    }

    #[inline(always)]
    fn end_instance(&mut self, seen: u8) {
        let has = |status: Status| seen >> status as u8 & 1 == 1;
        // A solution has been checked, so it outweighs a claim that there is none.
        self.instances.soluble += u32::from(has(Status::Soluble));
        self.instances.insoluble += u32::from(has(Status::Insoluble) & !has(Status::Soluble));
        self.instances.undecided += u32::from((seen != 0) & !has(Status::Insoluble) & !has(Status::Soluble));
        self.cost.end_cluster();
        self.success.end_cluster();
    }

    fn join(mut self, later: Self) -> Self {
        for status in 0..Status::ALL.len() {
            self.statuses[status] += later.statuses[status];
            self.nanos[status] += later.nanos[status];
        }
        self.instances.soluble += later.instances.soluble;
        self.instances.insoluble += later.instances.insoluble;
        self.instances.undecided += later.instances.undecided;
        self.cost.join(later.cost);
        self.success.join(later.success);
        self.cost_max = self.cost_max.max(later.cost_max);
        for ((sum, count), later) in self.measures.iter_mut().zip(later.measures) {
            (*sum, *count) = (*sum + later.0, *count + later.1);
        }
        self
    }

    pub fn count(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    pub fn runs(&self) -> u64 {
        self.statuses.iter().sum()
    }

    /// Whether a limit ended some run, so that the mean cost is only a lower bound.
    pub fn is_censored(&self) -> bool {
        self.count(Status::Unknown) > 0
    }

    fn seconds(&self, statuses: &[Status]) -> f64 {
        statuses.iter().map(|&status| self.nanos[status as usize]).sum::<u128>() as f64 / 1e9
    }

    /// The mean time of the runs that did not fail.
    pub fn seconds_mean(&self) -> f64 {
        self.seconds(&[Status::Soluble, Status::Insoluble, Status::Unknown]) / self.cost.count() as f64
    }

    pub fn par2(&self, timeout: Option<std::time::Duration>) -> Option<f64> {
        let unsolved = self.count(Status::Unknown) + self.count(Status::Failed);
        par2(self.seconds(&[Status::Soluble, Status::Insoluble]), unsolved, self.runs(), timeout)
    }

    /// The mean of the variant's measure number `place`.
    pub fn measure(&self, place: usize) -> f64 {
        self.measures[place].0 / self.measures[place].1 as f64
    }

    /// The instances that speak for the share of soluble ones in the cell of `row`, whose summary this is.
    pub fn solubility(&self, scope: &Scope, row: &Row) -> Result<Option<Point>, Unreadable> {
        match scope.definition().screening_row(row.id).map(|id| scope.results.row(id)) {
            Some(Some(screening)) => Ok(Some(Self::of(scope, screening)?.instances)),
            Some(None) => Ok(Some(Point::default())),
            None => Ok(scope.variant(row).spec.is_complete().then_some(self.instances)),
        }
    }
}

/// The mean time of `runs`, where each unsolved one counts as twice the time limit, which it then needs.
pub fn par2(solved_seconds: f64, unsolved: u64, runs: u64, timeout: Option<std::time::Duration>) -> Option<f64> {
    let penalty = if unsolved == 0 { 0.0 } else { 2.0 * timeout?.as_secs_f64() * unsolved as f64 };
    Some((solved_seconds + penalty) / runs as f64)
}
