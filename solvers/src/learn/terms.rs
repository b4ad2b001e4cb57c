//! Sets of terms of one width, a bit a term, laid out so that those covering a point share few words.
//!
//! Terms are numbered by their highest literal, then by the next, and so on. The terms over the first v variables then
//! come first, so every table for r literals is made of prefixes of the table for r − 1. The lowest few literals of a
//! term pick a bit in a row of words, and the others pick the row. A point meets one row for each choice of the high
//! variables, always with the same mask.

use problems::{Term, bits};

/// The number of terms with exactly `width` literals.
pub fn count(vars: usize, width: usize) -> f64 {
    (0..width).fold(1.0, |count, chosen| (count * 2.0 * (vars - chosen) as f64 / (chosen + 1) as f64).round())
}

/// For each v, the terms of some number of literals among the first v variables.
struct Stage {
    /// The places (bits or words) that they take.
    size: Vec<usize>,
    /// The places that one point meets.
    met: Vec<usize>,
}

impl Stage {
    /// The stages from `self` on, each with one more literal.
    fn chain(self, literals: usize, variables: usize) -> Vec<Self> {
        let sums = |values: &[usize], factor: usize| {
            let mut sums = vec![0usize];
            for value in values {
                sums.push(value.saturating_mul(factor).saturating_add(total(&sums)));
            }
            sums
        };
        let mut stages = vec![self];
        for literal in 0..literals {
            // The literals that follow need variables above these.
            let (last, usable) = (&stages[literal], variables + literal + 1 - literals);
            stages.push(Self { size: sums(&last.size[..usable], 2), met: sums(&last.met[..usable], 1) });
        }
        stages
    }
}

fn total(values: &[usize]) -> usize {
    values[values.len() - 1]
}

/// The numbering of all terms of one width.
pub struct Layout {
    /// The literals that pick a bit, from none on.
    low: Vec<Stage>,
    /// The literals that pick a row, from none on.
    high: Vec<Stage>,
}

impl Layout {
    /// The layout in which going through the terms that cover a point takes least time.
    pub fn new(vars: usize, width: usize) -> Self {
        let layouts = (width.min(1)..=width).map(|low| Self::split(vars, low, width - low));
        layouts.min_by_key(Self::effort).expect("there is a split")
    }

    fn split(vars: usize, low: usize, high: usize) -> Self {
        let ones = vec![1; vars - high + 1];
        let low = Stage { size: ones.clone(), met: ones }.chain(low, vars - high);
        let row_words: Vec<_> = low[low.len() - 1].size.iter().map(|&bits| bits::words_for(bits)).collect();
        Self { low, high: Stage { size: row_words.clone(), met: row_words }.chain(high, vars) }
    }

    fn effort(&self) -> u128 {
        let mask = total(&self.low[self.low.len() - 1].met) as u128 + total(&self.high[0].size) as u128 / 4;
        let visits = 3 * total(&self.high[self.high.len() - 1].met) as u128;
        mask + visits + self.words() as u128 / 64
    }

    /// The words in a set of terms.
    pub fn words(&self) -> usize {
        total(&self.high[self.high.len() - 1].size)
    }

    /// The set of all terms. The bits that pad its rows are zero.
    pub fn all(&self) -> Vec<u64> {
        let row_bits = &self.low[self.low.len() - 1].size;
        if self.high.len() == 1 {
            return bits::full(total(row_bits));
        }
        let rows = row_bits.iter().flat_map(|&bits| bits::full(bits).repeat(2));
        self.high[1..self.high.len() - 1].iter().fold(rows.collect(), |shorter: Vec<u64>, stage| {
            stage.size.iter().flat_map(|&size| [&shorter[..size]; 2]).collect::<Vec<_>>().concat()
        })
    }

    /// Makes `term` the one at this place.
    pub fn decode(&self, word: usize, bit: usize, term: &mut Term) {
        term.care.fill(0);
        term.values.fill(0);
        let mut descend = |stages: &[Stage], place: usize| {
            stages.windows(2).rev().fold(place, |place, pair| {
                let var = pair[1].size.partition_point(|&size| size <= place) - 1;
                let (within, half) = (place - pair[1].size[var], pair[0].size[var]);
                term.set(var, Some(within >= half));
                if within >= half { within - half } else { within }
            })
        };
        let word_in_row = descend(&self.high, word);
        descend(&self.low, word_in_row * 64 + bit);
    }
}

