//! What the rules know of each variable. A rule keeps only the scores that it reads.
//!
//! A variable's *breaks* are the clauses that flipping it makes false, and its *makes* those that it makes true.

use super::index::{Index, var};
use super::pairs::LANES;
use problems::bits::ones_of_word;

pub trait Scores: Default + Send {
    /// Sets every score to zero.
    fn reset(&mut self, index: &Index);

    /// Adds to the breaks of `var`.
    fn add_break(&mut self, var: usize, change: i32);

    /// Does so if `condition` holds. If it does not, `var` may be any number.
    fn add_break_if(&mut self, condition: bool, var: usize, change: i32);

    /// Adds to the breaks of the variables in these `lanes` of a block.
    #[inline(always)]
    fn add_breaks(&mut self, block: usize, lanes: u8, change: i32) {
        ones_of_word(lanes.into()).for_each(|lane| self.add_break(block * LANES + lane, change));
    }

    /// Adds to the makes of the variables of `clauses`.
    #[inline(always)]
    fn add_makes(&mut self, _index: &Index, _clauses: &[u32], _change: i32) {}
}

/// The bits of each byte, a lane each.
static SPREAD: [[i32; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut at = 0;
    while at < 256 * LANES {
        table[at / LANES][at % LANES] = ((at / LANES) >> (at % LANES) & 1) as i32;
        at += 1;
    }
    table
};

/// The breaks of each variable.
#[derive(Default)]
pub struct Breaks(Vec<i32>);

impl Breaks {
    #[inline(always)]
    pub fn of(&self, var: usize) -> u32 {
        self.0[var] as u32
    }
}

impl Scores for Breaks {
    fn reset(&mut self, index: &Index) {
        self.0.clear();
        // A power of two, so that a mask turns any number into a place to which zero can be added.
        self.0.resize(index.vars.next_power_of_two().max(LANES), 0);
    }

    #[inline(always)]
    fn add_break(&mut self, var: usize, change: i32) {
        self.0[var] += change;
    }

    #[inline(always)]
    fn add_break_if(&mut self, condition: bool, var: usize, change: i32) {
        let mask = self.0.len() - 1;
        self.0[var & mask] += change * i32::from(condition);
    }

    #[inline(always)]
    fn add_breaks(&mut self, block: usize, lanes: u8, change: i32) {
        let (breaks, spread) = (&mut self.0.as_chunks_mut::<LANES>().0[block], SPREAD[usize::from(lanes)]);
        for lane in 0..LANES {
            breaks[lane] = breaks[lane].wrapping_add(change.wrapping_mul(spread[lane]));
        }
    }
}

/// The makes less the breaks of each variable: by how much flipping it lowers the number of false clauses.
#[derive(Default)]
pub struct Gains {
    losses: Breaks,
}

impl Gains {
    #[inline(always)]
    pub fn of(&self, var: usize) -> i32 {
        -self.losses.0[var]
    }
}

impl Scores for Gains {
    fn reset(&mut self, index: &Index) {
        self.losses.reset(index);
    }

    #[inline(always)]
    fn add_break(&mut self, var: usize, change: i32) {
        self.losses.add_break(var, change);
    }

    #[inline(always)]
    fn add_break_if(&mut self, condition: bool, var: usize, change: i32) {
        self.losses.add_break_if(condition, var, change);
    }

    #[inline(always)]
    fn add_breaks(&mut self, block: usize, lanes: u8, change: i32) {
        self.losses.add_breaks(block, lanes, change);
    }

    #[inline(always)]
    fn add_makes(&mut self, index: &Index, clauses: &[u32], change: i32) {
        makes_as_breaks(self, index, clauses, change);
    }
}

/// To a gain, one make more is one break less.
#[inline(always)]
fn makes_as_breaks(scores: &mut impl Scores, index: &Index, clauses: &[u32], change: i32) {
    for &clause in clauses {
        index.clause(clause).iter().for_each(|&literal| scores.add_break(var(literal), -change));
    }
}

/// The variables in order of falling gain, so that the best flip is found without looking at the others.
#[derive(Default)]
pub struct Ranking {
    pub gains: Gains,
    order: Vec<u32>,
    /// The place of each variable in `order`.
    places: Vec<u32>,
    /// Where the variables of each level start in `order`. Level 0 has the gain `top`, and each next one less.
    starts: Vec<u32>,
    top: i32,
}

impl Ranking {
    /// The sets of variables of equal gain, the best first.
    #[inline(always)]
    pub fn classes(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.order[..];
        std::iter::from_fn(move || {
            let level = self.level(*rest.first()? as usize);
            rest.split_off(..(self.starts[level + 1] - self.starts[level]) as usize)
        })
    }

    #[inline(always)]
    fn level(&self, var: usize) -> usize {
        (self.top - self.gains.of(var)) as usize
    }

    /// Takes `var` to the edge of its level, and moves that edge past it.
    #[inline(always)]
    fn shift(&mut self, var: usize, down: bool) {
        let edge = self.level(var) + usize::from(down);
        let (from, to) = (self.places[var], self.starts[edge] - u32::from(down));
        self.starts[edge] = if down { to } else { to + 1 };
        self.places[self.order[to as usize] as usize] = from;
        self.places[var] = to;
        self.order.swap(from as usize, to as usize);
        self.gains.add_break(var, if down { 1 } else { -1 });
    }
}

impl Scores for Ranking {
    fn reset(&mut self, index: &Index) {
        self.gains.reset(index);
        // Amid a flip, the gain of the flipped variable passes through twice its usual range.
        let top = 2 * index.most_occurrences;
        self.top = top as i32;
        self.order = (0..index.vars as u32).collect();
        self.places.clone_from(&self.order);
        self.starts = (0..2 * top + 2).map(|level| if level <= top { 0 } else { index.vars as u32 }).collect();
    }

    #[inline(always)]
    fn add_break(&mut self, var: usize, change: i32) {
        (0..change.abs()).for_each(|_| self.shift(var, change > 0));
    }

    #[inline(always)]
    fn add_break_if(&mut self, condition: bool, var: usize, change: i32) {
        if condition {
            self.add_break(var, change);
        }
    }

    #[inline(always)]
    fn add_makes(&mut self, index: &Index, clauses: &[u32], change: i32) {
        makes_as_breaks(self, index, clauses, change);
    }
}
