//! The scheduler's state, as clients see it.

use super::Scheduler;
use super::active::Active;
use crate::record::Record;
use proto::v1::{CampaignStatus, WorkerStatus};
use std::collections::BTreeSet;
use std::time::Duration;

impl Scheduler {
    /// Every campaign's record.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.active.values().map(|campaign| &campaign.record).chain(self.resting.values())
    }

    /// The status of the campaign that has this record.
    pub fn status(&self, record: &Record, now: Duration) -> CampaignStatus {
        let running = self.active.get(&record.id).filter(|campaign| campaign.wants_workers());
        let rate = running.map(|campaign| campaign.rate.per_second(now));
        let waiting = running.and_then(|campaign| self.why_waiting(campaign));
        let runs_left =
            record.total.filter(|_| record.race.is_none() && waiting.is_none()).map(|all| all - record.done);
        CampaignStatus {
            name: record.name.clone(),
            state: record.state.into(),
            runs_done: record.done,
            runs_total: record.total,
            runs_failed: record.failed,
            runs_per_second: rate,
            seconds_left: match (runs_left, rate) {
                (Some(0), _) => Some(0.0),
                (Some(left), Some(rate)) if rate > 1e-6 => Some(left as f64 / rate),
                _ => None,
            },
            priority: record.priority,
            is_race: record.race.is_some(),
            waiting: waiting.unwrap_or_default(),
            terms: record.race.as_ref().and_then(|race| race.terms),
            lower_bound: record.race.as_ref().map_or(0, |race| race.lower_bound),
        }
    }

    fn why_waiting(&self, campaign: &Active) -> Option<String> {
        if campaign.held > 0 {
            return None;
        }
        let candidates = || self.workers.values().filter(|worker| worker.serves(campaign));
        let refusal = self.workers.values().find_map(|worker| worker.refused.get(&campaign.record.id));
        let unmet = campaign.backlog.needs().find(|need| !candidates().any(|worker| need.is_met_by(&worker.hello)));
        Some(match (candidates().next(), refusal, unmet) {
            (None, Some(reason), _) => format!("the workers refuse it: {reason}"),
            (None, ..) => "no worker is connected for it; start one with `phasesweep worker`".into(),
            (.., Some(need)) => format!("no connected worker has {need}"),
            _ => "the workers are busy with other campaigns".into(),
        })
    }

    /// The connected workers, in the order in which they came.
    pub fn workers(&self, now: Duration) -> Vec<WorkerStatus> {
        let workers = self.workers.values().map(|worker| {
            let campaigns = worker.leases.values().filter_map(|held| self.active.get(&held.lease.campaign));
            let campaigns: BTreeSet<_> = campaigns.map(|campaign| campaign.record.name.clone()).collect();
            WorkerStatus {
                host: worker.hello.host.clone(),
                pid: worker.hello.pid,
                threads: worker.hello.threads,
                code_path: worker.hello.code_path.clone(),
                version: worker.hello.version.clone(),
                campaigns: campaigns.into_iter().collect(),
                busy_threads: worker.leases.len().min(worker.threads()) as u32,
                runs_done: worker.runs_done,
                runs_per_second: if worker.leases.is_empty() { 0.0 } else { worker.rate.per_second(now) },
            }
        });
        workers.collect()
    }
}
