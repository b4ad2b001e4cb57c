//! A formula laid out for flipping: the literals of each clause, and the clauses of each literal.

use super::pairs::Pairs;
use crate::{Budget, Stop};
use problems::Cnf;

/// A variable from 0, doubled, plus 1 if it is negated.
pub type Literal = u32;

#[inline(always)]
pub fn var(literal: Literal) -> usize {
    literal as usize >> 1
}

/// Lists of numbers, one after the other.
#[derive(Default)]
struct Lists {
    items: Vec<u32>,
    /// Where each list starts, and where the last one ends.
    starts: Vec<u32>,
}

impl Lists {
    #[inline(always)]
    fn get(&self, list: usize) -> &[u32] {
        let bounds = &self.starts[list..list + 2];
        &self.items[bounds[0] as usize..bounds[1] as usize]
    }

    fn longest(&self) -> usize {
        self.starts.windows(2).map(|bounds| bounds[1] - bounds[0]).max().unwrap_or(0) as usize
    }
}

/// No clause holds a variable twice: repeated literals are dropped, and so are clauses that always hold.
#[derive(Default)]
pub struct Index {
    pub vars: usize,
    pub longest_clause: usize,
    pub most_occurrences: usize,
    pub pairs: Pairs,
    /// Whether all clauses are equally long, so that finding one takes no look-up.
    uniform: bool,
    clauses: Lists,
    occurrences: Lists,
}

impl Index {
    /// Lays out `cnf`. An empty clause leaves nothing to try.
    pub fn load(&mut self, cnf: &Cnf, budget: &mut Budget) -> Result<(), Stop> {
        self.vars = cnf.vars;
        self.copy_clauses(cnf, budget)?;
        self.list_occurrences(budget)?;
        self.longest_clause = self.clauses.longest();
        self.most_occurrences = self.occurrences.longest();
        self.uniform = self.longest_clause * self.clause_count() == self.clauses.items.len();
        self.move_pairs_out(budget)
    }

    fn copy_clauses(&mut self, cnf: &Cnf, budget: &mut Budget) -> Result<(), Stop> {
        let Lists { items, starts } = &mut self.clauses;
        items.clear();
        starts.clear();
        starts.push(0);
        let mut last_seen_in = vec![0u32; 2 * cnf.vars];
        for (clause, number) in cnf.clauses().zip(1..) {
            budget.poll()?;
            if clause.is_empty() {
                return Err(Stop::Exhausted);
            }
            let (start, mut always_holds) = (items.len(), false);
            for literal in clause.iter().map(|&literal| 2 * (literal.unsigned_abs() - 1) + u32::from(literal < 0)) {
                always_holds |= last_seen_in[literal as usize ^ 1] == number;
                if std::mem::replace(&mut last_seen_in[literal as usize], number) != number {
                    items.push(literal);
                }
            }
            if always_holds { items.truncate(start) } else { starts.push(items.len() as u32) }
        }
        Ok(())
    }

    /// A counting sort. Each list is filled from its end, so its clauses rise.
    fn list_occurrences(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let clauses = self.clause_count();
        let Lists { items, starts } = &mut self.occurrences;
        items.resize(self.clauses.items.len(), 0);
        starts.clear();
        starts.resize(2 * self.vars + 1, 0);
        self.clauses.items.iter().for_each(|&literal| starts[literal as usize] += 1);
        (1..starts.len()).for_each(|literal| starts[literal] += starts[literal - 1]);
        for clause in (0..clauses).rev() {
            budget.poll()?;
            for &literal in self.clauses.get(clause) {
                starts[literal as usize] -= 1;
                items[starts[literal as usize] as usize] = clause as u32;
            }
        }
        Ok(())
    }

    fn move_pairs_out(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        self.pairs.clear();
        if self.uniform && self.longest_clause != 2 {
            return Ok(());
        }
        let mut others = Lists { items: Vec::new(), starts: vec![0] };
        for literal in 0..2 * self.vars as Literal {
            budget.poll()?;
            let take_pair = |&clause: &u32| match *self.clauses.get(clause as usize) {
                [a, b] => Some((a ^ b ^ literal, clause)),
                _ => {
                    others.items.push(clause);
                    None
                }
            };
            self.pairs.push(self.occurrences.get(literal as usize).iter().filter_map(take_pair));
            others.starts.push(others.items.len() as u32);
        }
        self.occurrences = others;
        Ok(())
    }

    pub fn clause_count(&self) -> usize {
        self.clauses.starts.len() - 1
    }

    #[inline(always)]
    pub fn clause(&self, clause: u32) -> &[Literal] {
        if self.uniform {
            return &self.clauses.items[clause as usize * self.longest_clause..][..self.longest_clause];
        }
        self.clauses.get(clause as usize)
    }

    /// The clauses that hold `literal`, except those of two literals.
    #[inline(always)]
    pub fn occurrences(&self, literal: Literal) -> &[u32] {
        self.occurrences.get(literal as usize)
    }
}
