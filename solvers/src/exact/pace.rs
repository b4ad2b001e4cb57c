//! Shares the steps of a run between the main search and the side searches.
//!
//! The main search reports its steps here. Every so often the side searches get their turn, in proportion.

use super::columns::Columns;
use super::outlook::Outlook;
use super::share::Share;
use super::sides::Sides;
use super::swaps::Swaps;
use crate::{Budget, Stop};
use problems::{Examples, Formula};

/// The steps of the main search before the first turn. The smallest instances end sooner.
const FIRST_TURN: u64 = 200;

/// Why the main search ended without an answer of its own.
#[derive(Debug)]
pub enum Halt {
    Stop(Stop),
    /// Another search found this formula, or there is a proof for the whole instance that it has none.
    Decided(Option<Formula>),
    /// The instance does not suit the method.
    GaveUp,
}

impl Halt {
    pub const INSOLUBLE: Self = Self::Decided(None);
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

/// One run's question, its budget and its side searches.
pub struct Pace<'a> {
    pub examples: &'a Examples,
    pub negatives: &'a Columns,
    pub k: usize,
    pub share: Share,
    pub swaps: &'a mut Swaps,
    pub outlook: &'a mut Outlook,
    pub budget: &'a mut Budget,
    /// The steps of the main search alone.
    steps: u64,
    next_turn: u64,
    sides: Option<Box<Sides>>,
}

impl<'a> Pace<'a> {
    pub fn new(
        examples: &'a Examples,
        negatives: &'a Columns,
        k: usize,
        share: Share,
        swaps: &'a mut Swaps,
        outlook: &'a mut Outlook,
        budget: &'a mut Budget,
    ) -> Self {
        Self { examples, negatives, k, share, swaps, outlook, budget, steps: 0, next_turn: FIRST_TURN, sides: None }
    }

    /// The steps of the main search so far.
    #[inline(always)]
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Charges steps that the main search is about to take.
    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.steps += steps as u64;
        if self.steps >= self.next_turn {
            self.take_turns()?;
        }
        self.budget.spend_many(steps as u64)?;
        Ok(())
    }

    /// Does `work` without charging it, and gives its steps for [`Pace::spend_shared`].
    pub fn measure<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<(T, u64), Halt> {
        let (budget, steps, next_turn) = (self.budget.clone(), self.steps, self.next_turn);
        self.budget.restore(u64::MAX);
        self.next_turn = u64::MAX;
        let result = work(self).map(|result| (result, self.steps - steps));
        (*self.budget, self.steps, self.next_turn) = (budget, steps, next_turn);
        result
    }

    /// Charges work that the parts do once for all. Only a fraction counts as this part's own main search.
    pub fn spend_shared(&mut self, steps: u64) -> Result<(), Halt> {
        let own = steps / self.share.parts().div_ceil(4);
        self.budget.spend_many(steps - own)?;
        self.spend(own as usize)
    }

    /// Leaves all steps to the side searches, until one of them ends the run.
    pub fn retire(&mut self) -> Halt {
        let mut sides = self.sides.take().unwrap_or_default();
        sides.take_over(self);
        (self.sides, self.steps) = (Some(sides), 0);
        loop {
            if let Err(halt) = self.take_turns() {
                return halt;
            }
            self.steps = self.next_turn;
        }
    }

    #[cold]
    fn take_turns(&mut self) -> Result<(), Halt> {
        self.next_turn = self.steps + FIRST_TURN + self.steps / 8;
        let mut sides = self.sides.take().unwrap_or_else(|| Box::new(Sides::beside_main(self)));
        sides.take_turns(self)?;
        self.sides = Some(sides);
        Ok(())
    }
}
