//! Which terms cover which examples, without trying every pair. No solver uses it, so that the checker may.

use crate::bits::{self, BitMatrix};
use crate::{Formula, Term};

/// Up to this many terms or examples, every pair is tried. So many of each also decide where to split.
pub(crate) const FEW: usize = 32;

/// Calls `visit` once for each term and each row of `examples` that it covers, with their indexes.
pub(crate) fn for_each_match(formula: &Formula, examples: &BitMatrix, mut visit: impl FnMut(usize, usize)) {
    for_each_row(formula, examples, |row, terms| {
        let covering = terms.iter().filter(|&&term| holds(&formula.terms[term], examples.row(row)));
        covering.for_each(|&term| visit(term, row));
    });
}

/// For each row of `examples`, whether some term covers it.
pub(crate) fn covered(formula: &Formula, examples: &BitMatrix) -> Vec<bool> {
    let mut covered = vec![false; examples.rows()];
    for_each_row(formula, examples, |row, terms| {
        covered[row] = terms.iter().any(|&term| holds(&formula.terms[term], examples.row(row)));
    });
    covered
}

/// Whether `term` covers `example`, in other words than those of [`Term::covers`].
#[inline]
pub(crate) fn holds(term: &Term, example: &[u64]) -> bool {
    (0..example.len()).all(|word| (example[word] ^ term.values[word]) & term.care[word] == 0)
}

/// Calls `visit` once for each row, with the terms that may cover it.
fn for_each_row(formula: &Formula, examples: &BitMatrix, mut visit: impl FnMut(usize, &[usize])) {
    let mut open = vec![(Vec::from_iter(0..formula.terms.len()), Vec::from_iter(0..examples.rows()))];
    while let Some((terms, rows)) = open.pop() {
        let Some(var) = best_split(formula, &terms, examples, &rows) else {
            rows.into_iter().for_each(|row| visit(row, &terms));
            continue;
        };
        let (set, unset) = rows.iter().partition(|&&row| bits::get(examples.row(row), var));
        let allowing =
            |value: bool| terms.iter().copied().filter(|&it| formula.terms[it].get(var) != Some(!value)).collect();
        open.extend([(allowing(true), set), (allowing(false), unset)]);
    }
}

/// The variable on which the most pairs of a sample disagree, if splitting there saves enough.
fn best_split(formula: &Formula, terms: &[usize], examples: &BitMatrix, rows: &[usize]) -> Option<usize> {
    if terms.len().min(rows.len()) <= FEW {
        return None;
    }
    let sample = |items: &[usize], index: usize| items[index * items.len() / FEW];
    let (mut asked, mut ones) = (vec![[0; 2]; formula.vars], vec![0; formula.vars]);
    for index in 0..FEW {
        formula.terms[sample(terms, index)].literals().for_each(|(var, value)| asked[var][usize::from(value)] += 1);
        bits::ones(examples.row(sample(rows, index))).for_each(|var| ones[var] += 1);
    }
    let saved = |&var: &usize| asked[var][0] * ones[var] + asked[var][1] * (FEW - ones[var]);
    (0..formula.vars).max_by_key(saved).filter(|var| saved(var) >= FEW)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn splitting_finds_every_match_once() {
        let mut rng = Rng::new(2);
        let examples = BitMatrix::from_words(900, 70, || rng.bits());
        let mut term = |_| Term::of_literals(70, (0..5).map(|_| (58 + rng.below(12), rng.coin())));
        let formula = Formula { vars: 70, terms: (0..400).map(&mut term).collect() };
        let mut found = Vec::new();
        for_each_match(&formula, &examples, |term, row| found.push((term, row)));
        found.sort_unstable();
        let pairs = (0..400).flat_map(|term| (0..900).map(move |row| (term, row)));
        assert!(pairs.filter(|&(term, row)| formula.terms[term].covers(examples.row(row))).eq(found));
    }
}
