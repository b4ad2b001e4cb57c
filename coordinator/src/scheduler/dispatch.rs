//! Who gets which lease, and who is asked to give runs back.

use super::active::Active;
use super::worker::{Held, Stage, WorkerId};
use super::{Effects, Scheduler};
use crate::record::CampaignId;
use proto::v1::order::Body;
use proto::v1::{Briefing, News, Recall};
use std::cmp::Reverse;
use std::time::Duration;

/// Looking for leases to recall visits every worker, so past a few of them it is done less and less often.
const FEW_WORKERS: usize = 16;
const RECALL_PAUSE_A_WORKER: Duration = Duration::from_micros(4);

impl Scheduler {
    /// Fills idle threads, then gives each the lease that it will need next.
    ///
    /// Without new work, only a worker that has just `reported` can have room that it did not have before.
    pub(super) fn dispatch(&mut self, reported: Option<WorkerId>, now: Duration, effects: &mut Effects) {
        let new_work = std::mem::take(&mut self.new_work);
        if new_work || reported.is_some() {
            self.place_races(now, effects);
        }
        let mut served = Vec::new();
        let mut next = self.maybe_idle.first().copied().filter(|_| new_work);
        while let Some(id) = next.filter(|_| self.active.values().any(Active::has_waiting_runs)) {
            if self.serve_sweep(id, 1, now, effects) {
                served.push(id);
            } else if self.workers.get(&id).is_none_or(|worker| worker.sweep_leases() >= worker.threads()) {
                self.maybe_idle.remove(&id);
            }
            next = self.maybe_idle.range(id + 1..).next().copied();
        }
        served.extend(reported);
        for leases_a_thread in [1, 2] {
            // A lease each in turn, so that scarce work is spread over the machines.
            let mut hungry = served.clone();
            while !hungry.is_empty() {
                hungry.retain(|&worker| self.serve_sweep(worker, leases_a_thread, now, effects));
            }
        }
    }

    fn serve_sweep(&mut self, id: WorkerId, leases_a_thread: usize, now: Duration, effects: &mut Effects) -> bool {
        let Some(worker) = self.workers.get(&id) else { return false };
        if worker.sweep_leases() >= leases_a_thread * worker.threads() {
            return false;
        }
        let sweeps = self.active.values().filter(|campaign| campaign.record.race.is_none());
        let offers = sweeps
            .filter(|campaign| campaign.wants_workers() && worker.serves(campaign))
            .filter_map(|campaign| Some((campaign, campaign.backlog.next_queue(&worker.hello)?)));
        match offers
            .min_by_key(|(campaign, _)| (Reverse(campaign.record.priority), campaign.held, campaign.served_nanos))
        {
            Some((campaign, queue)) if leases_a_thread == 1 || !campaign.backlog.is_slow(queue) => {
                self.grant(id, campaign.record.id, queue, now, effects);
                true
            }
            _ => false,
        }
    }

    /// A race takes every thread that no race has, and more where it needs them to run its members side by side.
    fn place_races(&mut self, now: Duration, effects: &mut Effects) {
        loop {
            let races = self.active.values().filter(|race| race.race.is_some() && race.has_waiting_runs());
            let places = races.flat_map(|race| {
                self.workers.iter().filter(|(_, worker)| worker.serves(race)).filter_map(move |(&id, worker)| {
                    let load = worker.race_leases();
                    let has_room =
                        load < worker.threads() || race.race.as_ref().is_some_and(|it| race.held < it.at_once);
                    let queue = has_room.then(|| race.backlog.next_queue(&worker.hello))??;
                    Some((race.held, load * 1024 / worker.threads(), id, race.record.id, queue))
                })
            });
            let Some((_, _, worker, race, queue)) = places.min() else { return };
            self.grant(worker, race, queue, now, effects);
        }
    }

