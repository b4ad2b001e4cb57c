//! A lease in a worker's hands. Its thread takes one run at a time, so that the rest can be given back at any moment.

use campaign::block::BlockWriter;
use campaign::{Definition, Outcome, RowId, RunKey};
use proto::v1::{Answer, Lease, Outcomes, Shortened};
use solvers::{Board, Control};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

pub struct Job {
    pub lease: Lease,
    pub definition: Arc<Definition>,
    pub board: Option<Arc<Board>>,
    pub control: Control,
    pub started: OnceLock<Instant>,
    revoked: AtomicBool,
    desk: Mutex<Desk>,
}

#[derive(Default)]
struct Desk {
    piece: usize,
    place_in_piece: u64,
    taken: u64,
    /// No run past this many is taken.
    limit: u64,
    finished: BlockWriter,
    answer: Option<Answer>,
}

impl Job {
    pub fn new(lease: Lease, definition: Arc<Definition>, board: Option<Arc<Board>>) -> Self {
        let desk = Mutex::new(Desk { limit: lease.runs(), ..Desk::default() });
        let (started, revoked) = (OnceLock::new(), AtomicBool::new(false));
        Self { lease, definition, board, control: Control::default(), started, revoked, desk }
    }

    /// Stops it at the coordinator's order.
    pub fn revoke(&self) {
        self.revoked.store(true, Ordering::Release);
        self.control.cancel();
    }

    /// Whether the coordinator, and not a shutdown, has stopped it.
    pub fn is_revoked(&self) -> bool {
        self.revoked.load(Ordering::Acquire)
    }

    /// Hands in the previous run, if there is one, and takes the next.
    #[inline]
    pub fn next(&self, previous: Option<(RowId, &Outcome, Option<Answer>)>) -> Option<(RowId, RunKey)> {
        let mut desk = self.desk.lock().unwrap();
        if let Some((row, outcome, answer)) = previous {
            desk.finished.push(row, outcome);
            desk.answer = answer;
        }
        // A member that loses before it has begun still starts, so that the race lists it.
        if desk.taken >= desk.limit || self.control.is_cancelled() && !self.lease.race {
            return None;
        }
        while desk.place_in_piece >= self.lease.pieces[desk.piece].span().count() {
            (desk.piece, desk.place_in_piece) = (desk.piece + 1, 0);
        }
        let piece = &self.lease.pieces[desk.piece];
        let key = piece.span().key(desk.place_in_piece);
        desk.place_in_piece += 1;
        desk.taken += 1;
        Some((piece.row(), key))
    }

    /// Gives up half of the runs that have not started, or all. The first run stays in any case.
    pub fn shorten(&self, all: bool) -> Shortened {
        let mut desk = self.desk.lock().unwrap();
        let started = desk.taken.max(1).min(desk.limit);
        desk.limit = started + if all { 0 } else { (desk.limit - started) / 2 };
        Shortened { lease: self.lease.id, runs: desk.limit, all_started: desk.limit == started }
    }

    pub fn has_unstarted_runs(&self) -> bool {
        let desk = self.desk.lock().unwrap();
        desk.taken.max(1) < desk.limit
    }

    /// The lease without what has been given up.
    pub fn kept(&self) -> Lease {
        let mut lease = self.lease.clone();
        lease.split_off(self.desk.lock().unwrap().limit);
        lease
    }

    pub fn take_outcomes(&self) -> Option<Outcomes> {
        let mut desk = self.desk.lock().unwrap();
        let blocks = Some(desk.finished.take()).filter(|blocks| !blocks.is_empty())?;
        Some(Outcomes { campaign: self.lease.campaign, blocks: blocks.into(), answer: desk.answer.take() })
    }
}
