//! Streams from a coordinator. One that breaks is asked for again, and goes on where it stopped.

use super::Session;
use proto::CampaignsClient;
use std::io::{self, Write};
use tonic::{Response, Status, Streaming};

impl Session {
    /// Writes the bytes of the stream that `request` opens, and returns its notes. `unpack` takes both from a message.
    pub(super) fn download<T>(
        &self,
        mut request: impl AsyncFnMut(CampaignsClient) -> Result<Response<Streaming<T>>, Status>,
        unpack: fn(T) -> (Vec<u8>, Vec<String>),
        out: impl Write,
    ) -> anyhow::Result<Vec<String>> {
        let mut out = Resumable { out, written: Prefix::default(), received: Prefix::default() };
        let downloaded = self.call(async |client| {
            let (mut messages, mut all_notes) = (request(client).await?.into_inner(), Vec::new());
            out.received = Prefix::default();
            while let Some((bytes, notes)) = messages.message().await?.map(unpack) {
                all_notes.extend(notes);
                if let Err(error) = out.write(&bytes)? {
                    return Ok(Err(error));
                }
            }
            out.check_caught_up().map(|()| Ok(all_notes))
        })?;
        Ok(downloaded?)
    }
}

/// The start of a stream, known by its length and checksum.
#[derive(Clone, Default)]
struct Prefix {
    length: usize,
    checksum: crc32fast::Hasher,
}

impl Prefix {
    fn extend(&mut self, bytes: &[u8]) {
        self.length += bytes.len();
        self.checksum.update(bytes);
    }

    fn is_like(&self, other: &Self) -> bool {
        self.length == other.length && self.checksum.clone().finalize() == other.checksum.clone().finalize()
    }
}

/// Writes a stream that may be sent again from its start, by passing over what is already written.
struct Resumable<W> {
    out: W,
    written: Prefix,
    received: Prefix,
}

impl<W: Write> Resumable<W> {
    /// The inner error is that of the output, which no repetition would mend.
    fn write(&mut self, bytes: &[u8]) -> Result<io::Result<()>, Status> {
        let (old, new) = bytes.split_at(bytes.len().min(self.written.length - self.received.length));
        self.received.extend(old);
        if !new.is_empty() {
            self.check_caught_up()?;
            self.written.extend(new);
            self.received = self.written.clone();
        }
        Ok(self.out.write_all(new))
    }

    fn check_caught_up(&self) -> Result<(), Status> {
        let changed = "the connection broke and the campaign has changed since, so the output is incomplete; ask again";
        if self.received.is_like(&self.written) { Ok(()) } else { Err(Status::aborted(changed)) }
    }
}
