//! Makes every term of a formula prime.

use super::keep;
use problems::bits::{self, BitMatrix};
use problems::{Examples, Formula, Term};

/// Drops literals until each that is left is the only one of its term to shut out some negative.
///
/// Terms only grow more general, so a formula that explains `examples` still does. A term that covers a negative
/// stays as it is.
pub fn drop_needless_literals(formula: &mut Formula, examples: &Examples) {
    let mut covered = Vec::with_capacity(examples.negatives.rows());
    for term in &mut formula.terms {
        make_prime(term, &examples.negatives, &mut covered);
    }
}

/// Keeps, again and again, the highest literal that is the lowest to shut out a negative that is still covered.
/// No literal kept earlier shuts out that negative, and none kept later can, so the literal is needed.
fn make_prime<'a>(term: &mut Term, negatives: &'a BitMatrix, covered: &mut Vec<(usize, &'a [u64])>) {
    covered.clear();
    for negative in negatives.iter() {
        let differing =
            term.care.iter().zip(&term.values).zip(negative).map(|((care, values), bits)| bits & care ^ values);
        let Some((word, differing)) = differing.enumerate().find(|&(_, differing)| differing != 0) else { return };
        covered.push((word * 64 + differing.trailing_zeros() as usize, negative));
    }
    term.care.fill(0);
    while let Some(var) = covered.iter().map(|&(lowest, _)| lowest).max() {
        bits::put(&mut term.care, var, true);
        let value = bits::get(&term.values, var);
        let left = keep(covered, |&(_, negative)| bits::get(negative, var) == value);
        covered.truncate(left);
    }
    term.values.iter_mut().zip(&term.care).for_each(|(values, care)| *values &= care);
}
