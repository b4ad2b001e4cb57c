//! A learner and a teacher, taking turns.

use super::pruning::pruned;
use super::sampling::{Accuracy, Sampler};
use super::teacher::{FormulaTeacher, Manner, RowTeacher, Teacher};
use crate::{Budget, Control, Limits, Run, Search, Solver, Spec, Stop, Verdict};
use problems::decision_list::{DecisionList, width_bound};
use problems::params::Params;
use problems::rng::Rng;
use problems::{Answer, Examples, Formula, Instance, Kind, Problem, check};
use rustc_hash::FxHashSet;

/// What the teacher knows.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// A function that is known everywhere.
    Target(&'a Formula),
    /// The labels of some points. Any label will do for the others.
    Rows(&'a Examples),
}

impl Subject<'_> {
    pub(super) fn vars(self) -> usize {
        match self {
            Self::Target(target) => target.vars,
            Self::Rows(examples) => examples.vars(),
        }
    }

    /// The width that Lemma 1 allows a list for it. Rows count as a DNF with a term for each positive.
    fn width_bound(self) -> usize {
        match self {
            Self::Target(target) => width_bound(target.vars, target.terms.len()),
            Self::Rows(examples) => width_bound(examples.vars(), examples.positives.rows()),
        }
    }
}

/// A hypothesis that the teacher has accepted.
#[derive(Clone, Debug, PartialEq)]
pub struct Learned {
    /// The hypothesis.
    pub list: DecisionList,
    /// The equivalence queries, the last one included.
    pub queries: u64,
    /// The most queries that are proved to be needed for the classes that the learner went through.
    pub query_bound: u64,
    /// The width that Lemma 1 promises.
    pub width_bound: usize,
    /// The examples drawn, if queries were answered by sampling.
    pub samples: Option<u64>,
}

/// Runs the learner of `spec` on `subject`: exactly, with the result checked, or to an `accuracy` by sampling.
pub fn learn(
    spec: &Spec,
    subject: Subject,
    accuracy: Option<Accuracy>,
    seed: u64,
    limits: Limits,
) -> Result<Learned, Stop> {
    let failed = |why: String| Stop::Failed(why.into());
    admit(spec, subject, accuracy).map_err(failed)?;
    let (session, mut budget) = (Session::new(spec.solver(), spec.params()), Budget::new(limits, Control::default()));
    let learned = session.run(subject, accuracy, &mut Rng::new(seed), &mut budget)?;
    let verdict = match (subject, accuracy) {
        (Subject::Target(target), None) => check::check_list(target, &learned.list),
        (Subject::Rows(examples), None) => check::check_list_on_rows(examples, &learned.list),
        (_, Some(_)) => Ok(()),
    };
    verdict.map(|()| learned).map_err(|fault| failed(format!("wrong answer: {fault}")))
}

fn admit(spec: &Spec, subject: Subject, accuracy: Option<Accuracy>) -> Result<(), String> {
    spec.admits(Kind::Target, false)?;
    if !spec.params().is("restarts", "none") {
        return Err("`restarts` would only make the learner forget its counterexamples; leave it out".into());
    }
    if accuracy.is_some() && Manner::of(spec.params()) != Manner::Random {
        return Err("with sampling, the first wrong sample is the counterexample; leave `teacher` out".into());
    }
    let Subject::Rows(Examples { positives, negatives }) = subject else { return Ok(()) };
    if positives.rows() + negatives.rows() == 0 {
        return Err("there is no example to learn from".into());
    }
    let positive: FxHashSet<_> = positives.iter().collect();
    match negatives.iter().filter(|point| positive.contains(point)).count() {
        0 => Ok(()),
        count => {
            Err(format!("no function fits, as {count} of the negatives equal a positive; remove one of each pair"))
        }
    }
}

/// A learner with the values of its parameters.
pub(super) struct Session {
    solver: &'static Solver,
    params: Params,
}

impl Session {
    pub(super) fn new(solver: &'static Solver, params: &Params) -> Self {
        Self { solver, params: params.clone() }
    }

    fn run(
        &self,
        subject: Subject,
        accuracy: Option<Accuracy>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Learned, Stop> {
        let (vars, manner) = (subject.vars(), Manner::of(&self.params));
        let mut learner = super::learner(self.solver, &self.params, vars)?;
        let mut teacher: Box<dyn Teacher> = match (subject, accuracy) {
            (_, Some(accuracy)) => Box::new(Sampler::new(subject, accuracy)),
            (Subject::Target(target), None) => Box::new(FormulaTeacher::new(target, manner)),
            (Subject::Rows(examples), None) => Box::new(RowTeacher::new(examples, manner)),
        };
        budget.spend()?;
        while let Some(point) = teacher.answer(&mut *learner, rng, budget)? {
            learner.correct(&point, budget)?;
            budget.spend()?;
        }
        Ok(Learned {
            list: pruned(learner.list(budget)?, subject),
            queries: budget.steps(),
            // Every hypothesis fits all counterexamples so far, so no point comes twice.
            query_bound: learner.mistake_bound().min(1 << vars.min(63)) + 1,
            width_bound: subject.width_bound(),
            samples: teacher.samples(),
        })
    }
}

impl Search for Session {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let Instance::Target(target) = problem.instance else { unreachable!("the runner admits only targets") };
        let learned = self.run(Subject::Target(target), None, &mut run.rng, &mut run.budget)?;
        run.measure("list_width", learned.list.width());
        run.measure("width_bound", learned.width_bound);
        run.measure("query_bound", learned.query_bound);
        Ok(Verdict::Soluble(Answer::DecisionList(learned.list)))
    }
}
