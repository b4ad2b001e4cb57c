//! A worker's threads: which lease each runs, which wait, and what there is to report.

use crate::instances::Instances;
use crate::isolation::Isolated;
use crate::job::Job;
use campaign::{Contents, Definition, Executor, Outcome, RowId, RunKey, failure};
use proto::v1::order::Body;
use proto::v1::{Answer, Briefing, Lease, News, Recall, Refusal, Report};
use solvers::{Board, Status};
use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use tokio::sync::Notify;

/// A lease that is still running after this long was misjudged, and gives back the runs that it has not started.
const OVERDUE: Duration = Duration::from_secs(1);
/// Searches recurse once for each example.
pub const STACK_BYTES: usize = 64 << 20;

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
    campaigns: HashMap<u64, Briefed>,
    sweeping: Vec<Arc<Job>>,
    racing: Vec<Arc<Job>>,
    waiting: VecDeque<Arc<Job>>,
    report: Report,
}

struct Briefed {
    definition: Arc<Definition>,
    board: Option<Arc<Board>>,
    /// The terms and the lower bound that the coordinator knows of.
    shared: (usize, usize),
}

impl Floor {
    fn running(&self) -> impl Iterator<Item = &Arc<Job>> {
        self.sweeping.iter().chain(&self.racing)
    }

    /// Ends a lease that no thread has taken, and says whether there was one.
    fn drop_waiting(&mut self, lease: u64) -> bool {
        let place = self.waiting.iter().position(|job| job.lease.id == lease);
        self.report.ended.extend(place.and_then(|place| self.waiting.remove(place)).map(|_| lease));
        place.is_some()
    }

    /// Parks one sweep for each member of a race that has no core of its own.
    fn make_room_for_races(&self, threads: usize) {
        let room = threads.saturating_sub(self.racing.len());
        self.sweeping.iter().enumerate().for_each(|(place, job)| job.control.set_parked(place >= room));
    }

    fn collect_news(&mut self) {
        for (&campaign, Briefed { board, shared, .. }) in &mut self.campaigns {
            let Some(board) = board else { continue };
            let now = (board.terms().unwrap_or(usize::MAX), board.lower_bound());
            if now.0 < shared.0 || now.1 > shared.1 {
                let formula = board.best().filter(|_| now.0 < shared.0).as_ref().map(Answer::from);
                self.report.news.push(News { campaign, formula, lower_bound: now.1 as u64 });
                *shared = now;
            }
        }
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
            Body::Briefing(briefing) => brief(&mut floor, &briefing),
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
                    let _ = job.revoked.set(());
                    job.control.cancel();
                }
            }
            Body::Forget(campaign) => drop(floor.campaigns.remove(&campaign)),
            Body::News(news) => hear(&mut floor, &news),
            Body::Acknowledged(_) => {}
        }
        if floor.report != Report::default() {
            self.urgent.notify_one();
        }
    }

    fn take(self: &Arc<Self>, floor: &mut Floor, lease: Lease) {
        let briefed = floor.campaigns.get(&lease.campaign);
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
            self.execute(&job);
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

    fn execute(&self, job: &Job) {
        let contents: Arc<dyn Contents> = self.instances.clone();
        if job.lease.isolated {
            let mut child = Isolated::new(&self.child_command, job, contents);
            return each_run(job, |row, key| Some((child.run(row, key)?, None)));
        }
        let mut executor = Executor::new(job.definition.clone(), contents, job.control.clone(), job.board.clone());
        each_run(job, |row, key| {
            let finish = catch_unwind(AssertUnwindSafe(|| executor.run(row, key)));
            match finish.unwrap_or_else(|_| Some(failure("making the instance panicked".into()))) {
                // What stopped the run may also be what made it fail.
                Some(finish) if finish.status == Status::Failed && job.control.is_cancelled() => None,
                Some(finish) => {
                    let answer = finish.answer.as_ref().filter(|_| job.lease.race).and_then(Answer::new);
                    Some((Outcome::of(key, finish), answer))
                }
                None if job.lease.race && job.revoked.get().is_some() => {
                    let (cost, time) = executor.spent();
                    let loser = Outcome::new(key, Status::Unknown, cost);
                    Some((Outcome { reason: "stopped".into(), nanos: time.as_nanos() as u64, ..loser }, None))
                }
                None => None,
            }
        });
    }

    /// All that has happened since the last report. A `thorough` one also has the outcomes of unfinished leases.
    pub fn take_report(&self, thorough: bool) -> Report {
        let mut floor = self.floor();
        floor.collect_news();
        let mut report = std::mem::take(&mut floor.report);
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
        floor.campaigns.values_mut().for_each(|briefed| briefed.shared = (usize::MAX, 0));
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

#[inline]
fn each_run(job: &Job, mut run: impl FnMut(RowId, RunKey) -> Option<(Outcome, Option<Answer>)>) {
    let mut next = job.next(None);
    while let Some((row, key)) = next {
        next = run(row, key).and_then(|(outcome, answer)| job.next(Some((row, &outcome, answer))));
    }
}

fn brief(floor: &mut Floor, Briefing { campaign, definition }: &Briefing) {
    match Definition::from_json(definition) {
        Ok(definition) => {
            let known = floor.campaigns.remove(campaign).and_then(|known| known.board);
            let board = definition.minimizes().then(|| known.unwrap_or_default());
            floor
                .campaigns
                .insert(*campaign, Briefed { definition: definition.into(), board, shared: (usize::MAX, 0) });
        }
        Err(why) => {
            let reason = format!("version {} cannot read it: {why}", proto::VERSION);
            floor.report.refusals.push(Refusal { campaign: *campaign, reason });
        }
    }
}

fn hear(floor: &mut Floor, news: &News) {
    let Some(Briefed { board: Some(board), shared, .. }) = floor.campaigns.get_mut(&news.campaign) else { return };
    if let Some(formula) = news.formula.as_ref().and_then(Answer::formula) {
        board.offer(&formula);
        shared.0 = shared.0.min(formula.terms.len());
    }
    board.prove(news.lower_bound as usize);
    shared.1 = shared.1.max(news.lower_bound as usize);
}
