//! The study of Figure 5.1 of Rückert's thesis: from which partitionings can greedy moves reach a solution?
//!
//! The space is that of the thesis, the partitionings into exactly k parts. A greedy move goes to any neighbour with
//! the fewest covered negatives. The thesis does not say whether it may go uphill from a local optimum, as GSAT does:
//! `greedy_share` lets it, and `downhill_share` does not. Parts are numbered here, which repeats every partitioning
//! k! times and leaves the shares as they are.

use crate::complete::lgs;
use crate::local::columns::{Columns, Literal};
use crate::{Budget, Run, Search, Solver, Stop, Verdict, examples_and_k};
use problems::{Answer, Examples, Problem, bits};

pub const SOLVER: Solver = Solver {
    name: "greedy-paths",
    help: "Figure 5.1 of the thesis: the share of all partitionings from which greedy moves can reach a solution",
    complete: |_| true,
    cost_unit: "partitionings",
    measures: &["greedy_share", "downhill_share"],
    prepare: |_| Box::new(GreedyPaths),
    ..Solver::BASE
};

const MOST_POINTS: usize = 1 << 24;

/// The score of a point with an empty part.
const OUTSIDE: u32 = u32::MAX;

struct GreedyPaths;

impl Search for GreedyPaths {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        let space = Space::new(examples.positives.rows(), k)?;
        let scores = space.scores(examples, &mut run.budget)?;
        let mut greedy = space.greedy_scores(&scores, &mut run.budget)?;
        let size = scores.iter().filter(|&&score| score != OUTSIDE).count() as f64;
        let reaching = space.count_reaching(&scores, greedy.clone(), &mut run.budget)?;
        run.measure("greedy_share", reaching as f64 / size);
        greedy.iter_mut().zip(&scores).filter(|(next, own)| **next > **own).for_each(|(next, _)| *next = OUTSIDE);
        let descending = space.count_reaching(&scores, greedy, &mut run.budget)?;
        run.measure("downhill_share", descending as f64 / size);
        let Some(solution) = scores.iter().position(|&score| score == 0) else { return Ok(Verdict::Insoluble) };
        let mut parts = vec![0; space.k];
        space.fill_parts(solution, &mut parts);
        let parts = parts.iter().map(|&part| bits::ones_of_word(part as u64).collect());
        Ok(Verdict::Soluble(Answer::Formula(lgs(examples, parts))))
    }
}

/// The assignments of positives to parts. Digit i of a point, in base k, is the part of positive i.
struct Space {
    positives: usize,
    k: usize,
    points: usize,
}

impl Space {
    fn new(positives: usize, k: usize) -> Result<Self, Stop> {
        let k = k.min(positives);
        if k.max(2).checked_pow(positives as u32).is_none_or(|size| size > MOST_POINTS) {
            let cause = format!("{positives} positives in {k} terms are too many partitionings to list");
            return Err(Stop::Failed(format!("{cause}; keep k^pos within {MOST_POINTS}").into()));
        }
        Ok(Self { positives, k, points: k.pow(positives as u32) })
    }

    /// For each positive, its part in `point` and the value of its digit.
    fn digits(&self, point: usize) -> impl Iterator<Item = (usize, usize)> {
        // Narrow division is quicker.
        let (k, mut rest, mut unit) = (self.k as u32, point as u32, 1);
        (0..self.positives).map(move |_| {
            let digit = ((rest % k) as usize, unit);
            (rest, unit) = (rest / k, unit * k as usize);
            digit
        })
    }

    fn fill_parts(&self, point: usize, parts: &mut [usize]) {
        parts.fill(0);
        self.digits(point).enumerate().for_each(|(positive, (part, _))| parts[part] |= 1 << positive);
    }

    /// The points that differ from `point` in the part of one positive.
    fn neighbours(&self, point: usize) -> impl Iterator<Item = usize> {
        self.digits(point).flat_map(move |(own, unit)| {
            (0..self.k - 1).map(move |other| point - own * unit + (other + usize::from(other >= own)) * unit)
        })
    }

    /// The negatives that the lgs of each point covers, counted.
    fn scores(&self, examples: &Examples, budget: &mut Budget) -> Result<Vec<u32>, Stop> {
        let (positives, negatives) = (Columns::new(&examples.positives, 1), Columns::new(&examples.negatives, 1));
        let (mut scores, mut parts) = (vec![0; self.points], vec![0; self.k]);
        for word in 0..negatives.words() {
            let covers = self.covers(&positives, &negatives, word, budget)?;
            for (point, score) in scores.iter_mut().enumerate() {
                budget.poll()?;
                self.fill_parts(point, &mut parts);
                let covered = parts.iter().fold(0, |covered, &part| covered | covers[part]);
                *score = if parts.contains(&0) { OUTSIDE } else { *score + covered.count_ones() };
            }
        }
        Ok(scores)
    }

    /// For each set of positives, one word of the negatives that its lgg covers.
    fn covers(
        &self,
        positives: &Columns,
        negatives: &Columns,
        word: usize,
        budget: &mut Budget,
    ) -> Result<Vec<u64>, Stop> {
        let mut covers = vec![negatives.all[word]; 1 << self.positives];
        for literal in (0..positives.vars()).flat_map(|var| [false, true].map(|value| Literal::new(var, value))) {
            covers[positives.satisfiers(literal)[0] as usize] &= negatives.satisfiers(literal)[word];
        }
        // A literal that keeps a set keeps its subsets too.
        for positive in 0..self.positives {
            budget.poll()?;
            (0..covers.len()).for_each(|set| covers[set] &= covers[set | 1 << positive]);
        }
        Ok(covers)
    }

    /// For each point, the score that its greedy moves lead to. A solution has no move.
    fn greedy_scores(&self, scores: &[u32], budget: &mut Budget) -> Result<Vec<u32>, Stop> {
        let mut greedy = vec![OUTSIDE; self.points];
        for (point, &score) in scores.iter().enumerate().filter(|&(_, &score)| score != OUTSIDE) {
            budget.spend()?;
            if score > 0 {
                greedy[point] = self.neighbours(point).map(|next| scores[next]).min().unwrap_or(OUTSIDE);
            }
        }
        Ok(greedy)
    }

    /// The points whose `greedy` moves can reach a solution, counted by walking back from the solutions.
    fn count_reaching(&self, scores: &[u32], mut greedy: Vec<u32>, budget: &mut Budget) -> Result<usize, Stop> {
        let mut reached: Vec<_> = (0..self.points).filter(|&point| scores[point] == 0).collect();
        let mut count = 0;
        while let Some(point) = reached.pop() {
            budget.poll()?;
            count += 1;
            self.neighbours(point).for_each(|before| {
                if greedy[before] == scores[point] {
                    greedy[before] = OUTSIDE;
                    reached.push(before);
                }
            });
        }
        Ok(count)
    }
}
