//! A learner's list holds every term that nothing has refuted. This takes out the rules that are not needed.

use super::truth_table::{self, paint};
use super::{Subject, teacher};
use problems::Term;
use problems::bits::{self, BitMatrix};
use problems::decision_list::DecisionList;

/// A list that agrees with `list` wherever `subject` has a label. A target of many variables leaves it as it is.
pub fn pruned(list: DecisionList, subject: Subject) -> DecisionList {
    let vars = list.vars;
    match subject {
        Subject::Target(_) if vars > truth_table::MOST_VARS => list,
        Subject::Target(_) => prune(list, 1 << vars, |term| truth_table::cells(vars, term)),
        Subject::Rows(examples) => {
            let columns = Columns::of(vars, teacher::rows(examples).iter().map(|&(point, _)| point));
            let (columns, rows) = (&columns, columns.0.columns());
            prune(list, rows, |term| {
                let literals: Vec<_> = term.literals().collect();
                (0..bits::words_for(rows)).map(move |word| (word, columns.covered(&literals, rows, word)))
            })
        }
    }
}

/// Goes from the last rule to the first. `cells` gives the points under a term, as words of a set with their bits.
fn prune<I>(list: DecisionList, points: usize, cells: impl Fn(&Term) -> I) -> DecisionList
where
    I: Iterator<Item = (usize, u64)>,
{
    let (vars, mut rules) = (list.vars, list.rules);
    let (_, default) = rules.pop().expect("a list ends in its default");
    let mut open = bits::full(points);
    let mut newly_covered = |(word, covered): (usize, u64)| {
        let fresh = covered & open[word];
        open[word] &= !covered;
        (fresh != 0).then_some((word, fresh))
    };
    let decided: Vec<Vec<_>> =
        rules.iter().map(|(term, _)| cells(term).filter_map(&mut newly_covered).collect()).collect();

    let (mut rest, mut kept) = (vec![if default { u64::MAX } else { 0 }; open.len()], Vec::new());
    for ((term, label), decided) in rules.into_iter().zip(decided).rev() {
        if decided.iter().any(|&(word, points)| rest[word] & points != if label { points } else { 0 }) {
            paint(&mut rest, cells(&term), label);
            kept.push((term, label));
        }
    }
    DecisionList::new(vars, kept.into_iter().rev(), default)
}

/// For each variable, the set of the points in which it is true.
pub struct Columns(BitMatrix);

impl Columns {
    pub fn of<'a>(vars: usize, points: impl Iterator<Item = &'a [u64]>) -> Self {
        let mut rows = BitMatrix::zeros(0, vars);
        points.for_each(|point| rows.push(point));
        Self(rows.transposed())
    }

    /// One word of the set of the points, among the first `count`, that satisfy all `literals`.
    pub fn covered(&self, literals: &[(usize, bool)], count: usize, word: usize) -> u64 {
        let holds = |&(var, value): &(usize, bool)| self.0.row(var)[word] ^ if value { 0 } else { u64::MAX };
        literals.iter().map(holds).fold(bits::word_mask(count, word), |all, holds| all & holds)
    }
}
