//! probSAT (Balint and Schöning, "Choosing probability distributions for stochastic local search and the role of make
//! versus break"), with the constants and the choice of clauses of its authors' program, version SC13.2.

use super::index::{Index, Literal, var};
use super::scores::Breaks;
use super::walk::Walk;
use super::{BASE, Rule, prepare};
use crate::Solver;
use crate::local::driver::MoveRule;
use problems::params::{Domain, Parameter, Params, Preset};
use problems::rng::Rng;

pub const SOLVER: Solver = Solver {
    name: "probsat",
    help: "flips a variable of a false clause with a probability that falls with the clauses that it breaks",
    parameters: &[
        Parameter {
            name: "function",
            domain: Domain::Choice(&["auto", "polynomial", "exponential"]),
            preset: Preset::Default("auto"),
            help: "a variable's weight: (eps + breaks)^-cb, or cb^-breaks; `auto` is the first up to 3-SAT",
        },
        Parameter {
            name: "cb",
            domain: Domain::NumberOr(1.0, 100.0, &["auto"]),
            preset: Preset::Default("auto"),
            help: "how greedy it is; `auto` goes by the longest clause",
        },
        Parameter {
            name: "eps",
            domain: Domain::Number(0.01, 100.0),
            preset: Preset::Default("0.9"),
            help: "the offset of the polynomial",
        },
    ],
    prepare: prepare::<Probsat>,
    ..BASE
};

/// `cb` for longest clauses of up to 3 literals, of 4, 5, 6, and of more.
const TUNED_CB: [f64; 5] = [2.06, 2.85, 3.7, 5.1, 5.4];

struct Probsat {
    /// The weight for each number of breaks.
    weights: Vec<f64>,
    /// Room for the running sums of a clause's weights.
    sums: Vec<f64>,
}

impl Rule for Probsat {
    type Scores = Breaks;

    fn new(params: &Params, index: &Index) -> Self {
        let width = index.longest_clause;
        let cb = params.get("cb").number().unwrap_or(TUNED_CB[width.clamp(3, 7) - 3]);
        let polynomial = params.is("function", "polynomial") || (params.is("function", "auto") && width <= 3);
        let eps = params.number("eps");
        let weight = |breaks: f64| if polynomial { libm::pow(eps + breaks, -cb) } else { libm::pow(cb, -breaks) };
        // No weight is zero, so a clause's weights always have a sum to draw from.
        let weights = (0..=index.most_occurrences).map(|breaks| weight(breaks as f64).max(1e-280)).collect();
        Self { weights, sums: vec![0.0; width] }
    }
}

impl MoveRule<Walk<Breaks>> for Probsat {
    #[inline(always)]
    fn pick(&mut self, walk: &Walk<Breaks>, step: u64, rng: &mut Rng) -> Option<Literal> {
        // The authors go round the false clauses rather than draw one, and run lengths depend on that.
        let clause = walk.false_clause((step % walk.false_count() as u64) as usize);
        let sums = &mut self.sums[..clause.len()];
        let mut total = 0.0;
        for (place, &literal) in clause.iter().enumerate() {
            sums[place] = total;
            total += self.weights[walk.scores.of(var(literal)) as usize];
        }
        let drawn = rng.unit() * total;
        Some(clause[sums[1..].iter().filter(|&&sum| sum <= drawn).count()])
    }
}
