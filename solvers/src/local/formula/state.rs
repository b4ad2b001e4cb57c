//! A formula of k terms, with what each of them covers and nearly covers.

use crate::local::columns::{Columns, Literal};
use crate::local::driver::{Ages, State};
use crate::local::lanes::{Block, LANES, Lowest, chunk, differ, random_member, without};
use fearless_simd::prelude::*;
use problems::rng::Rng;
use problems::{Examples, Formula, bits};
use std::array::from_fn;

/// A change to one term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flip {
    /// Adds the literal, in place of its opposite if that is there.
    Add(usize, Literal),
    /// Removes the literal of this variable.
    Remove(usize, usize),
    /// Removes every literal that this example violates, which gives the lgg of the two.
    Generalize(usize, usize),
}

/// A point of formula space. Examples are numbered with the positives first.
///
/// Sets of examples are handled `CHUNK` words at a time. With `CHUNK` 1 they have one word, and stay in registers.
#[derive(Debug, Default)]
pub struct FormulaState<const CHUNK: usize> {
    pub columns: Columns,
    pub terms: Vec<Vec<Literal>>,
    /// The uncovered positives and covered negatives, counted.
    pub errors: usize,
    /// For how many steps a changed literal is tabu.
    pub tenure: u64,
    positives: Vec<u64>,
    /// For each term, the examples that violate none of its literals, and those that violate exactly one.
    covers: Vec<u64>,
    near_misses: Vec<u64>,
    /// The examples that at least one term covers, and those that at least two do.
    covered: Vec<u64>,
    covered_twice: Vec<u64>,
    ages: Ages,
}

impl<const CHUNK: usize> FormulaState<CHUNK> {
    /// Takes in the examples. [`FormulaState::randomize`] must follow.
    pub fn load(&mut self, examples: &Examples, k: usize, tenure: u64) {
        (self.columns, self.positives) = Columns::of_both_classes(examples, CHUNK);
        assert_eq!(self.words(), self.columns.words());
        self.terms.resize_with(k, Vec::new);
        self.tenure = tenure;
    }

    /// Starts from a formula in which each variable of each term is true, false or absent with equal chance.
    #[inline(always)]
    pub fn randomize(&mut self, rng: &mut Rng) {
        let (k, words, vars) = (self.terms.len(), self.words(), self.columns.vars());
        self.ages.reset(if self.tenure > 0 { k * vars } else { 0 });
        (self.covers, self.near_misses) = (vec![0; k * words], vec![0; k * words]);
        (self.covered, self.covered_twice) = (vec![0; words], vec![0; words]);
        self.errors = bits::count(&self.positives);
        for term in 0..k {
            let choices = (0..vars).map(|var| (var, rng.below(3))).filter(|&(_, choice)| choice < 2);
            self.terms[term].clear();
            self.terms[term].extend(choices.map(|(var, choice)| Literal::new(var, choice == 1)));
            self.refresh(term);
        }
    }

    /// The terms that cover something.
    pub fn formula(&self) -> Formula {
        let vars = self.columns.vars();
        let useful =
            self.terms.iter().zip(self.covers.chunks(self.words())).filter(|(_, cover)| bits::count(cover) > 0);
        Formula { vars, terms: useful.map(|(literals, _)| Literal::term(vars, literals)).collect() }
    }

    /// The words in a set of examples.
    #[inline(always)]
    pub fn words(&self) -> usize {
        if CHUNK == 1 { 1 } else { self.columns.words() }
    }

    /// The first word of each chunk.
    #[inline(always)]
    pub fn chunks(&self) -> impl Iterator<Item = usize> + use<CHUNK> {
        (0..self.words() / CHUNK).map(|index| index * CHUNK)
    }

    /// A chunk of the positives.
    #[inline(always)]
    pub fn positives(&self, start: usize) -> [u64; CHUNK] {
        chunk(&self.positives, start)
    }

    /// A chunk of the examples that `term` alone covers.
    #[inline(always)]
    pub fn only_covered_by(&self, term: usize, start: usize) -> [u64; CHUNK] {
        without(chunk(&self.covers, term * self.words() + start), chunk(&self.covered_twice, start))
    }

