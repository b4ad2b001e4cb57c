//! What the scheduler knows of a connected worker.

use super::active::Active;
use super::rate::Rate;
use crate::record::CampaignId;
use proto::v1::{Hello, Lease};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::time::Duration;

/// Names one connection of a worker.
pub type WorkerId = u64;

pub struct Worker {
    pub hello: Hello,
    /// It has delivered its backlog, and is not leaving.
    pub takes_leases: bool,
    pub leaving: bool,
    pub leases: BTreeMap<u64, Held>,
    pub last_lease: u64,
    /// For each campaign that it knows, how many of its grids.
    pub briefed: FxHashMap<CampaignId, usize>,
    pub refused: FxHashMap<CampaignId, String>,
    pub last_heard: Duration,
    pub runs_done: u64,
    pub rate: Rate,
}

pub struct Held {
    pub lease: Lease,
    pub stage: Stage,
}

/// What can still be asked of a lease.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It may have runs that have not started.
    Open,
    /// The answer to a recall is on its way.
    Recalled,
    AllStarted,
    Revoked,
}

impl Worker {
    pub fn new(hello: Hello, now: Duration) -> Self {
        Self {
            hello,
            takes_leases: false,
            leaving: false,
            leases: BTreeMap::new(),
            last_lease: 0,
            briefed: FxHashMap::default(),
            refused: FxHashMap::default(),
            last_heard: now,
            runs_done: 0,
            rate: Rate::new(now),
        }
    }

    pub fn threads(&self) -> usize {
        self.hello.threads as usize
    }

    pub fn race_leases(&self) -> usize {
        self.leases.values().filter(|held| held.lease.race).count()
    }

    pub fn sweep_leases(&self) -> usize {
        self.leases.len() - self.race_leases()
    }

    pub fn idle_threads(&self) -> usize {
        if self.takes_leases { self.threads().saturating_sub(self.leases.len()) } else { 0 }
    }

    /// Whether it may be given runs of `campaign`, if it meets their needs.
    pub fn serves(&self, campaign: &Active) -> bool {
        self.takes_leases
            && self.hello.only_campaign.as_ref().is_none_or(|only| *only == campaign.record.name)
            && !self.refused.contains_key(&campaign.record.id)
    }
}
