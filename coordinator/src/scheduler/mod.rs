//! The scheduler: a state machine without I/O or clock, so that a simulation drives the very code that serves.
//!
//! Its caller sends the [`Effects`] of each step at once. From time to time it takes a [`Commit`], stores that, and
//! only then sends the acknowledgements in it and reports [`Event::Committed`].

mod active;
mod backlog;
mod dispatch;
mod race;
mod rate;
mod status;
mod worker;

pub use race::RaceHistory;
pub use worker::WorkerId;

use crate::record::{CampaignId, Record};
use active::Active;
use campaign::Progress;
use proto::v1::order::Body;
use proto::v1::{Answer, Hello, Lease, News, Order, Outcomes, Report, State};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use worker::{Held, Stage, Worker};

/// How often silent workers and useless leases are looked for.
const ROUND_INTERVAL: Duration = Duration::from_secs(1);

/// What can happen to a scheduler.
#[derive(Debug)]
pub enum Event {
    /// A worker has connected.
    Joined(WorkerId, Box<Hello>),
    /// A worker has sent a report.
    Reported(WorkerId, Report),
    /// A worker's connection has ended.
    Left(WorkerId),
    /// Time has passed. It should come every few hundredths of a second.
    Tick,
    /// The latest commit is on disk.
    Committed,
    /// A user holds a campaign.
    Paused(CampaignId),
    /// A user stops a campaign.
    Cancelled(CampaignId),
    /// A campaign is gone from the store.
    Deleted(CampaignId),
    /// A client has a formula or bound for a minimizing race.
    Shared(News),
}

/// What to do at once.
#[derive(Debug, Default)]
pub struct Effects {
    /// Orders to send, in this order.
    pub orders: Vec<(WorkerId, Order)>,
    /// Connections to close, each with the reason.
    pub dismissed: Vec<(WorkerId, &'static str)>,
}

impl Effects {
    fn send(&mut self, worker: WorkerId, order: Body) {
        self.orders.push((worker, order.into()));
    }
}

/// What to store in one atomic step.
#[derive(Debug, Default)]
pub struct Commit {
    /// The campaigns that have changed.
    pub changes: Vec<Change>,
    /// Orders to send once it is on disk.
    pub acknowledgements: Vec<(WorkerId, Order)>,
}

/// What is new in one campaign.
#[derive(Debug)]
pub struct Change {
    /// Its record, which counts the outcomes below.
    pub record: Record,
    /// Blocks of outcomes that have not failed.
    pub sound: Vec<u8>,
    /// Blocks of failed outcomes.
    pub failed: Vec<u8>,
    /// A race's answer or best formula.
    pub answer: Option<Answer>,
}

impl From<Record> for Change {
    fn from(record: Record) -> Self {
        Self { record, sound: Vec::new(), failed: Vec::new(), answer: None }
    }
}

/// Hands out the runs of all campaigns.
pub struct Scheduler {
    active: BTreeMap<CampaignId, Active>,
    /// Campaigns that have ended, and take no more memory than this.
    resting: BTreeMap<CampaignId, Record>,
    workers: BTreeMap<WorkerId, Worker>,
    /// Every worker that has an idle thread, and some that no longer have.
    maybe_idle: BTreeSet<WorkerId>,
    threads: usize,
    unacknowledged: BTreeMap<WorkerId, u64>,
    heartbeat_timeout: Duration,
    last_round: Duration,
    last_recall: Duration,
    /// Runs have been queued since every idle worker was last offered some.
    new_work: bool,
}

impl Scheduler {
    /// A scheduler that gives up on a worker after so long a silence.
    pub fn new(heartbeat_timeout: Duration) -> Self {
        Self {
            active: BTreeMap::new(),
            resting: BTreeMap::new(),
            workers: BTreeMap::new(),
            maybe_idle: BTreeSet::new(),
            threads: 0,
            unacknowledged: BTreeMap::new(),
            heartbeat_timeout,
            last_round: Duration::ZERO,
            last_recall: Duration::ZERO,
            new_work: false,
        }
    }

    /// Lists a stored campaign that has ended.
    pub fn list(&mut self, record: Record) {
        self.resting.insert(record.id, record);
    }