    /// A chunk of the uncovered examples that a single literal keeps out of `term`.
    #[inline(always)]
    pub fn nearly_covered_by(&self, term: usize, start: usize) -> [u64; CHUNK] {
        without(chunk(&self.near_misses, term * self.words() + start), chunk(&self.covered, start))
    }

    #[inline(always)]
    pub fn is_positive(&self, example: usize) -> bool {
        self.contains(&self.positives, example)
    }

    #[inline(always)]
    pub fn satisfies(&self, example: usize, literal: Literal) -> bool {
        self.contains(self.satisfiers(literal), example)
    }

    /// The literal of `var` that `example` violates.
    #[inline(always)]
    pub fn literal_against(&self, example: usize, var: usize) -> Literal {
        Literal::new(var, self.satisfies(example, Literal::new(var, false)))
    }

    #[inline(always)]
    pub fn is_tabu(&self, term: usize, var: usize, step: u64) -> bool {
        self.tenure > 0 && self.ages.is_tabu(term * self.columns.vars() + var, step, self.tenure)
    }

    /// A uniform choice among the misclassified examples.
    #[inline(always)]
    pub fn random_error(&self, rng: &mut Rng) -> usize {
        random_member((0..self.words()).map(|word| self.covered[word] ^ self.positives[word]), self.errors, rng)
    }

    /// A uniform choice among the terms that cover the covered `example`.
    #[inline(always)]
    pub fn random_term_covering(&self, example: usize, rng: &mut Rng) -> usize {
        let mut choice = Lowest::NONE;
        for (term, cover) in self.covers.chunks_exact(self.words()).enumerate() {
            choice.offer(term, usize::from(!self.contains(cover, example)), rng);
        }
        choice.get().expect("there are terms")
    }

    /// The errors left after [`Flip::Generalize`].
    #[inline(always)]
    pub fn errors_after_generalizing(&self, term: usize, example: usize) -> usize {
        let mut errors = 0;
        for start in self.chunks() {
            let (cover, _) = self.matches(term, start, |literal| self.satisfies(example, literal));
            let covered = &self.covered[start..][..CHUNK];
            errors += self.errors_in(start, from_fn(|word| cover[word] | covered[word]));
        }
        errors
    }

    /// Of the examples that `term` alone covers, counts for each variable those that would be errors if the term
    /// asked it to be true. The others would be errors if it asked for false. Returns how many there are in all,
    /// and the errors elsewhere.
    #[inline(always)]
    pub fn count_errors_if_true<S: Simd>(&self, simd: S, term: usize, counts: &mut [Block]) -> (u64, u64) {
        counts.fill([0; LANES]);
        let (mut affected, mut elsewhere) = (0, self.errors as u64);
        for start in self.chunks() {
            let (own, positives) = (self.only_covered_by(term, start), self.positives(start));
            for word in 0..CHUNK {
                self.columns.count_differing(simd, start + word, own[word], positives[word], counts);
            }
            affected += bits::count(&own) as u64;
            elsewhere -= bits::count(&without(own, positives)) as u64;
        }
        (affected, elsewhere)
    }

    /// How the errors change through the examples that only `literal` keeps out of `term`, once it is gone.
    #[inline(always)]
    pub fn change_without(&self, term: usize, literal: Literal) -> i64 {
        let mut change = 0;
        for start in self.chunks() {
            let admitted = without(self.nearly_covered_by(term, start), chunk(self.satisfiers(literal), start));
            change += 2 * bits::count(&without(admitted, self.positives(start))) as i64 - bits::count(&admitted) as i64;
        }
        change
    }

    /// The errors in a chunk, if these examples of it are covered.
    #[inline(always)]
    fn errors_in(&self, start: usize, covered: [u64; CHUNK]) -> usize {
        let positives = self.positives(start);
        bits::count(&from_fn::<_, CHUNK, _>(|word| covered[word] ^ positives[word]))
    }

