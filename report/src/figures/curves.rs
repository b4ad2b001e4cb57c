//! Curves along one parameter: the probability of a solution over its cost, and whatever else the solvers measure.

use super::{add_plot, facets, series, titled};
use crate::Section;
use crate::plot::{Axis, Mark, Panel, Plot, Point, Series, Spacing};
use crate::points::{has_probes, pooled};
use crate::rows::Rows;
use crate::sweep::{Curve, curves};
use crate::words::{axis_name, capitalized, number};

const MOST_FIGURES: usize = 8;

/// Draws the curves of `rows` along `axis`, with the crossings that `critical` knows.
pub fn draw(section: &mut Section, rows: &Rows<'_>, axis: &str, critical: &Rows<'_>) {
    let facets = facets(section, rows, axis, MOST_FIGURES);
    for (label, rows) in &facets {
        let family = Family { label, rows, axis, curves: curves(rows, axis) };
        if rows.has("query_bound_mean") {
            family.learning(section);
        } else {
            family.outcome(section, critical);
            family.measures(section);
        }
        if facets.len() == 1 {
            family.spread(section);
        }
    }
}

/// The curves of one figure.
struct Family<'a> {
    label: &'a str,
    rows: &'a Rows<'a>,
    axis: &'a str,
    curves: Vec<Curve<'a>>,
}

impl Family<'_> {
    fn panel(&self, column: &str, spacing: Spacing) -> Panel {
        let series = |(style, curve): (usize, &Curve<'_>)| {
            Series::new(&curve.label, style, Mark::Curve, pooled(&curve.rows, self.axis, self.axis, column))
        };
        Panel::new(Axis::new(axis_name(column), spacing), self.curves.iter().enumerate().map(series).collect())
    }

    fn add(&self, section: &mut Section, title: &str, caption: &str, columns: &[&str], panels: Vec<Panel>) {
        let plot = Plot::new(Axis::new(axis_name(self.axis), Spacing::Parameter), panels);
        let title = titled(&format!("{title} against {}", axis_name(self.axis)), self.label);
        add_plot(section, &title, caption, self.rows, columns, plot);
    }

    fn changes(&self, column: &str) -> bool {
        self.curves.iter().any(|curve| curve.rows.changes(column))
    }

    fn outcome(&self, section: &mut Section, critical: &Rows<'_>) {
        let may_give_up = self.rows.iter().any(|row| row.number("unknown") > Some(0.0));
        let has_probability = self.changes("p_soluble");
        let has_success =
            may_give_up && (!has_probability || self.rows.iter().any(|row| row.get("p_soluble").is_null()));
        let (mut panels, mut columns, mut caption) = (Vec::new(), Vec::new(), String::new());
        if has_probability {
            let mut panel = self.panel("p_soluble", Spacing::Share).with_guide(0.5);
            panel.series.extend(self.crossings(critical));
            panels.push(panel);
            columns.extend(["instances", "p_soluble"]);
            caption += "A bracket on the dotted line is the 95% interval of a crossing. ";
        } else if let [share] = self.rows.distinct("p_soluble")[..] {
            caption += &format!("P(soluble) is {} throughout. ", number(share));
        }
        if has_success {
            panels.push(self.panel("success_rate", Spacing::Share));
            columns.extend(["runs", "success_rate"]);
            caption += "The success rate is the share of runs that found a solution or proved that there is none. ";
        }
        panels.push(self.panel("cost_mean", Spacing::Amount));
        columns.push("cost_mean");
        caption += "Cost is in each solver's own steps. Bands are 95% intervals.";
        if self.curves.iter().any(|curve| has_probes(&curve.rows)) {
            caption += " Neighbouring cells with few instances are drawn as one point.";
        }
        let title = match (has_probability, has_success) {
            (true, _) => "Solubility and cost",
            (false, true) => "Success and cost",
            (false, false) => "Cost",
        };
        self.add(section, title, &caption, &columns, panels);
    }

    fn crossings(&self, critical: &Rows<'_>) -> Vec<Series> {
        let crossing = |(style, curve): (usize, &Curve<'_>)| {
            let row = curve.summary(critical)?;
            let point = Point { interval: row.interval("critical"), ..Point::at(row.number("critical")?, 0.5) };
            Some(Series::new("", style, Mark::Brackets, [point]))
        };
        self.curves.iter().enumerate().filter_map(crossing).collect()
    }

    fn spread(&self, section: &mut Section) {
        let columns = ["cost_sd", "seconds_mean"];
        let panels = columns.iter().map(|column| self.panel(column, Spacing::Amount)).collect();
        let caption = "Time is the CPU time of one run: it compares solvers, and depends on the machine.";
        self.add(section, "Spread and time", caption, &columns, panels);
    }

    fn learning(&self, section: &mut Section) {
        let columns = ["cost_mean", "query_bound_mean", "list_width_mean", "width_bound_mean"];
        let bounded = |name: &str, [measured, bound]: [&str; 2]| {
            let parts = [(Mark::Curve, measured), (Mark::Model, bound)];
            let all = parts.into_iter().flat_map(|(mark, column)| series(&self.curves, mark, self.axis, column));
            Panel::new(Axis::new(name, Spacing::Log), all.collect())
        };
        let queries = bounded("equivalence queries", [columns[0], columns[1]]);
        let width = bounded("width of the list", [columns[2], columns[3]]);
        let caption = "Solid lines are means over the targets. Dashed lines are the proven bounds: the most queries that \
                       any teacher could force, and the width that suffices by Bshouty's lemma.";
        self.add(section, "Queries and width", caption, &columns, vec![queries, width]);
    }

    fn measures(&self, section: &mut Section) {
        for column in self.rows.measures().filter(|column| self.changes(column)) {
            let panels = vec![self.panel(column, Spacing::Amount)];
            self.add(
                section,
                &capitalized(&axis_name(column)),
                "A measure that the solver reports.",
                &[column],
                panels,
            );
        }
    }
}
