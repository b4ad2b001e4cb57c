//! The positives as rows. With very many variables, an lgg is quicker to build from them than to find among the
//! literals.

use crate::exact::columns::Literal;
use crate::exact::lanes::Set;
use fearless_simd::{prelude::*, u64x8};
use problems::bits::{self, BitMatrix};

/// Rows pay from about this many literals.
pub const WORTHWHILE_LITERALS: usize = 1024;

/// So many members of a set leave its lgg next to no literal.
const MOST_MEMBERS: usize = 16;

/// The rows, in a buffer that serves many runs.
#[derive(Default)]
pub struct Rows {
    vars: usize,
    positives: usize,
    /// For each stretch of 512 variables, that stretch of every positive.
    stretches: Vec<[u64; 8]>,
}

impl Rows {
    pub fn load(&mut self, positives: &BitMatrix) {
        (self.vars, self.positives) = (positives.columns(), positives.rows());
        self.stretches.clear();
        for start in (0..positives.stride()).step_by(8) {
            let stretch = |row: &[u64]| std::array::from_fn(|word| row.get(start + word).copied().unwrap_or(0));
            self.stretches.extend(positives.iter().map(stretch));
        }
    }

    /// The steps of one call of [`Rows::any_shared_literal`].
    pub fn steps(&self) -> usize {
        2 + self.vars / 2048
    }

    /// Whether `test` holds for a literal of the lgg of `set`, which is not empty. Of a large set it takes only some
    /// members, whose lgg has all those literals and maybe more.
    #[inline(always)]
    pub fn any_shared_literal<S: Simd, const N: usize>(
        &self,
        simd: S,
        set: Set<N>,
        mut test: impl FnMut(Literal) -> bool,
    ) -> bool {
        let (mut members, mut count) = ([0; MOST_MEMBERS], 0);
        for word in 0..N {
            for bit in bits::ones_of_word(set.0[word]).take(MOST_MEMBERS - count) {
                members[count] = 64 * word + bit;
                count += 1;
            }
        }
        for (number, stretch) in self.stretches.chunks_exact(self.positives).enumerate() {
            let (first, mut shared) = (&stretch[members[0]], u64x8::splat(simd, u64::MAX));
            for &member in &members[1..count] {
                shared &= !(u64x8::load_array_ref(simd, first) ^ u64x8::load_array_ref(simd, &stretch[member]));
            }
            for word in bits::ones_of_word(shared.simd_ne(0).to_bitmask()) {
                for bit in bits::ones_of_word(shared[word] & bits::word_mask(self.vars, 8 * number + word)) {
                    let var = 512 * number + 64 * word + bit;
                    if test(Literal(2 * var + (first[word] >> bit & 1) as usize)) {
                        return true;
                    }
                }
            }
        }
        false
    }
}
