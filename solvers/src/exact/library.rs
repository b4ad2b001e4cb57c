//! The root's listings, which every part of a split search needs whole.
//!
//! The parts in one process make each slice of a listing once, and keep it until they turn to another instance. A part
//! is charged for every slice, whoever made it, so only its time depends on the others, and never its cost or answer.

use super::pace::Halt;
use problems::Examples;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

/// The slices of a listing.
pub const SLICES: usize = 256;

/// The instance that was split last, and its listings.
static LIBRARY: Mutex<Option<(Examples, Vec<Arc<Listing>>)>> = Mutex::new(None);

/// Some sets, and the steps that it took to get them.
pub struct Record {
    pub steps: u64,
    pub words: Vec<u64>,
}

/// The feasible sets of some sizes, as far as they are known.
pub struct Listing {
    sizes: Range<usize>,
    slices: Vec<OnceLock<Record>>,
    /// The slices that some part has begun.
    begun: AtomicUsize,
    maximal: OnceLock<Record>,
}

impl Listing {
    pub fn shared(examples: &Examples, sizes: Range<usize>) -> Arc<Self> {
        let mut library = LIBRARY.lock().unwrap();
        library.take_if(|(last, _)| last != examples);
        let (_, listings) = library.get_or_insert_with(|| (examples.clone(), Vec::new()));
        listings.iter().find(|listing| listing.sizes == sizes).cloned().unwrap_or_else(|| {
            let slices = (0..SLICES).map(|_| OnceLock::new()).collect();
            Arc::clone(listings.push_mut(Arc::new(Self { sizes, slices, begun: 0.into(), maximal: OnceLock::new() })))
        })
    }

    /// Slice `index`. While another part is at it, this one makes later slices. It never waits, as the other may have
    /// been stopped.
    pub fn slice(&self, index: usize, mut make: impl FnMut(usize) -> Result<Record, Halt>) -> Result<&Record, Halt> {
        loop {
            if let Some(record) = self.slices[index].get() {
                return Ok(record);
            }
            let next = Some(self.begun.fetch_add(1, Ordering::Relaxed)).filter(|&next| next < SLICES).unwrap_or(index);
            get_or_make(&self.slices[next], || make(next))?;
        }
    }

    /// The maximal sets of all slices.
    pub fn maximal(&self, make: impl FnOnce() -> Result<Record, Halt>) -> Result<&Record, Halt> {
        get_or_make(&self.maximal, make)
    }
}

fn get_or_make(slot: &OnceLock<Record>, make: impl FnOnce() -> Result<Record, Halt>) -> Result<&Record, Halt> {
    match slot.get() {
        Some(record) => Ok(record),
        None => make().map(|record| slot.get_or_init(|| record)),
    }
}
