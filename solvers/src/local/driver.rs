//! The one loop of local search, on examples and on CNF. Solvers differ only in their [`State`] and [`MoveRule`].

use crate::{Run, Stop};
use problems::rng::Rng;

/// A candidate solution, with the scores that rules read.
pub trait State {
    /// A change to it.
    type Move;

    /// Whether the search is over.
    fn is_solution(&self) -> bool;

    /// Makes the move of step number `step`.
    fn apply(&mut self, chosen: Self::Move, step: u64);
}

/// The choice of the next move.
pub trait MoveRule<S: State> {
    /// `None` is a null move, as when every candidate is tabu. It still costs a step.
    fn pick(&mut self, state: &S, step: u64, rng: &mut Rng) -> Option<S::Move>;
}

/// Moves until `state` is a solution or the budget stops the run. Steps count from 1, and go on across restarts.
///
/// ```
/// use problems::rng::Rng;
/// use solvers::local::driver::{MoveRule, State, search};
///
/// struct Countdown(u64);
/// impl State for Countdown {
///     type Move = u64;
///     fn is_solution(&self) -> bool { self.0 == 0 }
///     fn apply(&mut self, by: u64, _step: u64) { self.0 -= by }
/// }
/// struct Stumble;
/// impl MoveRule<Countdown> for Stumble {
///     fn pick(&mut self, _: &Countdown, _step: u64, rng: &mut Rng) -> Option<u64> { rng.coin().then_some(1) }
/// }
/// fn solve(run: &mut solvers::Run) -> Result<(), solvers::Stop> {
///     search(&mut Countdown(10), &mut Stumble, run)
/// }
/// ```
#[inline(always)]
pub fn search<S: State>(state: &mut S, rule: &mut impl MoveRule<S>, run: &mut Run) -> Result<(), Stop> {
    // A copy of the stream can stay in registers.
    let mut rng = run.rng.clone();
    let result = loop {
        if state.is_solution() {
            break Ok(());
        }
        let step = match run.budget.spend() {
            Ok(step) => step,
            Err(stop) => break Err(stop),
        };
        if let Some(chosen) = rule.pick(state, step, &mut rng) {
            state.apply(chosen, step);
        }
    };
    run.rng = rng;
    result
}

/// The step at which each variable last changed, for tabu and for ties by age.
#[derive(Clone, Debug, Default)]
pub struct Ages(Vec<u64>);

impl Ages {
    /// Forgets all changes, and makes room for `variables`.
    pub fn reset(&mut self, variables: usize) {
        self.0.clear();
        self.0.resize(variables, 0);
    }

    /// Records a change.
    #[inline(always)]
    pub fn touch(&mut self, variable: usize, step: u64) {
        self.0[variable] = step;
    }

    /// The step of the last change, or 0.
    #[inline(always)]
    pub fn changed_at(&self, variable: usize) -> u64 {
        self.0[variable]
    }

    /// Whether `variable` changed in the `tenure` steps before `step`.
    #[inline(always)]
    pub fn is_tabu(&self, variable: usize, step: u64, tenure: u64) -> bool {
        self.0[variable] != 0 && step - self.0[variable] <= tenure
    }
}

/// The probability of a random move: fixed, or adapted as in Hoos, "An adaptive noise mechanism for WalkSAT".
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    level: f64,
    adaptation: Option<Adaptation>,
}

#[derive(Clone, Copy, Debug)]
struct Adaptation {
    /// The steps without progress that count as stagnation.
    patience: u64,
    changed_at: u64,
    errors_then: usize,
}

impl Noise {
    /// Hoos's φ: the share of the way to 1 by which stagnation raises the noise. Progress lowers it half as fast.
    const PHI: f64 = 0.2;
    /// The inverse of Hoos's θ: stagnation is a step without progress for every so many constraints.
    const CONSTRAINTS_PER_STEP: u64 = 6;

    /// Noise that stays at `level`.
    pub fn fixed(level: f64) -> Self {
        Self { level, adaptation: None }
    }

    /// Noise that starts at 0, for a try on so many clauses or examples.
    pub fn adaptive(constraints: usize) -> Self {
        let patience = constraints as u64 / Self::CONSTRAINTS_PER_STEP;
        Self { level: 0.0, adaptation: Some(Adaptation { patience, changed_at: 0, errors_then: usize::MAX }) }
    }

    /// The noise of a `noise` parameter, which is a number or the word `adaptive`.
    pub fn of(value: &problems::Value, constraints: usize) -> Self {
        value.number().map_or_else(|| Self::adaptive(constraints), Self::fixed)
    }

    /// The probability for step `step`, which starts with `errors` violated constraints. Ask once a step.
    #[inline(always)]
    pub fn level(&mut self, step: u64, errors: usize) -> f64 {
        if let Some(last) = &mut self.adaptation {
            if errors < last.errors_then {
                self.level -= self.level * Self::PHI / 2.0;
                (last.changed_at, last.errors_then) = (step, errors);
            } else if step - last.changed_at > last.patience {
                self.level += (1.0 - self.level) * Self::PHI;
                (last.changed_at, last.errors_then) = (step, errors);
            }
        }
        self.level
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_tabu_for_exactly_its_tenure() {
        let mut ages = Ages::default();
        ages.reset(2);
        ages.touch(0, 5);
        assert_eq!([6, 7, 8].map(|step| ages.is_tabu(0, step, 2)), [true, true, false]);
        assert!(!ages.is_tabu(0, 6, 0));
        assert!(!ages.is_tabu(1, 1, 10), "what never changed is free");
    }

    #[test]
    fn adaptive_noise_rises_with_stagnation_and_falls_with_progress() {
        let mut noise = Noise::adaptive(12);
        let levels = [(1, 9), (2, 9), (3, 9), (4, 9), (5, 8)].map(|(step, errors)| noise.level(step, errors));
        assert_eq!(levels[..4], [0.0, 0.0, 0.0, 0.2]);
        assert!((levels[4] - 0.18).abs() < 1e-12);
    }
}
