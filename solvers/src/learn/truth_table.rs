//! Functions of few variables, a bit a point. Variable 0 is the lowest bit of a point's number.

use problems::decision_list::{DecisionList, DecisionTree};
use problems::{Term, bits};

/// The most variables for which a table is quicker than a SAT solver.
pub const MOST_VARS: usize = 20;

/// The points of one word at which each of the lowest variables is true.
const TRUE_AT: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The table that is false everywhere.
pub fn zeros(vars: usize) -> Vec<u64> {
    vec![0; bits::words_for(1 << vars)]
}

/// The number of a point, which has no word at all if there is no variable.
pub fn number(point: &[u64]) -> usize {
    point.first().map_or(0, |&word| word as usize)
}

/// The points that `term` covers: each word that has some, with their bits.
pub fn cells(vars: usize, term: &Term) -> impl Iterator<Item = (usize, u64)> + use<> {
    let (care, values) = (number(&term.care), number(&term.values));
    let holds = |var: usize| if values >> var & 1 == 1 { TRUE_AT[var] } else { !TRUE_AT[var] };
    let within = bits::ones_of_word(care as u64 % 64).fold(bits::word_mask(1 << vars, 0), |all, var| all & holds(var));
    let free = (!care & ((1 << vars) - 1)) / 64;
    let subsets = std::iter::successors(Some(free), move |&subset| subset.checked_sub(1).map(|lower| lower & free));
    subsets.map(move |subset| ((values / 64) | subset, within))
}

/// Gives the points of `cells` this `label`.
pub fn paint(table: &mut [u64], cells: impl Iterator<Item = (usize, u64)>, label: bool) {
    let color = if label { u64::MAX } else { 0 };
    cells.for_each(|(word, points)| table[word] = table[word] & !points | color & points);
}

/// The table of `list`.
pub fn of_list(list: &DecisionList) -> Vec<u64> {
    let mut table = zeros(list.vars);
    list.rules.iter().rev().for_each(|(term, label)| paint(&mut table, cells(list.vars, term), *label));
    table
}

/// A list for `table`, by way of a decision tree.
pub fn to_list(vars: usize, table: &[u64]) -> DecisionList {
    fn tree(vars: usize, table: &[u64], start: usize, open: usize) -> DecisionTree {
        let label = bits::get(table, start);
        if (start..start + (1 << open)).all(|point| bits::get(table, point) == label) {
            return DecisionTree::leaf(DecisionList::new(vars, [], label));
        }
        let var = open - 1;
        DecisionTree::test(var, [0, 1 << var].map(|half| tree(vars, table, start + half, var)))
    }
    tree(vars, table, 0, vars).to_list(vars)
}
