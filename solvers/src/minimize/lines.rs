//! Bit sets in whole cache lines, which the compiler turns into vector instructions.

use std::ops::{BitAnd, BitOr, Not};

/// 512 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub struct Line(pub [u64; 8]);

impl Line {
    pub const BITS: usize = 512;
    pub const EMPTY: Self = Self([0; 8]);
    pub const FULL: Self = Self([u64::MAX; 8]);

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..8 {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().fold(0, |sum: u64, word| sum.wrapping_add(word.count_ones().into())) as u32
    }

    /// Calls `visit` with each member, rising.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The lowest member.
    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index * 64 + self.0[index].trailing_zeros() as usize)
    }
}

impl BitAnd for Line {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Line {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Not for Line {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |a, _| !a)
    }
}

#[inline(always)]
pub fn contains(set: &[Line], bit: usize) -> bool {
    problems::bits::get(&set[bit / Line::BITS].0, bit % Line::BITS)
}

#[inline(always)]
pub fn put(set: &mut [Line], bit: usize, value: bool) {
    problems::bits::put(&mut set[bit / Line::BITS].0, bit % Line::BITS, value);
}

pub fn count(set: &[Line]) -> usize {
    set.iter().map(|line| line.count() as usize).sum()
}

/// The members of `set`, rising.
pub fn members(set: &[Line]) -> Vec<usize> {
    let mut members = Vec::new();
    set.iter().enumerate().for_each(|(index, line)| line.for_each(|bit| members.push(index * Line::BITS + bit)));
    members
}

/// Keeps of `set` what `other` has too. For terms that is the least general generalization.
#[inline(always)]
pub fn intersect(set: &mut [Line], other: &[Line]) {
    set.iter_mut().zip(other).for_each(|(line, other)| *line = *line & *other);
}

/// Whether `other` has all of `set`. A term covers the examples that have all its literals.
#[inline(always)]
pub fn is_subset(set: &[Line], other: &[Line]) -> bool {
    set.iter().zip(other).all(|(line, other)| (*line & !*other).is_empty())
}

/// How many members of `set` are not in `other`.
#[inline(always)]
pub fn excess(set: &[Line], other: &[Line]) -> u32 {
    set.iter().zip(other).fold(0, |sum: u32, (line, other)| sum.wrapping_add((*line & !*other).count()))
}
