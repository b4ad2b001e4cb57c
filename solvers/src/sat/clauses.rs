//! What a SAT solver sees of a problem: clauses, and the way back from their model to an answer.

use crate::{Stop, Verdict};
use problems::params::{Domain, Parameter, Params, Preset};
use problems::reductions::kamath::Encoding;
use problems::{Answer, Cnf, Examples, Instance, Problem};

pub const SYMMETRY: Parameter = Parameter {
    name: "symmetry",
    domain: Domain::Choice(&["printed", "broken"]),
    preset: Preset::Default("printed"),
    help: "on examples: the encoding as the thesis prints it, or with its terms ordered",
};

/// The clauses of the problem in hand.
#[derive(Default)]
pub struct Clauses {
    break_symmetry: bool,
    /// The encoding of examples, or a formula without its unused variables. Any other formula serves as it is.
    built: Option<Cnf>,
    /// The variables that a formula uses, if it was rebuilt without the others.
    used: Vec<i32>,
}

impl Clauses {
    pub fn new(params: &Params) -> Self {
        Self { break_symmetry: params.is(SYMMETRY.name, "broken"), ..Self::default() }
    }

    /// Turns to a new problem.
    pub fn load(&mut self, problem: Problem) -> Result<(), Stop> {
        self.built = None;
        self.built = match problem.instance {
            Instance::Examples(examples) => {
                Some(self.encoding(examples, problem).cnf().map_err(|why| Stop::Failed(why.into()))?)
            }
            // A header alone must not make a solver allocate.
            Instance::Cnf(cnf) if cnf.vars > cnf.literals.len() => Some(self.compact(cnf)),
            _ => None,
        };
        Ok(())
    }

    /// The clauses of the loaded `problem`.
    pub fn cnf<'a>(&'a self, problem: Problem<'a>) -> &'a Cnf {
        match (&self.built, problem.instance) {
            (Some(cnf), _) | (None, Instance::Cnf(cnf)) => cnf,
            _ => unreachable!("the problem is loaded"),
        }
    }

    /// What a model of the clauses says about the loaded `problem`.
    pub fn decode(&self, problem: Problem, model: Vec<bool>) -> Verdict {
        Verdict::Soluble(match problem.instance {
            Instance::Examples(examples) => Answer::Formula(self.encoding(examples, problem).decode(&model)),
            Instance::Cnf(cnf) if self.built.is_some() => {
                let mut whole = vec![false; cnf.vars];
                self.used.iter().zip(model).for_each(|(&var, value)| whole[var as usize - 1] = value);
                Answer::Model(whole)
            }
            _ => Answer::Model(model),
        })
    }

    fn encoding<'a>(&self, examples: &'a Examples, problem: Problem) -> Encoding<'a> {
        // No solution needs more terms than there are positives.
        let k = problem.k.expect("SAT solvers need `k`").min(examples.positives.rows());
        Encoding { examples, k, break_symmetry: self.break_symmetry }
    }

    fn compact(&mut self, cnf: &Cnf) -> Cnf {
        self.used = cnf.literals.iter().map(|literal| literal.abs()).collect();
        self.used.sort_unstable();
        self.used.dedup();
        let rename = |literal: &i32| literal.signum() * self.used.partition_point(|&var| var <= literal.abs()) as i32;
        Cnf { vars: self.used.len(), literals: cnf.literals.iter().map(rename).collect(), ends: cnf.ends.clone() }
    }
}
