//! The best answer and the lower bound, as they change.

use analysis::output::printable;
use indicatif::{ProgressBar, ProgressFinish};
use problems::text::counted;
use solvers::Board;
use std::time::{Duration, Instant};

/// The least time between two lines of a log.
const LOG_INTERVAL: Duration = Duration::from_millis(200);

/// One line that is redrawn on a terminal, and elsewhere a line for each change.
pub struct Progress {
    target: String,
    started: Instant,
    bar: ProgressBar,
    logged: Option<(Instant, [usize; 2])>,
}

impl Progress {
    pub fn new(target: &str, started: Instant) -> Self {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        Self { target: printable(target).into(), started, bar, logged: None }
    }

    pub fn show(&mut self, board: &Board) {
        let Some(state @ [terms, bound]) = board.terms().map(|terms| [terms, board.lower_bound()]) else { return };
        let seconds = self.started.elapsed().as_secs_f64();
        let line =
            || format!("{}: {} so far, lower bound {bound}, after {seconds:.1} s", self.target, counted(terms, "term"));
        if !self.bar.is_hidden() {
            self.bar.set_message(line());
        } else if self.logged.is_none_or(|(when, logged)| logged != state && when.elapsed() >= LOG_INTERVAL) {
            eprintln!("{}", line());
            self.logged = Some((Instant::now(), state));
        }
    }
}
