//! Lists the large feasible sets of positives, by a hitting-set search over literals.
//!
//! A node is a term under construction: the positives that it keeps, the negatives that it still covers, and its
//! candidates, the literals that would leave it enough positives. It branches on the *pivot*, a covered negative
//! that few candidates shut out. Most children are dead ends, so they are first screened, a child in each lane.

mod refine;
mod rows;
mod screen;
mod window;

use super::columns::{Columns, Literal};
use super::lanes::{MOST_LANES, Planes, Set, Word, apart, for_vectors, splat};
use super::pace::{Halt, Pace};
use fearless_simd::prelude::*;
use problems::bits::BitMatrix;
use rows::{Rows, WORTHWHILE_LITERALS};
use std::ops::Range;
use window::Window;

/// A list of literals.
#[derive(Default)]
struct Literals<W, const N: usize> {
    /// The positives that each keeps.
    keeps: Planes<W, N>,
    /// One word of the negatives that each shuts out.
    kills: Planes<W, 1>,
    /// Which [`Literal`] each is. It is kept up only where the negatives take more than a word.
    names: Planes<W, 1>,
}

impl<W: Word, const N: usize> Literals<W, N> {
    #[inline(always)]
    fn reserve(&mut self, end: usize) {
        self.keeps.reserve(end);
        self.kills.reserve(end);
        self.names.reserve(end);
    }

    #[inline(always)]
    fn name(&self, at: usize) -> Literal {
        Literal(self.names.get(at).0[0] as usize)
    }
}

/// Which sets a listing is after.
#[derive(Clone, Copy)]
pub struct Goal<const N: usize> {
    /// The positives to choose from.
    pub rest: Set<N>,
    /// The fewest members, at least one.
    pub least: usize,
    /// Whether to stop at the first set that leaves a feasible set, and to give no other.
    pub halves: bool,
    /// Which slice of the root's children to search, and how many slices there are.
    pub slice: (usize, usize),
}

impl<const N: usize> Goal<N> {
    /// All maximal feasible subsets of `rest` with at least `least` members.
    #[inline(always)]
    pub fn new(rest: Set<N>, least: usize) -> Self {
        Self { rest, least, halves: false, slice: (0, 1) }
    }

    /// The listing stops once it has more sets than this. A list of all sets is only of use if it is fairly short.
    #[inline(always)]
    pub fn most_sets(self) -> usize {
        if self.least == 1 { 1 << 20 } else { (1 << 23) / N }
    }
}

struct Node<const N: usize> {
    set: Set<N>,
    covered: u64,
    pivot: u64,
    candidates: Range<usize>,
    is_root: bool,
}

/// The search, with buffers that serve many runs.
#[derive(Default)]
pub struct Lister<W, const N: usize> {
    /// Every literal, and above them the candidates of each open node.
    stack: Literals<W, N>,
    /// The places that every literal takes, with padding that keeps no positive and shuts out no negative.
    table: usize,
    scratch: Literals<W, N>,
    /// It is loaded only where it can pay.
    rows: Rows,
    /// The children that passed the screen: start and end of their candidates, `covered` and `pivot`.
    waiting: Planes<W, 4>,
    waiting_end: usize,
    /// The first word of the set of all negatives.
    negatives: u64,
    /// Whether the negatives take more than that word, so that `window` must keep track of them.
    wide: bool,
    window: Window,
    /// What the last listing gave: every maximal set that it was after, some more than once, and some subsets.
    pub found: Planes<W, N>,
    found_end: usize,
}

impl<W: Word, const N: usize> Lister<W, N> {
    #[inline(always)]
    pub fn load(&mut self, rows: &BitMatrix, positives: &Columns, negatives: &Columns) {
        let vars = rows.columns();
        if 2 * vars > WORTHWHILE_LITERALS {
            self.rows.load(rows);
        }
        self.table = (2 * vars).next_multiple_of(MOST_LANES);
        (self.negatives, self.wide) = (negatives.all()[0][0], negatives.rows() > 64);
        self.stack.reserve(self.table);
        for at in 0..2 * vars {
            let keeps = Set(std::array::from_fn(|word| positives.satisfying(Literal(at), word / 4)[word % 4]));
            self.stack.keeps.put(at, keeps);
            self.stack.kills.put(at, Set([self.negatives & !negatives.satisfying(Literal(at), 0)[0]]));
            self.stack.names.put(at, Set([at as u64]));
        }
        for at in 2 * vars..self.table {
            self.stack.keeps.put(at, Set::EMPTY);
            self.stack.kills.put(at, Set::EMPTY);
        }
    }

