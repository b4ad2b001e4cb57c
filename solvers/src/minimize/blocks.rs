//! The examples of one class, stored so that those which a term covers are found quickly.

use super::lines::{Line, intersect, is_subset};
use crate::simd::dispatch;
use problems::bits::{self, BitMatrix, transpose_tile};
use std::ops::ControlFlow;

/// The literals that a scan applies at a time, and the groups of them after which it asks whether any example is left.
const GROUP: usize = 8;
const GROUPS_PER_TEST: usize = 3;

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
    /// For each block, the literals that some of its examples satisfy.
    some: Vec<Line>,
}

impl Blocks {
    /// The `rows` of `examples` in that order, over `literals`, each a variable and its value.
    pub fn new(examples: &BitMatrix, rows: &[u32], literals: &[(usize, bool)]) -> Self {
        let (width, blocks) = (literals.len().div_ceil(Line::BITS).max(1), rows.len().div_ceil(Line::BITS));
        let mut result = Self {
            width,
            literals: literals.len(),
            len: rows.len(),
            rows: vec![Line::EMPTY; rows.len() * width],
            columns: vec![Line::EMPTY; blocks * literals.len()],
            present: vec![Line::EMPTY; blocks],
            some: vec![Line::EMPTY; blocks * width],
        };
        dispatch!(_ => for (band, rows) in rows.chunks(64).enumerate() {
            result.fill_band(band, examples, rows, literals);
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
                self.some[block * self.width + group / 8].0[group % 8] |= satisfied;
            }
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
        let mut literals: Vec<u32> = Vec::with_capacity(Line::BITS);
        for (index, line) in term.iter().enumerate() {
            line.for_each(|bit| literals.push((index * Line::BITS + bit) as u32));
        }
        // A repeated literal changes nothing, and whole groups need no branch.
        literals.resize(literals.len().next_multiple_of(GROUP), literals.first().copied().unwrap_or(0));
        for (block, some) in self.some.chunks_exact(term.len()).enumerate() {
            if is_subset(term, some)
                && let Some(covered) = self.satisfying(block, &literals)
                && let ControlFlow::Break(result) = visit((block * Line::BITS) as u32, covered)
            {
                return Some(result);
            }
        }
        None
    }

    /// The examples of a block that satisfy all `literals`, if there are any.
    #[inline(always)]
    fn satisfying(&self, block: usize, literals: &[u32]) -> Option<Line> {
        let (columns, mut left) = (&self.columns[block * self.literals..][..self.literals], self.present[block]);
        for groups in literals.as_chunks::<GROUP>().0.chunks(GROUPS_PER_TEST) {
            for group in groups {
                left = left & group.iter().fold(Line::FULL, |all, &literal| all & columns[literal as usize]);
            }
            if left.is_empty() {
                return None;
            }
        }
        Some(left)
    }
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
