//! Sets of positives, one at a time and one in each lane of a vector.

use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;
use problems::bits;
use std::array;
use std::ops::Range;

/// The most lanes that any vector has. Storage is padded by this much, so that a whole vector always fits.
pub const MOST_LANES: usize = 16;

/// What a lane holds: `u32` where that is enough, for twice the lanes.
pub trait Word: SimdIntElement + Into<u64> + Send + 'static {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;

    /// The low bits of `word`.
    fn narrow(word: u64) -> Self;
}

impl Word for u32 {
    type Vector<S: Simd> = S::u32s;

    #[inline(always)]
    fn narrow(word: u64) -> Self {
        word as u32
    }
}

impl Word for u64 {
    type Vector<S: Simd> = S::u64s;

    #[inline(always)]
    fn narrow(word: u64) -> Self {
        word
    }
}

pub type Mask<W, S> = <<W as Word>::Vector<S> as SimdBase<S>>::Mask;

/// `word` in every lane.
#[inline(always)]
pub fn splat<W: Word, S: Simd>(simd: S, word: u64) -> W::Vector<S> {
    W::Vector::splat(simd, W::narrow(word))
}

/// The numbers from `first` up, one in each lane.
#[inline(always)]
pub fn positions<W: Word, S: Simd>(simd: S, first: usize) -> W::Vector<S> {
    W::Vector::from_fn(simd, |lane| W::narrow(lane as u64)) + W::narrow(first as u64)
}

/// A set of up to `64 * N` positives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set<const N: usize>(pub [u64; N]);

impl<const N: usize> Set<N> {
    pub const EMPTY: Self = Self([0; N]);

    /// The set of `0..size`.
    #[inline(always)]
    pub fn full(size: usize) -> Self {
        Self(array::from_fn(|word| bits::word_mask(size, word)))
    }

    #[inline(always)]
    pub fn of(member: usize) -> Self {
        Self(array::from_fn(|word| u64::from(word == member / 64) << (member % 64)))
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        bits::count(&self.0)
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    pub fn is_within(self, other: Self) -> bool {
        self.without(other) == Self::EMPTY
    }

    #[inline(always)]
    pub fn splat<W: Word, S: Simd>(self, simd: S) -> Lanes<W, S, N> {
        let mut lanes = Lanes([splat::<W, S>(simd, 0); N]);
        for word in 0..N {
            lanes.0[word] = splat::<W, S>(simd, self.0[word]);
        }
        lanes
    }
}

/// `N` words in each lane.
// These methods use plain loops: a closure that is not inlined would lose the vector instructions.
#[derive(Clone, Copy)]
pub struct Lanes<W: Word, S: Simd, const N: usize>(pub [W::Vector<S>; N]);

impl<W: Word, S: Simd, const N: usize> Lanes<W, S, N> {
    #[inline(always)]
    pub fn and(mut self, other: Self) -> Self {
        for word in 0..N {
            self.0[word] &= other.0[word];
        }
        self
    }

    #[inline(always)]
    pub fn without(mut self, other: Self) -> Self {
        for word in 0..N {
            self.0[word] &= !other.0[word];
        }
        self
    }

    #[inline(always)]
    pub fn or(mut self, other: Self) -> Self {
        for word in 0..N {
            self.0[word] |= other.0[word];
        }
        self
    }

    /// Empties the lanes outside `mask`.
    #[inline(always)]
    pub fn only(mut self, mask: Mask<W, S>) -> Self {
        for word in &mut self.0 {
            *word = mask.select(*word, splat::<W, S>(word.token(), 0));
        }
        self
    }

    #[inline(always)]
    pub fn sizes(self) -> W::Vector<S> {
        let mut sizes = self.0[0].count_ones();
        for word in 1..N {
            sizes += self.0[word].count_ones();
        }
        sizes
    }

