//! The distribution of costs, and the restarts and races that it suggests.

use super::Draft;
use crate::figures::{add_table, restarts, tails};
use crate::rows::Rows;
use analysis::Table;
use analysis::views::Request;

/// Fewer runs say nothing about a tail.
const FEWEST_RUNS: f64 = 50.0;
/// More distributions than this are too many to look at.
const MOST_DISTRIBUTIONS: usize = 36;
/// The test of a tail draws the whole sample again and again, which for more runs takes longer than a report should.
const MOST_TESTED_RUNS: f64 = 200_000.0;

fn has_repeats(cells: &Rows<'_>) -> bool {
    cells.iter().any(|row| row.number("runs") >= row.number("instances").map(|count| FEWEST_RUNS * count))
}

/// Whether each instance gets a distribution of its own.
pub fn are_by_instance(cells: &Rows<'_>) -> bool {
    has_repeats(cells) && cells.numbers("instances").sum::<f64>() <= MOST_DISTRIBUTIONS as f64
}

impl Draft<'_> {
    /// Repeated runs on an instance get tails and restarts. Otherwise the pooled distributions are drawn only where
    /// there are no curves to look at.
    pub(super) fn distributions(&mut self, cells: &Rows<'_>, has_no_curves: bool) -> Result<(), String> {
        let repeats = has_repeats(cells);
        let is_pooled = has_no_curves && cells.numbers("runs").any(|runs| runs >= FEWEST_RUNS);
        if repeats && cells.len() > MOST_DISTRIBUTIONS {
            self.section
                .note("There are too many distributions to draw; see `phasesweep query NAME tail` and `restarts`.");
        }
        if !(repeats || is_pooled) || cells.len() > MOST_DISTRIBUTIONS {
            return Ok(());
        }
        let by_instance = are_by_instance(cells);
        let request =
            |view| Request { by: Some(if by_instance { "instance" } else { "cell" }.into()), ..Request::of(view) };

        self.section.heading("Run-time distributions");
        let is_tested = by_instance && cells.numbers("runs").sum::<f64>() <= MOST_TESTED_RUNS;
        let tail = if is_tested { self.ask(request("tail"))? } else { Table::default() };
        let rtd = self.ask(request("rtd"))?;
        tails::draw(self.section, &Rows::of(&rtd), &Rows::of(&tail));
        if by_instance {
            let hill = self.ask(request("hill"))?;
            tails::draw_hill(self.section, &Rows::of(&hill));
        }
        add_table(
            self.section,
            "Tails",
            &tail,
            &["verdict", "tail_index", "xmin", "n_tail", "n_censored", "p", "reason"],
        );
        if repeats && !is_tested {
            self.section.text("`phasesweep query NAME tail --by instance` fits and tests the tails.");
        }

        if repeats {
            let (policies, cutoffs) = (self.ask(request("restarts"))?, self.ask(request("cutoffs"))?);
            self.section.heading("Restarts and races");
            restarts::draw_cutoffs(self.section, &Rows::of(&cutoffs), &Rows::of(&policies));
            restarts::draw_speedups(self.section, &Rows::of(&policies));
            let columns = [
                "cost_none",
                "best_cutoff",
                "cost_best",
                "cost_luby",
                "cost_geometric",
                "best_factor",
                "spec",
                "reason",
            ];
            add_table(self.section, "Expected cost by policy", &policies, &columns);
        }
        Ok(())
    }
}
