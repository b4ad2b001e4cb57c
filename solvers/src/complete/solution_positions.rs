//! The study of Figure 3.2 of Rückert's thesis: where the solutions lie in the order of Algorithm 4.
//!
//! Without pruning, the algorithm would end once in each of the S(pos, k) partitionings into exactly k parts.
//! A solution's position is the share of them that come before it.

use super::partition::{Partitionings, Symmetry};
use crate::{Run, Search, Solver, Stop, Verdict, examples_and_k};
use problems::{Answer, Problem, Value};

pub const SOLVER: Solver = Solver {
    name: "solution-positions",
    help: "Figure 3.2 of the thesis: lists every solution of `partition`, and where in its order they lie",
    complete: |_| true,
    cost_unit: "recursions",
    measures: &["solutions", "first_position", "occupied_share", "positions"],
    prepare: |_| Box::new(SolutionPositions(Partitionings::default())),
    ..Solver::BASE
};

/// The order is cut into so many stretches, and `positions` has the first solution of each.
const STRETCHES: f64 = 1000.0;

/// Stirling numbers up to here fit a float.
const MOST_POSITIVES: usize = 200;

struct SolutionPositions(Partitionings);

impl Search for SolutionPositions {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        let positives = examples.positives.rows();
        if positives > MOST_POSITIVES {
            let cause = format!("{positives} positives have too many partitionings to list");
            return Err(Stop::Failed(format!("{cause}; keep `pos` within {MOST_POSITIVES}").into()));
        }
        let stirling = stirling_numbers(positives);
        let (mut first, mut solutions, mut positions) = (None, 0u64, Vec::<f64>::new());
        self.0.start(examples, k, Symmetry::Printed, None);
        while self.0.next_solution(examples, &mut run.budget)? {
            // Every branch before the one taken leaves all terms open.
            let skipped = self.0.path().zip((0..positives).rev());
            let skipped = skipped.map(|((taken, branches), left)| taken as f64 * stirling[left][branches - 1]);
            let position = skipped.fold(0.0, |sum, leaves| sum + leaves) / stirling[positives][k.min(positives)];
            if positions.last().is_none_or(|last| (last * STRETCHES).floor() < (position * STRETCHES).floor()) {
                positions.push(position);
            }
            first.get_or_insert_with(|| self.0.formula(examples));
            solutions += 1;
        }
        run.measure("solutions", solutions);
        run.measure("first_position", positions.first().copied());
        run.measure("occupied_share", positions.len() as f64 / STRETCHES);
        run.measure("positions", positions.into_iter().collect::<Value>());
        Ok(first.map_or(Verdict::Insoluble, |formula| Verdict::Soluble(Answer::Formula(formula))))
    }
}

/// S(n, k), the partitionings of n things into k parts, for both up to `most`.
fn stirling_numbers(most: usize) -> Vec<Vec<f64>> {
    let mut table = vec![vec![0.0; most + 1]; most + 1];
    table[0][0] = 1.0;
    for (n, k) in (1..=most).flat_map(|n| (1..=n).map(move |k| (n, k))) {
        table[n][k] = k as f64 * table[n - 1][k] + table[n - 1][k - 1];
    }
    table
}
