//! The timeline of a race.

use super::add_plot;
use crate::Section;
use crate::plot::{Axis, Mark, Panel, Plot, Point, Series, Spacing};
use crate::rows::{Row, Rows};

const MOST_LANES: usize = 48;

/// The ways for a member to end, with their styles. A search that is exhausted, such as a part of a proof, has no
/// status of its own.
const ENDS: [(&str, usize, &str); 5] = [
    ("soluble", 2, "found a solution"),
    ("insoluble", 1, "proved it insoluble"),
    (EXHAUSTED, 0, "searched to its end"),
    ("unknown", 5, "stopped"),
    ("failed", 7, "failed"),
];
const EXHAUSTED: &str = "exhausted";

fn end(run: Row<'_>) -> &str {
    run.get("reason").text().filter(|&reason| reason == EXHAUSTED).or(run.get("status").text()).unwrap_or_default()
}

/// Runs of one solver that follow each other.
struct Lane<'a> {
    name: String,
    runs: Vec<(Row<'a>, (f64, f64))>,
}

/// Draws the `runs` view of a race.
pub fn draw(section: &mut Section, runs: &Rows<'_>) {
    let mut lanes = lanes(runs);
    let mut caption = "A bar runs from the start of a member to its end. The parts of a proof share rows.".to_string();
    if lanes.len() > MOST_LANES {
        caption += &format!(" These are {MOST_LANES} of {} rows.", lanes.len());
        lanes.sort_by_key(|lane| lane.runs.iter().all(|(row, _)| !["soluble", "insoluble"].contains(&end(*row))));
        lanes.truncate(MOST_LANES);
    }
    let series = ENDS.map(|(kind, style, meaning)| {
        let bars = lanes.iter().enumerate().flat_map(|(place, lane)| {
            let own = lane.runs.iter().filter(move |(row, _)| end(*row) == kind);
            own.map(move |&(_, span)| Point { interval: Some(span), ..Point::at(span.1, place as f64) })
        });
        Series::new(meaning, style, Mark::Bars, bars)
    });
    let names = Spacing::Names(lanes.iter().map(|lane| lane.name.clone()).collect());
    let plot = Plot::new(
        Axis::new("seconds since the start", Spacing::FromZero),
        [Panel::new(Axis::new("", names), series.into())],
    );
    add_plot(section, "Timeline", &caption, runs, &["status", "reason", "started_seconds", "ended_seconds"], plot);
}

fn lanes<'a>(runs: &Rows<'a>) -> Vec<Lane<'a>> {
    let timed = |row: Row<'a>| Some((row, row.number("started_seconds").zip(row.number("ended_seconds"))?));
    let mut runs: Vec<_> = runs.iter().filter_map(timed).collect();
    runs.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    let mut lanes: Vec<Lane<'a>> = Vec::new();
    for (row, span) in runs {
        let spec = row.shown("solver");
        let proof = spec.split_once(':').filter(|(_, parameters)| parameters.contains("parts="));
        let name = proof.map_or(spec.clone(), |(solver, _)| format!("{solver}, in parts"));
        let is_free =
            |lane: &&mut Lane<'a>| lane.name == name && lane.runs.last().is_some_and(|(_, last)| last.1 <= span.0);
        match lanes.iter_mut().find(is_free) {
            Some(lane) => lane.runs.push((row, span)),
            None => lanes.push(Lane { name, runs: vec![(row, span)] }),
        }
    }
    lanes.sort_by(|a, b| a.name.cmp(&b.name));
    lanes
}
