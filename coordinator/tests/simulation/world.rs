//! The simulated clock, network and disk, and the checks of the promises.

use crate::campaigns::{Scenario, all_outcomes};
use crate::model_worker::ModelWorker;
use campaign::block::blocks;
use campaign::{Definition, Progress, Results, RowId, RunKey};
use coordinator::record::Record;
use coordinator::scheduler::{Commit, Effects, Event, Scheduler};
use problems::rng::Rng;
use proto::v1::order::Body;
use proto::v1::{Report, State};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

pub const ROUND: Duration = Duration::from_millis(50);
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(2);
const ROUNDS_WITH_FAULTS: u64 = 80;
/// After the faults, a campaign that takes longer than this is stuck.
const MOST_ROUNDS: u64 = 4000;

/// Chances in one round.
#[derive(Clone, Copy)]
pub struct Faults {
    pub of_a_worker: f64,
    pub of_the_coordinator: f64,
    pub of_delay: f64,
    /// Breaks the rule that the scheduler's caller must keep, to show that the checks can fail.
    pub hasty_acknowledgements: bool,
}

impl Faults {
    pub const NONE: Self =
        Self { of_a_worker: 0.0, of_the_coordinator: 0.0, of_delay: 0.0, hasty_acknowledgements: false };
    pub const FREQUENT: Self = Self { of_a_worker: 0.15, of_the_coordinator: 0.08, of_delay: 0.3, ..Self::NONE };
    pub const RARE: Self = Self { of_a_worker: 0.0004, of_the_coordinator: 0.02, of_delay: 0.1, ..Self::NONE };
}

/// A connection delivers in order, as TCP does; a message is lost only when the connection breaks.
#[derive(Default)]
struct Link {
    id: Option<u64>,
    up: VecDeque<Report>,
    down: VecDeque<Body>,
    /// Each report with the connection that carried it, to be delivered again later.
    sent: Vec<(u64, Report)>,
    frozen_for: u64,
}

pub struct Stored {
    pub record: Record,
    definition: Arc<Definition>,
    packs: Vec<Vec<u8>>,
    pub runs: HashSet<(RowId, RunKey)>,
    /// A cancelled campaign wants no outcomes, so it may acknowledge some without storing them.
    was_cancelled: bool,
}

pub struct World {
    pub workers: Vec<ModelWorker>,
    pub scheduler: Scheduler,
    pub disk: BTreeMap<u64, Stored>,
    pub now: Duration,
    /// Worker crashes, broken connections, half-open connections, freezes, repeats, restarts, pauses or cancels.
    pub injected: [u64; 7],
    rng: Rng,
    faults: Faults,
    links: Vec<Link>,
    /// The worker of each connection that was ever made.
    connections: Vec<usize>,
    writing: Option<Commit>,
    parsed: HashMap<Vec<u8>, Arc<Definition>>,
}

impl World {
    pub fn new(seed: u64, workers: usize, faults: Faults) -> Self {
        Self {
            workers: (0..workers)
                .map(|number| ModelWorker::new(if workers > 100 { 1 } else { 1 + number % 3 }))
                .collect(),
            scheduler: Scheduler::new(HEARTBEAT_TIMEOUT),
            disk: BTreeMap::new(),
            now: Duration::ZERO,
            injected: [0; 7],
            rng: Rng::new(seed),
            faults,
            links: (0..workers).map(|_| Link::default()).collect(),
            connections: Vec::new(),
            writing: None,
            parsed: HashMap::new(),
        }
    }