    fn grant(&mut self, to: WorkerId, id: CampaignId, queue: usize, now: Duration, effects: &mut Effects) {
        let (Some(worker), Some(campaign)) = (self.workers.get_mut(&to), self.active.get_mut(&id)) else { return };
        let mut lease = campaign.backlog.cut(queue, &campaign.progress, self.threads);
        let Some(first) = lease.pieces.first() else { return };
        if let Some(race) = &mut campaign.race {
            race.handed_out.insert(first.row(), now);
        }
        let grids = campaign.progress.definition().grids.len();
        if worker.briefed.insert(id, grids) != Some(grids) {
            effects.send(to, Body::Briefing(Briefing { campaign: id, definition: campaign.briefing.clone() }));
            if let Some(race) = &campaign.race {
                let news = News { campaign: id, formula: race.answer.clone(), lower_bound: race.record.lower_bound };
                effects.send(to, Body::News(news));
            }
        }
        worker.last_lease = worker.last_lease.wrapping_add(1);
        (lease.id, lease.campaign) = (worker.last_lease, id);
        campaign.held += 1;
        effects.send(to, Body::Lease(lease.clone()));
        let stage = if lease.race { Stage::AllStarted } else { Stage::Open };
        worker.leases.insert(lease.id, Held { lease, stage });
    }

    /// Asks for runs that have not started, from one lease for each thread that has nothing to do.
    pub(super) fn recall_for_idle_threads(&mut self, now: Duration, effects: &mut Effects) {
        if now < self.last_recall + RECALL_PAUSE_A_WORKER * self.workers.len().saturating_sub(FEW_WORKERS) as u32 {
            return;
        }
        self.last_recall = now;
        for (&id, campaign) in self.active.iter().filter(|(_, campaign)| campaign.wants_workers() && campaign.held > 0)
        {
            let takers = self.workers.values().filter(|worker| worker.idle_threads() > 0 && worker.serves(campaign));
            let takers = takers.filter(|worker| campaign.backlog.all_needs().any(|need| need.is_met_by(&worker.hello)));
            let idle: usize = takers.map(|worker| worker.idle_threads()).sum();
            if idle == 0 {
                continue;
            }
            let leases = self
                .workers
                .iter_mut()
                .flat_map(|(&id, worker)| worker.leases.values_mut().map(move |held| (id, held)));
            let mut leases: Vec<_> = leases.filter(|(_, held)| held.lease.campaign == id).collect();
            let asked = leases.iter().filter(|(_, held)| held.stage == Stage::Recalled).count();
            leases.retain(|(_, held)| held.stage == Stage::Open);
            leases.sort_by_cached_key(|(_, held)| Reverse(held.lease.runs()));
            for (worker, held) in leases.into_iter().take(idle.saturating_sub(asked)) {
                held.stage = Stage::Recalled;
                effects.send(worker, Body::Recall(Recall { lease: held.lease.id, all: false }));
            }
        }
    }

    /// Asks for every run of a paused campaign that has not started.
    pub(super) fn recall_all(&mut self, campaign: CampaignId, effects: &mut Effects) {
        for (&id, worker) in &self.workers {
            for held in worker.leases.values().filter(|held| held.lease.campaign == campaign) {
                effects.send(id, Body::Recall(Recall { lease: held.lease.id, all: true }));
            }
        }
    }

    /// Stops the leases whose campaign is over, and those whose runs were all finished elsewhere.
    pub(super) fn revoke_useless_leases(&mut self, effects: &mut Effects) {
        for (&id, worker) in &mut self.workers {
            for held in worker.leases.values_mut().filter(|held| held.stage != Stage::Revoked) {
                let campaign = self.active.get(&held.lease.campaign).filter(|campaign| !campaign.is_over());
                let useful = campaign.is_some_and(|campaign| {
                    let mut pieces = held.lease.pieces.iter().rev();
                    pieces.any(|piece| !campaign.progress.missing_among(piece.row(), &piece.span().into()).is_empty())
                });
                if !useful {
                    held.stage = Stage::Revoked;
                    effects.send(id, Body::Revoke(held.lease.id));
                }
            }
        }
    }
}
