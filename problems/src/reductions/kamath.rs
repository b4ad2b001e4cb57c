//! k-term DNF learning as SAT (Kamath, Karmarkar, Ramakrishnan and Resende, "A continuous approach to inductive
//! inference"), as section 2.5 of Rückert's thesis states it.

use crate::text::grouped;
use crate::{Cnf, Examples, Formula, Term, bits};

/// The question whether `k` terms are enough for some examples, as clauses.
#[derive(Clone, Copy, Debug)]
pub struct Encoding<'a> {
    /// The examples.
    pub examples: &'a Examples,
    /// The most terms allowed.
    pub k: usize,
    /// Whether to add clauses that order the terms by their first positive. Section 2.5 has none.
    pub break_symmetry: bool,
}

impl Encoding<'_> {
    /// The clauses: without symmetry breaking, k(n(pos + 1) + neg) + pos of them over (2n + pos)k variables.
    pub fn cnf(self) -> Result<Cnf, String> {
        let Examples { positives, negatives } = self.examples;
        let (vars, terms) = (0..self.examples.vars(), 0..self.k);
        let mut cnf = self.allocate()?;
        for term in terms.clone() {
            vars.clone().for_each(|var| cnf.push([self.allows(term, var, false), self.allows(term, var, true)]));
        }
        for term in terms.clone() {
            for negative in negatives.iter() {
                cnf.push(vars.clone().map(|var| -self.allows(term, var, bits::get(negative, var))));
            }
        }
        for index in 0..positives.rows() {
            cnf.push(terms.clone().map(|term| self.covers(term, index)));
        }
        for (index, positive) in positives.iter().enumerate() {
            for term in terms.clone() {
                let covers = self.covers(term, index);
                vars.clone().for_each(|var| cnf.push([self.allows(term, var, bits::get(positive, var)), -covers]));
            }
        }
        if self.break_symmetry {
            self.order_terms(&mut cnf);
        }
        Ok(cnf)
    }

    /// The formula that a model stands for, without the terms to which it gives no positive.
    pub fn decode(self, model: &[bool]) -> Formula {
        let holds = |variable: i32| model[variable as usize - 1];
        let vars = self.examples.vars();
        let used = |&term: &usize| (0..self.examples.positives.rows()).any(|index| holds(self.covers(term, index)));
        let read = |term| {
            let literals = (0..vars).flat_map(|var| [(var, false), (var, true)]);
            Term::of_literals(vars, literals.filter(|&(var, value)| !holds(self.allows(term, var, !value))))
        };
        Formula { vars, terms: (0..self.k).filter(used).map(read).collect() }
    }

    /// The variable that says that `term` has no literal against this value of `var`: s for 0, and s' for 1.
    fn allows(self, term: usize, var: usize, value: bool) -> i32 {
        (1 + 2 * (term * self.examples.vars() + var) + usize::from(value)) as i32
    }

    /// The variable z, which says that `term` covers this positive.
    fn covers(self, term: usize, positive: usize) -> i32 {
        (1 + self.k * (2 * self.examples.vars() + positive) + term) as i32
    }

    /// A term may cover a positive only if the term before it covers an earlier one. A new variable for each
    /// "covers an earlier one" keeps the clauses short.
    fn order_terms(self, cnf: &mut Cnf) {
        for term in 1..self.k {
            let mut earlier = None;
            for positive in 0..self.examples.positives.rows() {
                cnf.push([-self.covers(term, positive)].into_iter().chain(earlier));
                cnf.vars += 1;
                let so_far = cnf.vars as i32;
                cnf.push([-so_far, self.covers(term - 1, positive)].into_iter().chain(earlier));
                earlier = Some(so_far);
            }
        }
    }

    fn allocate(self) -> Result<Cnf, String> {
        let sizes = [self.k, self.examples.vars(), self.examples.positives.rows(), self.examples.negatives.rows()];
        let [k, n, pos, neg] = sizes.map(|size| size as u128);
        let ordering = if self.break_symmetry { k * pos } else { 0 };
        let (vars, literals) = (k * (2 * n + pos), k * (n * (2 * (pos + 1) + neg) + pos) + 5 * ordering);
        if literals > Cnf::MOST_BUILT as u128 || vars + ordering > Cnf::MOST_VARS as u128 {
            let [literals, most] = [literals, Cnf::MOST_BUILT as u128].map(|n| grouped(n.min(u64::MAX.into()) as u64));
            return Err(format!(
                "the SAT encoding would have {literals} literals, and the limit is {most}; lower `k`, or use a solver \
                 that works on the examples themselves"
            ));
        }
        let mut cnf = Cnf::new(vars as usize);
        cnf.literals.reserve(literals as usize);
        cnf.ends.reserve((k * (n * (pos + 1) + neg) + pos + 2 * ordering) as usize);
        Ok(cnf)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::BitMatrix;
    use crate::rng::Rng;

    #[test]
    fn the_counts_are_those_of_section_2_5() {
        let mut rng = Rng::new(0);
        for (k, pos, neg, n) in [(3, 30, 30, 180), (2, 3, 2, 3), (1, 0, 4, 5), (0, 2, 2, 2), (7, 5, 0, 65)] {
            let [positives, negatives] = [pos, neg].map(|rows| BitMatrix::from_words(rows, n, || rng.bits()));
            let cnf =
                Encoding { examples: &Examples { positives, negatives }, k, break_symmetry: false }.cnf().unwrap();
            assert_eq!((cnf.vars, cnf.ends.len()), ((2 * n + pos) * k, k * (n * (pos + 1) + neg) + pos));
        }
    }

    #[test]
    fn the_four_kinds_of_clause_are_as_printed() {
        let mut examples = Examples::new(2);
        examples.push(&[0b01], true);
        examples.push(&[0b11], false);
        let encoding = Encoding { examples: &examples, k: 1, break_symmetry: false };
        let expected: [&[i32]; 6] = [&[1, 2], &[3, 4], &[-2, -4], &[5], &[2, -5], &[3, -5]];
        assert!(encoding.cnf().unwrap().clauses().eq(expected));
        assert_eq!(encoding.decode(&[true, true, true, false, true]).cubes(), ["-0"]);
        assert!(Encoding { k: 1 << 40, ..encoding }.cnf().unwrap_err().contains("the limit is"));
    }
}
