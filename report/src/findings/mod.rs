//! The report of one campaign. The shape of its cells decides which other views are worth computing.

mod distributions;
mod thinning;
mod thresholds;

use crate::figures::{self, add_table, positions};
use crate::rows::Rows;
use crate::section::Block;
use crate::words::{number, sentence};
use crate::{Section, sweep};
use analysis::Table;
use analysis::views::Request;
use campaign::Definition;

/// With more runs than this, the positions of their solutions are not drawn.
const MOST_STRIPS: f64 = 40.0;

/// A campaign, wherever it is kept.
pub struct Source<'a> {
    /// What it asks for.
    pub definition: &'a Definition,
    /// The version of the program that computes its views.
    pub version: &'a str,
    /// Computes one of its views.
    pub view: &'a dyn Fn(&Request) -> Result<Table, String>,
}

impl Section {
    /// Adds the report of a campaign: the figures and tables that its shape calls for, and how to repeat it.
    pub fn campaign(&mut self, source: &Source<'_>) -> Result<&mut Self, String> {
        let mut draft = Draft { section: self, source, filters: thinning::filters(source.definition) };
        if source.definition.race().is_some() {
            draft.race()?;
        } else {
            draft.sweep()?;
        }
        draft.record();
        Ok(self)
    }
}

struct Draft<'a> {
    section: &'a mut Section,
    source: &'a Source<'a>,
    /// The conditions of every request.
    filters: Vec<String>,
}

impl Draft<'_> {
    fn ask(&self, mut request: Request) -> Result<Table, String> {
        request.filters.extend_from_slice(&self.filters);
        (self.source.view)(&request)
    }

    fn race(&mut self) -> Result<(), String> {
        let runs = self.ask(Request::of("runs"))?;
        figures::race::draw(self.section, &Rows::of(&runs));
        let columns = ["solver", "seed", "status", "reason", "cost", "seconds", "started_seconds", "ended_seconds"];
        self.section.table("Members", &Table { notes: runs.notes.clone(), ..Rows::of(&runs).select(&columns) });
        Ok(())
    }

    fn sweep(&mut self) -> Result<(), String> {
        let table = self.ask(Request::of("cells"))?;
        let cells = Rows::of(&table).filter(|row| row.number("runs") > Some(0.0));
        // The figures mark lower bounds themselves; any other note is news.
        for note in table.notes.iter().filter(|note| !note.contains("cost_is_lower_bound")) {
            self.section.note(sentence(note));
        }
        if !self.filters.is_empty() {
            self.section
                .note("This grid is too large for one page, so the report keeps evenly spread values of its axes.");
        }
        if cells.is_empty() {
            self.section.text("No run has ended yet.");
            return Ok(());
        }
        let (sweeps, loose) = sweep::sweeps(&cells);
        // With few instances and many runs on each, their distributions are the campaign's subject.
        let is_about_runs = distributions::are_by_instance(&cells);
        if is_about_runs {
            self.distributions(&cells, false)?;
            self.section.heading("Means");
        }
        self.thresholds(&sweeps, &loose)?;
        if cells.measures().any(|column| column.strip_suffix("_mean") == Some(positions::COLUMN))
            && cells.numbers("runs").sum::<f64>() <= MOST_STRIPS
        {
            let runs = self.ask(Request::of("runs"))?;
            positions::draw(self.section, &Rows::of(&runs));
        }
        if !is_about_runs {
            self.solvers(&cells)?;
            self.distributions(&cells, sweeps.is_empty())?;
        }
        self.cells(&cells);
        Ok(())
    }

    fn solvers(&mut self, cells: &Rows<'_>) -> Result<(), String> {
        if cells.groups(&cells.cell_keys()).len() < cells.len() {
            let (compare, cactus) = (self.ask(Request::of("compare"))?, self.ask(Request::of("cactus"))?);
            self.section.heading("Solvers");
            figures::solvers::draw(self.section, &Rows::of(&cactus));
            add_table(self.section, "Comparison", &compare, &["instances", "solved", "par2", "wins"]);
        }
        Ok(())
    }

    fn cells(&mut self, cells: &Rows<'_>) {
        let happened = |column: &&str| cells.numbers(column).any(|count| count > 0.0);
        let mut columns = vec!["runs"];
        columns.extend(["unknown", "failed", "shortfall"].into_iter().filter(happened));
        columns.extend(cells.numbers("p_soluble").any(|share| share < 1.0).then_some("p_soluble"));
        columns.extend((happened(&"unknown") || !cells.has("p_soluble")).then_some("success_rate"));
        columns.extend(["cost_mean", "cost_median", "seconds_mean"].into_iter().chain(cells.measures()));
        self.section.heading("Cells");
        self.section.table(&figures::titled("All cells", &cells.common()), &cells.project(&columns));
    }

    fn record(&mut self) {
        let left_out = std::mem::take(&mut self.section.figures_left_out);
        if left_out > 0 {
            let count = number(left_out as f64);
            self.section.note(format!(
                "Figures left out to keep this page small: {count}. `phasesweep query` prints their data."
            ));
        }
        let Definition { grids, sources, seed, .. } = self.source.definition;
        let variants = grids.iter().flat_map(|grid| &grid.variants);
        let mut solvers: Vec<_> = variants.map(|variant| (variant.spec.solver(), &variant.revision)).collect();
        solvers.sort_by_key(|(solver, revision)| (solver.name, *revision));
        solvers.dedup_by_key(|(solver, revision)| (solver.name, *revision));
        let solvers = solvers
            .iter()
            .map(|(solver, revision)| format!("`{}` (revision {revision}, cost in {})", solver.name, solver.cost_unit));
        self.section.heading("How to repeat this");
        // Each member of a race has a seed of its own.
        let is_race = self.source.definition.race().is_some();
        let seed = if is_race { String::new() } else { format!(" with seed {seed}") };
        self.section.text(format!(
            "Computed by phasesweep {} from runs{seed} of {}.",
            self.source.version,
            solvers.collect::<Vec<_>>().join(", ")
        ));
        if is_race {
            self.section.text("`phasesweep solve FILE --solver SOLVER --seed SEED` repeats a member of the race.");
        } else if !sources.is_empty() {
            self.section.text(format!(
                "Save {} as a file and give it to `phasesweep run`. The same revisions give the same answers and \
                 costs on any machine, unless a timeout ends a run.",
                if sources.len() == 1 { "this campaign" } else { "each of these in turn" }
            ));
            self.section.blocks.extend(sources.iter().map(|source| Block::Code(source.trim_end().into())));
        }
    }
}
