//! The instances of `files` cells: fetched when a run first needs one, and then kept.

use campaign::{ContentId, Contents};
use problems::Instance;
use proto::v1::ContentRequest;
use proto::{Backoff, Connection};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use tokio::runtime::Handle;

/// Past this many encoded bytes, the instances that were used longest ago are dropped.
const MOST_KEPT_BYTES: usize = 1 << 30;

#[derive(Default)]
struct Slot {
    /// Locked during the fetch, so that other threads wait for it and do not fetch again.
    instance: Mutex<Option<Arc<Instance>>>,
    bytes: AtomicUsize,
}

pub struct Instances {
    runtime: Handle,
    connection: Mutex<Option<Connection>>,
    closed: AtomicBool,
    /// The most recently used comes last.
    slots: Mutex<VecDeque<(ContentId, Arc<Slot>)>>,
}

impl Instances {
    pub fn new() -> Self {
        Self { runtime: Handle::current(), connection: Mutex::default(), closed: false.into(), slots: Mutex::default() }
    }

    pub fn fetch_through(&self, connection: Connection) {
        *self.connection.lock().unwrap() = Some(connection);
    }

    /// Ends the fetches that wait for a connection.
    pub fn close(&self) {
        self.closed.store(true, Ordering::Relaxed);
    }

    fn slot(&self, content: ContentId) -> Arc<Slot> {
        let mut slots = self.slots.lock().unwrap();
        let known = slots.iter().rposition(|(id, _)| *id == content).and_then(|place| slots.remove(place));
        let slot = known.map(|(_, slot)| slot).unwrap_or_else(|| {
            let mut kept: usize = slots.iter().map(|(_, slot)| slot.bytes.load(Ordering::Relaxed)).sum();
            while let Some((_, oldest)) = slots.pop_front_if(|_| kept > MOST_KEPT_BYTES) {
                kept = kept.saturating_sub(oldest.bytes.load(Ordering::Relaxed));
            }
            Arc::default()
        });
        slots.push_back((content, slot.clone()));
        slot
    }

    fn fetch(&self, content: ContentId) -> Result<(Instance, usize), String> {
        let mut backoff = Backoff::default();
        while !self.closed.load(Ordering::Relaxed) {
            let Some(connection) = self.connection.lock().unwrap().clone() else { break };
            let fetch = self.runtime.spawn(async move {
                let chunks = connection.workers().fetch(ContentRequest::from(content)).await?.into_inner();
                proto::receive_instance(content, chunks).await
            });
            match self.runtime.block_on(fetch) {
                Ok(Ok(fetched)) => return Ok(fetched),
                Ok(Err(status)) if !proto::is_transient(&status) && status.code() != tonic::Code::Unauthenticated => {
                    return Err(proto::explain(&status));
                }
                _ => std::thread::sleep(backoff.pause()),
            }
        }
        Err("the worker is stopping".into())
    }
}

impl Contents for Instances {
    fn instance(&self, content: ContentId) -> Result<Arc<Instance>, String> {
        let slot = self.slot(content);
        let mut kept = slot.instance.lock().unwrap();
        if let Some(instance) = &*kept {
            return Ok(instance.clone());
        }
        let (instance, bytes) = self.fetch(content)?;
        slot.bytes.store(bytes, Ordering::Relaxed);
        Ok(kept.insert(Arc::new(instance)).clone())
    }
}
