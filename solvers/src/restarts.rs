//! Restart schedules, and the one wrapper that applies them to any randomized search.

use crate::{Run, Search, Stop, Verdict};
use problems::Problem;
use problems::params::{Domain, Parameter, Params, Preset};

pub(crate) const PARAMETERS: &[Parameter] = &[
    Parameter {
        name: "restarts",
        domain: Domain::Choice(&["none", "fixed", "geometric", "luby"]),
        preset: Preset::Default("none"),
        help: "when to start again with a new random order or assignment",
    },
    Parameter {
        name: "restart_steps",
        domain: Domain::Count(1, 1 << 60),
        preset: Preset::Default("100"),
        help: "the steps of the first try",
    },
    Parameter {
        name: "restart_factor",
        domain: Domain::Number(1.001, 1e6),
        preset: Preset::Default("2"),
        help: "how much longer each geometric try is than the one before",
    },
];

/// The lengths of successive tries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    /// Always the same.
    Fixed(u64),
    /// The first length, and the factor from each to the next.
    Geometric(u64, f64),
    /// This unit times 1, 1, 2, 1, 1, 2, 4, … (Luby, Sinclair and Zuckerman).
    Luby(u64),
}

impl Schedule {
    fn of(params: &Params) -> Option<Self> {
        let steps = params.get("restart_steps").count()?;
        match params.get("restarts").text()? {
            "fixed" => Some(Self::Fixed(steps)),
            "geometric" => Some(Self::Geometric(steps, params.number("restart_factor"))),
            "luby" => Some(Self::Luby(steps)),
            _ => None,
        }
    }

    /// The steps allowed to try number `attempt`, from 0.
    pub fn steps(self, attempt: u64) -> u64 {
        match self {
            Self::Fixed(steps) => steps,
            Self::Geometric(first, factor) => (first as f64 * libm::pow(factor, attempt as f64)).round() as u64,
            Self::Luby(unit) => {
                let mut place = attempt + 1;
                while !(place + 1).is_power_of_two() {
                    place -= (1 << place.ilog2()) - 1;
                }
                unit.saturating_mul(place.div_ceil(2))
            }
        }
    }
}

/// Resets the parameters that the schedule ignores, so that equal searches have equal specs.
pub(crate) fn normalize(params: &mut Params) {
    let restarts = !params.is("restarts", "none");
    for (parameter, used) in PARAMETERS[1..].iter().zip([restarts, params.is("restarts", "geometric")]) {
        if !used {
            params.set(parameter.name, parameter.default());
        }
    }
    if restarts && params.is("order", "given") {
        params.set("order", "random");
    }
}

/// `search` under the schedule that `params` ask for.
pub(crate) fn wrap(search: Box<dyn Search>, params: &Params) -> Box<dyn Search> {
    match Schedule::of(params) {
        Some(schedule) => Box::new(Restarting { search, schedule }),
        None => search,
    }
}

struct Restarting {
    search: Box<dyn Search>,
    schedule: Schedule,
}

impl Search for Restarting {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        loop {
            let before = run.budget.steps();
            let outer = run.budget.narrow(self.schedule.steps(run.attempt));
            let result = self.search.solve(problem, run);
            run.budget.restore(outer);
            match result {
                Err(Stop::Cutoff) if run.budget.steps_left() > 0 => {}
                // A search that gives up without a step would do so for ever.
                Err(Stop::Exhausted) if run.budget.steps() > before => {}
                result => return result,
            }
            run.attempt += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schedules_follow_their_definitions() {
        let lengths = |schedule: Schedule, tries| (0..tries).map(|attempt| schedule.steps(attempt)).collect::<Vec<_>>();
        assert_eq!(lengths(Schedule::Luby(1), 15), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
        assert_eq!(lengths(Schedule::Geometric(100, 1.5), 3), [100, 150, 225]);
        assert_eq!(Schedule::Geometric(100, 2.0).steps(1000), u64::MAX);
    }
}
