//! The one thread that owns the scheduler, and the one that writes: persist first, acknowledge afterwards.

use crate::scheduler::{Change, Effects, Event, Scheduler, WorkerId};
use crate::store::{Store, StoreError};
use proto::v1::{Hello, Order};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::mpsc as sync_mpsc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};
use tokio::sync::{mpsc, oneshot, watch};
use tonic::Status;

/// Outcomes are committed this often, unless someone is waiting.
pub const TICK: Duration = Duration::from_millis(50);
/// When the engine falls this far behind, workers' streams stop being read.
const INBOX_MESSAGES: usize = 512;

pub type Outbox = mpsc::Sender<Result<Order, Status>>;

/// A reply that waits until all that came before it is on disk.
type Reply = Box<dyn FnOnce() + Send>;
type Call = Box<dyn FnOnce(&mut Engine) -> Reply + Send>;

pub enum Message {
    Joined(WorkerId, Box<Hello>, Outbox),
    Event(Event),
    Call(Call),
    Written,
    Stop,
}

/// How the rest of the program reaches the engine.
#[derive(Clone)]
pub struct Handle {
    inbox: mpsc::Sender<Message>,
    /// Changes when a campaign's state or a race's result is on disk.
    pub news: watch::Receiver<()>,
}

pub fn stopping() -> Status {
    Status::unavailable("the coordinator is stopping")
}

impl Handle {
    pub async fn send(&self, message: Message) -> Result<(), Status> {
        self.inbox.send(message).await.map_err(|_| stopping())
    }

    /// Runs `call` on the engine's thread, and returns once its effects are on disk.
    pub async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Engine) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let (reply, result) = oneshot::channel();
        let call = |engine: &mut Engine| -> Reply {
            let value = call(engine);
            Box::new(move || drop(reply.send(value)))
        };
        self.send(Message::Call(Box::new(call))).await?;
        result.await.map_err(|_| stopping())?
    }

    /// Waits until the engine has stopped.
    pub async fn stopped(&self) {
        self.inbox.closed().await;
    }
}

/// What follows a commit that is being written.
struct InFlight {
    acknowledgements: Vec<(WorkerId, Order)>,
    replies: Vec<Reply>,
    has_news: bool,
}

pub struct Engine {
    pub scheduler: Scheduler,
    pub store: Arc<Store>,
    outboxes: FxHashMap<WorkerId, Outbox>,
    to_writer: sync_mpsc::Sender<Vec<Change>>,
    from_writer: sync_mpsc::Receiver<Result<(), StoreError>>,
    in_flight: Option<InFlight>,
    replies: Vec<Reply>,
    news: watch::Sender<()>,
    /// Once a write has failed, memory is ahead of the disk and nothing more may be acknowledged.
    failure: Option<StoreError>,
    clock: (Duration, Instant),
}

impl Engine {
    /// Loads the store's campaigns and starts both threads. The engine's ends with the error that stopped it.
    pub fn start(
        store: Arc<Store>,
        heartbeat_timeout: Duration,
    ) -> Result<(Handle, JoinHandle<Result<(), StoreError>>), StoreError> {
        let (inbox, messages) = mpsc::channel(INBOX_MESSAGES);
        let ((to_writer, commits), (written, from_writer)) = (sync_mpsc::channel(), sync_mpsc::channel());
        let (news, news_receiver) = watch::channel(());
        let mut engine = Self {
            scheduler: Scheduler::new(heartbeat_timeout),
            store: store.clone(),
            outboxes: FxHashMap::default(),
            to_writer,
            from_writer,
            in_flight: None,
            replies: Vec::new(),
            news,
            failure: None,
            clock: (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now()),
        };
        store.records().into_iter().try_for_each(|record| engine.admit(record))?;

        let wake = inbox.clone();
        let writer = std::thread::Builder::new().name("writer".into()).spawn(move || {
            for changes in commits {
                let _ = written.send(store.commit(changes));
                // A full inbox wakes the engine anyway.
                let _ = wake.try_send(Message::Written);
            }
        })?;
        let thread = std::thread::Builder::new().name("scheduler".into()).spawn(move || {
            let result = engine.serve(messages);
            let _ = writer.join();
            result
        })?;
        Ok((Handle { inbox, news: news_receiver }, thread))
    }

