//! A map from rows that is about as compact as a vector where the rows are dense.

use crate::RowId;
use std::collections::BTreeMap;

const PAGE: usize = 16;

/// A value for every row; it is the default until it is changed.
#[derive(Clone, Debug, Default)]
pub struct RowMap<T>(BTreeMap<u64, Box<[T; PAGE]>>);

impl<T: Default> RowMap<T> {
    /// The value of `row`. `None` stands for the default.
    pub fn get(&self, row: RowId) -> Option<&T> {
        self.0.get(&(row.0 / PAGE as u64)).map(|page| &page[row.0 as usize % PAGE])
    }

    /// The value of `row`, to change.
    pub fn entry(&mut self, row: RowId) -> &mut T {
        &mut self.0.entry(row.0 / PAGE as u64).or_default()[row.0 as usize % PAGE]
    }

    /// Every row that was changed, and some that were not, rising.
    pub fn iter(&self) -> impl Iterator<Item = (RowId, &T)> {
        self.0.iter().flat_map(|(page, values)| (page * PAGE as u64..).map(RowId).zip(values.iter()))
    }
}
