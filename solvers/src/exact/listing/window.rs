//! Lets the listing, whose lanes hold one word of negatives, work with any number of them.
//!
//! The word that the lanes hold is the window. A node that covers none of its negatives looks at all of them here,
//! and moves the window to the word of the scarcest one. To look more often costs more than it prunes.

use super::Literals;
use crate::exact::columns::{Block, Columns, Literal};
use crate::exact::lanes::{Set, Word};
use std::ops::Range;

/// Buffers for a look at all negatives.
#[derive(Default)]
pub struct Window {
    covered: Vec<Block>,
    /// The candidates that would lose a positive.
    costly: Vec<Literal>,
}

impl Window {
    /// Whether the conjunction of `literals` covers no negative.
    #[inline(always)]
    pub fn shut_out_all(&mut self, negatives: &Columns, mut literals: impl Iterator<Item = Literal>) -> bool {
        negatives.all().clone_into(&mut self.covered);
        literals.any(|literal| !negatives.restrict(&mut self.covered, literal))
    }

    /// Chooses the pivot of the term whose literals are the candidates that keep all of `set`, and gives every candidate
    /// the pivot's word. Returns that word of the covered negatives and the pivot, or `None` at a dead end.
    #[inline(always)]
    pub(super) fn shift<W: Word, const N: usize>(
        &mut self,
        negatives: &Columns,
        set: Set<N>,
        literals: &mut Literals<W, N>,
        candidates: Range<usize>,
    ) -> Option<(u64, u64)> {
        negatives.all().clone_into(&mut self.covered);
        self.costly.clear();
        for at in candidates.clone() {
            match literals.keeps.get(at) {
                keeps if keeps == Set::EMPTY => {}
                keeps if keeps != set => self.costly.push(literals.name(at)),
                _ if negatives.restrict(&mut self.covered, literals.name(at)) => {}
                _ => return Some((0, 0)),
            }
        }
        let (word, scarce) = scarcest(negatives, &self.covered, &self.costly)?;
        for at in candidates {
            literals.kills.put(at, Set([!negatives.satisfying(literals.name(at), word / 4)[word % 4]]));
        }
        Some((self.covered[word / 4][word % 4], scarce & scarce.wrapping_neg()))
    }
}

/// The number of a word of `covered`, and its negatives that the fewest `literals` shut out, unless that is none.
#[inline(always)]
fn scarcest(negatives: &Columns, covered: &[Block], literals: &[Literal]) -> Option<(usize, u64)> {
    const LEVELS: usize = 5;
    let (mut best, mut best_level) = (None, LEVELS + 1);
    for (block, &covered) in covered.iter().enumerate() {
        // Level i holds the covered negatives that at most i of the literals so far shut out.
        let mut levels = [covered; LEVELS + 1];
        for &literal in literals {
            let spared = negatives.satisfying(literal, block);
            let mut below = [0; 4];
            for level in &mut levels[..LEVELS] {
                let before = *level;
                *level = std::array::from_fn(|word| below[word] | before[word] & spared[word]);
                below = before;
            }
        }
        match levels[..best_level].iter().position(|level| *level != [0; 4]) {
            Some(0) => return None,
            Some(level) => {
                let word = levels[level].iter().take_while(|&&word| word == 0).count();
                (best, best_level) = (Some((4 * block + word, levels[level][word])), level);
            }
            None => {}
        }
    }
    best
}