    /// Starts a campaign, or starts it anew. `progress` has recorded every outcome of all commits, and not planned.
    pub fn open(&mut self, record: Record, progress: Progress, history: RaceHistory, now: Duration) -> Effects {
        let (id, mut campaign) = (record.id, Active::new(record, progress, history, now));
        for held in self.workers.values().flat_map(|worker| worker.leases.values()) {
            if held.lease.campaign == id {
                campaign.backlog.adopt(&held.lease);
                campaign.held += 1;
            }
        }
        self.active.values_mut().for_each(|other| other.served_nanos = 0);
        self.resting.remove(&id);
        self.active.insert(id, campaign);
        self.new_work = true;
        self.step(now, Event::Tick)
    }

    /// Takes one event. `now` is the time since 1970.
    pub fn step(&mut self, now: Duration, event: Event) -> Effects {
        let mut effects = Effects::default();
        let unfinished = |scheduler: &Self| scheduler.active.values().filter(|campaign| !campaign.is_over()).count();
        let unfinished_before = unfinished(self);
        let (mut reported, mut look_for_idle) = (None, false);
        match event {
            Event::Joined(id, hello) => self.on_joined(id, *hello, now, &mut effects),
            Event::Reported(id, report) => {
                (reported, look_for_idle) = (Some(id), report.ready || !report.ended.is_empty());
                self.on_report(id, report, now, &mut effects);
            }
            Event::Left(id) => self.on_left(id),
            Event::Tick => {
                look_for_idle = true;
                self.on_tick(now, &mut effects);
            }
            Event::Committed => self.active.values_mut().for_each(|campaign| self.new_work |= campaign.on_committed()),
            Event::Paused(id) => {
                self.set_state(id, State::Paused);
                self.recall_all(id, &mut effects);
            }
            Event::Cancelled(id) => self.set_state(id, State::Cancelled),
            Event::Deleted(id) => {
                self.resting.remove(&id);
                self.active.remove(&id);
                self.forget(id, &mut effects);
            }
            Event::Shared(news) => self.on_news(&news, &mut effects),
        }
        self.active.values_mut().for_each(|campaign| campaign.plan(now));
        if unfinished(self) < unfinished_before {
            self.revoke_useless_leases(&mut effects);
        }
        self.dispatch(reported, now, &mut effects);
        if look_for_idle && reported.and_then(|id| self.workers.get(&id)).is_none_or(|it| it.idle_threads() > 0) {
            self.recall_for_idle_threads(now, &mut effects);
        }
        effects
    }

    /// Whether a client or a planner waits for the next commit.
    pub fn has_news(&self) -> bool {
        self.active.values().any(Active::has_news)
    }

    /// Everything that has changed since the last commit.
    pub fn take_commit(&mut self) -> Commit {
        let changes = self.active.values_mut().filter_map(Active::take_change).collect();
        let mut afterwards = Effects::default();
        for (worker, sequence) in std::mem::take(&mut self.unacknowledged) {
            afterwards.send(worker, Body::Acknowledged(sequence));
        }
        Commit { changes, acknowledgements: afterwards.orders }
    }

    fn set_state(&mut self, id: CampaignId, state: State) {
        if let Some(campaign) = self.active.get_mut(&id).filter(|campaign| !campaign.is_over()) {
            campaign.record.state = state;
        }
    }

    fn on_joined(&mut self, id: WorkerId, mut hello: Hello, now: Duration, effects: &mut Effects) {
        self.on_left(id);
        let leases: BTreeMap<_, _> = hello.leases.drain(..).map(|lease| (lease.id, lease)).collect();
        hello.threads = hello.threads.max(1);
        let mut worker = Worker::new(hello, now);
        for (number, lease) in leases {
            let mut stage = Stage::Revoked;
            if let Some(campaign) = self.active.get_mut(&lease.campaign) {
                campaign.backlog.adopt(&lease);
                campaign.held += 1;
                worker.briefed.insert(lease.campaign, 0);
                stage = if campaign.wants_workers() { Stage::Open } else { Stage::Revoked };
            }
            if stage == Stage::Revoked {
                effects.send(id, Body::Revoke(number));
            }
            worker.last_lease = number;
            worker.leases.insert(number, Held { lease, stage });
        }
        self.threads += worker.threads();
        self.workers.insert(id, worker);
    }

