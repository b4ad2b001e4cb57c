//! The service that workers call.

use super::Service;
use super::pipe::Stream;
use crate::engine::Message;
use crate::scheduler::Event;
use proto::v1::worker_message::Body;
use proto::v1::workers_server::Workers;
use proto::v1::{Chunk, ContentRequest, Order, WorkerMessage};
use std::sync::atomic::Ordering;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};

const MOST_THREADS: u32 = 4096;
/// Room for every order that a worker can have outstanding, many times over.
const OUTBOX_ORDERS: usize = 1 << 16;

#[tonic::async_trait]
impl Workers for Service {
    type WorkStream = Stream<Order>;
    type FetchStream = Stream<Chunk>;

    async fn work(&self, request: Request<Streaming<WorkerMessage>>) -> Result<Response<Stream<Order>>, Status> {
        let mut messages = request.into_inner();
        let hello = match messages.message().await?.and_then(|message| message.body) {
            Some(Body::Hello(hello)) if (1..=MOST_THREADS).contains(&hello.threads) => hello,
            _ => return Err(Status::invalid_argument("a worker starts with a Hello of 1 to 4,096 threads")),
        };
        let (id, engine) = (self.connections.fetch_add(1, Ordering::Relaxed), self.engine.clone());
        tracing::info!(worker = id, host = hello.host, threads = hello.threads, "a worker joined");
        let (outbox, orders) = mpsc::channel(OUTBOX_ORDERS);
        // A task of its own, so that a call that is dropped cannot part `Joined` from `Left`.
        tokio::spawn(async move {
            engine.send(Message::Joined(id, Box::new(hello), outbox)).await?;
            while let Ok(Some(WorkerMessage { body: Some(Body::Report(report)) })) = messages.message().await {
                engine.send(Message::Event(Event::Reported(id, report))).await?;
            }
            tracing::info!(worker = id, "a worker left");
            engine.send(Message::Event(Event::Left(id))).await
        });
        Ok(Response::new(ReceiverStream::new(orders)))
    }

    async fn fetch(&self, request: Request<ContentRequest>) -> Result<Response<Stream<Chunk>>, Status> {
        tracing::debug!(content = %request.get_ref().id()?, "a worker fetches an instance");
        self.send_instance(request.get_ref())
    }
}
