//! Examples by variable, so that one operation on a word handles 64 of them.

use super::lanes::{Block, LANES, blocks_for};
use fearless_simd::{prelude::*, u64x8};
use problems::bits::{self, BitMatrix};
use problems::{Examples, Term};

/// A variable with the value that it must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(u32);

impl Literal {
    #[inline(always)]
    pub fn new(var: usize, value: bool) -> Self {
        Self((var as u32) << 1 | u32::from(value))
    }

    #[inline(always)]
    pub fn var(self) -> usize {
        self.0 as usize >> 1
    }

    #[inline(always)]
    pub fn value(self) -> bool {
        self.0 & 1 == 1
    }

    /// The conjunction of `literals`.
    pub fn term(vars: usize, literals: &[Self]) -> Term {
        Term::of_literals(vars, literals.iter().map(|literal| (literal.var(), literal.value())))
    }
}

/// Sets of examples, each of [`Columns::words`] words.
#[derive(Debug, Default)]
pub struct Columns {
    /// Every example.
    pub all: Vec<u64>,
    vars: usize,
    /// For each literal, the examples that satisfy it.
    satisfiers: Vec<u64>,
    /// For each word of examples, a lane for each variable with those of them in which it is true.
    bands: Vec<Block>,
}

impl Columns {
    /// The columns of `rows`, with a whole multiple of `granule` words, one at least, in each set.
    pub fn new(rows: &BitMatrix, granule: usize) -> Self {
        let (vars, words) = (rows.columns(), bits::words_for(rows.rows()).max(1).next_multiple_of(granule));
        let all: Vec<_> = (0..words).map(|word| bits::word_mask(rows.rows(), word)).collect();
        let (mut satisfiers, mut bands) = (vec![0; 2 * vars * words], vec![[0; LANES]; words * blocks_for(vars)]);
        for (var, column) in rows.transposed().iter().enumerate() {
            for (word, &ones) in column.iter().enumerate() {
                satisfiers[2 * var * words + word] = all[word] ^ ones;
                satisfiers[(2 * var + 1) * words + word] = ones;
                bands[word * blocks_for(vars) + var / LANES][var % LANES] = ones;
            }
        }
        Self { all, vars, satisfiers, bands }
    }

    /// The columns of the positives followed by the negatives, and the set of the positives.
    pub fn of_both_classes(examples: &Examples, granule: usize) -> (Self, Vec<u64>) {
        let mut rows = examples.positives.clone();
        examples.negatives.iter().for_each(|negative| rows.push(negative));
        let columns = Self::new(&rows, granule);
        let positives = (0..columns.words()).map(|word| bits::word_mask(examples.positives.rows(), word)).collect();
        (columns, positives)
    }

    #[inline(always)]
    pub fn vars(&self) -> usize {
        self.vars
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        self.all.len()
    }

    /// The examples that satisfy `literal`.
    #[inline(always)]
    pub fn satisfiers(&self, literal: Literal) -> &[u64] {
        self.satisfiers_of_length(literal, self.words())
    }

    /// The same for a caller that knows [`Columns::words`] as a constant.
    #[inline(always)]
    pub fn satisfiers_of_length(&self, literal: Literal, words: usize) -> &[u64] {
        &self.satisfiers[literal.0 as usize * words..][..words]
    }

    /// Word `word` of each variable's true examples.
    #[inline(always)]
    pub fn band(&self, word: usize) -> &[Block] {
        &self.bands[word * blocks_for(self.vars)..][..blocks_for(self.vars)]
    }

    /// Adds to each variable's count those of `examples`, in word `word`, where it differs from their bit in `bits`.
    #[inline(always)]
    pub fn count_differing<S: Simd>(&self, simd: S, word: usize, examples: u64, bits: u64, counts: &mut [Block]) {
        if examples != 0 {
            for (count, ones) in counts.iter_mut().zip(self.band(word)) {
                let differing = (u64x8::load_array_ref(simd, ones) ^ bits) & examples;
                (u64x8::load_array_ref(simd, count) + differing.count_ones()).store_array(count);
            }
        }
    }

    /// Sets each variable's count to the members of `examples` in which it is true.
    #[inline(always)]
    pub fn count_true<S: Simd>(&self, simd: S, examples: &[u64], counts: &mut Vec<Block>) {
        counts.clear();
        counts.resize(blocks_for(self.vars), [0; LANES]);
        for (word, &members) in examples.iter().enumerate() {
            self.count_differing(simd, word, members, 0, counts);
        }
    }
}

/// Keeps in `set` only what is in `other` too.
#[inline(always)]
pub fn intersect(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
}
