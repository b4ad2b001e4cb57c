//! The halving algorithm: the hypothesis is the majority vote of all members of a class that fit the counterexamples,
//! so each new one removes at least half of them.
//!
//! The class is the DNF formulas of s terms. The learner is not told s: it starts at 0, and goes on to the next when
//! no member is left.

use super::{Hypothesis, Learner, terms, truth_table};
use crate::{Budget, Stop, sliced};
use problems::decision_list::DecisionList;
use problems::text::grouped;
use problems::{Term, bits};

/// The most variables, since a vote is a truth table.
const MOST_VARS: usize = 16;

/// The most terms to choose from.
const MOST_TERMS: f64 = (1 << 20) as f64;

/// The most work in listing one class: a unit for each term tried or kept, and for each word of a member's table.
const MOST_WORK: usize = 1 << 26;

/// The formulas that still fit, and their vote.
pub struct Halving {
    vars: usize,
    /// The terms that cover no negative counterexample, as of the last listing.
    terms: Vec<Term>,
    positives: Vec<Vec<u64>>,
    negatives: Vec<Vec<u64>>,
    /// The terms in each member.
    size: usize,
    /// The members one after the other, as places in `terms`.
    members: Vec<u32>,
    vote: Vec<u64>,
    mistake_bound: u64,
}

impl Halving {
    /// Starts with the one formula of no terms.
    pub fn new(vars: usize, width: usize) -> Result<Self, Stop> {
        if vars > MOST_VARS {
            return Err(too_large(format!("it takes {MOST_VARS} variables at most, not {vars}")));
        }
        let count: f64 = (0..=width).map(|width| terms::count(vars, width)).sum();
        if count > MOST_TERMS {
            let [count, most] = [count, MOST_TERMS].map(|count| grouped(count as u64));
            return Err(too_large(format!("{count} terms have width {width} or less, and the limit is {most}")));
        }
        let mut terms = vec![Term::empty(vars)];
        for var in 0..vars {
            let open = terms.iter().filter(|term| term.width() < width);
            let with = |term: &Term, value| Term::of_literals(vars, term.literals().chain([(var, value)]));
            terms.extend(open.flat_map(|term| [with(term, false), with(term, true)]).collect::<Vec<_>>());
        }
        let (positives, negatives, members, vote) = (Vec::new(), Vec::new(), Vec::new(), truth_table::zeros(vars));
        Ok(Self { vars, terms, positives, negatives, size: 0, members, vote, mistake_bound: 1 })
    }

    /// Lists the formulas with one more term that fit.
    fn grow(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        self.size += 1;
        self.terms.retain(|term| !self.negatives.iter().any(|point| term.covers(point)));
        let covering = |point: &Vec<u64>| {
            (0..self.terms.len() as u32).filter(|&place| self.terms[place as usize].covers(point)).collect()
        };
        let mut positives: Vec<(&[u64], Vec<u32>)> = self.positives.iter().map(|x| (&x[..], covering(x))).collect();
        positives.sort_by_key(|(_, covering)| covering.len());
        if positives[0].1.is_empty() {
            return Err(Stop::Exhausted);
        }
        let barred = vec![false; self.terms.len()];
        let mut listing = Listing { halving: self, barred, chosen: Vec::new(), members: Vec::new(), work: 0 };
        listing.complete(&positives, budget)?;
        self.members = listing.members;
        self.mistake_bound += (self.members.len() / self.size).checked_ilog2().map_or(0, |log| u64::from(log + 1));
        Ok(())
    }

    /// Counts the votes at all points at once, in one table for each binary digit of the counts.
    fn count_votes(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let members = self.members.len() / self.size;
        let mut digits = vec![truth_table::zeros(self.vars); members.ilog2() as usize + 1];
        let mut table = truth_table::zeros(self.vars);
        for member in self.members.chunks(self.size) {
            budget.poll()?;
            let cells = member.iter().flat_map(|&place| truth_table::cells(self.vars, &self.terms[place as usize]));
            cells.for_each(|(word, points)| table[word] |= points);
            // The last carry is zero, which clears the table for the next member.
            sliced::increment(&mut digits, &mut table);
        }
        for point in 0..1 << self.vars {
            let votes = digits.iter().rev().fold(0, |votes, digit| 2 * votes + usize::from(bits::get(digit, point)));
            bits::put(&mut self.vote, point, 2 * votes > members);
        }
        Ok(())
    }
}

/// The search for all members of a class that fit.
struct Listing<'a> {
    halving: &'a Halving,
    /// The terms whose formulas an earlier branch has listed.
    barred: Vec<bool>,
    chosen: Vec<u32>,
    members: Vec<u32>,
    work: usize,
}

impl Listing<'_> {
    /// Lists each way to cover `positives`, given with the terms that cover them, by adding to the chosen terms.
    ///
    /// No smaller formula fits, so each term of a member is the only one to cover some positive.
    fn complete(&mut self, positives: &[(&[u64], Vec<u32>)], budget: &mut Budget) -> Result<(), Stop> {
        let Halving { terms, size, vote, .. } = self.halving;
        budget.poll()?;
        self.work += 1;
        if self.work > MOST_WORK {
            return Err(too_large(format!("there are too many formulas of {size} terms")));
        }
        let is_covered = |point: &[u64]| self.chosen.iter().any(|&place| terms[place as usize].covers(point));
        let Some(missed) = positives.iter().position(|(point, _)| !is_covered(point)) else {
            self.work += size + vote.len();
            self.members.extend(&self.chosen);
            return Ok(());
        };
        if self.chosen.len() < *size {
            let choices: Vec<_> = positives[missed].1.iter().filter(|&&place| !self.barred[place as usize]).collect();
            for &&place in &choices {
                self.chosen.push(place);
                self.complete(&positives[missed + 1..], budget)?;
                self.chosen.pop();
                self.barred[place as usize] = true;
            }
            choices.iter().for_each(|&&place| self.barred[place as usize] = false);
        }
        Ok(())
    }
}

fn too_large(why: String) -> Stop {
    Stop::Failed(format!("`halving` cannot list its class: {why}; give it a lower `width`, or use `bshouty`").into())
}

impl Hypothesis for Halving {
    fn value(&mut self, point: &[u64]) -> bool {
        bits::get(&self.vote, truth_table::number(point))
    }

    fn list(&self, _: &mut Budget) -> Result<DecisionList, Stop> {
        Ok(truth_table::to_list(self.vars, &self.vote))
    }
}

impl Learner for Halving {
    fn correct(&mut self, point: &[u64], budget: &mut Budget) -> Result<(), Stop> {
        let label = !self.value(point);
        if label { &mut self.positives } else { &mut self.negatives }.push(point.to_vec());
        let fits = |member: &&[u32]| member.iter().any(|&place| self.terms[place as usize].covers(point)) == label;
        self.members = self.members.chunks(self.size.max(1)).filter(fits).flatten().copied().collect();
        while self.members.is_empty() {
            self.grow(budget)?;
        }
        self.count_votes(budget)
    }

    fn mistake_bound(&self) -> u64 {
        self.mistake_bound
    }
}
