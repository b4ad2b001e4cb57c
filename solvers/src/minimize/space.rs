//! Examples and terms as sets of literals, in which the least general generalization is an intersection.

use super::blocks::Blocks;
use super::lines::{self, Line};
use super::order::clustered;
use crate::simd::dispatch;
use problems::bits::{self, BitMatrix};
use problems::{Examples, Term};
use std::ops::ControlFlow;

/// The distinct examples over the literals that keep a positive and shut out a negative.
#[derive(Debug)]
pub struct Space {
    pub vars: usize,
    /// The lines in a set of literals.
    pub width: usize,
    pub positives: Blocks,
    pub negatives: Blocks,
    /// For each positive, its row in the examples.
    pub rows: Vec<u32>,
    literals: Vec<(usize, bool)>,
    /// The literals that the one before implies, as `x <= 1` does `x <= 2`. Empty if they are too few to matter.
    chained: Vec<Line>,
}

impl Space {
    pub fn new(examples: &Examples) -> Self {
        let (rows, negative_rows) = (clustered(&examples.positives), clustered(&examples.negatives));
        let classes = [Census::of(&examples.positives), Census::of(&examples.negatives)];
        let useful = |&(var, value): &(usize, bool)| classes[0].occurs(var, value) && classes[1].occurs(var, !value);
        let rising = (0..examples.vars()).map(|var| (var, true));
        let falling = (0..examples.vars()).rev().map(|var| (var, false));
        let literals: Vec<(usize, bool)> = rising.chain(falling).filter(useful).collect();
        let width = literals.len().div_ceil(Line::BITS).max(1);
        let mut chained = vec![Line::EMPTY; width];
        for (index, &[(a, a_value), (b, b_value)]) in literals.array_windows().enumerate() {
            let neighbours = a_value == b_value && a.abs_diff(b) == 1;
            let is_implied = neighbours && classes.iter().all(|class| !bits::get(&class.drops, a.min(b)));
            lines::put(&mut chained, index + 1, is_implied);
        }
        if 4 * lines::count(&chained) < literals.len() {
            chained.clear();
        }
        let positives = Blocks::new(&examples.positives, &rows, &literals);
        let negatives = Blocks::new(&examples.negatives, &negative_rows, &literals);
        Self { vars: examples.vars(), width, positives, negatives, rows, literals, chained }
    }

    /// `term` without the literals that others of it imply.
    #[inline(always)]
    pub fn essential<'a>(&self, term: &'a [Line], buffer: &'a mut Vec<Line>) -> &'a [Line] {
        if self.chained.is_empty() {
            return term;
        }
        buffer.clear();
        buffer.extend_from_slice(term);
        let mut carry = 0;
        for (line, chained) in buffer.iter_mut().zip(&self.chained) {
            for (word, chained) in line.0.iter_mut().zip(chained.0) {
                (*word, carry) = (*word & !((*word << 1 | carry) & chained), *word >> 63);
            }
        }
        buffer
    }

    /// A negative that `term` covers.
    pub fn counterexample(&self, term: &[Line]) -> Option<u32> {
        self.scan(&self.negatives, term, |first, covered| {
            ControlFlow::Break(first + covered.first().unwrap_or(0) as u32)
        })
    }

    /// Appends the examples of `class` that `term` covers, and says whether `found` stayed within `most`.
    pub fn gather(&self, class: &Blocks, term: &[Line], most: usize, found: &mut Vec<u32>) -> bool {
        let overflow = self.scan(class, term, |first, covered| {
            covered.for_each(|offset| found.push(first + offset as u32));
            if found.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found.truncate(most);
        overflow.is_none()
    }

    #[inline(always)]
    fn scan<T>(&self, class: &Blocks, term: &[Line], visit: impl FnMut(u32, Line) -> ControlFlow<T>) -> Option<T> {
        let mut buffer = Vec::new();
        dispatch!(_ => match self.essential(term, &mut buffer) {
            // Compiled apart, without the loops over lines.
            &[line] => class.scan(&[line], visit),
            term => class.scan(term, visit),
        })
    }

    /// The positives that `term` covers.
    pub fn covered(&self, term: &[Line]) -> Vec<u32> {
        let mut covered = Vec::new();
        self.gather(&self.positives, term, usize::MAX, &mut covered);
        covered
    }

    /// The term that a set of literals stands for.
    pub fn term(&self, set: &[Line]) -> Term {
        let literals = lines::members(self.essential(set, &mut Vec::new()));
        Term::of_literals(self.vars, literals.into_iter().map(|literal| self.literals[literal]))
    }

    /// The useful literals of `term`. If it covers a positive, they cover the same negatives as it does.
    pub fn set_of(&self, term: &Term) -> Vec<Line> {
        let mut set = vec![Line::EMPTY; self.width];
        let place = |&(var, value): &(usize, bool)| if value { var } else { 2 * self.vars - var };
        for literal in term.literals() {
            if let Ok(index) = self.literals.binary_search_by_key(&place(&literal), place) {
                lines::put(&mut set, index, true);
            }
        }
        set
    }
}

/// Which variables of a class are ever 1, ever 0, and ever 1 where the next is 0.
struct Census {
    ones: Vec<u64>,
    zeros: Vec<u64>,
    drops: Vec<u64>,
}

impl Census {
    fn of(examples: &BitMatrix) -> Self {
        let none = || vec![0; examples.stride()];
        let mut census = Self { ones: none(), zeros: none(), drops: none() };
        for example in examples.iter() {
            for (index, &word) in example.iter().enumerate() {
                census.ones[index] |= word;
                census.zeros[index] |= !word;
                census.drops[index] |= word & !(word >> 1 | example.get(index + 1).map_or(0, |next| next << 63));
            }
        }
        census
    }

    fn occurs(&self, var: usize, value: bool) -> bool {
        bits::get(if value { &self.ones } else { &self.zeros }, var)
    }
}
