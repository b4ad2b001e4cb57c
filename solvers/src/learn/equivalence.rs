//! The exact test of whether two decision lists are the same function: by truth tables for few variables, by CaDiCaL
//! beyond.

use super::truth_table;
use crate::sat::Cadical;
use crate::{Budget, Limits, Stop};
use problems::bits::{self, BitMatrix};
use problems::decision_list::DecisionList;
use problems::rng::Rng;

/// Which of the points where two lists differ is wanted.
pub enum Pick<'a> {
    /// The least, read as a number whose lowest bit is the first variable.
    First,
    /// A random one: uniform up to 20 variables, and beyond that the end of a random walk among them.
    Random(&'a mut Rng),
}

/// A point at which the lists differ, or `None` if they are equivalent. It takes no step of `budget`.
pub fn difference(lists: [&DecisionList; 2], pick: Pick, budget: &Budget) -> Result<Option<Vec<u64>>, Stop> {
    assert_eq!(lists[0].vars, lists[1].vars, "the lists have the same variables");
    if lists[0].vars <= truth_table::MOST_VARS {
        return Ok(by_tables(lists, pick));
    }
    let mut conflicts = Budget::new(Limits { cutoff: None, timeout: budget.time_left() }, budget.control().clone());
    by_sat(lists, pick, &mut conflicts)
}

fn by_tables(lists: [&DecisionList; 2], pick: Pick) -> Option<Vec<u64>> {
    let [mut differing, other] = lists.map(truth_table::of_list);
    differing.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
    let skipped = match pick {
        Pick::First => 0,
        Pick::Random(rng) => rng.below(bits::count(&differing)),
    };
    let number = bits::ones(&differing).nth(skipped)?;
    Some(vec![number as u64; bits::words_for(lists[0].vars)])
}

fn by_sat(lists: [&DecisionList; 2], mut pick: Pick, budget: &mut Budget) -> Result<Option<Vec<u64>>, Stop> {
    let vars = lists[0].vars;
    let mut origin = BitMatrix::zeros(1, vars);
    if let Pick::Random(rng) = &mut pick {
        origin = BitMatrix::from_words(1, vars, || rng.bits());
    }
    let mut miter = Miter::new(lists, origin.row(0), budget)?;
    let Some(mut point) = miter.solve(&[], budget)? else { return Ok(None) };
    let differ = |point: &[u64]| lists[0].value(point) != lists[1].value(point);
    match pick {
        Pick::Random(rng) => {
            for _ in 0..4 * vars {
                budget.poll()?;
                set_if(&mut point, rng.below(vars), rng.coin(), differ);
            }
        }
        Pick::First => {
            let mut settled = Vec::new();
            for var in (0..vars).rev() {
                settled.push(miter.literal(var, false));
                if !set_if(&mut point, var, false, differ) {
                    point = miter.solve(&settled, budget)?.unwrap_or(point);
                }
                settled[vars - 1 - var] = miter.literal(var, bits::get(&point, var));
            }
        }
    }
    Ok(Some(point))
}

/// Gives `var` this `value` unless `allowed` refuses the changed point, and says whether it has that value now.
pub(super) fn set_if(point: &mut [u64], var: usize, value: bool, allowed: impl FnOnce(&[u64]) -> bool) -> bool {
    if bits::get(point, var) == value {
        return true;
    }
    bits::put(point, var, value);
    let kept = allowed(point);
    bits::put(point, var, value == kept);
    kept
}

/// Clauses that hold just where two lists differ.
struct Miter<'a> {
    solver: Cadical,
    vars: usize,
    /// The point that the all-false assignment stands for. A random one keeps the solver from favoring any.
    origin: &'a [u64],
    last_variable: i32,
}

impl<'a> Miter<'a> {
    fn new(lists: [&DecisionList; 2], origin: &'a [u64], budget: &mut Budget) -> Result<Self, Stop> {
        let vars = lists[0].vars;
        let mut miter = Self { solver: Cadical::new(0), vars, origin, last_variable: vars as i32 };
        let [a, b] = [miter.encode(lists[0], budget)?, miter.encode(lists[1], budget)?];
        miter.solver.add([a, b]);
        miter.solver.add([-a, -b]);
        Ok(miter)
    }

    fn literal(&self, var: usize, value: bool) -> i32 {
        signed(var as i32 + 1, value != bits::get(self.origin, var))
    }

    /// A literal that equals the value of `list`.
    fn encode(&mut self, list: &DecisionList, budget: &mut Budget) -> Result<i32, Stop> {
        // Nothing comes after the default, so its value does not matter.
        let mut rest = self.any_of(&[]);
        for block in list.rules.chunk_by(|a, b| a.1 == b.1).rev() {
            let label = block[0].1;
            let mut reasons = vec![signed(rest, label)];
            for (term, _) in block {
                budget.poll()?;
                let failures: Vec<_> = term.literals().map(|(var, value)| self.literal(var, !value)).collect();
                reasons.push(-self.any_of(&failures));
            }
            rest = signed(self.any_of(&reasons), label);
        }
        Ok(rest)
    }

    /// A new variable that equals the disjunction of `literals`.
    fn any_of(&mut self, literals: &[i32]) -> i32 {
        self.last_variable += 1;
        let any = self.last_variable;
        literals.iter().for_each(|&literal| self.solver.add([-literal, any]));
        self.solver.add(literals.iter().copied().chain([-any]));
        any
    }

    fn solve(&mut self, assumptions: &[i32], budget: &mut Budget) -> Result<Option<Vec<u64>>, Stop> {
        Ok(self.solver.solve(assumptions, budget)?.then(|| {
            let mut point = vec![0; self.origin.len()];
            (0..self.vars).for_each(|var| bits::put(&mut point, var, self.solver.holds(self.literal(var, true))));
            point
        }))
    }
}

fn signed(literal: i32, positive: bool) -> i32 {
    if positive { literal } else { -literal }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::learn::tests::random_list;

    #[test]
    fn tables_and_clauses_agree_with_trying_every_point() {
        let (mut budget, mut seen) = (Budget::new(Limits::NONE, Control::default()), [0; 2]);
        for seed in 0..400 {
            let (vars, mut rng) = (seed as usize % 8 + 2, Rng::new(seed));
            let list = random_list(&mut rng, vars, 2, 8);
            let mut other = list.clone();
            other.rules.remove(0);
            let other = DecisionList::new(vars, other.rules, false);
            let wrong: Vec<_> = (0..1 << vars).map(|n| vec![n]).filter(|x| list.value(x) != other.value(x)).collect();
            let lists = [&list, &other];
            assert_eq!(by_tables(lists, Pick::First).as_ref(), wrong.first(), "seed {seed}");
            assert_eq!(by_sat(lists, Pick::First, &mut budget).unwrap().as_ref(), wrong.first(), "seed {seed}");
            let by_chance = by_sat(lists, Pick::Random(&mut rng), &mut budget).unwrap();
            for point in [by_chance, by_tables(lists, Pick::Random(&mut rng))] {
                assert!(point.map_or(wrong.is_empty(), |point| wrong.contains(&point)), "seed {seed}");
            }
            seen[usize::from(wrong.is_empty())] += 1;
        }
        assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
    }
}
