//! Where to cut numeric columns.
//!
//! A cut is given by the rank of the largest value below it. Only a cut between a positive and a negative row can
//! save a term. If those are too many, the cuts of a decision tree and some evenly spread ones stand in for them.

use super::levels::{Levels, NO_RANK};
use crate::rng::{Rng, mix};
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, BinaryHeap};

/// The most thresholds, and the most rows times thresholds, before they are thinned.
const MOST_CUTS: usize = 8192;
const MOST_CELLS: usize = 1 << 29;
/// About so many are left by thinning. More would slow the search and not make its bounds hold for the table.
const THINNED_CUTS: usize = 1024;
/// The rows of each class by which a split is chosen.
const SAMPLE: usize = 256;

/// The cuts of each column (none for categories), and whether they are thinned.
pub(super) fn choose(columns: &[&Levels], classes: &[bool]) -> (Vec<Vec<u32>>, bool) {
    let useful: Vec<Vec<u32>> = columns.iter().map(|levels| class_boundaries(levels, classes)).collect();
    let numeric = useful.iter().filter(|cuts| !cuts.is_empty()).count();
    let allowed = MOST_CUTS.min(MOST_CELLS / classes.len().max(1)).max(4 * numeric);
    if useful.iter().map(Vec::len).sum::<usize>() <= allowed {
        return (useful, false);
    }
    let allowed = allowed.min(THINNED_CUTS).max(16 * numeric);
    let share = allowed / 4 / numeric;
    let spread = |cuts: &Vec<u32>| match cuts.len() {
        few if few <= share => cuts.iter().copied().collect(),
        many => (1..=share).map(|step| cuts[step * many / (share + 1)]).collect(),
    };
    let mut tree = Tree { columns, classes, cuts: useful.iter().map(spread).collect(), rng: Rng::new(0) };
    tree.grow((0..classes.len() as u32).collect(), allowed / 2);
    // No two rows of different classes may become equal.
    tree.inseparable_groups().into_iter().for_each(|rows| tree.grow(rows, usize::MAX));
    (tree.cuts.into_iter().map(Vec::from_iter).collect(), true)
}

fn class_boundaries(levels: &Levels, classes: &[bool]) -> Vec<u32> {
    let Levels::Numbers(values, ranks) = levels else { return Vec::new() };
    let mut seen = vec![[false; 2]; values.len()];
    for (&rank, &class) in ranks.iter().zip(classes).filter(|(rank, _)| **rank != NO_RANK) {
        seen[rank as usize][usize::from(class)] = true;
    }
    let separates = |pair: &[[bool; 2]]| pair[0][0] && pair[1][1] || pair[0][1] && pair[1][0];
    seen.windows(2).zip(0..).filter(|(pair, _)| separates(pair)).map(|(_, rank)| rank).collect()
}

struct Tree<'a> {
    columns: &'a [&'a Levels],
    classes: &'a [bool],
    cuts: Vec<BTreeSet<u32>>,
    rng: Rng,
}

/// A test that parts the rows of a node: a column, and the rank to stay within or the category to equal.
type Split = (usize, u32);

impl Tree<'_> {
    /// Splits `rows` at most `splits` times, the most mixed node first, and records the cuts.
    fn grow(&mut self, rows: Vec<u32>, splits: usize) {
        let mut open = BinaryHeap::from([(1, rows)]);
        for _ in 0..splits {
            let Some((_, rows)) = open.pop() else { return };
            let Some((column, level)) = self.best_split(&rows) else { continue };
            let (inside, outside): (Vec<u32>, Vec<u32>) = match self.columns[column] {
                Levels::Categories(_, codes) => rows.iter().partition(|&&row| codes[row as usize] == level),
                Levels::Numbers(_, ranks) => rows.iter().partition(|&&row| ranks[row as usize] <= level),
            };
            if let Levels::Numbers(_, ranks) = self.columns[column] {
                // The true threshold lies in the gap between the two sides; one of its ends fits the positives.
                let rank = |row: &u32| ranks[*row as usize];
                let above = outside.iter().map(rank).min().filter(|&rank| rank != NO_RANK);
                self.cuts[column].extend(above.into_iter().flat_map(|above| [level, above - 1]));
            }
            for rows in [inside, outside] {
                let positives = rows.iter().filter(|&&row| self.classes[row as usize]).count();
                let minority = positives.min(rows.len() - positives);
                open.extend((minority > 0).then_some((minority, rows)));
            }
        }
    }

    /// The split with the least Gini impurity on a sample of each class.
    fn best_split(&mut self, rows: &[u32]) -> Option<Split> {
        let (positives, negatives): (Vec<u32>, Vec<u32>) = rows.iter().partition(|&&row| self.classes[row as usize]);
        let mut sample = Vec::new();
        for class in [&positives, &negatives] {
            let pick = |index| class[if class.len() > SAMPLE { self.rng.below(class.len()) } else { index }] as usize;
            sample.extend((0..class.len().min(SAMPLE)).map(pick));
        }
        let totals = [negatives.len().min(SAMPLE), positives.len().min(SAMPLE)];
        let impurity = |[a, b]: [usize; 2]| (a * b) as f64 / (a + b) as f64;
        let mut best = (f64::INFINITY, None);
        for (column, levels) in self.columns.iter().enumerate() {
            let (Levels::Categories(_, codes) | Levels::Numbers(_, codes)) = levels;
            let mut sorted: Vec<(u32, bool)> = sample.iter().map(|&row| (codes[row], self.classes[row])).collect();
            sorted.sort_unstable();
            let mut inside = [0; 2];
            for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
                if matches!(levels, Levels::Categories(..)) {
                    inside = [0; 2];
                }
                equal.iter().for_each(|&(_, class)| inside[usize::from(class)] += 1);
                let score = impurity(inside) + impurity([totals[0] - inside[0], totals[1] - inside[1]]);
                if inside != totals && score < best.0 {
                    best = (score, Some((column, equal[0].0)));
                }
            }
        }
        best.1
    }

    /// The groups of rows of both classes that the cuts so far do not tell apart.
    fn inseparable_groups(&self) -> Vec<Vec<u32>> {
        let mut hashes = vec![0; self.classes.len()];
        for (levels, cuts) in self.columns.iter().zip(&self.cuts) {
            let cuts = Vec::from_iter(cuts.iter().copied().chain([NO_RANK - 1]));
            let (Levels::Categories(_, codes) | Levels::Numbers(_, codes)) = levels;
            for (hash, &code) in hashes.iter_mut().zip(codes) {
                let is_number = matches!(levels, Levels::Numbers(..));
                *hash =
                    mix(*hash, if is_number { cuts.partition_point(|&cut| cut < code) as u64 } else { code.into() });
            }
        }
        let mut groups: FxHashMap<u64, Vec<u32>> = FxHashMap::default();
        hashes.into_iter().zip(0..).for_each(|(hash, row)| groups.entry(hash).or_default().push(row));
        let class = |row: &u32| self.classes[*row as usize];
        let mut mixed: Vec<_> =
            groups.into_values().filter(|rows| rows.iter().any(|row| class(row) != class(&rows[0]))).collect();
        mixed.sort_unstable();
        mixed
    }
}
