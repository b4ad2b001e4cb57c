//! Terms and DNF formulas.

use crate::bits::{self, words_for};

/// A conjunction of literals. With none it covers every example.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// The variables that have a literal.
    pub care: Vec<u64>,
    /// The value that each literal asks for; zero outside `care`.
    pub values: Vec<u64>,
}

impl Term {
    /// The term with no literal.
    pub fn empty(vars: usize) -> Self {
        Self { care: vec![0; words_for(vars)], values: vec![0; words_for(vars)] }
    }

    /// The term that covers `example` alone.
    pub fn of_example(vars: usize, example: &[u64]) -> Self {
        Self { care: bits::full(vars), values: example.to_vec() }
    }

    /// The conjunction of `literals`, each a variable and the value that it must have.
    pub fn of_literals(vars: usize, literals: impl IntoIterator<Item = (usize, bool)>) -> Self {
        let mut term = Self::empty(vars);
        literals.into_iter().for_each(|(var, value)| term.set(var, Some(value)));
        term
    }

    /// Reads a string over `0`, `1` and `-`.
    pub fn of_cube(cube: &str) -> Option<Self> {
        let literals = cube.bytes().enumerate().filter(|&(_, symbol)| symbol != b'-');
        let valid = cube.bytes().all(|symbol| b"01-".contains(&symbol));
        valid.then(|| Self::of_literals(cube.len(), literals.map(|(var, symbol)| (var, symbol == b'1'))))
    }

    /// The term as a string over `0`, `1` and `-`.
    pub fn cube(&self, vars: usize) -> String {
        (0..vars).map(|var| self.get(var).map_or('-', |value| if value { '1' } else { '0' })).collect()
    }

    /// The value that the term asks of `var`, if any.
    pub fn get(&self, var: usize) -> Option<bool> {
        bits::get(&self.care, var).then(|| bits::get(&self.values, var))
    }

    /// Sets or removes the literal of `var`.
    pub fn set(&mut self, var: usize, value: Option<bool>) {
        bits::put(&mut self.care, var, value.is_some());
        bits::put(&mut self.values, var, value == Some(true));
    }

    /// The literals, by rising variable.
    pub fn literals(&self) -> impl Iterator<Item = (usize, bool)> {
        bits::ones(&self.care).map(|var| (var, bits::get(&self.values, var)))
    }

    /// The number of literals.
    pub fn width(&self) -> usize {
        bits::count(&self.care)
    }

    /// Whether `example` satisfies every literal.
    #[inline]
    pub fn covers(&self, example: &[u64]) -> bool {
        self.care.iter().zip(&self.values).zip(example).all(|((care, values), word)| word & care == *values)
    }

    /// Becomes the least general generalization (lgg) of itself and `example`.
    pub fn generalize(&mut self, example: &[u64]) {
        for ((care, values), word) in self.care.iter_mut().zip(&mut self.values).zip(example) {
            *care &= !(*values ^ word);
            *values &= *care;
        }
    }

    /// The least general specializations (lgs): every way to shut out the covered `example` by one more literal.
    pub fn specializations(&self, vars: usize, example: &[u64]) -> impl Iterator<Item = Self> {
        (0..vars).filter(|&var| self.get(var).is_none()).map(|var| {
            let mut term = self.clone();
            term.set(var, Some(!bits::get(example, var)));
            term
        })
    }
}

/// A disjunction of terms. With none it covers no example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// The number of variables.
    pub vars: usize,
    /// The terms.
    pub terms: Vec<Term>,
}

impl Formula {
    /// Whether some term covers `example`.
    pub fn covers(&self, example: &[u64]) -> bool {
        self.terms.iter().any(|term| term.covers(example))
    }

    /// Each term as a string over `0`, `1` and `-`.
    pub fn cubes(&self) -> Vec<String> {
        self.terms.iter().map(|term| term.cube(self.vars)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lgg_keeps_the_shared_literals_and_lgs_adds_one_against_the_example() {
        let mut term = Term::of_example(4, &[0b0011]);
        term.generalize(&[0b0101]);
        assert_eq!(term.cube(4), "1--0");
        let cubes: Vec<_> = term.specializations(4, &[0b0011]).map(|term| term.cube(4)).collect();
        assert_eq!(cubes, ["10-0", "1-10"]);
        assert_eq!(Term::of_cube("1--0"), Some(term));
    }
}
