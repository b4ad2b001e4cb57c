//! The answer checker. It restates the definitions and calls no code that a solver uses.

mod equivalence;

pub use equivalence::{check_list, check_list_on_rows};

use crate::bits::BitMatrix;
use crate::{Answer, Cnf, Examples, Formula, Instance, Problem, coverage};

/// Accepts a right answer, or says what is wrong with it.
pub fn check(problem: Problem, answer: &Answer) -> Result<(), String> {
    match (problem.instance, answer) {
        (Instance::Examples(examples), Answer::Formula(formula)) => check_formula(examples, problem.k, formula),
        (Instance::Cnf(cnf), Answer::Model(model)) => check_model(cnf, model),
        (Instance::Target(target), Answer::DecisionList(list)) => check_list(target, list),
        (instance, _) => Err(format!("it is no answer for {}", instance.kind())),
    }
}

/// Accepts a formula of at most `k` terms that covers every positive and no negative.
pub fn check_formula(examples: &Examples, k: Option<usize>, formula: &Formula) -> Result<(), String> {
    let words = examples.positives.stride();
    let fits = formula.terms.iter().all(|term| term.care.len() == words && term.values.len() == words);
    if formula.vars != examples.vars() || !fits {
        return Err(format!("the formula is not over {} variables", examples.vars()));
    }
    if let Some(k) = k.filter(|&k| formula.terms.len() > k) {
        return Err(format!("the formula has {} terms where {k} are allowed", formula.terms.len()));
    }
    let holds = |example: &[u64]| formula.terms.iter().any(|term| coverage::holds(term, example));
    let first_where = |class: &BitMatrix, verdict: bool| {
        if formula.terms.len() <= coverage::FEW {
            return class.iter().position(|example| holds(example) == verdict);
        }
        coverage::covered(formula, class).iter().position(|&covered| covered == verdict)
    };
    if let Some(missed) = first_where(&examples.positives, false) {
        return Err(format!("the formula misses positive example {}", missed + 1));
    }
    match first_where(&examples.negatives, true) {
        Some(covered) => Err(format!("the formula covers negative example {}", covered + 1)),
        None => Ok(()),
    }
}

/// Accepts a model that satisfies every clause.
pub fn check_model(cnf: &Cnf, model: &[bool]) -> Result<(), String> {
    if model.len() != cnf.vars {
        return Err(format!("the model has {} values for {} variables", model.len(), cnf.vars));
    }
    let holds = |literal: &i32| model[literal.unsigned_abs() as usize - 1] == (*literal > 0);
    match cnf.clauses().position(|clause| !clause.iter().any(holds)) {
        Some(clause) => Err(format!("the model falsifies clause {}", clause + 1)),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Term;

    #[test]
    fn each_kind_of_wrong_formula_is_named() {
        let mut examples = Examples::new(2);
        [(0b01, true), (0b10, true), (0b11, false)].iter().for_each(|&(bits, class)| examples.push(&[bits], class));
        let verdict = |k, cubes: &[&str]| {
            let terms = cubes.iter().map(|cube| Term::of_cube(cube).unwrap()).collect();
            check_formula(&examples, Some(k), &Formula { vars: 2, terms })
        };
        assert_eq!(verdict(2, &["-0", "0-"]), Ok(()));
        assert!(verdict(1, &["-0", "0-"]).unwrap_err().contains("2 terms"));
        assert!(verdict(2, &["-0"]).unwrap_err().contains("misses positive example 2"));
        assert!(verdict(2, &["--"]).unwrap_err().contains("covers negative example 1"));
    }

    #[test]
    fn a_model_must_satisfy_every_clause() {
        let mut cnf = Cnf::new(2);
        cnf.push([1, 2]);
        cnf.push([-1]);
        assert_eq!(check_model(&cnf, &[false, true]), Ok(()));
        assert!(check_model(&cnf, &[true, true]).unwrap_err().contains("clause 2"));
        assert!(check_model(&cnf, &[false]).is_err());
    }
}
