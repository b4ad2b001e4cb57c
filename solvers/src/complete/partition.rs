//! Algorithm 4 of Rückert's thesis: recursion over the positives, each of which joins one of the k terms.
//!
//! Two readings depart from the print. A term starts by covering nothing, since no lgg could change the printed `1`.
//! And with no more positives than terms each positive gets its own term at once, a case that the print never leaves.

use crate::exact::drop_needless_literals;
use crate::simd::dispatch;
use crate::{Budget, Run, Search, Solver, Stop, Verdict, examples_and_k};
use fearless_simd::{prelude::*, u64x8};
use problems::bits::word_mask;
use problems::params::{Domain, Parameter, Preset};
use problems::rng::Rng;
use problems::{Answer, Examples, Formula, Problem, Term};

pub(crate) const SOLVER: Solver = Solver {
    name: "partition",
    help: "Algorithm 4 of the thesis: recursion over the positives, each of which joins a term",
    complete: |_| true,
    randomized: true,
    cost_unit: "recursions",
    parameters: &[
        Parameter {
            name: "order",
            domain: Domain::Choice(&["given", "random"]),
            preset: Preset::Default("given"),
            help: "the order in which the positives are placed",
        },
        Parameter {
            name: "symmetry",
            domain: Domain::Choice(&["printed", "broken"]),
            preset: Preset::Default("printed"),
            help: "`printed` reaches a partitioning many times over, as in the thesis; `broken` reaches it once",
        },
    ],
    prepare: |params| {
        let symmetry = if params.is("symmetry", "broken") { Symmetry::Broken } else { Symmetry::Printed };
        Box::new(Partition { shuffled: params.is("order", "random"), symmetry, walk: Partitionings::default() })
    },
    ..Solver::BASE
};

struct Partition {
    shuffled: bool,
    symmetry: Symmetry,
    walk: Partitionings,
}

impl Search for Partition {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        self.walk.start(examples, k, self.symmetry, self.shuffled.then_some(&mut run.rng));
        if !self.walk.next_solution(examples, &mut run.budget)? {
            return Ok(Verdict::Insoluble);
        }
        let mut formula = self.walk.formula(examples);
        drop_needless_literals(&mut formula, examples);
        Ok(Verdict::Soluble(Answer::Formula(formula)))
    }
}

/// Which branches a recursion has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    /// A positive joins any open term, or joins the last one and closes it.
    #[default]
    Printed,
    /// A positive joins a term in use, or the first empty one.
    Broken,
}

/// The search of Algorithm 4, which can go on from one solution to the next. Its stack is on the heap.
#[derive(Debug, Default)]
pub struct Partitionings {
    symmetry: Symmetry,
    k: usize,
    order: Vec<usize>,
    terms: Terms,
    /// A frame for each placed positive, and one for the recursion in progress.
    frames: Vec<Frame>,
    /// Whether the first recursion is yet to be made.
    fresh: bool,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    /// The terms that this positive may join.
    open: usize,
    /// The branches begun so far.
    begun: usize,
}

impl Partitionings {
    /// Goes to the start of the search. With `shuffle` the positives are placed in a random order.
    pub fn start(&mut self, examples: &Examples, k: usize, symmetry: Symmetry, shuffle: Option<&mut Rng>) {
        let positives = examples.positives.rows();
        (self.symmetry, self.k, self.fresh) = (symmetry, k.min(positives), true);
        self.order.clear();
        self.order.extend(0..positives);
        if let Some(rng) = shuffle {
            rng.shuffle(&mut self.order);
        }
        self.frames.clear();
        self.terms.reset(examples, self.k);
    }

    /// Goes on to the next solution, a step a recursion, and says whether there is one. Where the budget stops it,
    /// it can go on later.
    pub fn next_solution(&mut self, examples: &Examples, budget: &mut Budget) -> Result<bool, Stop> {
        dispatch!(simd => self.advance(simd, examples, budget))
    }

    /// The lgg of each part of the solution that was found last.
    pub fn formula(&self, examples: &Examples) -> Formula {
        Formula { vars: examples.vars(), terms: (0..self.k).filter_map(|term| self.terms.get(term)).collect() }
    }

    /// The way to that solution: for each recursion, the branch taken (from 0) and the number of its branches.
    pub fn path(&self) -> impl Iterator<Item = (usize, usize)> {
        self.frames.iter().map(|frame| (frame.begun - 1, self.branches(frame.open)))
    }

