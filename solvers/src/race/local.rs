//! A race on the threads of this process.

use super::{Judge, Plan, Ruling};
use crate::{Control, Finish, Limits, Runner, STACK_BYTES, Spec, Status};
use problems::{Kind, Problem};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// How often a race looks at its clock and at the caller's control.
const WATCH_INTERVAL: Duration = Duration::from_millis(2);

/// A race that has ended.
#[derive(Clone, Debug)]
pub struct Race {
    /// The answer. Its cost is the winner's, or else that of all runs that ended; its time is the race's wall time.
    pub finish: Finish,
    /// The spec and seed of a single run that gives the same answer. After a proof in parts it is the whole `exact`.
    pub winner: Option<(Spec, u64)>,
}

/// Runs `plan` on `threads` threads, or on `plan.at_once` if that is more, for at most `timeout` of wall time.
/// Gives `None` if `control` cancels it, and an error if [`Plan::check`] does.
pub fn race_locally(
    problem: Problem,
    plan: &Plan,
    threads: usize,
    timeout: Option<Duration>,
    control: &Control,
) -> Result<Option<Race>, String> {
    plan.check(problem, timeout.is_some())?;
    let (started, next, members) = (Instant::now(), AtomicUsize::new(0), Control::default());
    let (sender, outcomes) = mpsc::channel();
    std::thread::scope(|scope| {
        let spawn = |sender| {
            let (next, members) = (&next, &members);
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, move || take_entries(problem, plan, next, members, sender))
        };
        let count = threads.max(plan.at_once).min(plan.entries.len());
        let spawned = std::iter::repeat_n(sender, count).try_for_each(|sender| spawn(sender).map(drop));
        let race = spawned.map(|()| watch(plan, &outcomes, started, timeout, control));
        members.cancel();
        race.map_err(|error| format!("cannot start {count} threads: {error}; race fewer members"))
    })
}

fn take_entries(
    problem: Problem,
    plan: &Plan,
    next: &AtomicUsize,
    control: &Control,
    outcomes: Sender<(usize, Finish)>,
) {
    loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(entry) = plan.entries.get(index) else { return };
        let mut runner = Runner::with_control(&entry.spec, control.clone());
        let Some(finish) = runner.run(problem, entry.seed, Limits { cutoff: entry.cutoff, timeout: None }) else {
            return;
        };
        let decided = finish.status.is_decided();
        if outcomes.send((index, finish)).is_err() || decided {
            return control.cancel();
        }
    }
}

fn watch(
    plan: &Plan,
    outcomes: &Receiver<(usize, Finish)>,
    started: Instant,
    timeout: Option<Duration>,
    control: &Control,
) -> Option<Race> {
    let mut judge = Judge::new(plan);
    let mut total = Finish::new(Status::Unknown, Finish::TIMEOUT);
    let mut fault = None;
    let (finish, winner) = loop {
        if control.is_cancelled() {
            return None;
        }
        if timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
            break (total, None);
        }
        let Ok((index, finish)) = outcomes.recv_timeout(WATCH_INTERVAL) else { continue };
        total.cost += finish.cost;
        if finish.status == Status::Failed {
            fault = Some(format!("`{}`: {}", plan.entries[index].spec, finish.reason));
        }
        match (judge.record(index, finish.status, &finish.reason), &fault) {
            (None, _) => {}
            (Some(Ruling::Won(_)), _) => {
                break (finish, Some((plan.entries[index].spec.clone(), plan.entries[index].seed)));
            }
            (Some(Ruling::PartsExhausted), _) => {
                let proof = Finish { status: Status::Insoluble, reason: "".into(), ..total };
                break (proof, Some((Spec::default_for(Kind::Examples), 0)));
            }
            (Some(Ruling::Undecided), Some(fault)) => {
                break (Finish { status: Status::Failed, reason: fault.clone().into(), ..total }, None);
            }
            (Some(Ruling::Undecided), None) => break (Finish { reason: finish.reason, ..total }, None),
        }
    };
    Some(Race { finish: Finish { time: started.elapsed(), ..finish }, winner })
}
