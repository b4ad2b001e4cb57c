//! A campaign's outcomes at one moment, row by row. Views are computed from this.

use crate::block::{Block, blocks};
use crate::codec::Malformed;
use crate::{Definition, Outcome, Progress, RowId, RunKey};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// So much of a log is kept from the first reading, which spares most campaigns a second.
const MOST_CACHED_BYTES: usize = 64 << 20;

/// So many packs are read at a time, on every core.
const PACKS_AT_ONCE: u32 = 1024;

/// The instances of a [stretch](Results::stretches).
const STRETCH: u32 = 1 << 19;
const EVERY_INSTANCE: Range<u32> = 0..u32::MAX;

/// Why stored outcomes cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(pub String);

impl From<Malformed> for Unreadable {
    fn from(_: Malformed) -> Self {
        Self("stored outcomes are malformed; run `phasesweep verify`".into())
    }
}

/// A campaign's stored outcomes: numbered packs, each a few whole blocks.
pub trait Log: Send + Sync {
    /// The number of packs.
    fn packs(&self) -> u32;
    /// Whether the campaign has ended with all that it wanted, whatever a later version's planners would want.
    fn is_complete(&self) -> bool {
        false
    }
    /// One pack.
    fn pack(&self, number: u32) -> Result<Vec<u8>, Unreadable>;
}

impl Log for Vec<Vec<u8>> {
    fn packs(&self) -> u32 {
        self.len() as u32
    }

    fn pack(&self, number: u32) -> Result<Vec<u8>, Unreadable> {
        Ok(self[number as usize].clone())
    }
}

/// A row that has runs, finished or wanted. [`Definition::cell`] and [`Definition::variant`] say what it is.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its id.
    pub id: RowId,
    /// The number of its finished runs.
    pub runs_done: u64,
    /// The first run that it still wants. Aggregates must stop there, because quick runs finish first.
    pub first_missing: Option<RunKey>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BlockPlace {
    row: RowId,
    first: RunKey,
    last_instance: u32,
    pack: u32,
    offset: u32,
}

/// The outcomes of a campaign. Rows can be read from many threads at once.
pub struct Results {
    definition: Arc<Definition>,
    rows: Vec<Row>,
    places: Vec<BlockPlace>,
    cached: Vec<Vec<u8>>,
    log: Box<dyn Log>,
}

impl Results {
    /// Finds where in `log` each row's outcomes are.
    pub fn read(definition: Arc<Definition>, log: Box<dyn Log>) -> Result<Self, Unreadable> {
        let mut progress = Progress::new(definition.clone());
        let (mut places, mut cached, mut bytes_read) = (Vec::new(), Vec::new(), 0);
        let batch = |first: u32| (first..log.packs().min(first + PACKS_AT_ONCE)).into_par_iter();
        let read = |first| batch(first).with_min_len(32).map(|pack| log.pack(pack)).collect::<Vec<_>>();
        for (pack, bytes) in (0..).zip((0..log.packs()).step_by(PACKS_AT_ONCE as usize).flat_map(read)) {
            let (bytes, mut offset) = (bytes?, 0);
            for block in blocks(&bytes) {
                let block = block?;
                progress.record(&block, false)?;
                let (row, first, last_instance) = (block.row, block.first, block.last_instance());
                places.push(BlockPlace { row, first, last_instance, pack, offset });
                offset += block.bytes.len() as u32;
            }
            bytes_read += bytes.len();
            cached.extend((bytes_read <= MOST_CACHED_BYTES).then_some(bytes));
        }
        places.sort_unstable();
        if !log.is_complete() {
            progress.plan(|_, _| ());
        }
        let row = |(id, runs_done, first_missing)| Row { id, runs_done, first_missing };
        let mut rows: Vec<Row> = progress.rows().map(row).collect();
        rows.sort_by(|a, b| definition.compare(a.id, b.id));
        Ok(Self { definition, rows, places, cached, log })
    }

    /// The campaign.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// Its rows, sorted by cell and then by variant. Those of old revisions are among them.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The row with this id, if it has runs.
    pub fn row(&self, id: RowId) -> Option<&Row> {
        self.rows.binary_search_by(|row| self.definition.compare(row.id, id)).ok().map(|place| &self.rows[place])
    }

    /// Ranges that hold all instances of `row`, so that a long row can be read in pieces. They start at the same
    /// instances in every row.
    pub fn stretches(&self, row: &Row) -> impl Iterator<Item = Range<u32>> + use<> {
        let last = self.places(row).iter().map(|place| place.last_instance).max().unwrap_or(0);
        (0..=last).step_by(STRETCH as usize).map(|start| start..start.saturating_add(STRETCH))
    }

    /// Visits the outcomes of `row` that aggregates may use: those before its first missing run, in order.
    #[inline]
    pub fn unbroken_outcomes(&self, row: &Row, visit: impl FnMut(&Outcome)) -> Result<(), Unreadable> {
        self.unbroken_outcomes_of(row, EVERY_INSTANCE, visit)
    }

    /// The same for some `instances`.
    #[inline]
    pub fn unbroken_outcomes_of(
        &self,
        row: &Row,
        instances: Range<u32>,
        mut visit: impl FnMut(&Outcome),
    ) -> Result<(), Unreadable> {
        let end = RunKey { instance: instances.end, run: 0 };
        let end = row.first_missing.map_or(end, |missing| missing.min(end));
        self.outcomes_around(row, instances.clone(), |outcome| {
            if outcome.key.instance >= instances.start && outcome.key < end {
                visit(outcome);
            }
        })
    }

    /// Visits every outcome of `row`, by instance and then by run.
    #[inline]
    pub fn outcomes(&self, row: &Row, visit: impl FnMut(&Outcome)) -> Result<(), Unreadable> {
        self.outcomes_around(row, EVERY_INSTANCE, visit)
    }

    fn places(&self, row: &Row) -> &[BlockPlace] {
        let places = &self.places[self.places.partition_point(|place| place.row < row.id)..];
        &places[..places.partition_point(|place| place.row == row.id)]
    }

    /// Visits, in order, the outcomes of the blocks that hold any of `instances`.
    #[inline]
    fn outcomes_around(
        &self,
        row: &Row,
        instances: Range<u32>,
        mut visit: impl FnMut(&Outcome),
    ) -> Result<(), Unreadable> {
        let places = self.places(row).iter().take_while(|place| place.first.instance < instances.end);
        let mut places = places.filter(|place| place.last_instance >= instances.start).peekable();
        // Blocks interleave where a campaign was extended with more runs an instance.
        let mut early: BTreeMap<RunKey, Outcome> = BTreeMap::new();
        while let Some(place) = places.next() {
            let next = places.peek().map_or(RunKey { instance: u32::MAX, run: u32::MAX }, |next| next.first);
            let fetched;
            let pack = match self.cached.get(place.pack as usize) {
                Some(pack) => pack,
                None => {
                    fetched = self.log.pack(place.pack)?;
                    &fetched
                }
            };
            Block::read(pack.get(place.offset as usize..).ok_or(Malformed)?)?.for_each(|outcome| {
                if early.is_empty() && outcome.key < next {
                    visit(outcome);
                } else {
                    early.insert(outcome.key, outcome.clone());
                }
            })?;
            while let Some(entry) = early.first_entry().filter(|entry| *entry.key() < next) {
                visit(&entry.remove());
            }
        }
        Ok(())
    }
}
