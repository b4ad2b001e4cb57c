//! The learner of section 2.2.3 of Rückert's thesis: every k-term DNF is also a CNF with at most k literals a clause,
//! and the most specific such CNF is found in time polynomial in the variables (Valiant, "A theory of the learnable").

use crate::bits::{self, BitMatrix};
use crate::text::grouped;
use crate::{Cnf, Examples};

/// The most operations on words, which is about a minute's work.
const MOST_WORK: f64 = 3e10;

/// Every clause of at most `k` literals that all positives satisfy, less those that a shorter one implies.
///
/// If that formula accepts a negative, then so does every k-CNF and every k-term DNF that accepts the positives.
pub fn learn(examples: &Examples, k: usize) -> Result<Cnf, String> {
    let Examples { positives, negatives } = examples;
    // In a clause without a needless literal, each literal is the only one that some positive satisfies.
    let width = k.min(examples.vars()).min(positives.rows());
    limit_work(examples, width)?;
    let mut learner = Learner {
        positives: Falsifiers::of(positives),
        negatives: Falsifiers::of(negatives),
        width,
        clause: Vec::new(),
        rejected: vec![0; bits::words_for(negatives.rows())],
        cnf: Cnf::new(examples.vars()),
    };
    let mut levels = bits::full(positives.rows());
    levels.resize(positives.rows().div_ceil(64) * (width + 1), 0);
    learner.extend(&mut levels)?;
    match (0..negatives.rows()).find(|&negative| !bits::get(&learner.rejected, negative)) {
        None => Ok(learner.cnf),
        Some(negative) => Err(format!(
            "no {k}-CNF explains the examples, and so no {k}-term DNF does: each that accepts all positives also \
             accepts negative {}; raise `k`",
            negative + 1
        )),
    }
}

fn limit_work(examples: &Examples, width: usize) -> Result<(), String> {
    let vars = examples.vars();
    let (_, clauses) = (1..=width).fold((1.0, 1.0), |(of_length, all): (f64, f64), length| {
        let longer = of_length * 2.0 * (vars + 1 - length) as f64 / length as f64;
        (longer, all + longer)
    });
    // A clause costs about as much as eight words before any is read.
    if clauses * (8 + bits::words_for(examples.positives.rows())) as f64 > MOST_WORK {
        return Err(format!("{vars} variables make {clauses:.1e} clauses of that width, too many to try; lower `k`"));
    }
    Ok(())
}

/// For each literal, the examples that make it false.
struct Falsifiers {
    all: Vec<u64>,
    ones: BitMatrix,
}

impl Falsifiers {
    fn of(examples: &BitMatrix) -> Self {
        Self { all: bits::full(examples.rows()), ones: examples.transposed() }
    }

    /// The words of a set that holds the examples that make `literal` false, and perhaps bits past the last one.
    fn of_literal(&self, literal: i32) -> impl Iterator<Item = u64> {
        let flip = if literal > 0 { u64::MAX } else { 0 };
        self.ones.row(literal.unsigned_abs() as usize - 1).iter().map(move |ones| ones ^ flip)
    }

    /// One word of the examples that make all of `literals` false.
    fn of_clause(&self, literals: impl Iterator<Item = i32>, word: usize) -> u64 {
        literals.fold(self.all[word], |set, literal| {
            let ones = self.ones.row(literal.unsigned_abs() as usize - 1)[word];
            set & if literal > 0 { !ones } else { ones }
        })
    }
}

struct Learner {
    positives: Falsifiers,
    negatives: Falsifiers,
    width: usize,
    clause: Vec<i32>,
    rejected: Vec<u64>,
    cnf: Cnf,
}

impl Learner {
    /// `levels` starts with the positives that falsify the clause so far, and has room for those of longer ones.
    fn extend(&mut self, levels: &mut [u64]) -> Result<(), String> {
        let (falsifying, deeper) = levels.split_at_mut(self.positives.all.len());
        if falsifying.iter().all(|&word| word == 0) {
            return self.keep_if_minimal();
        }
        if self.clause.len() == self.width {
            return Ok(());
        }
        let first = self.clause.last().map_or(1, |literal| literal.abs() + 1);
        for literal in (first..=self.cnf.vars as i32).flat_map(|var| [var, -var]) {
            for ((next, now), falsifiers) in deeper.iter_mut().zip(&*falsifying).zip(self.positives.of_literal(literal))
            {
                *next = now & falsifiers;
            }
            if deeper[..falsifying.len()] != *falsifying {
                self.clause.push(literal);
                self.extend(deeper)?;
                self.clause.pop();
            }
        }
        Ok(())
    }

    fn keep_if_minimal(&mut self) -> Result<(), String> {
        let literals = || self.clause.iter().copied();
        let is_needed = |needed| {
            let others = || literals().filter(|&literal| literal != needed);
            (0..self.positives.all.len()).any(|word| self.positives.of_clause(others(), word) != 0)
        };
        if !literals().all(is_needed) {
            return Ok(());
        }
        if self.cnf.literals.len() > Cnf::MOST_BUILT {
            return Err(format!(
                "the formula passes the limit of {} literals; lower `k`",
                grouped(Cnf::MOST_BUILT as u64)
            ));
        }
        self.cnf.push(literals());
        self.rejected.iter_mut().zip(0..).for_each(|(set, word)| *set |= self.negatives.of_clause(literals(), word));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::check_model;
    use crate::rng::Rng;

    #[test]
    fn it_accepts_the_points_that_agree_with_some_positive_on_every_k_variables() {
        let mut outcomes = [0; 2];
        for seed in 0..300 {
            let mut rng = Rng::new(seed);
            let (vars, k, counts) = (1 + rng.below(8), rng.below(5), [rng.below(9) * rng.below(12), rng.below(3)]);
            let [positives, negatives] = counts.map(|rows| BitMatrix::from_words(rows, vars, || rng.bits()));
            let accepts = |point: u64| {
                let mut subsets = (0..1u64 << vars).filter(|subset| subset.count_ones() as usize <= k);
                subsets.all(|subset| positives.words().iter().any(|positive| (positive ^ point) & subset == 0))
            };
            let learned = learn(&Examples { positives: positives.clone(), negatives: negatives.clone() }, k);
            assert_eq!(learned.is_ok(), !negatives.words().iter().any(|&point| accepts(point)), "seed {seed}");
            outcomes[usize::from(learned.is_ok())] += 1;
            let Ok(cnf) = learned else { continue };
            for point in 0..1 << vars {
                let model: Vec<_> = (0..vars).map(|var| point >> var & 1 == 1).collect();
                assert_eq!(check_model(&cnf, &model).is_ok(), accepts(point), "seed {seed}");
            }
            let implies = |a: &[i32], b: &[i32]| a.iter().all(|literal| b.contains(literal));
            assert!(cnf.clauses().all(|a| a.len() <= k && cnf.clauses().filter(|b| implies(b, a)).count() == 1));
        }
        assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
    }

    #[test]
    fn too_many_clauses_are_refused_at_once() {
        let examples = Examples { positives: BitMatrix::zeros(20, 500), negatives: BitMatrix::zeros(0, 500) };
        assert!(learn(&examples, 9).unwrap_err().contains("too many to try"));
    }
}
