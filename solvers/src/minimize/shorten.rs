//! Makes the terms of a cover as short as they can be.
//!
//! A term has to keep only the positives that no other covers. Of the literals that those share, it needs enough to
//! shut out every negative: a hitting set.

use super::cover::Cover;
use super::lines::{self, Line};
use super::space::Space;
use crate::simd::dispatch;
use problems::Formula;
use problems::rng::Rng;
use rustc_hash::FxHashSet;

/// The passes over all terms without a gain after which it ends. Each changes what the other terms must keep.
const PATIENCE: usize = 4;
/// The blocks of negatives by which the greedy choice judges a literal.
const SAMPLE_BLOCKS: usize = 16;
/// The search for a shorter term starts with the hardest of some negatives, and gives up after so many branches.
const EXAMINED: usize = 1 << 15;
const HARDEST: usize = 256;
const MOST_BRANCHES: usize = 500;

/// `formula` with no more terms and fewer literals, as far as it gets while `proceed` says so.
pub fn shorten(space: &Space, formula: Formula, proceed: impl FnMut() -> bool) -> Formula {
    revise_in_passes(space, formula, usize::MAX, proceed)
}

/// The quick first pass of [`shorten`] alone, which leaves no needless literal.
pub fn make_prime(space: &Space, formula: Formula, proceed: impl FnMut() -> bool) -> Formula {
    revise_in_passes(space, formula, 1, proceed)
}

fn revise_in_passes(space: &Space, formula: Formula, passes: usize, mut proceed: impl FnMut() -> bool) -> Formula {
    let Ok(mut cover) = Cover::of(space, &formula, || proceed().then_some(()).ok_or(())) else { return formula };
    let (mut rng, mut idle, mut searched) = (Rng::new(0), 0, FxHashSet::default());
    for pass in 0..passes {
        let mut numbers = cover.numbers().to_vec();
        rng.shuffle(&mut numbers);
        // The first pass is quick, so that a short time goes to every term.
        let mut is_thorough = |hull: &[Line]| pass > 0 && searched.insert(hull.to_vec());
        let mut visit = |number| proceed() && revise(space, &mut cover, number, &mut is_thorough, &mut rng);
        let gained = numbers.into_iter().fold(pass == 0, |gained, number| visit(number) | gained);
        idle = if gained { 0 } else { idle + 1 };
        if idle == PATIENCE {
            break;
        }
    }
    cover.formula()
}

/// Replaces a term by one that is no longer, or drops it, and says whether that saved a literal.
fn revise(
    space: &Space,
    cover: &mut Cover,
    number: usize,
    is_thorough: impl FnOnce(&[Line]) -> bool,
    rng: &mut Rng,
) -> bool {
    let (width, share) = (space.term(cover.term(number)).width(), cover.share(number));
    if share.positives.is_empty() {
        cover.remove(number);
        return true;
    }
    let allowed = space.essential(&share.hull, &mut Vec::new()).to_vec();
    let mut term = prime(space, &allowed, rng);
    if is_thorough(&allowed) {
        let mut search = Search::new(space, &allowed);
        while let Some(shorter) = search.within(lines::count(&term).min(width)) {
            term = shorter;
        }
    }
    let shortened = lines::count(&term);
    if shortened <= width {
        cover.replace(number, term);
    }
    shortened < width
}

/// A short term without a needless literal that covers all that `term` does.
pub fn prime(space: &Space, term: &[Line], rng: &mut Rng) -> Vec<Line> {
    dispatch!(_ => greedy(space, space.essential(term, &mut Vec::new()), rng))
}

