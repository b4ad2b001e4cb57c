//! The curves of a campaign, where they cross 0.5, and what those crossings have in common.

use super::Draft;
use crate::figures::{add_table, cells, collapse, crossings, curves, maps};
use crate::rows::Rows;
use crate::sweep::{Sweep, spread};
use analysis::Table;
use analysis::views::Request;

/// Under a heat map, so many of its rows are drawn as curves.
const SLICES: usize = 6;
/// A collapse of more curves takes long, and shows no more.
const MOST_COLLAPSED: usize = 64;

impl Draft<'_> {
    pub(super) fn thresholds(&mut self, sweeps: &[Sweep<'_>], loose: &Rows<'_>) -> Result<(), String> {
        let mut found: Vec<(Request, Table)> = Vec::new();
        for sweep in sweeps {
            let request = along(sweep);
            let has_threshold = sweep.rows.cell_keys().contains(&sweep.axis) && sweep.rows.changes("p_soluble");
            if has_threshold && found.iter().all(|(known, _)| *known != request) {
                found.push((request.clone(), self.view("critical", &request)?));
            }
            let none = Table::default();
            let critical = found.iter().find(|(known, _)| *known == request).map_or(&none, |(_, table)| table);
            self.pictures(sweep, &Rows::of(critical));
        }
        cells::draw(self.section, loose);
        found.iter().try_for_each(|(request, critical)| self.crossings(request, critical))
    }

    fn view(&self, name: &str, like: &Request) -> Result<Table, String> {
        self.ask(Request { view: name.into(), ..like.clone() })
    }

    fn pictures(&mut self, sweep: &Sweep<'_>, critical: &Rows<'_>) {
        let mut rows = sweep.rows.clone();
        if let Some(second) = maps::second_axis(sweep) {
            maps::draw(self.section, sweep, second);
            let slices = spread(rows.distinct(second), SLICES);
            rows = rows.filter(|row| row.number(second).is_some_and(|value| slices.contains(&value)));
        }
        curves::draw(self.section, &rows, sweep.axis, critical);
    }

    fn crossings(&mut self, request: &Request, critical: &Table) -> Result<(), String> {
        let axis = request.along.as_deref().unwrap_or_default();
        let found = Rows::of(critical).filter(|row| row.number("critical").is_some());
        let fits_a_law = axis == "vars" && ["pos", "neg"].iter().all(|key| found.changes(key));
        self.section.heading(&format!("Crossings along {axis}"));
        crossings::draw(self.section, &found, axis);
        let columns = ["critical", "transition_width", "cost_peak", "cost_at_peak", "instances", "reason"];
        add_table(self.section, "Where P(soluble) is 0.5", critical, &columns);

        if fits_a_law {
            let request = Request { along: None, ..request.clone() };
            let (law, residuals) = (self.view("law", &request)?, self.view("residuals", &request)?);
            self.section.heading("The law of the crossings");
            crossings::draw_law(self.section, &Rows::of(&law), &Rows::of(&residuals));
            add_table(self.section, "The fit", &law, &["a", "b", "c", "curves", "fit_error", "holdout_error"]);
        }
        if (2..=MOST_COLLAPSED).contains(&found.len()) {
            let points = self.view("collapse", request)?;
            if !points.rows.is_empty() {
                let scaling = self.view("scaling", request)?;
                self.section.heading("Finite-size scaling");
                collapse::draw(self.section, &Rows::of(&scaling), &Rows::of(&points));
                let columns = ["size", "curves", "nu", "quality_plain", "quality_scaled", "reason"];
                add_table(self.section, "Quality of the collapse", &scaling, &columns);
            }
        }
        Ok(())
    }
}

/// What the requests about a sweep have in common.
fn along(sweep: &Sweep<'_>) -> Request {
    let filters = vec![format!("family={}", sweep.rows.label(&["family"]))];
    Request { along: Some(sweep.axis.into()), filters, ..Request::default() }
}
