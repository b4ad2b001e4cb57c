//! Lemma 1 of Bshouty, "A Subexponential Exact Learning Algorithm for DNF Using Equivalence Queries", as a
//! construction: split on frequent literals until the terms are narrow, then turn that tree into one list.

use super::{DecisionList, DecisionTree};
use crate::bits::words_for;
use std::cmp::Reverse;

/// The most words of terms that the lists at the nodes of one tree may hold together.
const MOST_WORDS: usize = 1 << 22;

/// The longest path of a tree, which keeps the recursion within a thread's stack.
const MOST_DEPTH: usize = 2048;

/// The narrowest list that the construction found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Narrowed {
    /// The list.
    pub list: DecisionList,
    /// The width that was allowed at the leaves of its tree.
    pub leaf_width: usize,
    /// The width that the lemma promises.
    pub bound: usize,
    /// Whether some leaf widths were left out because their trees are too large.
    pub cut_short: bool,
}

/// The width that Lemma 1 promises for a list of `terms` rules before its default, and so for a DNF of that size.
///
/// Among r terms wider than h, some literal is in r(h+1)/2n, and making it false removes them. So a path takes at most
/// d = ⌊2n·ln(s)/(h+1)⌋ + 1 such branches, the tree has at most (n+1)^d leaves, and Blum's step adds the logarithm of
/// that to h. The least sum over all h is about √(8n·ln s·log₂ n).
pub fn width_bound(vars: usize, terms: usize) -> usize {
    let per_removal = libm::log2(vars as f64 + 1.0);
    let width = |leaf_width| leaf_width + (most_removals(vars, terms, leaf_width) as f64 * per_removal) as usize;
    let mut least = width(0);
    let mut leaf_width = 1;
    while leaf_width < least {
        least = least.min(width(leaf_width));
        leaf_width += 1;
    }
    least
}

fn most_removals(vars: usize, terms: usize, leaf_width: usize) -> usize {
    if terms == 0 { 0 } else { (2.0 * vars as f64 * libm::log(terms as f64) / (leaf_width + 1) as f64) as usize + 1 }
}

/// The same function as `list`, through the leaf width that gives the narrowest result.
pub fn narrow(list: &DecisionList) -> Narrowed {
    let bound = width_bound(list.vars, list.rules.len() - 1);
    let mut best = Narrowed { list: list.clone(), leaf_width: list.width(), bound, cut_short: false };
    let (mut leaf_width, mut width) = (0, list.width());
    while leaf_width < width {
        match (Builder { leaf_width, rank_to_beat: width, words_left: MOST_WORDS }).tree(list.clone(), 0) {
            Ok(tree) => {
                best = Narrowed { list: tree.to_list(list.vars), leaf_width, ..best };
                width = best.list.width();
            }
            Err(GaveUp::NoNarrower) => {}
            // The next few would be nearly as large.
            Err(GaveUp::TooLarge) => (best.cut_short, leaf_width) = (true, leaf_width.midpoint(width - 1)),
        }
        leaf_width += 1;
    }
    best
}

#[derive(Debug)]
enum GaveUp {
    NoNarrower,
    TooLarge,
}

struct Builder {
    leaf_width: usize,
    rank_to_beat: usize,
    words_left: usize,
}

impl Builder {
    fn tree(&mut self, list: DecisionList, depth: usize) -> Result<DecisionTree, GaveUp> {
        let words_left = self.words_left.checked_sub(list.rules.len() * words_for(list.vars));
        self.words_left = words_left.filter(|_| depth <= MOST_DEPTH).ok_or(GaveUp::TooLarge)?;
        let tree = match self.commonest_variable(&list) {
            None => DecisionTree::leaf(list),
            Some(var) => {
                let mut child = |value| self.tree(list.projected(var, value), depth + 1);
                DecisionTree::test(var, [child(false)?, child(true)?])
            }
        };
        // No tree has a lower rank than a part of it.
        if tree.rank() < self.rank_to_beat { Ok(tree) } else { Err(GaveUp::NoNarrower) }
    }

    /// The variable of the literal that is in the most wide terms; among equals, the variable that is in the most.
    ///
    /// The paper takes the commonest variable and then its commoner sign, which removes no more terms than this.
    fn commonest_variable(&self, list: &DecisionList) -> Option<usize> {
        let mut wide = list.rules.iter().filter(|(term, _)| term.width() > self.leaf_width).peekable();
        wide.peek()?;
        let mut counts = vec![[0u32; 2]; list.vars];
        wide.flat_map(|(term, _)| term.literals()).for_each(|(var, value)| counts[var][usize::from(value)] += 1);
        (0..list.vars).min_by_key(|&var| {
            let [zeros, ones] = counts[var];
            Reverse((zeros.max(ones), zeros + ones))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::check_list;
    use crate::families::Family;
    use crate::params::Params;
    use crate::{Formula, Instance};

    fn targets(terms: usize, width: usize, vars: usize) -> impl Iterator<Item = Formula> {
        let family = Family::named("target-dnf").unwrap();
        let cell = format!("terms={terms} width={width} vars={vars}");
        let cell = Params::parse(family.name, family.parameters, cell.split(' ')).unwrap();
        let generator = family.generator(&cell, 0).unwrap();
        (0..).map(move |index| match generator.instance(index) {
            Instance::Target(target) => target,
            _ => unreachable!(),
        })
    }

    #[test]
    fn every_leaf_width_keeps_the_function_and_each_step_of_the_proof_holds() {
        for (terms, width, vars) in [(1, 10, 10), (3, 8, 10), (6, 5, 9), (40, 6, 8)] {
            for (target, leaf_width) in targets(terms, width, vars).zip((0..width).cycle()).take(30) {
                let mut builder = Builder { leaf_width, rank_to_beat: usize::MAX, words_left: MOST_WORDS };
                let list = builder.tree(DecisionList::of_formula(&target), 0).unwrap().to_list(vars);
                assert!(list.width() <= leaf_width + most_removals(vars, terms, leaf_width), "{target:?}");
                assert!((0..1 << vars).all(|point| list.value(&[point]) == target.covers(&[point])), "{target:?}");
            }
        }
    }

    #[test]
    fn eight_terms_of_width_16_over_24_variables_need_width_6_at_most() {
        for target in targets(8, 16, 24).take(20) {
            let Narrowed { list, bound, cut_short, .. } = narrow(&DecisionList::of_formula(&target));
            assert!(list.width() <= 6 && !cut_short, "{target:?}");
            assert_eq!(bound, 42);
            assert_eq!(check_list(&target, &list), Ok(()));
        }
    }

    #[test]
    fn the_bound_is_met_where_it_is_below_the_width_of_the_terms() {
        for target in targets(2, 200, 300).take(3) {
            let Narrowed { list, bound, .. } = narrow(&DecisionList::of_formula(&target));
            assert!(list.width() <= bound && bound < 200);
            assert_eq!(check_list(&target, &list), Ok(()));
        }
    }

    #[test]
    fn a_tree_that_is_too_deep_is_left_out_and_said_so() {
        let narrowed = narrow(&DecisionList::of_formula(&targets(1, 2100, 2100).next().unwrap()));
        assert!(narrowed.cut_short && narrowed.list.width() < 2100);
    }
}