    #[inline(always)]
    pub fn are_within(self, other: Self) -> Mask<W, S> {
        let mut outside = self.0[0] & !other.0[0];
        for word in 1..N {
            outside |= self.0[word] & !other.0[word];
        }
        outside.simd_eq(W::default())
    }
}

/// A list of items of `N` words, stored word by word so that a vector loads one word of many items.
/// Its users keep track of the places in use.
pub struct Planes<W, const N: usize>([Vec<W>; N]);

impl<W, const N: usize> Default for Planes<W, N> {
    fn default() -> Self {
        Self(array::from_fn(|_| Vec::new()))
    }
}

impl<W: Word, const N: usize> Planes<W, N> {
    /// Makes room to load and store at every place up to `end`.
    #[inline(always)]
    pub fn reserve(&mut self, end: usize) {
        if self.0[0].len() < end + MOST_LANES {
            self.grow(end);
        }
    }

    #[cold]
    fn grow(&mut self, end: usize) {
        self.0.iter_mut().for_each(|plane| plane.resize(end + end / 2 + MOST_LANES, W::default()));
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Set<N> {
        let mut item = Set::EMPTY;
        for word in 0..N {
            item.0[word] = self.0[word][at].into();
        }
        item
    }

    #[inline(always)]
    pub fn put(&mut self, at: usize, item: Set<N>) {
        for word in 0..N {
            self.0[word][at] = W::narrow(item.0[word]);
        }
    }

    /// The words of `items`, one item after the other.
    pub fn words(&self, items: Range<usize>) -> Vec<u64> {
        items.flat_map(|at| self.get(at).0).collect()
    }

    /// Stores what [`Planes::words`] gave at the places from `start`, and returns their end.
    pub fn put_words(&mut self, start: usize, words: &[u64]) -> usize {
        let (items, _) = words.as_chunks();
        self.reserve(start + items.len());
        items.iter().zip(start..).for_each(|(&item, at)| self.put(at, Set(item)));
        start + items.len()
    }

    /// The items before `end`, in a form that a loop can index without checks.
    #[inline(always)]
    pub fn before(&self, end: usize) -> [&[W]; N] {
        array::from_fn(|word| &self.0[word][..end])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> Lanes<W, S, N> {
        let mut lanes = Set::EMPTY.splat::<W, S>(simd);
        for word in 0..N {
            lanes.0[word] = W::Vector::from_slice(simd, &self.0[word][at..at + W::Vector::<S>::LEN]);
        }
        lanes
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, lanes: Lanes<W, S, N>) {
        for word in 0..N {
            lanes.0[word].store_slice(&mut self.0[word][at..at + W::Vector::<S>::LEN]);
        }
    }

    /// Stores the lanes of `mask` without gaps, and returns their end. It overwrites a whole vector's places.
    #[inline(always)]
    pub fn pack<S: Simd>(&mut self, at: usize, mut lanes: Lanes<W, S, N>, mask: Mask<W, S>) -> usize {
        for word in &mut lanes.0 {
            *word = word.compress(mask);
        }
        self.store(at, lanes);
        at + mask.to_bitmask().count_ones() as usize
    }
}

/// Runs `$body` in a function of its own, with the instructions of `$simd`. Unlike the rest it is compiled only once,
/// however many callers it has, and it may call itself.
macro_rules! apart {
    ($simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use apart;

/// Item `at` of what [`Planes::before`] gave, in every lane.
#[inline(always)]
pub fn broadcast<W: Word, S: Simd, const N: usize>(simd: S, planes: [&[W]; N], at: usize) -> Lanes<W, S, N> {
    Set(array::from_fn(|word| planes[word][at].into())).splat(simd)
}

/// Runs `$body` for each vector of the places `$range`, with its first place and the mask of its lanes in range.
/// The caller's word and code path must be named `W` and `S`.
macro_rules! for_vectors {
    ($simd:ident, $range:expr, |$at:ident, $live:pat_param| $body:block) => {
        let std::ops::Range { start: mut $at, end } = $range;
        while $at < end {
            let $live = $crate::exact::lanes::positions::<W, S>($simd, $at).simd_lt(W::narrow(end as u64));
            $body
            $at += W::Vector::<S>::LEN;
        }
    };
}
pub(super) use for_vectors;
