//! Finds out, among many sets, whether one holds a given set.

use super::lanes::Set;
use problems::bits;

/// The sets in a block.
const BLOCK: usize = 512;

/// For each block of sets and each positive, the sets that hold it.
#[derive(Default)]
pub struct SubsetIndex<const N: usize> {
    holders: Vec<[u64; BLOCK / 64]>,
    sets: usize,
}

impl<const N: usize> SubsetIndex<N> {
    #[inline(always)]
    pub fn insert(&mut self, set: Set<N>) {
        let first = self.sets / BLOCK * 64 * N;
        self.holders.resize(first + 64 * N, [0; BLOCK / 64]);
        for positive in bits::ones(&set.0) {
            bits::put(&mut self.holders[first + positive], self.sets % BLOCK, true);
        }
        self.sets += 1;
    }

    /// Whether some set holds all of `set`, which is not empty.
    #[inline(always)]
    pub fn has_superset(&self, set: Set<N>) -> bool {
        for block in self.holders.chunks_exact(64 * N) {
            let mut common = [u64::MAX; BLOCK / 64];
            for (word, &members) in set.0.iter().enumerate() {
                for bit in bits::ones_of_word(members) {
                    common.iter_mut().zip(&block[64 * word + bit]).for_each(|(common, holders)| *common &= holders);
                }
            }
            if common != [0; BLOCK / 64] {
                return true;
            }
        }
        false
    }
}
