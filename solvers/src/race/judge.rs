//! When the outcomes of its runs settle a race.

use super::Plan;
use crate::{Finish, Status};

/// How a race has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// This entry decided the instance.
    Won(usize),
    /// Every part was searched in vain, so the instance is insoluble.
    PartsExhausted,
    /// Every entry has ended, and nothing is proved.
    Undecided,
}

/// Follows the outcomes of a plan's entries, in any order.
#[derive(Clone, Debug)]
pub struct Judge {
    /// For each entry that has not ended, whether it is a part.
    running: Vec<Option<bool>>,
    entries_left: usize,
    parts_left: usize,
    ruling: Option<Ruling>,
}

impl Judge {
    /// A judge that has seen no outcome of `plan`.
    pub fn new(plan: &Plan) -> Self {
        let running: Vec<_> = plan.entries.iter().map(|entry| Some(entry.is_part)).collect();
        let parts_left = plan.entries.iter().filter(|entry| entry.is_part).count();
        Self { entries_left: running.len(), parts_left, running, ruling: None }
    }

    /// Takes the status and reason of a [`Finish`] of `entry`, and gives the ruling once there is one.
    /// Only an entry's first outcome counts, and a ruling never changes.
    pub fn record(&mut self, entry: usize, status: Status, reason: &str) -> Option<Ruling> {
        if let (None, Some(is_part)) = (self.ruling, self.running.get_mut(entry).and_then(Option::take)) {
            let exhausted = is_part && status == Status::Unknown && reason == Finish::EXHAUSTED;
            self.entries_left -= 1;
            self.parts_left -= usize::from(exhausted);
            self.ruling = if status.is_decided() {
                Some(Ruling::Won(entry))
            } else if exhausted && self.parts_left == 0 {
                Some(Ruling::PartsExhausted)
            } else {
                (self.entries_left == 0).then_some(Ruling::Undecided)
            };
        }
        self.ruling
    }
}
