//! Formulas in conjunctive normal form.

/// Clauses of DIMACS literals: `v` or `-v` for a variable `v` from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cnf {
    /// The number of variables.
    pub vars: usize,
    /// All clauses, one after the other.
    pub literals: Vec<i32>,
    /// Where each clause ends in `literals`.
    pub ends: Vec<u32>,
}

impl Cnf {
    /// The most variables in a formula.
    pub const MOST_VARS: usize = 100_000_000;
    /// The most literals, and the most clauses, in a formula.
    pub const MOST_LITERALS: usize = 2_000_000_000;
    /// The most literals that a generator or a reduction builds. A few parameters must not exhaust a worker's memory.
    pub const MOST_BUILT: usize = 200_000_000;

    /// No clauses yet.
    pub fn new(vars: usize) -> Self {
        Self { vars, ..Self::default() }
    }

    /// Appends a clause.
    pub fn push(&mut self, clause: impl IntoIterator<Item = i32>) {
        self.literals.extend(clause);
        self.ends.push(self.literals.len().try_into().expect("readers and generators limit a formula's size"));
    }

    /// One clause.
    #[inline]
    pub fn clause(&self, index: usize) -> &[i32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start as usize..self.ends[index] as usize]
    }

    /// The clauses in order.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[i32]> + Clone {
        (0..self.ends.len()).map(|index| self.clause(index))
    }
}
