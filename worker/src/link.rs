//! A worker's connection: it reconnects, reports, and keeps outcomes until they are acknowledged.

use crate::Config;
use crate::crew::Crew;
use proto::v1::{Hello, Order, Report, WorkerMessage, order, worker_message};
use proto::{Backoff, Connection};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, sleep, timeout};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status, Streaming};

const REPORT_INTERVAL: Duration = Duration::from_millis(500);
/// How often the members of a race are asked for better formulas.
const NEWS_INTERVAL: Duration = Duration::from_millis(20);
/// A refusal may pass while a new access file is being put in place.
const REFUSAL_PATIENCE: Duration = Duration::from_secs(2);
/// How long a stopping worker waits for its threads.
const THREADS_PATIENCE: Duration = Duration::from_millis(500);
/// How long it then waits for the acknowledgement of their outcomes.
const FAREWELL_PATIENCE: Duration = Duration::from_secs(3);

struct Stream {
    reports: mpsc::Sender<WorkerMessage>,
    orders: Streaming<Order>,
}

pub struct Link<'a> {
    config: &'a Config,
    crew: Arc<Crew>,
    stream: Option<Stream>,
    unacknowledged: VecDeque<Report>,
    sequence: u64,
    busy_at: Instant,
}

impl<'a> Link<'a> {
    pub fn new(config: &'a Config) -> Self {
        let crew = Crew::new(config.threads, config.child_command.clone());
        Self { config, crew, stream: None, unacknowledged: VecDeque::new(), sequence: 0, busy_at: Instant::now() }
    }

    /// Works until the worker has been idle for long enough, or is refused for good.
    pub async fn serve(&mut self) -> Result<(), String> {
        let (mut backoff, mut complaint, mut refused_since) = (Backoff::default(), String::new(), None);
        while !self.has_idled_out() {
            let failure = match self.connect().await {
                Ok(()) => {
                    tracing::info!(threads = self.config.threads, "connected to the coordinator");
                    (backoff, complaint, refused_since) = (Backoff::default(), String::new(), None);
                    match self.exchange().await {
                        Ok(()) => break,
                        Err(failure) => failure,
                    }
                }
                Err(failure) => failure,
            };
            self.stream = None;
            let explanation = proto::explain(&failure);
            if proto::is_transient(&failure) {
                refused_since = None;
            } else if failure.code() == Code::FailedPrecondition
                || refused_since.get_or_insert_with(Instant::now).elapsed() > REFUSAL_PATIENCE
            {
                return Err(explanation);
            }
            if explanation != complaint {
                tracing::info!("{explanation}; trying again");
                complaint = explanation;
            }
            sleep(backoff.pause()).await;
        }
        tracing::info!("idle for long enough; leaving");
        Ok(())
    }

    fn has_idled_out(&mut self) -> bool {
        if !self.crew.is_idle() || self.crew.has_outcomes() || !self.unacknowledged.is_empty() {
            self.busy_at = Instant::now();
            return false;
        }
        self.config.idle_exit.is_some_and(|patience| self.busy_at.elapsed() >= patience)
    }

    async fn connect(&mut self) -> Result<(), Status> {
        let connection = Connection::open(&(self.config.access)()?).await?;
        self.crew.instances.fetch_through(connection.clone());
        let (reports, outgoing) = mpsc::channel(16);
        let _ = reports.try_send(worker_message::Body::Hello(self.hello()).into());
        let orders = connection.workers().work(ReceiverStream::new(outgoing)).await?.into_inner();
        self.stream = Some(Stream { reports, orders });
        for report in self.unacknowledged.clone() {
            self.send(report).await?;
        }
        self.report(Report { ready: true, ..self.crew.take_report(true) }).await
    }

    fn hello(&self) -> Hello {
        Hello {
            host: rustix::system::uname().nodename().to_string_lossy().into(),
            pid: std::process::id(),
            threads: self.config.threads as u32,
            code_path: solvers::simd::path().unwrap_or_default().into(),
            version: proto::VERSION.into(),
            revisions: solvers::all().map(|solver| (solver.name.into(), solver.revision.into())).collect(),
            programs: solvers::sat::external::listed(),
            only_campaign: self.config.only_campaign.clone(),
            leases: self.crew.reintroduce(),
        }
    }

    /// Obeys and reports until the connection fails, or the worker has idled out.
    async fn exchange(&mut self) -> Result<(), Status> {
        let mut heartbeat = tokio::time::interval_at(tokio::time::Instant::now() + REPORT_INTERVAL, REPORT_INTERVAL);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let crew = self.crew.clone();
        while !self.has_idled_out() {
            let thorough = tokio::select! {
                order = self.receive() => {
                    crew.obey(order?);
                    continue;
                }
                () = crew.urgent.notified() => false,
                () = sleep(NEWS_INTERVAL), if crew.is_racing() => false,
                _ = heartbeat.tick() => true,
            };
            let report = crew.take_report(thorough);
            if thorough || report != Report::default() {
                self.report(report).await?;
            }
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<order::Body, Status> {
        loop {
            let order = self.stream.as_mut().ok_or_else(closed)?.orders.message().await?.ok_or_else(closed)?;
            if let Some(order::Body::Acknowledged(sequence)) = order.body {
                self.unacknowledged.retain(|report| report.sequence > sequence);
            }
            if let Some(body) = order.body {
                return Ok(body);
            }
        }
    }

    async fn report(&mut self, mut report: Report) -> Result<(), Status> {
        if !report.outcomes.is_empty() || report.leaving {
            self.sequence += 1;
            report.sequence = self.sequence;
            let outcomes = report.outcomes.clone();
            self.unacknowledged.push_back(Report { sequence: self.sequence, outcomes, ..Report::default() });
        }
        self.send(report).await
    }

    async fn send(&mut self, report: Report) -> Result<(), Status> {
        let reports = &self.stream.as_ref().ok_or_else(closed)?.reports;
        reports.send(worker_message::Body::Report(report).into()).await.map_err(|_| closed())
    }

    /// Stops every run, delivers what has finished, and returns the rest.
    pub async fn leave(mut self) {
        self.crew.dismiss();
        let _ = timeout(THREADS_PATIENCE, async {
            while !self.crew.is_idle() {
                self.crew.urgent.notified().await;
            }
        })
        .await;
        let _ = timeout(FAREWELL_PATIENCE, async {
            self.report(Report { leaving: true, ..self.crew.take_report(true) }).await?;
            while !self.unacknowledged.is_empty() {
                self.receive().await?;
            }
            Ok::<(), Status>(())
        })
        .await;
    }
}

fn closed() -> Status {
    Status::unavailable("the coordinator closed the connection")
}
