//! Local search over partial partitionings, which settles the soluble side long before any listing could.
//!
//! A positive from the pool joins the first term that stays feasible. If none does, it pushes out the positive
//! whose loss helps a term most, and more of that term until it fits. For a few moves they may not push back.

use super::columns::{Block, Columns, Literal};
use crate::simd::dispatch;
use crate::{Budget, Stop};
use problems::bits::{self, BitMatrix, word_mask};
use problems::rng::Rng;

/// The search, with buffers that serve many runs.
pub struct Swaps {
    rng: Rng,
    /// The positives of each term.
    terms: Vec<Vec<usize>>,
    k: usize,
    /// For each term, the words of the variables on which its positives agree.
    care: Vec<u64>,
    pool: Vec<usize>,
    /// For each positive, the term that it last left, and the move before which it may not return.
    tabu: Vec<(usize, u64)>,
    moves: u64,
    /// The variables on which exactly one positive of a term differs from the newcomer, and those where more do.
    differing: Vec<(u64, u64)>,
    covered: Vec<Block>,
    trial: Vec<Block>,
    /// The words and blocks touched since the budget was last charged.
    work: usize,
}

impl Default for Swaps {
    fn default() -> Self {
        let (terms, care, pool, tabu, differing, covered, trial) = Default::default();
        Self { rng: Rng::new(0), terms, k: 0, care, pool, tabu, moves: 0, differing, covered, trial, work: 0 }
    }
}

/// A positive to push out of a term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ejection {
    /// The negatives that the term would still cover.
    covered: usize,
    lot: u32,
    term: usize,
    place: usize,
}

impl Swaps {
    /// Puts every positive into the pool.
    pub fn start(&mut self, positives: &BitMatrix, k: usize, seed: u64) {
        (self.rng, self.k, self.moves, self.work) = (Rng::new(seed), k, 0, 0);
        self.terms.resize_with(self.terms.len().max(k), Vec::new);
        self.terms[..k].iter_mut().for_each(Vec::clear);
        self.care.resize(k * positives.stride(), 0);
        self.pool.clear();
        self.pool.extend(0..positives.rows());
        self.tabu.clear();
        self.tabu.resize(positives.rows(), (0, 0));
    }

    /// The positives of each term.
    pub fn terms(&self) -> &[Vec<usize>] {
        &self.terms[..self.k]
    }

    /// Goes on until the pool is empty, and says so, or until the budget has counted `until` steps.
    pub fn advance(
        &mut self,
        positives: &BitMatrix,
        negatives: &Columns,
        until: u64,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        dispatch!(_ => {
            while !self.pool.is_empty() && budget.steps() < until {
                let newcomer = self.pool.swap_remove(self.rng.below(self.pool.len()));
                self.place(newcomer, positives, negatives, budget)?;
            }
            Ok(self.pool.is_empty())
        })
    }

    #[inline(always)]
    fn place(
        &mut self,
        newcomer: usize,
        positives: &BitMatrix,
        negatives: &Columns,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        self.moves += 1;
        for term in 0..self.k {
            if self.fits(term, newcomer, positives, negatives, budget)? {
                self.join(term, newcomer, positives);
                return Ok(());
            }
        }
        let mut best = None;
        for term in 0..self.k {
            let (left, until) = self.tabu[newcomer];
            if left != term || until <= self.moves || self.k == 1 {
                self.fits(term, newcomer, positives, negatives, budget)?;
                let ejection = self.best_ejection(term, newcomer, positives, negatives, budget)?;
                best = Some(best.map_or(ejection, |best: Ejection| best.min(ejection)));
            }
        }
        let mut ejection = best.expect("some term is not tabu");
        let term = ejection.term;
        loop {
            self.eject(ejection, positives);
            if self.fits(term, newcomer, positives, negatives, budget)? {
                self.join(term, newcomer, positives);
                return Ok(());
            }
            ejection = self.best_ejection(term, newcomer, positives, negatives, budget)?;
        }
    }

    /// Whether `term` stays feasible with `newcomer`. If not, `covered` holds the negatives that it would cover.
    #[inline(always)]
    fn fits(
        &mut self,
        term: usize,
        newcomer: usize,
        positives: &BitMatrix,
        negatives: &Columns,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        budget.spend_many(1 + std::mem::take(&mut self.work) as u64 / 8)?;
        let Some(&first) = self.terms[term].first() else { return Ok(true) };
        let (first, newcomer, stride) = (positives.row(first), positives.row(newcomer), positives.stride());
        self.covered.clear();
        self.covered.extend_from_slice(negatives.all());
        self.work += stride;
        for (word, care) in self.care[term * stride..][..stride].iter().enumerate() {
            for bit in bits::ones_of_word(care & !(first[word] ^ newcomer[word])) {
                self.work += 1 + self.covered.len();
                if !negatives.restrict(&mut self.covered, Literal::of(word * 64 + bit, newcomer)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The positive whose loss helps `term` most, right after `newcomer` did not fit into it.
    #[inline(always)]
    fn best_ejection(
        &mut self,
        term: usize,
        newcomer: usize,
        positives: &BitMatrix,
        negatives: &Columns,
        budget: &mut Budget,
    ) -> Result<Ejection, Stop> {
        let (members, newcomer) = (&self.terms[term], positives.row(newcomer));
        self.differing.clear();
        self.differing.resize(newcomer.len(), (0, 0));
        for &member in members {
            for (((one, more), own), new) in self.differing.iter_mut().zip(positives.row(member)).zip(newcomer) {
                *more |= *one & (own ^ new);
                *one = (*one | (own ^ new)) & !*more;
            }
        }
        let mut best = Ejection { covered: usize::MAX, lot: 0, term, place: 0 };
        for (place, &member) in members.iter().enumerate() {
            budget.poll()?;
            self.trial.clone_from(&self.covered);
            self.work += 8 + 2 * newcomer.len();
            for (word, own) in positives.row(member).iter().enumerate() {
                for bit in bits::ones_of_word(self.differing[word].0 & (own ^ newcomer[word])) {
                    self.work += 1 + self.trial.len();
                    negatives.restrict(&mut self.trial, Literal::of(word * 64 + bit, newcomer));
                }
            }
            let covered = bits::count(self.trial.as_flattened());
            best = best.min(Ejection { covered, lot: self.rng.bits() as u32, term, place });
        }
        Ok(best)
    }

    #[inline(always)]
    fn join(&mut self, term: usize, newcomer: usize, positives: &BitMatrix) {
        self.terms[term].push(newcomer);
        self.update_care(term, self.terms[term].len() - 1, positives);
    }

    #[inline(always)]
    fn eject(&mut self, Ejection { term, place, .. }: Ejection, positives: &BitMatrix) {
        let ejected = self.terms[term].swap_remove(place);
        self.pool.push(ejected);
        self.tabu[ejected] = (term, self.moves + 4 + self.rng.below(16) as u64);
        self.update_care(term, 0, positives);
    }

    /// Narrows the variables on which a term's positives agree by those from place `from`; from 0, it starts anew.
    #[inline(always)]
    fn update_care(&mut self, term: usize, from: usize, positives: &BitMatrix) {
        let (members, stride) = (&self.terms[term], positives.stride());
        let care = &mut self.care[term * stride..][..stride];
        if from == 0 {
            care.iter_mut().enumerate().for_each(|(word, care)| *care = word_mask(positives.columns(), word));
        }
        for &member in &members[from..] {
            for ((care, first), own) in care.iter_mut().zip(positives.row(members[0])).zip(positives.row(member)) {
                *care &= !(first ^ own);
            }
        }
    }
}
