//! The linear program of set cover, solved by generating columns.
//!
//! Its proof needs no trust in floating point: if the positives have whole weights that sum to `W`, and no term
//! covers a weight of `W / n` or more, then `n` terms are too few.

use super::heaviest::term_of_weight;
use super::simplex::Simplex;
use crate::minimize::goal::Goal;
use crate::minimize::grow::{Candidate, Grower};
use crate::minimize::lines::{Line, is_subset};
use crate::minimize::space::Space;
use crate::{Run, Stop};

/// The whole weight of a positive whose price is 1.
const SCALE: f64 = (1 << 30) as f64;
/// How far above 1 a column's price must be to count, and a sum of prices above a whole number.
const MARGIN: f64 = 1e-5;
/// The terms grown at each set of prices, and how many of them are enough.
const TRIES: usize = 400;
const ENOUGH: usize = 8;

pub struct Program<'a> {
    space: &'a Space,
    /// The positive of each row.
    positives: Vec<u32>,
    simplex: Simplex,
    grower: Grower<'a>,
    solved: bool,
}

impl<'a> Program<'a> {
    pub fn new(space: &'a Space, positives: Vec<u32>) -> Self {
        Self { space, simplex: Simplex::new(positives.len()), positives, grower: Grower::new(space), solved: false }
    }

    /// Whether it has nothing more to give.
    pub fn is_solved(&self) -> bool {
        self.solved
    }

    /// Whether it leaves out some positives, so that a program on others may give more.
    pub fn is_partial(&self) -> bool {
        self.positives.len() < self.space.positives.len()
    }

    /// Goes on until the program is solved, and records its bound.
    pub fn advance(&mut self, goal: &Goal, run: &mut Run) -> Result<(), Stop> {
        while !self.solved && !goal.is_settled() {
            while self.simplex.pivot() {
                run.budget.spend_many(1 + (self.positives.len().pow(2) / 4096) as u64)?;
            }
            let weigh = |(&positive, price): (&u32, &f64)| Candidate { positive, weight: (price * SCALE) as u32 };
            let (weighted, weightless): (Vec<_>, Vec<_>) =
                self.positives.iter().zip(&self.simplex.prices).map(weigh).partition(|it| it.weight > 0);
            let total: u64 = weighted.iter().map(|it| u64::from(it.weight)).sum();
            // More columns can only lower the sum of the prices.
            let too_few = ((total as f64 / SCALE / (1.0 + 2.0 * MARGIN)) as usize).min(goal.terms() - 1);
            if too_few < goal.board.lower_bound().max(1) {
                self.solved = true;
            } else if !self.add_grown_columns(&weighted, &weightless, run)? {
                match term_of_weight(self.space, &weighted, total.div_ceil(too_few as u64), run)? {
                    Some(term) => self.solved = !self.add_column(&term, &weightless, run),
                    None => goal.board.prove(too_few + 1),
                }
            }
        }
        Ok(())
    }

    /// Regrows the dearest columns from random positives, and says whether that gave any which help.
    fn add_grown_columns(&mut self, weighted: &[Candidate], rest: &[Candidate], run: &mut Run) -> Result<bool, Stop> {
        let (positives, mut added) = (&self.space.positives, 0);
        let dear = self.simplex.columns.iter().filter(|column| self.simplex.price(column) > 0.95);
        let hulls = dear.map(|column| {
            let priced = column.iter().map(|&row| usize::from(row)).filter(|&row| self.simplex.prices[row] > MARGIN);
            positives.hull(priced.map(|row| self.positives[row]))
        });
        let hulls: Vec<Vec<Line>> = hulls.chain([positives.hull([])]).collect();
        let slack = weighted.iter().map(|it| u64::from(it.weight)).sum::<u64>().saturating_sub(SCALE as u64);
        for _ in 0..TRIES {
            run.budget.spend_many(1 + weighted.len() as u64 / 8)?;
            let hull = &hulls[run.rng.below(hulls.len())];
            let (own, others): (Vec<Candidate>, Vec<_>) =
                weighted.iter().partition(|it| is_subset(hull, positives.row(it.positive)));
            self.grower.start(positives.row(weighted[run.rng.below(weighted.len())].positive));
            self.grower.expect(hull);
            if let Some(missed) = self.grower.grow(&own, slack, &mut run.rng)
                && self.grower.grow(&others, slack - missed, &mut run.rng).is_some()
            {
                added += usize::from(self.add_column(&self.grower.term.clone(), rest, run));
            }
            if added == ENOUGH {
                break;
            }
        }
        Ok(added > 0)
    }

    /// Adds the column of `term`, grown over the weightless positives, if it helps.
    fn add_column(&mut self, term: &[Line], weightless: &[Candidate], run: &mut Run) -> bool {
        self.grower.start(term);
        let rest: Vec<_> = weightless.iter().map(|&it| Candidate { weight: 1, ..it }).collect();
        self.grower.grow(&rest, u64::MAX, &mut run.rng);
        let covers = |&(&positive, _): &(&u32, u16)| is_subset(&self.grower.term, self.space.positives.row(positive));
        let column: Vec<u16> = self.positives.iter().zip(0..).filter(covers).map(|(_, row)| row).collect();
        let helps = self.simplex.price(&column) > 1.0 + MARGIN && !self.simplex.columns.contains(&column);
        self.simplex.columns.extend(helps.then_some(column));
        helps
    }
}
