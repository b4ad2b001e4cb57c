//! One minimization from start to end: its members, their race on local threads, and the final formula.

use super::shorten::shorten;
use super::workspace::Workspace;
use super::{bound, falling, regrow};
use crate::race::{Entry, Plan};
use crate::{Board, Control, Finish, Limits, Runner, STACK_BYTES, Spec, Status};
use problems::check::check_formula;
use problems::rng::mix;
use problems::{Examples, Formula, Instance, Kind, Problem, Term};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How long the bound may go on when every search has ended.
const LAST_PROOF: Duration = Duration::from_secs(1);
/// The bound gets half of a thread for this long, and later only if it is at least half of the best formula's terms.
const EAGER: Duration = Duration::from_secs(3);
/// The limits on finding an optimal formula again.
const MOST_REPEATED_ROWS: usize = 1 << 16;
const MOST_REPEATS: usize = 8;
const REPEAT: Limits = Limits { cutoff: Some(100_000), timeout: Some(Duration::from_millis(500)) };

/// A minimizing race: the prover of bounds, then `searches` copies of `search`.
///
/// The default search is `regrow`. One that needs `k` runs with falling `k`, and is left to find every formula itself.
pub fn plan(search: Option<&Spec>, searches: usize, seed: u64) -> Result<Plan, String> {
    let prover = format!("{}:share={}", bound::SOLVER.name, search.is_none()).parse()?;
    let search = search.cloned().map_or_else(|| regrow::SOLVER.name.parse(), Ok)?;
    search.admits(Kind::Examples, true)?;
    let copies = if search.solver().randomized { searches } else { 1 };
    let search = if search.solver().needs_k { falling::over(&search)? } else { search };
    let entry = |(spec, index)| Entry { spec, seed: mix(seed, index), cutoff: None, is_part: false };
    Ok(Plan {
        entries: std::iter::once(prover).chain(vec![search; copies]).zip(0..).map(entry).collect(),
        at_once: 1 + copies,
    })
}

/// Examples, and what is known so far about their smallest formula.
#[derive(Clone)]
pub struct Session {
    /// The examples.
    pub instance: Arc<Instance>,
    /// The best formula and bound.
    pub board: Arc<Board>,
}

impl Session {
    /// Starts to prepare, so that an answer is at hand even if no member finds one.
    pub fn new(examples: Examples) -> Self {
        let session = Self { instance: Arc::new(Instance::Examples(examples)), board: Arc::default() };
        let preparing = session.clone();
        thread::spawn(move || {
            let workspace = preparing.workspace();
            if workspace.first_cover().is_some() {
                workspace.space();
            }
        });
        session
    }

    /// The examples.
    pub fn examples(&self) -> &Examples {
        let Instance::Examples(examples) = &*self.instance else { unreachable!("it was made of examples") };
        examples
    }

