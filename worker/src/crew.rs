//! A worker's threads: which lease each runs, which wait, and what there is to report.

use crate::briefings::Briefings;
use crate::execution::execute;
use crate::instances::Instances;
use crate::job::Job;
use proto::v1::order::Body;
use proto::v1::{Lease, Recall, Refusal, Report};
use solvers::STACK_BYTES;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use tokio::sync::Notify;

/// A lease that is still running after this long was misjudged, and gives back the runs that it has not started.
const OVERDUE: Duration = Duration::from_secs(1);

pub struct Crew {
    threads: usize,
    child_command: Vec<OsString>,
    pub instances: Arc<Instances>,
    floor: Mutex<Floor>,
    /// Told when there is something to report at once.
    pub urgent: Notify,
}

#[derive(Default)]
struct Floor {
    briefings: Briefings,
    sweeping: Vec<Arc<Job>>,
    racing: Vec<Arc<Job>>,
    waiting: VecDeque<Arc<Job>>,
    report: Report,
}

impl Floor {
    fn running(&self) -> impl Iterator<Item = &Arc<Job>> {
        self.sweeping.iter().chain(&self.racing)
    }

    /// Ends a lease that no thread has taken, and says whether there was one.
    fn drop_waiting(&mut self, lease: u64) -> bool {
        let Some(place) = self.waiting.iter().position(|job| job.lease.id == lease) else { return false };
        self.waiting.remove(place);
        self.report.ended.push(lease);
        true
    }

    /// Parks one sweep for each member of a race that has no core of its own.
    fn make_room_for_races(&self, threads: usize) {
        let room = threads.saturating_sub(self.racing.len());
        self.sweeping.iter().enumerate().for_each(|(place, job)| job.control.set_parked(place >= room));
    }
}

impl Crew {
    pub fn new(threads: usize, child_command: Vec<OsString>) -> Arc<Self> {
        let (instances, floor) = (Arc::new(Instances::new()), Mutex::default());
        Arc::new(Self { threads, child_command, instances, floor, urgent: Notify::new() })
    }

    fn floor(&self) -> MutexGuard<'_, Floor> {
        self.floor.lock().unwrap()
    }

    pub fn is_idle(&self) -> bool {
        self.floor().running().next().is_none()
    }

    pub fn is_racing(&self) -> bool {
        !self.floor().racing.is_empty()
    }

    pub fn obey(self: &Arc<Self>, order: Body) {
        let mut floor = self.floor();
        match order {
            Body::Briefing(briefing) => {
                let refusal = floor.briefings.add(briefing).err();
                floor.report.refusals.extend(refusal);
            }
            Body::Lease(lease) => self.take(&mut floor, lease),
            Body::Recall(Recall { lease, all }) => {
                if !floor.drop_waiting(lease) {
                    let shortened = floor.sweeping.iter().find(|job| job.lease.id == lease).map(|job| job.shorten(all));
                    floor.report.shortened.extend(shortened);
                }
            }
            Body::Revoke(lease) => {
                floor.drop_waiting(lease);
                if let Some(job) = floor.running().find(|job| job.lease.id == lease) {
                    job.revoke();
                }
            }
            Body::Forget(campaign) => floor.briefings.forget(campaign),
            Body::News(news) => floor.briefings.hear(&news),
            Body::Acknowledged(_) => {}
        }
        if floor.report != Report::default() {
            self.urgent.notify_one();
        }
    }

    fn take(self: &Arc<Self>, floor: &mut Floor, lease: Lease) {
        let briefed = floor.briefings.get(lease.campaign);
        let Some(briefed) = briefed.filter(|it| lease.pieces.iter().all(|piece| it.definition.has(piece.row()))) else {
            return floor.report.ended.push(lease.id);
        };
        let job = Arc::new(Job::new(lease, briefed.definition.clone(), briefed.board.clone()));
        if job.lease.race {
            floor.racing.push(job.clone());
        } else if floor.sweeping.len() < self.threads {
            floor.sweeping.push(job.clone());
        } else {
            return floor.waiting.push_back(job);
        }
        floor.make_room_for_races(self.threads);
        let (crew, first) = (self.clone(), job.clone());
        let thread = std::thread::Builder::new().name("solver".into()).stack_size(STACK_BYTES);
        if let Err(error) = thread.spawn(move || crew.work_from(first)) {
            let refusal = Refusal { campaign: job.lease.campaign, reason: format!("no thread starts: {error}") };
            floor.report.refusals.push(refusal);
            self.retire(floor, &job);
        }
    }

    /// Runs `job`, and then each lease that waits.
    fn work_from(&self, job: Arc<Job>) {
        let mut next = Some(job);
        while let Some(job) = next {
            job.started.get_or_init(Instant::now);
            execute(&job, self.instances.clone(), &self.child_command);
            let mut floor = self.floor();
            next = if job.lease.race { None } else { floor.waiting.pop_front() };
            floor.sweeping.extend(next.clone());
            self.retire(&mut floor, &job);
            drop(floor);
            self.urgent.notify_one();
        }
    }

    fn retire(&self, floor: &mut Floor, job: &Arc<Job>) {
        floor.sweeping.retain(|other| !Arc::ptr_eq(other, job));
        floor.racing.retain(|other| !Arc::ptr_eq(other, job));
        floor.make_room_for_races(self.threads);
        floor.report.outcomes.extend(job.take_outcomes());
        floor.report.ended.push(job.lease.id);
    }

    /// All that has happened since the last report. A `thorough` one also has the outcomes of unfinished leases.
    pub fn take_report(&self, thorough: bool) -> Report {
        let mut floor = self.floor();
        let mut report = Report { news: floor.briefings.take_news(), ..std::mem::take(&mut floor.report) };
        for job in floor.sweeping.iter().filter(|_| thorough) {
            report.outcomes.extend(job.take_outcomes());
            if job.started.get().is_some_and(|started| started.elapsed() > OVERDUE) && job.has_unstarted_runs() {
                report.shortened.push(job.shorten(true));
            }
        }
        report
    }

    /// The leases to bring to a new connection, which knows nothing of what was owed to the old one.
    pub fn reintroduce(&self) -> Vec<Lease> {
        let mut floor = self.floor();
        floor.report = Report { outcomes: std::mem::take(&mut floor.report.outcomes), ..Report::default() };
        floor.briefings.forget_what_was_shared();
        floor.running().chain(&floor.waiting).map(|job| job.kept()).collect()
    }

    pub fn has_outcomes(&self) -> bool {
        !self.floor().report.outcomes.is_empty()
    }

    /// Stops every run.
    pub fn dismiss(&self) {
        let mut floor = self.floor();
        floor.waiting.clear();
        floor.running().for_each(|job| job.control.cancel());
        self.instances.close();
    }
}
