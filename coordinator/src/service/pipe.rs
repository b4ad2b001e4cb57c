//! Joins blocking readers and writers to gRPC streams, with a bounded buffer between.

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
    tokio::task::spawn_blocking(work).await.map_err(|error| Status::internal(format!("the request failed: {error}")))?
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

/// A response with all that `write` writes, and then its error if it has one.
pub fn stream_out<T: Send + 'static>(
    wrap: fn(Vec<u8>) -> T,
    write: impl FnOnce(&mut Outflow<T>) -> Result<(), Status> + Send + 'static,
) -> Response<Stream<T>> {
    let (messages, stream) = mpsc::channel(4);
    let mut outflow = Outflow { messages: messages.clone(), wrap, pending: Vec::new() };
    tokio::spawn(async move {
        if let Err(status) = blocking(move || write(&mut outflow).and_then(|()| Ok(outflow.flush()?))).await {
            let _ = messages.send(Err(status)).await;
        }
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