/// Some terms that lie in one word of a set.
#[derive(Clone, Copy, Debug)]
pub struct Few {
    word: u32,
    bits: u64,
}

impl Few {
    /// Whether one of them is in `set`.
    pub fn meets(self, set: &[u64]) -> bool {
        set[self.word as usize] & self.bits != 0
    }
}

/// The terms that cover one point.
#[derive(Default)]
pub struct Covering {
    /// The words that hold them.
    words: Vec<u32>,
    /// The place of each such word in its row, which is the same for all points.
    columns: Vec<u32>,
    /// Their bits in a row.
    mask: Vec<u64>,
    spare: Vec<u32>,
}

impl Covering {
    /// Room for the points of `layout`, which must have fewer than 2^32 terms.
    pub fn new(layout: &Layout) -> Self {
        let mut covering = Self { mask: vec![0; total(&layout.high[0].size)], ..Self::default() };
        covering.expand(&layout.high, |_, _| 0);
        covering.columns = covering.words.clone();
        covering
    }

    /// Becomes the terms that cover `point`.
    pub fn aim(&mut self, layout: &Layout, point: &[u64]) {
        let shift =
            |pair: &[Stage], var: usize| pair[1].size[var] + usize::from(bits::get(point, var)) * pair[0].size[var];
        self.expand(&layout.low, shift);
        self.mask.fill(0);
        self.words.iter().for_each(|&bit| self.mask[bit as usize / 64] |= 1 << (bit % 64));
        self.expand(&layout.high, shift);
    }

    /// Lists in `words` the places met in the last of `stages`.
    fn expand(&mut self, stages: &[Stage], shift: impl Fn(&[Stage], usize) -> usize) {
        self.words.clear();
        self.words.extend(0..total(&stages[0].met) as u32);
        for pair in stages.windows(2) {
            self.spare.clear();
            for var in 0..pair[1].met.len() - 1 {
                let shift = shift(pair, var) as u32;
                self.spare.extend(self.words[..pair[0].met[var]].iter().map(|place| place.wrapping_add(shift)));
            }
            std::mem::swap(&mut self.words, &mut self.spare);
        }
    }

    fn iter(&self) -> impl Iterator<Item = Few> {
        self.words.iter().zip(&self.columns).map(|(&word, &column)| Few { word, bits: self.mask[column as usize] })
    }

    /// Some of them, of which at least one is in `set`, if any is.
    pub fn find(&self, set: &[u64]) -> Option<Few> {
        self.iter().find(|few| few.meets(set))
    }

    /// Takes them out of `set`.
    pub fn remove_from(&self, set: &mut [u64]) {
        self.iter().for_each(|few| set[few.word as usize] &= !few.bits);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use problems::rng::Rng;
    use std::collections::BTreeSet;

    #[test]
    fn every_split_numbers_each_term_once_and_finds_those_that_cover_a_point() {
        for (vars, width) in [(0, 0), (1, 1), (5, 5), (7, 6), (9, 4), (70, 2)] {
            for low in 0..=width {
                let layout = Layout::split(vars, low, width - low);
                let members = |set: &[u64]| {
                    let decoded = bits::ones(set).map(|place| {
                        let mut term = Term::empty(vars);
                        layout.decode(place / 64, place % 64, &mut term);
                        term
                    });
                    decoded.collect::<BTreeSet<_>>()
                };
                let mut set = layout.all();
                let mut expected = members(&set);
                assert_eq!([set.len(), expected.len()], [layout.words(), bits::count(&set)]);
                assert!(expected.len() as f64 == count(vars, width) && expected.iter().all(|t| t.width() == width));

                let (mut covering, mut rng) = (Covering::new(&layout), Rng::new(0));
                for _ in 0..4 {
                    let point = Term::of_literals(vars, (0..vars).map(|var| (var, rng.coin()))).values;
                    covering.aim(&layout, &point);
                    assert_eq!(covering.find(&set).is_some(), expected.iter().any(|term| term.covers(&point)));
                    covering.remove_from(&mut set);
                    expected.retain(|term| !term.covers(&point));
                    assert_eq!(members(&set), expected, "{vars} variables, width {width}, {low} low");
                }
            }
        }
    }
}
