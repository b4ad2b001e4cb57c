//! A memory of the negatives that kept each positive out of a term. The same few do so again and again.

use super::lines::{Line, is_subset};
use super::space::Space;

const REMEMBERED: usize = 4;

pub struct Killers<'a> {
    space: &'a Space,
    by_positive: Vec<[u32; REMEMBERED]>,
}

impl<'a> Killers<'a> {
    pub fn new(space: &'a Space) -> Self {
        Self { space, by_positive: vec![[0; REMEMBERED]; space.positives.len()] }
    }

    /// A negative that `term` covers now that it has taken in `positive`.
    #[inline(always)]
    pub fn counterexample(&mut self, term: &[Line], positive: u32) -> Option<u32> {
        let (negatives, killers) = (&self.space.negatives, &mut self.by_positive[positive as usize]);
        for &killer in &killers[..negatives.len().min(REMEMBERED)] {
            if is_subset(term, &negatives.row(killer)[..term.len()]) {
                return Some(killer);
            }
        }
        let negative = self.space.counterexample(term)?;
        *killers = std::array::from_fn(|index| if index == 0 { negative } else { killers[index - 1] });
        Some(negative)
    }
}
