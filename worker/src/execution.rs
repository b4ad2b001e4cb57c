//! The runs of one lease, executed on this thread or in a child process.

use crate::isolation::Isolated;
use crate::job::Job;
use campaign::{Contents, Executor, Outcome, RowId, RunKey, failure};
use proto::v1::Answer;
use solvers::{Finish, Status};
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// An outcome, with its answer if it belongs to a race. Nothing if the run was cancelled.
type Ended = Option<(Outcome, Option<Answer>)>;

/// Executes the runs of `job` until it has no more, or is cancelled.
pub fn execute(job: &Job, contents: Arc<dyn Contents>, child_command: &[OsString]) {
    if job.lease.isolated {
        let mut child = Isolated::new(child_command, job, contents);
        each_run(job, |row, key| Some((child.run(row, key)?, None)));
    } else {
        let mut executor = Executor::new(job.definition.clone(), contents, job.control.clone(), job.board.clone());
        each_run(job, |row, key| run_here(job, &mut executor, row, key));
    }
}

#[inline]
fn each_run(job: &Job, mut run: impl FnMut(RowId, RunKey) -> Ended) {
    let mut next = job.next(None);
    while let Some((row, key)) = next {
        next = run(row, key).and_then(|(outcome, answer)| job.next(Some((row, &outcome, answer))));
    }
}

#[inline]
fn run_here(job: &Job, executor: &mut Executor, row: RowId, key: RunKey) -> Ended {
    let finish = catch_unwind(AssertUnwindSafe(|| executor.run(row, key)));
    match finish.unwrap_or_else(|_| Some(failure("making the instance panicked".into()))) {
        // What stopped the run may also be what made it fail.
        Some(finish) if finish.status == Status::Failed && job.control.is_cancelled() => None,
        Some(finish) => {
            let answer = finish.answer.as_ref().filter(|_| job.lease.race).and_then(Answer::new);
            Some((Outcome::of(key, finish), answer))
        }
        None if job.lease.race && job.is_revoked() => {
            let (cost, time) = executor.spent();
            let loser = Finish { cost, time, ..Finish::new(Status::Unknown, Finish::STOPPED) };
            Some((Outcome::of(key, loser), None))
        }
        None => None,
    }
}