    #[inline(always)]
    fn contains(&self, set: &[u64], example: usize) -> bool {
        set[if CHUNK == 1 { 0 } else { example / 64 }] >> (example % 64) & 1 == 1
    }

    #[inline(always)]
    fn satisfiers(&self, literal: Literal) -> &[u64] {
        self.columns.satisfiers_of_length(literal, self.words())
    }

    /// In the chunk from word `start`, the examples that violate none, and exactly one, of the literals that `count`.
    #[inline(always)]
    fn matches(&self, term: usize, start: usize, count: impl Fn(Literal) -> bool) -> ([u64; CHUNK], [u64; CHUNK]) {
        let (mut cover, mut near) = (chunk(&self.columns.all, start), [0; CHUNK]);
        for &literal in &self.terms[term] {
            let (satisfiers, excused) =
                (&self.satisfiers(literal)[start..][..CHUNK], u64::from(count(literal)).wrapping_sub(1));
            for word in 0..CHUNK {
                let passing = satisfiers[word] | excused;
                near[word] = near[word] & passing | cover[word] & !passing;
                cover[word] &= passing;
            }
        }
        (cover, near)
    }

    /// Brings everything up to date after a change to `term`.
    #[inline(always)]
    fn refresh(&mut self, term: usize) {
        for start in self.chunks() {
            let (cover, near) = self.matches(term, start, |_| true);
            let place = term * self.words() + start;
            self.near_misses[place..][..CHUNK].copy_from_slice(&near);
            if CHUNK == 1 || differ(chunk(&self.covers, place), cover) {
                self.covers[place..][..CHUNK].copy_from_slice(&cover);
                self.recount(start);
            }
        }
    }

    #[inline(always)]
    fn recount(&mut self, start: usize) {
        let (mut once, mut twice) = ([0; CHUNK], [0; CHUNK]);
        for cover in self.covers.chunks_exact(self.words()) {
            for (word, cover) in cover[start..][..CHUNK].iter().enumerate() {
                twice[word] |= once[word] & cover;
                once[word] |= cover;
            }
        }
        self.errors = self.errors + self.errors_in(start, once) - self.errors_in(start, chunk(&self.covered, start));
        self.covered[start..][..CHUNK].copy_from_slice(&once);
        self.covered_twice[start..][..CHUNK].copy_from_slice(&twice);
    }

    /// Removes from `term` the literals that `keep` refuses.
    #[inline(always)]
    fn retain(&mut self, term: usize, step: u64, keep: impl Fn(&Self, Literal) -> bool) {
        let mut literals = std::mem::take(&mut self.terms[term]);
        let mut kept = 0;
        for index in 0..literals.len() {
            let (literal, stays) = (literals[index], keep(self, literals[index]));
            if self.tenure > 0 && !stays {
                self.touch(term, literal.var(), step);
            }
            // No branch depends on `stays`, which is a coin toss.
            literals[kept] = literal;
            kept += usize::from(stays);
        }
        literals.truncate(kept);
        self.terms[term] = literals;
    }

    #[inline(always)]
    fn touch(&mut self, term: usize, var: usize, step: u64) {
        if self.tenure > 0 {
            self.ages.touch(term * self.columns.vars() + var, step);
        }
    }
}

impl<const CHUNK: usize> State for FormulaState<CHUNK> {
    type Move = Flip;

    #[inline(always)]
    fn is_solution(&self) -> bool {
        self.errors == 0
    }

    #[inline(always)]
    fn apply(&mut self, flip: Flip, step: u64) {
        let (Flip::Add(term, _) | Flip::Remove(term, _) | Flip::Generalize(term, _)) = flip;
        match flip {
            Flip::Add(_, added) => {
                match self.terms[term].iter_mut().find(|literal| literal.var() == added.var()) {
                    Some(opposite) => *opposite = added,
                    None => self.terms[term].push(added),
                }
                self.touch(term, added.var(), step);
            }
            Flip::Remove(_, var) => self.retain(term, step, |_, literal| literal.var() != var),
            Flip::Generalize(_, example) => self.retain(term, step, |state, literal| state.satisfies(example, literal)),
        }
        self.refresh(term);
    }
}
