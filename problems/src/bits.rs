//! Bit sets as slices of words, and matrices of them. Bits past a set's length are always zero.

/// The words that hold `bits` bits.
#[inline(always)]
pub fn words_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

/// The bits in use in word `word` of a set of `bits` bits.
#[inline(always)]
pub fn word_mask(bits: usize, word: usize) -> u64 {
    if bits >= (word + 1) * 64 { u64::MAX } else { (1 << bits.saturating_sub(word * 64)) - 1 }
}

/// The set of `0..bits`.
pub fn full(bits: usize) -> Vec<u64> {
    (0..words_for(bits)).map(|word| word_mask(bits, word)).collect()
}

/// Whether `bit` is in `set`.
#[inline(always)]
pub fn get(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 == 1
}

/// Adds `bit` to `set`, or removes it.
#[inline(always)]
pub fn put(set: &mut [u64], bit: usize, value: bool) {
    let word = &mut set[bit / 64];
    *word = *word & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
}

/// The size of `set`.
#[inline(always)]
pub fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

/// The members of a one-word set, rising.
#[inline(always)]
pub fn ones_of_word(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The members of `set`, rising.
#[inline(always)]
pub fn ones(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| ones_of_word(word).map(move |bit| index * 64 + bit))
}

/// Rows of bits of equal length, each padded to whole words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BitMatrix {
    rows: usize,
    columns: usize,
    words: Vec<u64>,
}

impl BitMatrix {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, words: vec![0; rows * words_for(columns)] }
    }

    /// A matrix whose words come from `next`, row by row. Bits past the last column are dropped.
    #[inline]
    pub fn from_words(rows: usize, columns: usize, mut next: impl FnMut() -> u64) -> Self {
        let stride = words_for(columns);
        let mut words = Vec::with_capacity(rows * stride);
        for _ in 0..rows {
            words.extend((0..stride).map(|word| next() & word_mask(columns, word)));
        }
        Self { rows, columns, words }
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The words in a row.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        words_for(self.columns)
    }

    /// All rows, one after the other.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// One row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride()..][..self.stride()]
    }

    /// One row, to change. Bits past the last column must stay zero.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[row * stride..][..stride]
    }

    /// The rows in order.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u64]> + Clone {
        (0..self.rows).map(|row| self.row(row))
    }

    /// Appends a row.
    pub fn push(&mut self, row: &[u64]) {
        assert_eq!(row.len(), self.stride());
        self.words.extend_from_slice(row);
        self.rows += 1;
    }

    /// The matrix with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let mut result = Self::zeros(self.columns, self.rows);
        for band in 0..words_for(self.rows) {
            for word in 0..self.stride() {
                let mut tile = [0; 64];
                for (slot, row) in tile.iter_mut().zip(band * 64..self.rows) {
                    *slot = self.row(row)[word];
                }
                transpose_tile(&mut tile);
                for (&bits, column) in tile.iter().zip(word * 64..self.columns) {
                    result.row_mut(column)[band] = bits;
                }
            }
        }
        result
    }
}

/// Transposes 64 rows of 64 bits in place.
#[inline(always)]
pub fn transpose_tile(tile: &mut [u64; 64]) {
    let mut low_halves = u64::MAX;
    for half in [32, 16, 8, 4, 2, 1] {
        low_halves ^= low_halves << half;
        for block in tile.chunks_exact_mut(2 * half) {
            let (top, bottom) = block.split_at_mut(half);
            for (top, bottom) in top.iter_mut().zip(bottom) {
                let differing = (*top >> half ^ *bottom) & low_halves;
                *top ^= differing << half;
                *bottom ^= differing;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn transposing_moves_every_bit() {
        let mut rng = Rng::new(1);
        for (rows, columns) in [(0, 5), (1, 1), (64, 64), (65, 130), (200, 3)] {
            let matrix = BitMatrix::from_words(rows, columns, || rng.bits());
            let transposed = matrix.transposed();
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
                assert_eq!(get(matrix.row(row), column), get(transposed.row(column), row));
            }
            assert_eq!(transposed.transposed(), matrix);
        }
    }
}
