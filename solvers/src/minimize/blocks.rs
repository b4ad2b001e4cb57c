//! The examples of one class, stored so that those which a term covers are found quickly.

use super::lines::{Line, intersect, is_subset};
use crate::simd::dispatch;
use problems::bits::{self, BitMatrix, transpose_tile};
use std::ops::ControlFlow;

/// Examples as the sets of literals that they satisfy, by row and by column. Similar ones share a block of 512.
#[derive(Debug)]
pub struct Blocks {
    /// The lines in a set of literals.
    width: usize,
    literals: usize,
    len: usize,
    rows: Vec<Line>,
    /// For each block and literal, the examples that satisfy it.
    columns: Vec<Line>,
    /// For each block, its examples.
    present: Vec<Line>,
    /// For each block, the literals that some, at most half, and over half but not all of its examples satisfy.
    some: Vec<Line>,
    rare: Vec<Line>,
    common: Vec<Line>,
}

impl Blocks {
    /// The `rows` of `examples` in that order, over `literals`, each a variable and its value.
    pub fn new(examples: &BitMatrix, rows: &[u32], literals: &[(usize, bool)]) -> Self {
        let (width, blocks) = (literals.len().div_ceil(Line::BITS).max(1), rows.len().div_ceil(Line::BITS));
        let summaries = || vec![Line::EMPTY; blocks * width];
        let mut result = Self {
            width,
            literals: literals.len(),
            len: rows.len(),
            rows: vec![Line::EMPTY; rows.len() * width],
            columns: vec![Line::EMPTY; blocks * literals.len()],
            present: vec![Line::EMPTY; blocks],
            some: summaries(),
            rare: summaries(),
            common: summaries(),
        };
        dispatch!(_ => {
            rows.chunks(64).enumerate().for_each(|(band, rows)| result.fill_band(band, examples, rows, literals));
            (0..blocks).for_each(|block| result.summarize(block));
        });
        result
    }

    /// Stores up to 64 rows.
    #[inline(always)]
    fn fill_band(&mut self, band: usize, examples: &BitMatrix, rows: &[u32], literals: &[(usize, bool)]) {
        let (block, word, present) = (band / 8, band % 8, bits::word_mask(rows.len(), 0));
        let by_var = by_variable(examples, rows.iter().copied());
        self.present[block].0[word] = present;
        for (group, literals) in literals.chunks(64).enumerate() {
            let mut tile = [0; 64];
            for (offset, &(var, value)) in literals.iter().enumerate() {
                tile[offset] = if value { by_var[var] } else { !by_var[var] & present };
                self.columns[block * self.literals + group * 64 + offset].0[word] = tile[offset];
            }
            transpose_tile(&mut tile);
            for (offset, &satisfied) in tile[..rows.len()].iter().enumerate() {
                self.rows[(band * 64 + offset) * self.width + group / 8].0[group % 8] = satisfied;
            }
        }
    }

    #[inline(always)]
    fn summarize(&mut self, block: usize) {
        let size = self.present[block].count();
        for literal in 0..self.literals {
            let (satisfied, bit) = (self.column(block, literal).count(), block * self.width * Line::BITS + literal);
            super::lines::put(&mut self.some, bit, satisfied > 0);
            super::lines::put(&mut self.rare, bit, 2 * satisfied <= size);
            super::lines::put(&mut self.common, bit, 2 * satisfied > size && satisfied < size);
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The literals that an example satisfies.
    #[inline(always)]
    pub fn row(&self, example: u32) -> &[Line] {
        &self.rows[example as usize * self.width..][..self.width]
    }

    /// The examples of each block.
    pub fn present(&self) -> &[Line] {
        &self.present
    }

    /// The examples of a block that satisfy a literal.
    #[inline(always)]
    pub fn column(&self, block: usize, literal: usize) -> Line {
        self.columns[block * self.literals + literal]
    }

    /// The least general term that covers `examples`.
    #[inline(always)]
    pub fn hull(&self, examples: impl IntoIterator<Item = u32>) -> Vec<Line> {
        let mut hull = vec![Line::FULL; self.width];
        examples.into_iter().for_each(|example| intersect(&mut hull, self.row(example)));
        hull
    }

    /// Shows `visit` the first example of each block in which `term` covers any, and those that it covers there.
    #[inline(always)]
    pub fn scan<T>(&self, term: &[Line], mut visit: impl FnMut(u32, Line) -> ControlFlow<T>) -> Option<T> {
        let width = term.len();
        for (block, some) in self.some.chunks_exact(width).enumerate() {
            if !is_subset(term, some) {
                continue;
            }
            let columns = &self.columns[block * self.literals..][..self.literals];
            let left = narrow(self.present[block], columns, term, &self.rare[block * width..][..width]);
            if left.is_empty() {
                continue;
            }
            let left = narrow(left, columns, term, &self.common[block * width..][..width]);
            if !left.is_empty()
                && let ControlFlow::Break(result) = visit((block * Line::BITS) as u32, left)
            {
                return Some(result);
            }
        }
        None
    }
}

/// Those of `left` that satisfy the literals of `term` which are `chosen`.
#[inline(always)]
fn narrow(mut left: Line, columns: &[Line], term: &[Line], chosen: &[Line]) -> Line {
    for (index, (term, chosen)) in term.iter().zip(chosen).enumerate() {
        (*term & *chosen).for_each(|bit| left = left & columns[index * Line::BITS + bit]);
    }
    left
}

/// For each variable, which of up to 64 `rows` have it set.
#[inline(always)]
pub fn by_variable(examples: &BitMatrix, rows: impl Iterator<Item = u32>) -> Vec<u64> {
    let mut tiles = vec![[0; 64]; examples.stride()];
    for (offset, row) in rows.enumerate() {
        tiles.iter_mut().zip(examples.row(row as usize)).for_each(|(tile, &word)| tile[offset] = word);
    }
    tiles.iter_mut().for_each(transpose_tile);
    tiles.into_flattened()
}

/// Up to 64 of `rows`, evenly spread.
#[inline(always)]
pub fn spread(rows: &[u32]) -> impl Iterator<Item = u32> {
    let count = rows.len().min(64);
    (0..count).map(move |index| rows[index * rows.len() / count])
}

/// The distinct rows of `examples`, in an order that keeps similar ones together.
pub fn clustered(examples: &BitMatrix) -> Vec<u32> {
    let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(examples.rows(), Default::default());
    let distinct = (0..examples.rows() as u32).filter(|&row| seen.insert(examples.row(row as usize)));
    let (mut open, mut order) = (vec![distinct.collect::<Vec<u32>>()], Vec::new());
    while let Some(rows) = open.pop() {
        let balance = |&(_, set): &(usize, &u64)| set.count_ones().min(set.count_zeros());
        let sample = if rows.len() > Line::BITS / 2 { by_variable(examples, spread(&rows)) } else { Vec::new() };
        match sample.iter().enumerate().max_by_key(balance).filter(|best| balance(best) > 1) {
            Some((var, _)) => {
                let (set, unset) = rows.iter().partition(|&&row| bits::get(examples.row(row as usize), var));
                open.extend([unset, set]);
            }
            None => order.extend(rows),
        }
    }
    order
}