    fn on_report(&mut self, id: WorkerId, report: Report, now: Duration, effects: &mut Effects) {
        let Some(worker) = self.workers.get_mut(&id) else { return };
        self.maybe_idle.insert(id);
        worker.last_heard = now;
        worker.leaving |= report.leaving;
        worker.takes_leases = (worker.takes_leases || report.ready) && !worker.leaving;
        worker.refused.extend(report.refusals.into_iter().map(|refusal| (refusal.campaign, refusal.reason)));
        let mut returned: Vec<(Lease, bool)> = Vec::new();
        for shortened in report.shortened {
            if let Some(held) = worker.leases.get_mut(&shortened.lease).filter(|held| held.stage != Stage::Revoked) {
                held.stage = if shortened.all_started { Stage::AllStarted } else { Stage::Open };
                returned.push((held.lease.split_off(shortened.runs), false));
            }
        }
        let ended = report.ended.iter().filter_map(|lease| worker.leases.remove(lease));
        returned.extend(ended.map(|held| (held.lease, true)));

        report.news.iter().for_each(|news| self.on_news(news, effects));
        let well_formed = report.outcomes.iter().all(|outcomes| self.accept(id, outcomes, now));
        for (lease, lease_ended) in returned {
            self.take_back(&lease, lease_ended, false);
        }
        if !well_formed {
            self.dismiss(id, "it sent malformed outcomes", effects);
        } else if report.sequence > 0 {
            let latest = self.unacknowledged.entry(id).or_default();
            *latest = report.sequence.max(*latest);
        }
    }

    fn accept(&mut self, from: WorkerId, outcomes: &Outcomes, now: Duration) -> bool {
        let Some(campaign) = self.active.get_mut(&outcomes.campaign) else { return true };
        let Ok(runs) = campaign.accept(&outcomes.blocks, outcomes.answer.as_ref(), now) else { return false };
        if let Some(worker) = self.workers.get_mut(&from) {
            worker.runs_done += runs;
            worker.rate.add(now, runs);
        }
        true
    }

    fn take_back(&mut self, lease: &Lease, lease_ended: bool, lost: bool) {
        if let Some(campaign) = self.active.get_mut(&lease.campaign) {
            campaign.held -= usize::from(lease_ended);
            self.new_work |= campaign.backlog.take_back(&campaign.progress, lease, lost);
        }
    }

    fn on_news(&mut self, news: &News, effects: &mut Effects) {
        let Some(race) = self.active.get_mut(&news.campaign).and_then(|campaign| campaign.race.as_mut()) else {
            return;
        };
        if race.share(news.formula.as_ref(), news.lower_bound) {
            let members = self.workers.iter().filter(|(_, worker)| worker.briefed.contains_key(&news.campaign));
            members.for_each(|(&id, _)| effects.send(id, Body::News(news.clone())));
        }
    }

    fn on_left(&mut self, id: WorkerId) {
        let Some(worker) = self.workers.remove(&id) else { return };
        self.threads -= worker.threads();
        self.maybe_idle.remove(&id);
        for held in worker.leases.values().rev() {
            self.take_back(&held.lease, true, !worker.leaving);
        }
    }

    fn dismiss(&mut self, id: WorkerId, reason: &'static str, effects: &mut Effects) {
        self.on_left(id);
        effects.dismissed.push((id, reason));
    }

    fn on_tick(&mut self, now: Duration, effects: &mut Effects) {
        let interval = now.saturating_sub(self.last_round);
        if interval < ROUND_INTERVAL {
            return;
        }
        self.last_round = now;
        // While the coordinator itself stood still, it could not have heard anyone.
        let stood_still = interval.saturating_sub(2 * ROUND_INTERVAL);
        let mut silent = Vec::new();
        for (&id, worker) in &mut self.workers {
            worker.last_heard = now.min(worker.last_heard + stood_still);
            silent.extend((now - worker.last_heard > self.heartbeat_timeout).then_some(id));
        }
        silent.into_iter().for_each(|id| self.dismiss(id, "its heartbeat stopped", effects));
        self.revoke_useless_leases(effects);

        let can_rest =
            |campaign: &Active| campaign.record.state.has_ended() && campaign.held == 0 && !campaign.has_changed();
        for (id, campaign) in self.active.extract_if(.., |_, campaign| can_rest(campaign)).collect::<Vec<_>>() {
            self.resting.insert(id, campaign.record);
            self.forget(id, effects);
        }
    }

    fn forget(&mut self, campaign: CampaignId, effects: &mut Effects) {
        for (&id, worker) in &mut self.workers {
            worker.refused.remove(&campaign);
            if worker.briefed.remove(&campaign).is_some() {
                effects.send(id, Body::Forget(campaign));
            }
        }
    }
}
