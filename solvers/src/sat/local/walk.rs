//! An assignment with its false clauses and its scores, kept up to date flip by flip.
//!
//! Whether a clause turns true or false is a coin toss to the processor, and a wrong guess costs as much as ten
//! updates. So the loops over a literal's clauses have no branch: they add zero, or write past the end of a list.

use super::index::{Index, Literal, var};
use super::pairs::LANES;
use super::scores::Scores;
use crate::local::driver::State;
use problems::rng::Rng;
use std::hint::select_unpredictable;

/// The low half counts a clause's true literals, and the high half is the wrapping sum of their variables. With one
/// true literal that names the variable. With none, the high half is the clause's place among the false ones.
/// For a clause of two literals, only that place is kept up to date.
type Tally = u64;

#[inline(always)]
fn share_of(literal: Literal) -> Tally {
    (var(literal) as Tally) << 32 | 1
}

#[inline(always)]
fn true_literals(tally: Tally) -> u32 {
    tally as u32
}

#[inline(always)]
fn high_half(tally: Tally) -> usize {
    (tally >> 32) as usize
}

#[inline(always)]
fn value(values: &[u8], var: usize) -> bool {
    values[var / LANES] >> (var % LANES) & 1 == 1
}

#[derive(Default)]
pub struct Walk<S> {
    pub index: Index,
    pub scores: S,
    /// A bit for each variable, and so a byte for each block.
    values: Vec<u8>,
    tallies: Vec<Tally>,
    /// The first `false_count` are the false clauses.
    false_clauses: Vec<u32>,
    false_count: usize,
    /// Room for the clauses that one flip makes true.
    made: Vec<u32>,
}

impl<S: Scores> Walk<S> {
    /// Starts from a random assignment.
    pub fn scatter(&mut self, rng: &mut Rng) {
        self.values.clear();
        self.values.extend((0..self.index.vars.div_ceil(LANES)).map(|_| rng.bits() as u8));
        let Self { index, scores, values, tallies, false_clauses, made, .. } = self;
        scores.reset(index);
        tallies.clear();
        false_clauses.clear();
        for clause in 0..index.clause_count() as u32 {
            let share =
                |&literal: &Literal| share_of(literal) * Tally::from(value(values, var(literal)) == (literal & 1 == 0));
            let mut tally = index.clause(clause).iter().map(share).fold(0, Tally::wrapping_add);
            scores.add_break_if(true_literals(tally) == 1, high_half(tally), 1);
            if true_literals(tally) == 0 {
                tally = (false_clauses.len() as Tally) << 32;
                false_clauses.push(clause);
                scores.add_makes(index, &[clause], 1);
            }
            tallies.push(tally);
        }
        self.false_count = false_clauses.len();
        false_clauses.resize(index.clause_count() + 1, 0);
        made.resize(index.most_occurrences, 0);
    }

    /// The value of each variable.
    pub fn values(&self) -> Vec<bool> {
        (0..self.index.vars).map(|var| value(&self.values, var)).collect()
    }

    #[inline(always)]
    pub fn false_count(&self) -> usize {
        self.false_count
    }

    /// The literals of the false clause at `place`.
    #[inline(always)]
    pub fn false_clause(&self, place: usize) -> &[Literal] {
        self.index.clause(self.false_clauses[place])
    }

    #[inline(always)]
    pub fn random_false_clause(&self, rng: &mut Rng) -> &[Literal] {
        self.false_clause(rng.below(self.false_count))
    }

    /// The literal of `var` that does not hold.
    pub fn false_literal(&self, var: usize) -> Literal {
        2 * var as Literal + Literal::from(value(&self.values, var))
    }

    /// Counts `literal` in its clauses, and returns how many of them were false.
    #[inline(always)]
    fn raise(&mut self, literal: Literal) -> usize {
        let (tallies, made, share) = (&mut self.tallies[..], &mut self.made[..], share_of(literal));
        let mut count = 0;
        for &clause in self.index.occurrences(literal) {
            let before = tallies[clause as usize];
            tallies[clause as usize] = before.wrapping_add(share);
            self.scores.add_break_if(true_literals(before) == 1, high_half(before), -1);
            made[count] = clause;
            count += usize::from(true_literals(before) == 0);
        }
        self.index.pairs.turn::<-1>(literal, &self.values, &mut self.scores, |clause| {
            tallies[clause as usize] = tallies[clause as usize].wrapping_add(share);
            made[count] = clause;
            count += 1;
        });
        for &clause in &made[..count] {
            // The last false clause takes its place. That one may be waiting in `made`, so its tally is only shifted.
            let place = high_half(tallies[clause as usize].wrapping_sub(share));
            self.false_count -= 1;
            let last = self.false_clauses[self.false_count];
            self.false_clauses[place] = last;
            tallies[last as usize] = tallies[last as usize].wrapping_sub(((self.false_count - place) as Tally) << 32);
            tallies[clause as usize] = share;
        }
        self.scores.add_makes(&self.index, &made[..count], -1);
        count
    }