    /// Plays a scenario to its end, and checks that the disk then holds what an undisturbed run gives.
    pub fn play(&mut self, scenario: &Scenario) -> Result<(), String> {
        let mut submissions = scenario.submissions.iter().peekable();
        for round in 0..ROUNDS_WITH_FAULTS {
            if let Some((id, definition)) = submissions.next_if(|_| round % 10 == 2) {
                self.submit(*id, definition, 0)?;
            }
            self.round()?;
        }
        self.faults = Faults::NONE;
        self.settle()?;
        for (id, _) in &scenario.expected {
            if matches!(self.disk[id].record.state, State::Paused | State::Cancelled) {
                self.resume(*id);
            }
        }
        self.finish()?;
        for (id, expected) in &scenario.expected {
            let Stored { definition, packs, .. } = &self.disk[id];
            if all_outcomes(&Results::read(definition.clone(), Box::new(packs.clone())).unwrap()) != *expected {
                return Err(format!("campaign {id} differs from an undisturbed run"));
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), String> {
        for _ in 0..MOST_ROUNDS {
            if self.disk.values().all(|stored| stored.record.state == State::Done) {
                return Ok(());
            }
            self.round()?;
        }
        Err("a campaign never ends".into())
    }

    pub fn submit(&mut self, id: u64, definition: &Definition, priority: i32) -> Result<(), String> {
        self.settle()?;
        let (record, definition) =
            (Record { priority, ..Record::new(id, definition, self.now) }, Arc::new(definition.clone()));
        let new = Stored {
            record,
            definition: definition.clone(),
            packs: Vec::new(),
            runs: HashSet::new(),
            was_cancelled: false,
        };
        self.disk.entry(id).or_insert(new).definition = definition;
        self.resume(id);
        Ok(())
    }

    fn resume(&mut self, id: u64) {
        self.disk.entry(id).and_modify(|stored| stored.record.state = State::Running);
        self.open(id);
    }

    fn open(&mut self, id: u64) {
        let Stored { record, definition, packs, .. } = &self.disk[&id];
        let mut progress = Progress::new(definition.clone());
        packs.iter().flat_map(|pack| blocks(pack)).for_each(|block| progress.record(&block.unwrap(), false).unwrap());
        let effects = self.scheduler.open(record.clone(), progress, Default::default(), self.now);
        self.perform(effects);
    }

    pub fn step(&mut self, event: Event) {
        let effects = self.scheduler.step(self.now, event);
        self.perform(effects);
    }

    fn perform(&mut self, Effects { orders, dismissed }: Effects) {
        for (id, order) in orders {
            let link = &mut self.links[self.connections[id as usize]];
            link.down.extend(order.body.filter(|_| link.id == Some(id)));
        }
        for (id, _) in dismissed {
            self.links[self.connections[id as usize]].id.take_if(|current| *current == id);
        }
    }

    pub fn round(&mut self) -> Result<(), String> {
        self.now += ROUND;
        for worker in 0..self.workers.len() {
            if self.rng.chance(self.faults.of_a_worker) {
                self.disturb_worker(worker);
            }
            self.run_worker(worker)?;
        }
        self.step(Event::Tick);
        if self.rng.chance(self.faults.of_the_coordinator) {
            self.disturb_coordinator()?;
        }
        if !self.rng.chance(self.faults.of_delay) {
            self.finish_writing()?;
            let mut commit = self.scheduler.take_commit();
            if self.faults.hasty_acknowledgements {
                self.perform(Effects { orders: std::mem::take(&mut commit.acknowledgements), dismissed: Vec::new() });
            }
            self.writing = Some(commit);
        }
        Ok(())
    }

    fn run_worker(&mut self, number: usize) -> Result<(), String> {
        if self.links[number].frozen_for > 0 {
            self.links[number].frozen_for -= 1;
            return Ok(());
        }
        self.workers[number].work(ROUND);
        if self.links[number].id.is_none() && !self.rng.chance(self.faults.of_delay) {
            let ((hello, backlog), id) = (self.workers[number].connect(), self.connections.len() as u64);
            self.connections.push(number);
            let link = &mut self.links[number];
            (link.id, link.up, link.down) = (Some(id), backlog.into(), VecDeque::new());
            self.step(Event::Joined(id, Box::new(hello)));
        }
        let Some(id) = self.links[number].id else { return Ok(()) };
        let heartbeat_due = (self.now.as_millis() / ROUND.as_millis() + number as u128).is_multiple_of(10);
        self.links[number].up.extend(self.workers[number].take_report(heartbeat_due));
        while let Some(report) = self.links[number].up.pop_front_if(|_| !self.rng.chance(self.faults.of_delay)) {
            self.links[number].sent.push((id, report.clone()));
            self.step(Event::Reported(id, report));
        }
        while let Some(order) = self.links[number].down.pop_front_if(|_| !self.rng.chance(self.faults.of_delay)) {
            if let Body::Acknowledged(sequence) = order {
                let mut covered =
                    self.workers[number].unacknowledged.iter().filter(|report| report.sequence <= sequence);
                covered.try_for_each(|report| self.check_stored(report))?;
            }
            let parse = |json: &[u8]| Arc::new(Definition::from_json(json).unwrap());
            let mut cached = |json: &[u8]| self.parsed.entry(json.to_vec()).or_insert_with(|| parse(json)).clone();
            self.workers[number].obey(order, &mut cached);
        }
        Ok(())
    }

    fn check_stored(&self, report: &Report) -> Result<(), String> {
        for outcomes in &report.outcomes {
            let stored = &self.disk[&outcomes.campaign];
            let lost = blocks(&outcomes.blocks)
                .flatten()
                .any(|block| block.runs().keys().any(|key| !stored.runs.contains(&(block.row, key))));
            if lost && !stored.was_cancelled {
                return Err("an outcome was acknowledged, but not stored".into());
            }
        }
        Ok(())
    }

    fn disturb_worker(&mut self, number: usize) {
        let (kind, link) = (self.rng.below(5), &mut self.links[number]);
        self.injected[kind] += 1;
        match kind {
            0 | 1 => {
                let id = link.id.take();
                if kind == 0 {
                    link.sent.clear();
                    self.workers[number] = ModelWorker::new(self.workers[number].threads);
                }
                id.into_iter().for_each(|id| self.step(Event::Left(id)));
            }
            // The coordinator learns of it only from the silence.
            2 => link.id = None,
            3 => link.frozen_for = self.rng.below(60) as u64,
            _ => {
                let old = link.sent.get(self.rng.below(link.sent.len())).cloned();
                old.into_iter().for_each(|(id, report)| self.step(Event::Reported(id, report)));
            }
        }
    }

    fn disturb_coordinator(&mut self) -> Result<(), String> {
        let campaign = self.disk.keys().nth(self.rng.below(self.disk.len())).copied();
        match (self.rng.below(5), campaign) {
            (0, Some(id)) if self.workers.len() < 100 => {
                self.injected[6] += 1;
                let cancels = self.rng.coin();
                self.disk.entry(id).and_modify(|stored| stored.was_cancelled |= cancels);
                self.step(if cancels { Event::Cancelled(id) } else { Event::Paused(id) });
            }
            (1, Some(id)) => {
                self.settle()?;
                self.resume(id);
            }
            _ => self.restart()?,
        }
        Ok(())
    }

    /// The commit that was being written is on disk or is not; its acknowledgements are lost in any case.
    fn restart(&mut self) -> Result<(), String> {
        self.injected[5] += 1;
        self.links.iter_mut().for_each(|link| link.id = None);
        self.writing.take_if(|_| self.rng.coin());
        self.finish_writing()?;
        self.scheduler = Scheduler::new(HEARTBEAT_TIMEOUT);
        for record in self.disk.values().map(|stored| stored.record.clone()).collect::<Vec<_>>() {
            if record.state.has_ended() { self.scheduler.list(record) } else { self.open(record.id) }
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<(), String> {
        self.finish_writing()?;
        self.writing = Some(self.scheduler.take_commit());
        self.finish_writing()
    }

    fn finish_writing(&mut self) -> Result<(), String> {
        let Commit { changes, acknowledgements } = self.writing.take().unwrap_or_default();
        for change in changes {
            let stored = self.disk.get_mut(&change.record.id).unwrap();
            for block in blocks(&change.sound).chain(blocks(&change.failed)).map(Result::unwrap) {
                if !block.runs().keys().all(|key| stored.runs.insert((block.row, key))) {
                    return Err("a run is stored twice".into());
                }
            }
            if stored.runs.len() as u64 != change.record.done {
                return Err("the record does not count what is stored".into());
            }
            stored.packs.extend([change.sound, change.failed]);
            stored.record = change.record;
        }
        self.perform(Effects { orders: acknowledgements, dismissed: Vec::new() });
        self.step(Event::Committed);
        Ok(())
    }
}
