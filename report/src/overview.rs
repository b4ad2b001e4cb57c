//! What a cluster is doing: its campaigns and its workers.

use crate::Section;
use crate::rows::{Row, Rows};
use crate::section::{Block, Link, Progress};
use crate::words::number;
use analysis::Table;
use problems::text::spoken_time;

/// The section for the tables that `phasesweep status` and `phasesweep workers` print.
pub fn overview(status: &Table, workers: &Table) -> Section {
    let campaigns = Rows::of(status);
    let running = campaigns.filter(|row| row.get("state").text() == Some("running"));
    let mut section = Section::default();
    section.blocks.push(Block::Facts(vec![
        ("Campaigns running", format!("{} of {}", running.len(), campaigns.len())),
        ("Workers", number(workers.rows.len() as f64)),
        ("Threads", number(Rows::of(workers).numbers("threads").sum())),
        ("Runs a second", number(running.numbers("runs_per_second").sum())),
    ]));
    section.heading("Campaigns");
    if campaigns.is_empty() {
        section.text("There is no campaign yet. Start one with `phasesweep run quickstart`.");
    }
    let (mut open, ended): (Vec<_>, Vec<_>) = campaigns.iter().map(progress).partition(|card| card.state == "running");
    open.extend(ended);
    section.blocks.push(Block::Progress(open));
    section.heading("Workers");
    if workers.rows.is_empty() {
        section.text("No worker is connected.");
    } else {
        section.table("Connected workers", workers);
    }
    section
}

/// Where the overview links a campaign to: `?campaign=NAME`.
pub fn campaign_address(name: &str) -> String {
    format!("?campaign={}", percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC))
}

impl Section {
    /// Adds a campaign's state and progress, from its row of `phasesweep status`.
    pub fn status(&mut self, status: &Table) -> &mut Self {
        let row = Rows::of(status).first();
        let all = |row: Row<'_>| [("State", row.shown("state"))].into_iter().chain(facts(row)).collect();
        self.blocks.extend(row.map(all).map(Block::Facts));
        self
    }
}

fn progress(status: Row<'_>) -> Progress {
    let name = status.get("name").to_string();
    let details = facts(status).into_iter().map(|(name, value)| format!("{name}: {value}"));
    Progress {
        link: Link { address: campaign_address(&name), text: name },
        state: status.get("state").to_string(),
        percent: status
            .number("runs_done")
            .zip(status.number("runs_total"))
            .map(|(done, all)| 100.0 * done / all.max(1.0)),
        details: details.collect(),
    }
}

/// What a row of the status says about a campaign's runs.
fn facts(status: Row<'_>) -> Vec<(&'static str, String)> {
    let done = status.number("runs_done");
    let total = status.number("runs_total").filter(|&total| Some(total) != done);
    let of_total = total.map(|total| format!(" of {}", number(total))).unwrap_or_default();
    let while_running = |column| status.number(column).filter(|_| status.get("state").text() == Some("running"));
    let facts = [
        ("Runs", done.map(|done| number(done) + &of_total)),
        ("Failed", status.number("runs_failed").filter(|&failed| failed > 0.0).map(number)),
        ("Runs a second", while_running("runs_per_second").map(number)),
        ("Time left", while_running("seconds_left").map(spoken_time)),
    ];
    let waiting = ("Waiting", status.get("waiting").text().map(String::from));
    facts.into_iter().chain([waiting]).filter_map(|(name, value)| Some((name, value?))).collect()
}
