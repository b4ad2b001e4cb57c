//! What the first run on each instance of a row found, in two bits an instance.

use crate::Outcome;
use solvers::Status;

#[derive(Clone, Debug, Default)]
pub struct Verdicts {
    codes: Vec<u8>,
    /// The instances from 0 that all have a verdict.
    unbroken: u32,
}

const NONE: u8 = 0;

impl Verdicts {
    /// Keeps the outcome's status, if it is the first one heard of run 0.
    pub fn note(&mut self, outcome: &Outcome) {
        let instance = outcome.key.instance as usize;
        if outcome.key.run == 0 && self.code(outcome.key.instance) == NONE {
            self.codes.resize(self.codes.len().max(instance / 4 + 1), NONE);
            self.codes[instance / 4] |= (outcome.status.min(Status::Unknown) as u8 + 1) << (instance % 4 * 2);
            while self.code(self.unbroken) != NONE {
                self.unbroken += 1;
            }
        }
    }

    /// The number of the first instance without a verdict.
    pub fn unbroken(&self) -> u32 {
        self.unbroken
    }

    /// The verdict on an instance before [`Verdicts::unbroken`]. A failed run counts as unknown.
    pub fn status(&self, instance: u32) -> Status {
        Status::ALL[usize::from(self.code(instance)) - 1]
    }

    fn code(&self, instance: u32) -> u8 {
        self.codes.get(instance as usize / 4).map_or(NONE, |codes| codes >> (instance % 4 * 2) & 3)
    }
}