/// Takes the literal that shuts out the most negatives until none is left, then drops those that are not needed.
#[inline(always)]
fn greedy(space: &Space, allowed: &[Line], rng: &mut Rng) -> Vec<Line> {
    let negatives = &space.negatives;
    let (mut literals, mut chosen) = (lines::members(allowed), Vec::new());
    rng.shuffle(&mut literals);
    let mut left: Vec<(usize, Line)> = negatives.present().iter().copied().enumerate().collect();
    while !left.is_empty() {
        let mut shut_out = vec![0; literals.len()];
        for &(block, covered) in left.iter().step_by(left.len().div_ceil(SAMPLE_BLOCKS)) {
            for (count, &literal) in shut_out.iter_mut().zip(&literals) {
                *count += (covered & !negatives.column(block, literal)).count();
            }
        }
        let best = (0..literals.len()).max_by_key(|&index| shut_out[index]).expect("the literals shut out all");
        let literal = literals.swap_remove(best);
        left.iter_mut().for_each(|(block, covered)| *covered = *covered & negatives.column(*block, literal));
        left.retain(|(_, covered)| !covered.is_empty());
        chosen.push(literal);
    }
    let mut term = vec![Line::EMPTY; space.width];
    chosen.iter().for_each(|&literal| lines::put(&mut term, literal, true));
    for literal in chosen {
        lines::put(&mut term, literal, false);
        let needed = space.counterexample(&term).is_some();
        lines::put(&mut term, literal, needed);
    }
    term
}

/// Branch and bound on the negatives that the fewest literals shut out. Others join when a term covers them.
struct Search<'a> {
    space: &'a Space,
    allowed: &'a [Line],
    hardest: Vec<u32>,
    branches_left: usize,
}

impl<'a> Search<'a> {
    fn new(space: &'a Space, allowed: &'a [Line]) -> Self {
        let negatives = &space.negatives;
        let examined = (0..negatives.len() as u32).step_by(negatives.len() / EXAMINED + 1);
        let mut ranked = Vec::new();
        dispatch!(_ => for negative in examined {
            ranked.push((lines::excess(allowed, negatives.row(negative)), negative));
        });
        if ranked.len() > HARDEST {
            ranked.select_nth_unstable(HARDEST);
            ranked.truncate(HARDEST);
        }
        ranked.sort_unstable();
        Self { space, allowed, hardest: ranked.into_iter().map(|it| it.1).collect(), branches_left: MOST_BRANCHES }
    }

    /// A term with fewer than `width` literals.
    fn within(&mut self, width: usize) -> Option<Vec<Line>> {
        let (term, left) = (vec![Line::EMPTY; self.space.width], self.hardest.clone());
        self.extend(term, self.allowed.to_vec(), left, width.checked_sub(1)?)
    }

    /// Adds up to `room` of the `allowed` literals to `term`, which still covers the negatives `left`.
    fn extend(
        &mut self,
        term: Vec<Line>,
        mut allowed: Vec<Line>,
        mut left: Vec<u32>,
        room: usize,
    ) -> Option<Vec<Line>> {
        let negatives = &self.space.negatives;
        if left.is_empty() {
            let Some(negative) = self.space.counterexample(&term) else { return Some(term) };
            left.push(negative);
        }
        if self.branches_left == 0 || self.needs_more_than(room, &allowed, &left) {
            return None;
        }
        let hardest = negatives.row(*left.iter().min_by_key(|&&it| lines::excess(&allowed, negatives.row(it)))?);
        let choices: Vec<usize> =
            lines::members(&allowed).into_iter().filter(|&it| !lines::contains(hardest, it)).collect();
        self.branches_left -= usize::from(choices.len() > 1);
        choices.into_iter().find_map(|literal| {
            let mut term = term.clone();
            lines::put(&mut term, literal, true);
            lines::put(&mut allowed, literal, false);
            let left = left.iter().copied().filter(|&it| lines::contains(negatives.row(it), literal)).collect();
            self.extend(term, allowed.clone(), left, room - 1)
        })
    }

    /// Negatives of which no literal shuts out two need a literal each.
    fn needs_more_than(&self, room: usize, allowed: &[Line], left: &[u32]) -> bool {
        let mut taken = vec![Line::EMPTY; allowed.len()];
        let mut apart = left.iter().map(|&it| self.space.negatives.row(it)).filter(|row| {
            let is_apart = lines::is_subset(&taken, row);
            if is_apart {
                for ((taken, allowed), row) in taken.iter_mut().zip(allowed).zip(*row) {
                    *taken = *taken | *allowed & !*row;
                }
            }
            is_apart
        });
        apart.nth(room).is_some()
    }
}
