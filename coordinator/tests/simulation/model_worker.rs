//! A worker that keeps to the protocol, and takes as much simulated time for a run as its outcome says.

use crate::campaigns::outcome;
use campaign::block::BlockWriter;
use campaign::{Definition, Outcome, RowId};
use proto::v1::order::Body;
use proto::v1::{Hello, Lease, Outcomes, Recall, Report, Shortened};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

pub struct Task {
    pub lease: Lease,
    definition: Arc<Definition>,
    finished: u64,
    nanos_spent: u64,
}

impl Task {
    fn current(&self) -> Option<(RowId, Outcome)> {
        let mut runs = self.lease.pieces.iter().flat_map(|piece| piece.span().keys().map(|key| (piece.row(), key)));
        runs.nth(self.finished as usize).map(|(row, key)| (row, outcome(&self.definition, row, key)))
    }

    pub fn unstarted(&self) -> u64 {
        self.lease.runs().saturating_sub(self.finished + 1)
    }
}

#[derive(Default)]
pub struct ModelWorker {
    pub threads: usize,
    /// The first `threads` of them are running.
    pub tasks: VecDeque<Task>,
    pub unacknowledged: Vec<Report>,
    pub runs_executed: u64,
    definitions: HashMap<u64, Arc<Definition>>,
    report: Report,
    sequence: u64,
}

impl ModelWorker {
    pub fn new(threads: usize) -> Self {
        Self { threads, ..Self::default() }
    }

    /// Its greeting, and the reports with which it starts a connection.
    pub fn connect(&mut self) -> (Hello, Vec<Report>) {
        let revision = solvers::Solver::named("partition").unwrap().revision;
        let revisions = [("partition", revision), ("exact", solvers::Solver::named("exact").unwrap().revision)];
        let hello = Hello {
            threads: self.threads as u32,
            revisions: revisions.map(|(name, revision)| (name.into(), revision.into())).into(),
            leases: self.tasks.iter().map(|task| task.lease.clone()).collect(),
            ..Hello::default()
        };
        self.report = Report { outcomes: std::mem::take(&mut self.report.outcomes), ready: true, ..Report::default() };
        (hello, self.unacknowledged.clone())
    }

    pub fn obey(&mut self, order: Body, parse: &mut impl FnMut(&[u8]) -> Arc<Definition>) {
        let place = |lease| self.tasks.iter().position(|task| task.lease.id == lease);
        match order {
            Body::Briefing(briefing) => drop(self.definitions.insert(briefing.campaign, parse(&briefing.definition))),
            Body::Lease(lease) => {
                assert!(place(lease.id).is_none(), "a lease's id was used twice");
                let definition = self.definitions[&lease.campaign].clone();
                self.tasks.push_back(Task { lease, definition, finished: 0, nanos_spent: 0 });
            }
            Body::Acknowledged(sequence) => self.unacknowledged.retain(|report| report.sequence > sequence),
            Body::Recall(Recall { lease, all }) => match place(lease) {
                Some(running) if running < self.threads => {
                    let task = &mut self.tasks[running];
                    let kept = if all { 0 } else { task.unstarted() / 2 };
                    task.lease.split_off(task.finished + 1 + kept);
                    self.report.shortened.push(Shortened { lease, runs: task.lease.runs(), all_started: kept == 0 });
                }
                waiting => self.end(waiting),
            },
            Body::Revoke(lease) => self.end(place(lease)),
            Body::Forget(campaign) => drop(self.definitions.remove(&campaign)),
            Body::News(_) => {}
        }
    }

    fn end(&mut self, place: Option<usize>) {
        self.report.ended.extend(place.and_then(|place| self.tasks.remove(place)).map(|task| task.lease.id));
    }

    pub fn work(&mut self, time: Duration) {
        for place in (0..self.tasks.len().min(self.threads)).rev() {
            let (task, mut finished) = (&mut self.tasks[place], BlockWriter::default());
            task.nanos_spent += time.as_nanos() as u64;
            while let Some((row, outcome)) = task.current().filter(|(_, outcome)| outcome.nanos <= task.nanos_spent) {
                finished.push(row, &outcome);
                (task.finished, task.nanos_spent) = (task.finished + 1, task.nanos_spent - outcome.nanos);
                self.runs_executed += 1;
            }
            if finished.size() > 0 {
                let (campaign, blocks) = (task.lease.campaign, finished.take().into());
                self.report.outcomes.push(Outcomes { campaign, blocks, answer: None });
            }
            let is_finished = task.finished == task.lease.runs();
            self.end(is_finished.then_some(place));
        }
    }

    pub fn take_report(&mut self, heartbeat_due: bool) -> Option<Report> {
        let mut report =
            Some(std::mem::take(&mut self.report)).filter(|it| heartbeat_due || *it != Report::default())?;
        if !report.outcomes.is_empty() {
            self.sequence += 1;
            report.sequence = self.sequence;
            self.unacknowledged.push(Report {
                sequence: self.sequence,
                outcomes: report.outcomes.clone(),
                ..Report::default()
            });
        }
        Some(report)
    }
}
