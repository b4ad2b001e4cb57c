//! Terms that cover no negative, and the bookkeeping of which positives they cover.

use super::lines::Line;
use super::space::Space;
use problems::Formula;

/// A partial cover of the positives.
pub struct Cover<'a> {
    space: &'a Space,
    /// The terms by their number. A number is free again once its term is removed.
    slots: Vec<Slot>,
    /// The numbers in use.
    used: Vec<usize>,
    free: Vec<usize>,
    /// For each positive, the terms that cover it.
    owners: Vec<Owners>,
    uncovered: Vec<u32>,
    /// Where each uncovered positive stands in `uncovered`.
    places: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Owners {
    count: u32,
    /// The exclusive or of their numbers, which names a sole owner.
    numbers: u32,
}

#[derive(Default)]
struct Slot {
    term: Vec<Line>,
    covered: Vec<u32>,
    /// Nothing if it must be worked out again.
    share: Option<Share>,
}

/// The positives that only one term covers, and the least general term that covers them.
pub struct Share {
    pub positives: Vec<u32>,
    pub hull: Vec<Line>,
}

impl<'a> Cover<'a> {
    /// No term yet.
    pub fn new(space: &'a Space) -> Self {
        let uncovered = Vec::from_iter(0..space.positives.len() as u32);
        let (owners, places) = (vec![Owners::default(); uncovered.len()], uncovered.clone());
        Self { space, slots: Vec::new(), used: Vec::new(), free: Vec::new(), owners, uncovered, places }
    }

    /// The terms of `formula` that cover no negative. An error from `poll` ends the work.
    pub fn of<E>(space: &'a Space, formula: &Formula, mut poll: impl FnMut() -> Result<(), E>) -> Result<Self, E> {
        let mut cover = Self::new(space);
        for term in formula.terms.iter().map(|term| space.set_of(term)) {
            poll()?;
            if space.counterexample(&term).is_none() {
                cover.add(term);
            }
        }
        Ok(cover)
    }

    /// The numbers of the terms.
    pub fn numbers(&self) -> &[usize] {
        &self.used
    }

    pub fn uncovered(&self) -> &[u32] {
        &self.uncovered
    }

    /// How many terms cover a positive.
    pub fn depth(&self, positive: u32) -> u32 {
        self.owners[positive as usize].count
    }

    pub fn term(&self, number: usize) -> &[Line] {
        &self.slots[number].term
    }

    pub fn share(&mut self, number: usize) -> &Share {
        let Slot { covered, share, .. } = &mut self.slots[number];
        share.get_or_insert_with(|| {
            let positives = Vec::from_iter(covered.iter().copied().filter(|&it| self.owners[it as usize].count == 1));
            Share { hull: self.space.positives.hull(positives.iter().copied()), positives }
        })
    }

    /// Adds a term, and returns its number.
    pub fn add(&mut self, term: Vec<Line>) -> usize {
        let number = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() - 1
        });
        let covered = self.space.covered(&term);
        for &positive in &covered {
            let Owners { count, numbers } = self.owners[positive as usize];
            if count == 0 {
                let place = self.places[positive as usize];
                self.places[self.uncovered[self.uncovered.len() - 1] as usize] = place;
                self.uncovered.swap_remove(place as usize);
            } else if count == 1 {
                self.slots[numbers as usize].share = None;
            }
            self.owners[positive as usize] = Owners { count: count + 1, numbers: numbers ^ number as u32 };
        }
        self.slots[number] = Slot { term, covered, share: None };
        self.used.push(number);
        number
    }

    pub fn remove(&mut self, number: usize) {
        for positive in std::mem::take(&mut self.slots[number]).covered {
            let owners = &mut self.owners[positive as usize];
            owners.count -= 1;
            owners.numbers ^= number as u32;
            if owners.count == 0 {
                self.places[positive as usize] = self.uncovered.len() as u32;
                self.uncovered.push(positive);
            } else if owners.count == 1 {
                self.slots[owners.numbers as usize].share = None;
            }
        }
        self.used.retain(|&used| used != number);
        self.free.push(number);
    }

    /// Puts `term` in the place of another, and returns its number.
    pub fn replace(&mut self, number: usize, term: Vec<Line>) -> usize {
        // Adding first leaves alone the shares that neither term changes.
        let added = self.add(term);
        self.remove(number);
        added
    }

    pub fn formula(&self) -> Formula {
        Formula { vars: self.space.vars, terms: self.used.iter().map(|&it| self.space.term(self.term(it))).collect() }
    }
}