    /// Takes `literal` out of its clauses' counts, and returns how many of them turn false.
    #[inline(always)]
    fn lower(&mut self, literal: Literal) -> usize {
        let (tallies, false_clauses, share) = (&mut self.tallies[..], &mut self.false_clauses[..], share_of(literal));
        let mut count = self.false_count;
        for &clause in self.index.occurrences(literal) {
            let after = tallies[clause as usize].wrapping_sub(share);
            tallies[clause as usize] = select_unpredictable(after == 0, (count as Tally) << 32, after);
            self.scores.add_break_if(true_literals(after) == 1, high_half(after), 1);
            false_clauses[count] = clause;
            count += usize::from(after == 0);
        }
        self.index.pairs.turn::<1>(literal, &self.values, &mut self.scores, |clause| {
            tallies[clause as usize] = (count as Tally) << 32;
            false_clauses[count] = clause;
            count += 1;
        });
        let before = std::mem::replace(&mut self.false_count, count);
        self.scores.add_makes(&self.index, &false_clauses[before..count], 1);
        count - before
    }
}

impl<S: Scores> State for Walk<S> {
    /// The false literal that the flip makes true.
    type Move = Literal;

    #[inline(always)]
    fn is_solution(&self) -> bool {
        self.false_count == 0
    }

    #[inline(always)]
    fn apply(&mut self, literal: Literal, _step: u64) {
        self.values[var(literal) / LANES] ^= 1 << (var(literal) % LANES);
        let (made, broken) = (self.raise(literal), self.lower(literal ^ 1));
        self.scores.add_break(var(literal), made as i32 - broken as i32);
    }
}

#[cfg(test)]
mod tests {
    use super::super::scores::{Breaks, Gains, Ranking};
    use super::*;
    use crate::{Budget, Control, Limits};
    use problems::Cnf;

    /// Flips at random in formulas with repeated and opposite literals. After each flip, `verify` gets every
    /// variable with the clauses that flipping it would make true and make false, counted from the definition.
    fn wander<S: Scores>(verify: impl Fn(&S, usize, i32, i32)) {
        let mut walk = Walk::<S>::default();
        for seed in 0..60 {
            let mut rng = Rng::new(seed);
            let mut cnf = Cnf::new(1 + rng.below(20));
            for _ in 0..rng.below(70) {
                let vars = cnf.vars;
                cnf.push((0..=rng.below(5)).map(|_| (1 + rng.below(vars) as i32) * if rng.coin() { 1 } else { -1 }));
            }
            let falsity = |values: &[bool]| -> Vec<bool> {
                let fails = |literal: &i32| values[literal.unsigned_abs() as usize - 1] != (*literal > 0);
                cnf.clauses().map(|clause| clause.iter().all(fails)).collect()
            };
            walk.index.load(&cnf, &mut Budget::new(Limits::NONE, Control::default())).unwrap();
            walk.scatter(&mut rng);
            for step in 1..60 {
                let now = falsity(&walk.values());
                let mut listed = walk.false_clauses[..walk.false_count].to_vec();
                listed.sort_unstable();
                listed.dedup();
                assert_eq!(listed.len(), now.iter().filter(|&&is_false| is_false).count());
                let is_false = |&literal: &Literal| literal == walk.false_literal(var(literal));
                assert!((0..walk.false_count).all(|place| walk.false_clause(place).iter().all(is_false)));
                for var in 0..cnf.vars {
                    let mut flipped = walk.values();
                    flipped[var] ^= true;
                    let then = falsity(&flipped);
                    let turning =
                        |from| now.iter().zip(&then).filter(|&(&a, &b)| a == from && b != from).count() as i32;
                    verify(&walk.scores, var, turning(true), turning(false));
                }
                walk.apply(walk.false_literal(rng.below(cnf.vars)), step);
            }
        }
    }

    #[test]
    fn incremental_scores_equal_recomputed_ones_after_every_flip() {
        wander(|scores: &Breaks, var, _, breaks| assert_eq!(scores.of(var), breaks as u32));
        wander(|scores: &Gains, var, makes, breaks| assert_eq!(scores.of(var), makes - breaks));
        wander(|scores: &Ranking, var, makes, breaks| {
            assert_eq!(scores.gains.of(var), makes - breaks);
            let gains = |class: &[u32]| class.iter().map(|&var| scores.gains.of(var as usize)).collect::<Vec<_>>();
            let classes: Vec<_> = scores.classes().map(gains).collect();
            assert!(classes.iter().all(|class| class.iter().all(|gain| *gain == class[0])));
            assert!(classes.is_sorted_by(|a, b| a[0] > b[0]));
            assert_eq!(scores.classes().flatten().filter(|&&listed| listed as usize == var).count(), 1);
        });
    }
}
