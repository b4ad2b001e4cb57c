//! Joins blocking readers and writers to gRPC streams, with a bounded buffer between.

use crate::engine::stopping;
use bytes::{Buf, Bytes};
use proto::CHUNK_BYTES;
use proto::v1::Chunk;
use std::io::{self, BufReader, Read, Write};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status, Streaming};

pub type Stream<T> = ReceiverStream<Result<T, Status>>;

/// Runs `work` off the threads that serve connections.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) if error.is_cancelled() => Err(stopping()),
        Err(error) => Err(Status::internal(format!("the request failed: {error}"))),
    }
}

/// Sends what is written to it as messages. A slow client slows the writer.
pub struct Outflow<T> {
    messages: mpsc::Sender<Result<T, Status>>,
    wrap: fn(Vec<u8>) -> T,
    pending: Vec<u8>,
}

impl<T> Outflow<T> {
    /// Sends a message after all that has been written.
    pub fn send(&mut self, message: T) -> io::Result<()> {
        self.flush()?;
        self.messages.blocking_send(Ok(message)).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl<T> Write for Outflow<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(CHUNK_BYTES - self.pending.len());
        self.pending.extend(&bytes[..taken]);
        if self.pending.len() == CHUNK_BYTES {
            self.flush()?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        let pending = std::mem::take(&mut self.pending);
        if pending.is_empty() { Ok(()) } else { self.send((self.wrap)(pending)) }
    }
}

/// The place for a stream's error. A stream that a stopping coordinator drops would look complete without one.
struct Ending<T>(Option<mpsc::OwnedPermit<Result<T, Status>>>);

impl<T> Ending<T> {
    fn settle(&mut self, result: Result<(), Status>) {
        if let (Some(place), Err(status)) = (self.0.take(), result) {
            place.send(Err(status));
        }
    }
}

impl<T> Drop for Ending<T> {
    fn drop(&mut self) {
        self.settle(Err(stopping()));
    }
}

/// A response with all that `write` writes, and then its error if it has one.
pub fn stream_out<T: Send + 'static>(
    wrap: fn(Vec<u8>) -> T,
    write: impl FnOnce(&mut Outflow<T>) -> Result<(), Status> + Send + 'static,
) -> Response<Stream<T>> {
    let (messages, stream) = mpsc::channel(5);
    let mut ending = Ending(messages.clone().try_reserve_owned().ok());
    let mut outflow = Outflow { messages, wrap, pending: Vec::new() };
    tokio::spawn(async move {
        let written = blocking(move || write(&mut outflow).and_then(|()| Ok(outflow.flush()?))).await;
        ending.settle(written);
    });
    Response::new(ReceiverStream::new(stream))
}

pub fn chunk(data: Vec<u8>) -> Chunk {
    Chunk { data }
}

/// Reads the chunks of a request, from a blocking thread.
pub struct Inflow {
    chunks: Streaming<Chunk>,
    runtime: Handle,
    pending: Bytes,
}

pub fn stream_in(chunks: Streaming<Chunk>) -> BufReader<Inflow> {
    BufReader::new(Inflow { chunks, runtime: Handle::current(), pending: Bytes::new() })
}

impl Read for Inflow {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.pending.is_empty() {
            let Some(chunk) = self.runtime.block_on(self.chunks.message()).map_err(io::Error::other)? else {
                return Ok(0);
            };
            self.pending = chunk.data.into();
        }
        (&mut self.pending).reader().read(into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::runtime::Builder;

    #[test]
    fn work_that_a_stopping_coordinator_drops_is_asked_for_again() {
        let stopped = Builder::new_current_thread().build().unwrap().handle().clone();
        Builder::new_current_thread().build().unwrap().block_on(async {
            let _on_stopped_runtime = stopped.enter();
            assert!(proto::is_transient(&blocking(|| Ok(())).await.unwrap_err()));
            let mut stream = stream_out(chunk, |_| Ok(())).into_inner().into_inner();
            assert!(proto::is_transient(&stream.recv().await.unwrap().unwrap_err()));
        });
    }
}
