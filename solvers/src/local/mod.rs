//! Local search on examples, after chapter 5 of Rückert's thesis, and the greedy learner that it is compared with.

pub(crate) mod columns;
pub mod driver;
mod formula;
mod lanes;
mod partition;
mod pfoil;

use crate::{Solver, Stop};
use driver::Noise;
use problems::Value;
use problems::params::{Domain, Parameter, Preset};

pub(crate) const SOLVERS: &[Solver] = &[
    formula::gsat::SOLVER,
    partition::gsat::SOLVER,
    formula::walksat::SOLVER,
    formula::cached::SOLVER,
    pfoil::SOLVER,
    partition::greedy_paths::SOLVER,
];

/// What every local search declares.
const LOCAL: Solver = Solver { randomized: true, cost_unit: "flips", ..Solver::BASE };

const TABU: Parameter = Parameter {
    name: "tabu",
    domain: Domain::Count(0, 1 << 32),
    preset: Preset::Default("0"),
    help: "for how many flips no greedy move may undo a change",
};

const fn noise(default: &'static str) -> Parameter {
    Parameter {
        name: "noise",
        domain: Domain::NumberOr(0.0, 1.0, &["adaptive"]),
        preset: Preset::Default(default),
        help: "the probability of a random move",
    }
}

/// The noise at the start of a try in which so many examples can be misclassified.
fn starting_noise(setting: &Value, examples: usize) -> Noise {
    // Adaptive noise waits in proportion to the clauses. At one clause an example it rises well past the best level.
    const CLAUSES_PER_EXAMPLE: usize = 10;
    Noise::of(setting, CLAUSES_PER_EXAMPLE * examples)
}

/// Refuses a search whose tables have this many words, if that is too many.
fn limit_memory(words: usize) -> Result<(), Stop> {
    const MOST_MEBIBYTES: usize = 4096;
    let mebibytes = words >> 17;
    if mebibytes > MOST_MEBIBYTES {
        let cause = format!("its score tables would take {mebibytes} MiB, and the limit is {MOST_MEBIBYTES} MiB");
        return Err(Stop::Failed(format!("{cause}; use a smaller `k`, or `regrow`").into()));
    }
    Ok(())
}

/// Uniform examples of every shape that the states treat differently: one word of examples or variables, or several.
#[cfg(test)]
fn examples_of_each_shape(rng: &mut problems::rng::Rng) -> [problems::Examples; 5] {
    [(9, 7, 5), (30, 34, 70), (70, 10, 8), (12, 150, 9), (20, 530, 11)].map(|(positives, negatives, vars)| {
        let [positives, negatives] =
            [positives, negatives].map(|rows| problems::bits::BitMatrix::from_words(rows, vars, || rng.bits()));
        problems::Examples { positives, negatives }
    })
}