    fn workspace(&self) -> Workspace<'_> {
        Workspace::of(&self.board, self.examples())
    }

    /// Runs a [`plan`] with at most `threads` members at a time, until the formula is optimal or `proceed` says no.
    pub fn race(&self, plan: &Plan, threads: usize, mut proceed: impl FnMut() -> bool) -> Result<(), String> {
        let members: Vec<Member> = plan.entries.iter().map(|entry| self.start(entry.clone())).collect();
        let [prover, searches @ ..] = members.as_slice() else { return Ok(()) };
        let (started, mut searched_until) = (Instant::now(), Instant::now());
        for turn in 0u64.. {
            let searching: Vec<&Member> = searches.iter().filter(|it| !it.thread.is_finished()).collect();
            let proving = !prover.thread.is_finished();
            if !searching.is_empty() {
                searched_until = Instant::now();
            }
            let idle = searching.is_empty() && (!proving || searched_until.elapsed() > LAST_PROOF);
            if self.board.is_optimal() || idle || !proceed() {
                break;
            }
            // The prover and the last search share a thread.
            let crowded = proving && searching.len() >= threads;
            let period = if started.elapsed() < EAGER || self.is_close() { 2 } else { 10 };
            let provers_turn = turn % period == 1;
            prover.control.set_parked(crowded && !provers_turn);
            if let Some(last) = searching.last() {
                last.control.set_parked(crowded && provers_turn);
            }
            thread::sleep((started.elapsed() / 8).clamp(Duration::from_millis(1), Duration::from_millis(20)));
        }
        members.iter().for_each(|member| member.control.cancel());
        // The others end by themselves. On a large table that may take longer than the user should wait.
        members.into_iter().filter(|member| member.thread.is_finished()).try_for_each(Member::fault)
    }

    fn is_close(&self) -> bool {
        self.board.terms().is_some_and(|terms| terms <= 2 * self.board.lower_bound())
    }

    fn start(&self, Entry { spec, seed, .. }: Entry) -> Member {
        let (control, Self { instance, board }) = (Control::default(), self.clone());
        let (obeyed, name) = (control.clone(), spec.to_string());
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let mut runner = Runner::with_control(&spec, obeyed);
            runner.share(Some(board));
            runner.run(Problem { instance: &instance, k: None }, seed, Limits::NONE)
        });
        Member { name, control, thread: thread.expect("a thread starts") }
    }

    /// As [`Session::finish`], but an optimal formula is found again by searches that depend on `seed` alone, and not
    /// on who won the race. Small examples get several such searches, and the one with the fewest literals counts.
    pub fn finish_reproducibly(&self, seed: u64, mut proceed: impl FnMut() -> bool) -> Result<Formula, String> {
        let (raced, examples) = (self.finish(&mut proceed)?, self.examples());
        let rows = examples.positives.rows() + examples.negatives.rows();
        if !self.board.is_optimal() || rows > MOST_REPEATED_ROWS {
            return Ok(raced);
        }
        let (mut runner, mut found) = (Runner::new(&regrow::SOLVER.name.parse()?), Vec::new());
        let problem = Problem { instance: &self.instance, k: Some(raced.terms.len()) };
        let repeats = (MOST_REPEATED_ROWS / 4 / rows.max(1)).clamp(1, MOST_REPEATS);
        for repeat in 0..repeats as u64 {
            let again = Self { instance: self.instance.clone(), board: Arc::new(self.board.blank()) };
            runner.share(Some(again.board.clone()));
            let mut repeated =
                || runner.run(problem, mix(seed, repeat), REPEAT).filter(|it| it.status == Status::Soluble);
            if !proceed() || repeated().is_none() {
                break;
            }
            found.push(again.finish(&mut proceed)?);
        }
        let literals = |formula: &Formula| formula.terms.iter().map(Term::width).sum::<usize>();
        Ok(found.into_iter().min_by_key(literals).unwrap_or(raced))
    }

    /// The best formula, checked, with its terms shortened as far as that gets while `proceed` says so.
    pub fn finish(&self, mut proceed: impl FnMut() -> bool) -> Result<Formula, String> {
        let first = || self.workspace().first_cover().cloned();
        let formula = self.board.best().or_else(first).ok_or("an example is both positive and negative")?;
        self.board.prove(formula.terms.len().min(1));
        while self.workspace().ready_space().is_none() && proceed() {
            thread::sleep(Duration::from_millis(1));
        }
        let formula = match self.workspace().ready_space() {
            Some(space) => shorten(space, formula, proceed),
            None => formula,
        };
        check_formula(self.examples(), None, &formula).map_err(|fault| format!("wrong answer: {fault}"))?;
        let (terms, bound) = (formula.terms.len(), self.board.lower_bound());
        if terms < bound { Err(format!("wrong bound: {bound} terms, though {terms} suffice")) } else { Ok(formula) }
    }
}

struct Member {
    name: String,
    control: Control,
    thread: JoinHandle<Option<Finish>>,
}

impl Member {
    fn fault(self) -> Result<(), String> {
        let failed = self.thread.join().ok().flatten().filter(|finish| finish.status == Status::Failed);
        failed.map_or(Ok(()), |finish| Err(format!("`{}` failed: {}", self.name, finish.reason)))
    }
}
