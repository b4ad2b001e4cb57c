//! A first cover at any size: the positive leaves of a decision tree.

use super::blocks::by_variable;
use crate::simd::dispatch;
use problems::bits::{self, BitMatrix};
use problems::{Examples, Formula, Term};
use std::cmp::Reverse;

/// The leaves, those with the most positives first; nothing if an example is in both classes.
pub fn cover(examples: &Examples) -> Option<Formula> {
    let classes = [&examples.positives, &examples.negatives];
    let [mut positives, mut negatives] = classes.map(|class| Vec::from_iter(0..class.rows() as u32));
    let mut open = vec![(Term::empty(examples.vars()), &mut positives[..], &mut negatives[..])];
    let mut leaves = Vec::new();
    while let Some((mut term, positives, negatives)) = open.pop() {
        if negatives.is_empty() || positives.is_empty() {
            leaves.extend((!positives.is_empty()).then_some((positives.len(), term)));
            continue;
        }
        let var = dispatch!(_ => best_split(examples, positives, negatives))?;
        let (positives, negatives) = (split(classes[0], positives, var), split(classes[1], negatives, var));
        term.set(var, Some(true));
        open.push((term.clone(), positives.0, negatives.0));
        term.set(var, Some(false));
        open.push((term, positives.1, negatives.1));
    }
    leaves.sort_by_key(|&(size, _)| Reverse(size));
    Some(Formula { vars: examples.vars(), terms: leaves.into_iter().map(|(_, term)| term).collect() })
}

/// The variable with the least Gini impurity on samples of both classes.
#[inline(always)]
fn best_split(examples: &Examples, positives: &[u32], negatives: &[u32]) -> Option<usize> {
    let [(in_positives, all_positives), (in_negatives, all_negatives)] =
        [ones_in_sample(&examples.positives, positives), ones_in_sample(&examples.negatives, negatives)];
    let impurity = |a: f32, b: f32| a * b / (a + b).max(1.0);
    let mut best = u64::MAX;
    for (var, (&a, &b)) in in_positives.iter().zip(&in_negatives).enumerate() {
        let score = impurity(a, b) + impurity(all_positives - a, all_negatives - b);
        let splits = a + b > 0.0 && a + b < all_positives + all_negatives;
        best = best.min(if splits { u64::from(score.to_bits()) << 32 | var as u64 } else { u64::MAX });
    }
    (best != u64::MAX).then_some(best as u32 as usize)
}

/// How often each variable is 1 in a sample of `rows` that grows with their number, and the size of the sample.
#[inline(always)]
fn ones_in_sample(class: &BitMatrix, rows: &[u32]) -> (Vec<f32>, f32) {
    let (mut ones, mut size) = (vec![0.0; class.columns()], 0);
    for part in rows.chunks(rows.len().div_ceil(64).max(256)) {
        let count = part.len().min(64);
        let sample = by_variable(class, (0..count).map(|index| part[index * part.len() / count]));
        for (ones, set) in ones.iter_mut().zip(sample) {
            *ones += set.count_ones() as f32;
        }
        size += count;
    }
    (ones, size as f32)
}

/// Moves the rows that have `var` to the front, and parts them from the others.
fn split<'a>(class: &BitMatrix, rows: &'a mut [u32], var: usize) -> (&'a mut [u32], &'a mut [u32]) {
    let mut set = 0;
    for index in 0..rows.len() {
        let has = bits::get(class.row(rows[index] as usize), var);
        rows.swap(set, index);
        set += usize::from(has);
    }
    rows.split_at_mut(set)
}