    /// The time since 1970, on a clock that never goes back.
    pub fn now(&self) -> Duration {
        self.clock.0 + self.clock.1.elapsed()
    }

    fn serve(mut self, mut messages: mpsc::Receiver<Message>) -> Result<(), StoreError> {
        let mut commit_due = false;
        while let Some(message) = self.failure.is_none().then(|| messages.blocking_recv()).flatten() {
            match message {
                Message::Joined(id, hello, outbox) => {
                    self.outboxes.insert(id, outbox);
                    self.step(Event::Joined(id, hello));
                }
                Message::Event(event) => {
                    commit_due |=
                        matches!(&event, Event::Tick) || matches!(&event, Event::Reported(_, it) if it.leaving);
                    if let Event::Left(id) = event {
                        self.outboxes.remove(&id);
                    }
                    self.step(event);
                }
                Message::Call(call) => {
                    let reply = call(&mut self);
                    self.replies.push(reply);
                }
                Message::Written => {}
                Message::Stop => break,
            }
            if let Ok(result) = self.from_writer.try_recv() {
                self.finish_commit(result);
            }
            if self.in_flight.is_none() && (commit_due || !self.replies.is_empty() || self.scheduler.has_news()) {
                commit_due = false;
                self.start_commit();
            }
        }
        let _ = self.settle();
        self.failure.map_or(Ok(()), Err)
    }

    pub fn step(&mut self, event: Event) {
        let effects = self.scheduler.step(self.now(), event);
        self.perform(effects);
    }

    pub fn perform(&mut self, Effects { orders, dismissed }: Effects) {
        for (id, order) in orders {
            if self.outboxes.get(&id).is_some_and(|outbox| outbox.try_send(Ok(order)).is_err()) {
                // It has stopped reading. With an order missing, its connection cannot go on.
                self.outboxes.remove(&id);
                self.step(Event::Left(id));
            }
        }
        for (id, reason) in dismissed {
            tracing::warn!(worker = id, "dropped a worker, because {reason}");
            if let Some(outbox) = self.outboxes.remove(&id) {
                let _ =
                    outbox.try_send(Err(Status::unavailable(format!("the coordinator dropped it, because {reason}"))));
            }
        }
    }

    fn start_commit(&mut self) {
        if self.failure.is_some() {
            return;
        }
        let has_news = self.scheduler.has_news();
        let commit = self.scheduler.take_commit();
        let replies = std::mem::take(&mut self.replies);
        self.in_flight = Some(InFlight { acknowledgements: commit.acknowledgements, replies, has_news });
        if commit.changes.is_empty() {
            self.finish_commit(Ok(()));
        } else if self.to_writer.send(commit.changes).is_err() {
            self.finish_commit(Err(writer_gone()));
        }
    }

    fn finish_commit(&mut self, result: Result<(), StoreError>) {
        match (self.in_flight.take(), result) {
            (_, Err(error)) => self.failure = Some(error),
            (Some(InFlight { acknowledgements, replies, has_news }), Ok(())) => {
                self.perform(Effects { orders: acknowledgements, dismissed: Vec::new() });
                self.step(Event::Committed);
                replies.into_iter().for_each(|reply| reply());
                self.news.send_if_modified(|()| has_news);
            }
            (None, Ok(())) => {}
        }
    }

    /// Waits until the store has everything that the scheduler knows.
    pub fn settle(&mut self) -> Result<(), Status> {
        self.await_commit();
        self.start_commit();
        self.await_commit();
        self.failure.as_ref().map_or(Ok(()), |failure| Err(Status::unavailable(failure.to_string())))
    }

    fn await_commit(&mut self) {
        if self.in_flight.is_some() {
            self.finish_commit(self.from_writer.recv().unwrap_or_else(|_| Err(writer_gone())));
        }
    }
}

fn writer_gone() -> StoreError {
    StoreError::Io(std::io::Error::other("the thread that writes has stopped"))
}
