//! Runs a solver under limits, and lets no unchecked answer out.

use crate::{Board, Budget, Control, Limits, Run, Search, Spec, Stop, Verdict, restarts};
use problems::rng::Rng;
use problems::{Answer, Problem, Value};
use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

/// The stack for a thread that runs solvers: some searches recurse once for each example.
pub const STACK_BYTES: usize = 64 << 20;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// With a checked answer.
    Soluble,
    /// With a complete solver's proof that there is none.
    Insoluble,
    /// At a limit: a censored observation.
    Unknown,
    /// With a fault.
    Failed,
}

impl Status {
    /// Every status, indexed by its discriminant.
    pub const ALL: [Self; 4] = [Self::Soluble, Self::Insoluble, Self::Unknown, Self::Failed];

    /// The word that users see.
    pub fn name(self) -> &'static str {
        ["soluble", "insoluble", "unknown", "failed"][self as usize]
    }

    /// Whether the run answered its question.
    pub fn is_decided(self) -> bool {
        matches!(self, Self::Soluble | Self::Insoluble)
    }
}

/// All that is known of a run that has ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    /// How it ended.
    pub status: Status,
    /// Why it is unknown, such as `cutoff` or [`Finish::TIMEOUT`]; for a failed one the fault; else empty.
    pub reason: Cow<'static, str>,
    /// Its steps.
    pub cost: u64,
    /// Its CPU time.
    pub time: Duration,
    /// The checked answer of a soluble run.
    pub answer: Option<Answer>,
    /// The values of the solver's declared measures, or none at all.
    pub measures: Vec<Value>,
}

impl Finish {
    /// The reason of a run that had nothing left to try.
    pub const EXHAUSTED: &str = "exhausted";
    /// The reason of a run whose time was up.
    pub const TIMEOUT: &str = "timeout";
    /// The reason of a race's member that another has beaten.
    pub const STOPPED: &str = "stopped";

    /// An end without an answer, at no cost.
    pub fn new(status: Status, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { status, reason: reason.into(), cost: 0, time: Duration::ZERO, answer: None, measures: Vec::new() }
    }

    /// The end of a search that its user has broken off.
    pub fn interrupted(cost: u64, time: Duration) -> Self {
        Self { cost, time, ..Self::new(Status::Unknown, "interrupted") }
    }
}

/// A solver that is ready for many runs on the thread that made it.
pub struct Runner {
    spec: Spec,
    search: Box<dyn Search>,
    run: Run,
}

impl Runner {
    /// A runner that nothing interrupts.
    pub fn new(spec: &Spec) -> Self {
        Self::with_control(spec, Control::default())
    }

    /// A runner that obeys `control`.
    pub fn with_control(spec: &Spec, control: Control) -> Self {
        let (budget, declared) = (Budget::new(Limits::NONE, control), spec.solver().measures);
        let run = Run { rng: Rng::new(0), budget, attempt: 0, board: None, declared, measures: Vec::new() };
        Self { spec: spec.clone(), search: prepare(spec), run }
    }

    /// Lets its runs share `board` with others.
    pub fn share(&mut self, board: Option<Arc<Board>>) {
        self.run.board = board;
    }

    /// Its solver.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// One run with the stream of `seed`. A cancelled run is no observation, and gives `None`.
    pub fn run(&mut self, problem: Problem, seed: u64, limits: Limits) -> Option<Finish> {
        self.run.rng = Rng::new(seed);
        self.run.attempt = 0;
        self.run.measures.clear();
        self.run.budget.restart(limits);
        let result = self.search(problem);
        let (cost, time) = self.spent();
        let (status, reason, answer) = match result {
            Ok(Verdict::Soluble(answer)) => match problems::check::check(problem, &answer) {
                Ok(()) => (Status::Soluble, "".into(), Some(answer)),
                Err(fault) => (Status::Failed, format!("wrong answer: {fault}").into(), None),
            },
            // Fixed restarts may never finish a proof, but one that they finish stands.
            Ok(Verdict::Insoluble) if (self.spec.solver().complete)(self.spec.params()) => {
                (Status::Insoluble, "".into(), None)
            }
            Ok(Verdict::Insoluble) | Err(Stop::Exhausted) => (Status::Unknown, Finish::EXHAUSTED.into(), None),
            Err(Stop::Cutoff) => (Status::Unknown, "cutoff".into(), None),
            Err(Stop::Timeout) => (Status::Unknown, Finish::TIMEOUT.into(), None),
            Err(Stop::Failed(reason)) => (Status::Failed, reason.into_string().into(), None),
            Err(Stop::Cancelled) => return None,
        };
        Some(Finish { status, reason, cost, time, answer, measures: std::mem::take(&mut self.run.measures) })
    }

    /// The steps and CPU time of the run that has just ended, also if it was cancelled.
    pub fn spent(&self) -> (u64, Duration) {
        (self.run.budget.steps(), self.run.budget.time())
    }

    fn search(&mut self, problem: Problem) -> Result<Verdict, Stop> {
        self.run.budget.poll()?;
        self.spec.admits(problem.instance.kind(), problem.k.is_some()).map_err(|why| Stop::Failed(why.into()))?;
        catch_unwind(AssertUnwindSafe(|| self.search.solve(problem, &mut self.run))).unwrap_or_else(|panic| {
            // Its buffers may be in any state.
            self.search = prepare(&self.spec);
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Stop::Failed(format!("the solver panicked: {}", message.unwrap_or("no message")).into()))
        })
    }
}

pub(crate) fn prepare(spec: &Spec) -> Box<dyn Search> {
    restarts::wrap((spec.solver().prepare)(spec.params()), spec.params())
}
