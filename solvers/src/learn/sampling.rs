//! The PAC corollary: an equivalence query is answered by trying the hypothesis on random examples.

use super::teacher::{self, Reply, Teacher};
use super::{Hypothesis, Subject};
use crate::Budget;
use problems::bits::words_for;
use problems::rng::Rng;

/// How good an approximate result must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The share of the distribution on which it may be wrong.
    pub epsilon: f64,
    /// The probability with which it may be worse than that.
    pub delta: f64,
}

impl Accuracy {
    /// The examples that query number `query`, from 1, must get right.
    ///
    /// A hypothesis with an error above ε passes them with probability below δ/(query·(query + 1)), and these sum to δ.
    fn sample_size(self, query: u64) -> u64 {
        (libm::log(query as f64 * (query + 1) as f64 / self.delta) / self.epsilon).ceil() as u64
    }
}

/// A teacher who draws uniform points of a target, or uniform rows.
pub struct Sampler<'a> {
    subject: Subject<'a>,
    rows: Vec<(&'a [u64], bool)>,
    accuracy: Accuracy,
    queries: u64,
    samples: u64,
}

impl<'a> Sampler<'a> {
    pub fn new(subject: Subject<'a>, accuracy: Accuracy) -> Self {
        let rows = if let Subject::Rows(examples) = subject { teacher::rows(examples) } else { Vec::new() };
        Self { subject, rows, accuracy, queries: 0, samples: 0 }
    }

    /// Makes `point` a random one, and gives its label.
    fn draw(&mut self, point: &mut [u64], rng: &mut Rng) -> bool {
        self.samples += 1;
        if let Subject::Target(target) = self.subject {
            teacher::draw_point(point, target.vars, rng);
            return target.covers(point);
        }
        let (row, label) = self.rows[rng.below(self.rows.len())];
        point.copy_from_slice(row);
        label
    }
}

impl Teacher for Sampler<'_> {
    fn answer(&mut self, hypothesis: &mut dyn Hypothesis, rng: &mut Rng, budget: &mut Budget) -> Reply {
        self.queries += 1;
        let mut point = vec![0; words_for(self.subject.vars())];
        for _ in 0..self.accuracy.sample_size(self.queries) {
            budget.poll()?;
            if self.draw(&mut point, rng) != hypothesis.value(&point) {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    fn samples(&self) -> Option<u64> {
        Some(self.samples)
    }
}
