//! The search for one column or output, within its time.

use super::progress::Progress;
use super::{Args, Minimum};
use crate::cluster::race::ClusterRace;
use crate::output::print_notes;
use anyhow::{anyhow, bail};
use problems::formats::{Loaded, Origin};
use problems::rules::RuleSet;
use problems::{Instance, Problem};
use solvers::Control;
use solvers::minimize::{Session, plan};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long the terms may be shortened once the time is up.
const LAST_TOUCH: Duration = Duration::from_millis(300);

/// The time for one output.
pub struct Clock<'a> {
    started: Instant,
    allowed: Duration,
    grace: Duration,
    control: &'a Control,
}

impl<'a> Clock<'a> {
    /// An even share of the time that is `left` for so many outputs.
    pub fn share(left: Duration, outputs: usize, control: &'a Control) -> Self {
        let outputs = outputs as u32;
        Self { started: Instant::now(), allowed: left / outputs, grace: LAST_TOUCH / outputs, control }
    }

    /// Whether more than `reserve` is left.
    fn has(&self, reserve: Duration) -> bool {
        !self.control.is_cancelled() && self.started.elapsed() + reserve < self.allowed
    }
}

pub fn minimize(args: &Args, loaded: Loaded, clock: &Clock) -> anyhow::Result<Minimum> {
    let file = args.input.file.display();
    let Instance::Examples(examples) = loaded.instance else {
        bail!("{file}: a CNF formula has no terms; use `solve`")
    };
    let origin = loaded.origin.unwrap_or_else(|| Origin::unnamed(examples.vars()));
    print_notes(&loaded.notes);
    let (session, progress) = (Session::new(examples), Progress::new(&origin.target, clock.started));
    let race = if args.venue.is_cluster() { race_on_cluster } else { race_here };
    race(args, &session, clock, progress)?;
    let (searched, reserve) = (Instant::now(), time_to_answer(&session));
    let proceed = || clock.has(reserve) || searched.elapsed() < clock.grace;
    let finished = if args.solver.is_some() {
        session.finish(proceed)
    } else {
        session.finish_reproducibly(args.seed.value, proceed)
    };
    let mut formula = finished.map_err(|why| anyhow!("{file}: {why}"))?;
    let rules = RuleSet::new(&mut formula, session.examples(), &origin);
    let mut lower_bound = session.board.lower_bound();
    if origin.thinned && lower_bound > 1 {
        print_notes(&[format!("these thresholds need {lower_bound} rules or more, but others might need fewer")]);
        lower_bound = 1;
    }
    Ok(Minimum { origin, formula, rules, lower_bound })
}

/// A generous guess at the time that it takes to check the best formula and to print it.
fn time_to_answer(session: &Session) -> Duration {
    let (examples, terms) = (session.examples(), session.board.terms().unwrap_or(0));
    let rows = examples.positives.rows() + examples.negatives.rows();
    Duration::from_micros((rows / 2 + terms * (80 + examples.vars() / 32)) as u64)
}

fn race_here(args: &Args, session: &Session, clock: &Clock, mut progress: Progress) -> anyhow::Result<()> {
    let threads = args.venue.threads.count();
    let proceed = || {
        progress.show(&session.board);
        // Many terms take long to shorten.
        let reserve = Duration::from_millis(session.board.terms().unwrap_or(0) as u64).min(clock.allowed / 8);
        clock.has(reserve + time_to_answer(session))
    };
    let plan = plan(args.solver.as_ref(), threads, args.seed.value).map_err(anyhow::Error::msg)?;
    session.race(&plan, threads, proceed).map_err(anyhow::Error::msg)
}

fn race_on_cluster(args: &Args, session: &Session, clock: &Clock, mut progress: Progress) -> anyhow::Result<()> {
    let (cluster, threads) = (args.venue.connect()?, args.venue.threads.count());
    // One thread goes to the bound.
    let searches = cluster.cluster_threads()?.unwrap_or(threads).max(2) - 1;
    let race = ClusterRace {
        name: None,
        file: &args.input.file,
        problem: Problem { instance: &session.instance, k: None },
        plan: &plan(args.solver.as_ref(), searches, args.seed.value).map_err(anyhow::Error::msg)?,
        timeout: Some(clock.allowed.saturating_sub(clock.started.elapsed())),
        board: Some(&session.board),
        venue: &args.venue,
    };
    let (racing, ended) = mpsc::channel::<()>();
    let (name, _) = std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                progress.show(&session.board);
            }
        });
        let _racing = racing;
        cluster.race(&race, clock.control)
    })?;
    print_notes(&[format!("the race is stored as {name}")]);
    Ok(())
}