    /// Whether one term covers all of `set`, which is not empty, and no negative.
    #[inline(always)]
    pub fn is_feasible<S: Simd>(&mut self, simd: S, set: Set<N>, pace: &mut Pace) -> Result<bool, Halt> {
        pace.spend(1 + self.table / 128)?;
        Ok(apart!(simd, {
            self.covered_by_lgg(simd, set) == 0
                && (!self.wide || {
                    let literals = (0..self.literals_keeping(simd, set)).map(|at| self.scratch.name(at));
                    self.window.shut_out_all(pace.negatives, literals)
                })
        }))
    }

    /// The negatives of the first word that the lgg of `set` covers.
    #[inline(always)]
    fn covered_by_lgg<S: Simd>(&self, simd: S, set: Set<N>) -> u64 {
        let (set, zero) = (set.splat::<W, S>(simd), splat::<W, S>(simd, 0));
        let mut killed = zero;
        for_vectors!(simd, 0..self.table, |at, _| {
            killed |=
                set.are_within(self.stack.keeps.load(simd, at)).select(self.stack.kills.load(simd, at).0[0], zero);
        });
        self.negatives & !killed.as_slice().iter().fold(W::default(), |all, &lane| all | lane).into()
    }

    /// Copies the literals that keep all of `set` to `scratch`, and returns their number.
    #[inline(always)]
    fn literals_keeping<S: Simd>(&mut self, simd: S, set: Set<N>) -> usize {
        let (set, mut end) = (set.splat::<W, S>(simd), 0);
        self.scratch.reserve(self.table);
        for_vectors!(simd, 0..self.table, |at, _| {
            let keeps = self.stack.keeps.load(simd, at);
            self.scratch.keeps.pack(end, keeps, set.are_within(keeps));
            if self.wide {
                self.scratch.names.pack(end, self.stack.names.load(simd, at), set.are_within(keeps));
            }
            end = self.scratch.kills.pack(end, self.stack.kills.load(simd, at), set.are_within(keeps));
        });
        end
    }

    /// Fills `found`, and returns the number of its sets.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, goal: Goal<N>, pace: &mut Pace) -> Result<usize, Halt> {
        apart!(simd, {
            (self.waiting_end, self.found_end) = (0, 0);
            let covered = self.covered_by_lgg(simd, goal.rest);
            let pivot = covered & covered.wrapping_neg();
            let mut node = Node { set: goal.rest, covered, pivot, candidates: 0..self.table, is_root: true };
            loop {
                self.expand(simd, node, goal, pace)?;
                if goal.halves && self.found_halves(simd, goal.rest, pace)? {
                    return Ok(1);
                }
                match self.pop_waiting() {
                    Some(next) if self.found_end <= goal.most_sets() => node = next,
                    _ => return Ok(self.found_end),
                }
            }
        })
    }

    #[inline(always)]
    fn pop_waiting(&mut self) -> Option<Node<N>> {
        self.waiting_end = self.waiting_end.checked_sub(1)?;
        let [start, place, covered, pivot] = self.waiting.get(self.waiting_end).0;
        // A child stands right behind its candidates. The window needs every literal of the term among them.
        let candidates = start as usize..place as usize + usize::from(self.wide);
        Some(Node { set: self.stack.keeps.get(place as usize), covered, pivot, candidates, is_root: false })
    }

    /// Gives `node` its own candidates, right behind those that it inherits, and screens its children.
    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S, mut node: Node<N>, goal: Goal<N>, pace: &mut Pace) -> Result<(), Halt> {
        let top = node.candidates.end;
        pace.spend(2 + node.candidates.len() / 32)?;
        self.stack.reserve(top + node.candidates.len() + MOST_LANES);
        let shift = self.wide && node.covered == 0;
        if (shift || goal.halves) && !apart!(simd, self.refine(simd, &mut node, top, goal, shift, pace))? {
            return Ok(());
        }
        if node.covered == 0 {
            self.found.reserve(self.found_end);
            self.found.put(self.found_end, node.set);
            self.found_end += 1;
            return Ok(());
        }
        let mut children = self.sift(simd, &mut node, goal.least, top);
        if node.is_root {
            let boundary = |slice: usize| children.start + children.len() * slice / goal.slice.1;
            children = boundary(goal.slice.0)..boundary(goal.slice.0 + 1);
        }
        self.screen(simd, &node, children, goal.least, pace)
    }
}
