//! The clauses of two literals, which are the bulk of most encodings.
//!
//! They need no count of true literals, since the other literal's value says it all. Encodings tie a literal to long
//! stretches of variables, so those other literals are kept as bit masks, and a flip handles eight at a time.

use super::index::{Literal, var};
use super::scores::Scores;
use problems::bits::ones_of_word;

/// The variables in a block.
pub const LANES: usize = 8;

/// Some of a literal's partners: the other literals of its clauses. Their variables lie in one block.
#[derive(Clone, Copy, Default)]
struct Partners {
    block: u32,
    members: u8,
    negated: u8,
    /// Where their clauses start in [`Pairs::clauses`].
    first: u32,
}

#[derive(Default)]
pub struct Pairs {
    partners: Vec<Partners>,
    /// Where each literal's partners start, and where those of the last one end.
    starts: Vec<u32>,
    clauses: Vec<u32>,
}

impl Pairs {
    /// Forgets all literals.
    pub fn clear(&mut self) {
        self.partners.clear();
        self.clauses.clear();
        self.starts = vec![0];
    }

    /// Lists the clauses of the next literal, each after its other literal.
    pub fn push(&mut self, pairs: impl Iterator<Item = (Literal, u32)>) {
        let start = self.partners.len();
        for (other, clause) in pairs {
            let (block, lane) = ((var(other) / LANES) as u32, var(other) % LANES);
            // Lanes must rise, as the clauses are found by their rank.
            if !self.partners[start..].last().is_some_and(|last| last.block == block && last.members >> lane == 0) {
                self.partners.push(Partners { block, first: self.clauses.len() as u32, ..Partners::default() });
            }
            let last = self.partners.last_mut().expect("one was just pushed");
            last.members |= 1 << lane;
            last.negated |= (other as u8 & 1) << lane;
            self.clauses.push(clause);
        }
        self.starts.push(self.partners.len() as u32);
    }

    /// For a flip of `literal`, adds `CHANGE` to the breaks of its partners that hold under `values`, and gives the
    /// clauses of the others, which turn true or false, to `turning`.
    #[inline(always)]
    pub fn turn<const CHANGE: i32>(
        &self,
        literal: Literal,
        values: &[u8],
        scores: &mut impl Scores,
        mut turning: impl FnMut(u32),
    ) {
        // Formulas without pairs do not pay for a look-up.
        if self.partners.is_empty() {
            return;
        }
        let mut rest =
            &self.partners[self.starts[literal as usize] as usize..self.starts[literal as usize + 1] as usize];
        while let Some((partners, failing)) = score_until_failing::<CHANGE>(&mut rest, values, scores) {
            for lane in ones_of_word(failing.into()) {
                let rank = (partners.members & ((1 << lane) - 1)).count_ones();
                turning(self.clauses[(partners.first + rank) as usize]);
            }
        }
    }
}

/// Takes from `rest` until some partners do not hold, and returns them with those lanes. It is not inlined, so that
/// its loop has the registers to itself.
#[inline(never)]
fn score_until_failing<'a, const CHANGE: i32>(
    rest: &mut &'a [Partners],
    values: &[u8],
    scores: &mut impl Scores,
) -> Option<(&'a Partners, u8)> {
    let mut all = rest.iter();
    let found = all.find_map(|partners| {
        let holding = (values[partners.block as usize] ^ partners.negated) & partners.members;
        scores.add_breaks(partners.block as usize, holding, CHANGE);
        (holding != partners.members).then_some((partners, holding ^ partners.members))
    });
    *rest = all.as_slice();
    found
}
