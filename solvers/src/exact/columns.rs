//! Examples turned on their side: for each variable, the examples in which it is true.

use crate::simd::dispatch;
use crate::{Budget, Stop};
use fearless_simd::{prelude::*, u8x64};
use problems::bits::{BitMatrix, word_mask, words_for};
use std::array;

/// A set of up to 256 examples.
pub type Block = [u64; 4];

/// The columns of a class of examples. The buffer serves many runs.
#[derive(Default)]
pub struct Columns {
    rows: usize,
    /// The blocks in a column.
    height: usize,
    blocks: Vec<Block>,
    /// The set of all examples.
    all: Vec<Block>,
}

impl Columns {
    pub fn load(&mut self, examples: &BitMatrix, budget: &mut Budget) -> Result<(), Stop> {
        dispatch!(simd => self.transpose(simd, examples, budget))
    }

    #[inline(always)]
    fn transpose<S: Simd>(&mut self, simd: S, examples: &BitMatrix, budget: &mut Budget) -> Result<(), Stop> {
        let (rows, vars, stride) = (examples.rows(), examples.columns(), examples.stride());
        (self.rows, self.height) = (rows, rows.div_ceil(256).max(1));
        self.all.clear();
        self.all.extend((0..self.height).map(|block| array::from_fn(|word| word_mask(rows, 4 * block + word))));
        self.blocks.clear();
        while self.blocks.len() < vars * self.height {
            budget.poll()?;
            self.blocks.resize((self.blocks.len() + (1 << 14)).min(vars * self.height), [0; 4]);
        }
        for band in 0..words_for(rows) {
            for word in 0..stride {
                budget.poll()?;
                let mut tile = [0; 64];
                for (slot, row) in tile.iter_mut().zip(band * 64..rows) {
                    *slot = examples.words()[row * stride + word];
                }
                for first in (word * 64..vars.min(word * 64 + 64)).step_by(8) {
                    let mut bytes = [0; 64];
                    for (byte, row) in bytes.iter_mut().zip(tile) {
                        *byte = (row >> (first % 64)) as u8;
                    }
                    let bytes = u8x64::load_array(simd, bytes);
                    for var in first..vars.min(first + 8) {
                        let ones = (bytes & (1 << (var % 8))).simd_ne(0).to_bitmask();
                        self.blocks[var * self.height + band / 4][band % 4] = ones;
                    }
                }
            }
        }
        Ok(())
    }

    /// The number of examples.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The set of all examples.
    #[inline(always)]
    pub fn all(&self) -> &[Block] {
        &self.all
    }

    /// Block `block` of the examples that satisfy `literal`. Past the last example its bits mean nothing.
    #[inline(always)]
    pub fn satisfying(&self, literal: Literal, block: usize) -> Block {
        let (ones, flip) = (self.blocks[literal.0 / 2 * self.height + block], (literal.0 as u64 & 1).wrapping_sub(1));
        array::from_fn(|word| ones[word] ^ flip)
    }

    /// Keeps those of `examples` that satisfy `literal`, and says whether any is left.
    #[inline(always)]
    pub fn restrict(&self, examples: &mut [Block], literal: Literal) -> bool {
        let mut left = [0; 4];
        for (block, examples) in examples.iter_mut().enumerate() {
            let satisfying = self.satisfying(literal, block);
            for word in 0..4 {
                examples[word] &= satisfying[word];
                left[word] |= examples[word];
            }
        }
        left != [0; 4]
    }
}

/// Twice the number of a variable, plus the value that is asked of it.
#[derive(Clone, Copy, Debug)]
pub struct Literal(pub usize);

impl Literal {
    /// The literal of `var` that `example` satisfies.
    #[inline(always)]
    pub fn of(var: usize, example: &[u64]) -> Self {
        Self(2 * var + usize::from(problems::bits::get(example, var)))
    }
}
