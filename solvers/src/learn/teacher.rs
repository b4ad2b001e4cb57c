//! Teachers who answer an equivalence query exactly.

use super::Hypothesis;
use super::equivalence::{Pick, difference, set_if};
use crate::{Budget, Stop};
use problems::decision_list::DecisionList;
use problems::params::{Domain, Parameter, Params, Preset};
use problems::rng::Rng;
use problems::{Examples, Formula, bits};

pub const PARAMETER: Parameter = Parameter {
    name: "teacher",
    domain: Domain::Choice(&["random", "first", "unhelpful"]),
    preset: Preset::Default("random"),
    help: "which counterexample a query gets: any, the least, or one close to the one before",
};

/// Whoever knows the target.
pub trait Teacher {
    /// A point that `hypothesis` has wrong, or `None` to accept it.
    fn answer(&mut self, hypothesis: &mut dyn Hypothesis, rng: &mut Rng, budget: &mut Budget) -> Reply;

    /// The labelled examples that it has drawn, if it answers by sampling.
    fn samples(&self) -> Option<u64> {
        None
    }
}

/// A counterexample, or none.
pub type Reply = Result<Option<Vec<u64>>, Stop>;

/// How a teacher chooses among counterexamples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Random,
    First,
    /// Points that differ in few variables share most of their terms, so the second refutes few new ones.
    Unhelpful,
}

impl Manner {
    pub fn of(params: &Params) -> Self {
        match params.get(PARAMETER.name).text() {
            Some("first") => Self::First,
            Some("unhelpful") => Self::Unhelpful,
            _ => Self::Random,
        }
    }
}

/// Makes `point` a uniformly random one.
pub fn draw_point(point: &mut [u64], vars: usize, rng: &mut Rng) {
    point.iter_mut().enumerate().for_each(|(index, word)| *word = rng.bits() & bits::word_mask(vars, index));
}

/// The teacher of a DNF.
pub struct FormulaTeacher {
    target: DecisionList,
    manner: Manner,
    previous: Option<Vec<u64>>,
    /// The rules of the hypothesis when it was last written out.
    rules: usize,
}

impl FormulaTeacher {
    pub fn new(target: &Formula, manner: Manner) -> Self {
        Self { target: DecisionList::of_formula(target), manner, previous: None, rules: 0 }
    }

    fn find(&mut self, hypothesis: &mut dyn Hypothesis, rng: &mut Rng, budget: &mut Budget) -> Reply {
        let pick = if self.manner == Manner::First {
            Pick::First
        } else if let Some(point) = self.probe(hypothesis, rng, budget)? {
            return Ok(Some(point));
        } else {
            Pick::Random(rng)
        };
        let list = hypothesis.list(budget)?;
        self.rules = list.rules.len();
        difference([&list, &self.target], pick, budget)
    }

    /// Tries random points for about as long as the exact test would take, which needs the hypothesis written out.
    fn probe(&self, hypothesis: &mut dyn Hypothesis, rng: &mut Rng, budget: &mut Budget) -> Reply {
        let vars = self.target.vars;
        let mut point = vec![0; bits::words_for(vars)];
        for _ in 0..bits::words_for(1 << vars.min(16)) + self.rules {
            budget.poll()?;
            draw_point(&mut point, vars, rng);
            if hypothesis.value(&point) != self.target.value(&point) {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }
}

impl Teacher for FormulaTeacher {
    fn answer(&mut self, hypothesis: &mut dyn Hypothesis, rng: &mut Rng, budget: &mut Budget) -> Reply {
        let Some(mut point) = self.find(hypothesis, rng, budget)? else { return Ok(None) };
        if let (Manner::Unhelpful, Some(previous)) = (self.manner, &self.previous) {
            for var in 0..self.target.vars {
                budget.poll()?;
                let still_wrong = |point: &[u64]| hypothesis.value(point) != self.target.value(point);
                set_if(&mut point, var, bits::get(previous, var), still_wrong);
            }
        }
        self.previous = Some(point.clone());
        Ok(Some(point))
    }
}

/// Labelled points: the positives, then the negatives.
pub fn rows(examples: &Examples) -> Vec<(&[u64], bool)> {
    let positives = examples.positives.iter().map(|point| (point, true));
    positives.chain(examples.negatives.iter().map(|point| (point, false))).collect()
}

/// The teacher of a function that is known only at some points. It accepts what is right at all of them.
pub struct RowTeacher<'a> {
    rows: Vec<(&'a [u64], bool)>,
    manner: Manner,
}

impl<'a> RowTeacher<'a> {
    pub fn new(examples: &'a Examples, manner: Manner) -> Self {
        let mut rows = rows(examples);
        rows.sort_unstable_by(|a, b| a.0.iter().rev().cmp(b.0.iter().rev()));
        rows.dedup();
        Self { rows, manner }
    }
}

impl Teacher for RowTeacher<'_> {
    fn answer(&mut self, hypothesis: &mut dyn Hypothesis, rng: &mut Rng, budget: &mut Budget) -> Reply {
        for index in 0..self.rows.len() {
            budget.poll()?;
            if self.manner == Manner::Random {
                let drawn = index + rng.below(self.rows.len() - index);
                self.rows.swap(index, drawn);
            }
            let (point, label) = self.rows[index];
            if hypothesis.value(point) != label {
                if self.manner == Manner::Unhelpful {
                    let distance = |row: &[u64]| row.iter().zip(point).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
                    self.rows.sort_by_cached_key(|(row, _)| distance(row));
                }
                return Ok(Some(point.to_vec()));
            }
        }
        Ok(None)
    }
}