    #[inline(always)]
    fn branches(&self, open: usize) -> usize {
        open + usize::from(self.symmetry == Symmetry::Printed)
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, examples: &Examples, budget: &mut Budget) -> Result<bool, Stop> {
        if self.fresh {
            budget.spend()?;
            self.fresh = false;
            let open = if self.symmetry == Symmetry::Printed { self.k } else { self.k.min(1) };
            if self.recurse(simd, examples, open, budget)? {
                return Ok(true);
            }
        }
        while let Some(&Frame { open, begun }) = self.frames.last() {
            let depth = self.frames.len() - 1;
            if begun == self.branches(open) {
                self.frames.pop();
                continue;
            }
            self.terms.undo_to(depth);
            let term = begun.min(open - 1);
            let fits = self.terms.join(simd, term, examples.positives.row(self.order[depth]));
            if fits {
                budget.spend().map(drop)?
            } else {
                budget.poll()?
            }
            self.frames[depth].begun += 1;
            let open = match self.symmetry {
                Symmetry::Printed => open - usize::from(begun == open),
                Symmetry::Broken => self.k.min(open + usize::from(term + 1 == open && self.terms.just_began())),
            };
            if fits && self.recurse(simd, examples, open, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Begins a recursion: settles a base case and says whether it is a solution, or else pushes a frame.
    #[inline(always)]
    fn recurse<S: Simd>(
        &mut self,
        simd: S,
        examples: &Examples,
        open: usize,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        let pool = &self.order[self.frames.len()..];
        let printed = self.symmetry == Symmetry::Printed;
        let one_each = self.k == self.order.len() || printed && open == pool.len();
        if !(pool.is_empty() || one_each || printed && open == 1) {
            self.frames.extend((open > 0).then_some(Frame { open, begun: 0 }));
            return Ok(false);
        }
        for (place, &positive) in pool.iter().enumerate() {
            budget.poll()?;
            if !self.terms.join(simd, if one_each { place } else { 0 }, examples.positives.row(positive)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The lgg of each part, with a trail to undo the latest joins.
#[derive(Debug, Default)]
struct Terms {
    vars: usize,
    stride: usize,
    /// The positives in each term.
    sizes: Vec<usize>,
    /// For each term, the words of the variables on which its positives agree.
    care: Vec<u64>,
    /// For each term, the words of its first positive.
    first: Vec<u64>,
    /// The term of each join so far.
    joined: Vec<usize>,
    /// For each join, what `care` of its term was before.
    trail: Vec<u64>,
    /// For each block of eight negatives, each word of all eight. The last negative fills up its block.
    negatives: Vec<[u64; 8]>,
    blocks: usize,
}

impl Terms {
    fn reset(&mut self, examples: &Examples, k: usize) {
        let negatives = &examples.negatives;
        (self.vars, self.stride, self.blocks) = (examples.vars(), negatives.stride(), negatives.rows().div_ceil(8));
        self.joined.clear();
        self.sizes.clear();
        self.sizes.resize(k, 0);
        self.care.resize(k * self.stride, 0);
        self.first.resize(k * self.stride, 0);
        self.trail.resize(examples.positives.words().len(), 0);
        self.negatives.clear();
        for block in 0..self.blocks {
            let rows: [_; 8] = std::array::from_fn(|lane| negatives.row((block * 8 + lane).min(negatives.rows() - 1)));
            self.negatives.extend((0..self.stride).map(|word| rows.map(|row| row[word])));
        }
    }

    /// Replaces `term` by its lgg with `positive`, and says whether it still covers no negative.
    #[inline(always)]
    fn join<S: Simd>(&mut self, simd: S, term: usize, positive: &[u64]) -> bool {
        let stride = self.stride;
        let (care, first) = (&mut self.care[term * stride..][..stride], &mut self.first[term * stride..][..stride]);
        let before = &mut self.trail[self.joined.len() * stride..][..stride];
        let is_first = self.sizes[term] == 0;
        let mut lost = u64::from(is_first);
        for word in 0..stride {
            if is_first {
                (care[word], first[word]) = (word_mask(self.vars, word), positive[word]);
            }
            before[word] = care[word];
            care[word] &= !(first[word] ^ positive[word]);
            lost |= before[word] ^ care[word];
        }
        self.sizes[term] += 1;
        self.joined.push(term);
        if lost == 0 {
            return true;
        }
        for block in 0..self.blocks {
            let mut differing = u64x8::splat(simd, 0);
            for ((words, &care), &first) in self.negatives[block * stride..].iter().zip(&*care).zip(&*first) {
                differing |= (u64x8::load_array_ref(simd, words) ^ first) & care;
            }
            if differing.simd_eq(0).any_true() {
                return false;
            }
        }
        true
    }

    /// Whether the latest join put the first positive into its term.
    #[inline(always)]
    fn just_began(&self) -> bool {
        self.joined.last().is_some_and(|&term| self.sizes[term] == 1)
    }

    /// Takes back all but the first `joins` joins.
    #[inline(always)]
    fn undo_to(&mut self, joins: usize) {
        while self.joined.len() > joins
            && let Some(term) = self.joined.pop()
        {
            self.sizes[term] -= 1;
            let before = &self.trail[self.joined.len() * self.stride..][..self.stride];
            // Within a term `care` only shrinks, and this loop is quicker than a call to copy a word or two.
            self.care[term * self.stride..].iter_mut().zip(before).for_each(|(care, before)| *care |= before);
        }
    }

    fn get(&self, term: usize) -> Option<Term> {
        let words = term * self.stride..(term + 1) * self.stride;
        let care = self.care[words.clone()].to_vec();
        let values = self.first[words].iter().zip(&care).map(|(first, care)| first & care).collect();
        (self.sizes[term] > 0).then_some(Term { care, values })
    }
}
