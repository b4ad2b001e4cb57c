//! What `run` tells a person at its end.

use crate::cluster::Session;
use crate::output::{print_notes, say};
use analysis::output::{printable, shell_word};
use analysis::views::Request;
use campaign::Definition;
use problems::text::{counted, grouped, spoken_time};
use proto::v1::CampaignStatus;
use std::io::{self, IsTerminal};
use std::path::Path;

/// A larger campaign's curves would not fit a terminal, and fetching them would hold up the summary.
const MOST_DRAWN_ROWS: u64 = 5000;

pub fn count_runs(status: &CampaignStatus, new_runs: u64, seconds: f64) -> io::Result<()> {
    let (name, all, time) = (printable(&status.name), counted(status.runs_done as usize, "run"), spoken_time(seconds));
    say(match new_runs {
        0 => format!("{name}: {all}, all from the store\n"),
        new if new == status.runs_done => format!("{name}: {all} in {time}\n"),
        new => format!("{name}: {all}, {} of them new, in {time}\n", grouped(new)),
    })
}

pub fn draw_curves(session: &Session, definition: &Definition) -> anyhow::Result<()> {
    let rows: u64 = definition.grids.iter().map(|grid| grid.cell_count() * grid.variants.len() as u64).sum();
    if rows > MOST_DRAWN_ROWS {
        return Ok(());
    }
    let cells = session.table(&definition.name, &Request::of("cells"))?;
    // Not every campaign has curves.
    let critical = session.table(&definition.name, &Request::of("critical")).unwrap_or_default();
    let width = rustix::termios::tcgetwinsize(io::stdout()).map_or(80, |size| size.ws_col.into());
    let color = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    say(report::terminal::curves(&cells, &critical, width, color))?;
    print_notes(&cells.notes);
    Ok(())
}

/// Says where the report is, and what to type next.
pub fn suggest(session: &Session, definition: &Definition, report: &Path, is_builtin: bool) -> io::Result<()> {
    let (name, store) = (shell_word(&definition.name), session.flag());
    let variants = || definition.grids.iter().flat_map(|grid| &grid.variants);
    let (view, shows) = if definition.grids.iter().any(|grid| grid.runs >= 100) {
        ("tail", "whether the costs are heavy-tailed")
    } else if variants().any(|variant| Some(variant) != variants().next()) {
        ("compare", "the solvers side by side")
    } else {
        ("critical", "where each curve crosses 0.5")
    };
    let mut next = vec![
        (format!("query {name}{store}"), "a row for each cell"),
        (format!("query {name} {view}{store}"), shows),
        (format!("query {name} runs{store} --format csv"), "every run"),
        (format!("report {name}{store} --files paper"), "figures and tables as files"),
    ];
    next.extend(is_builtin.then(|| (format!("examples {name} > mine.toml"), "a campaign of your own")));
    say(format_args!("Report: {}\nNext:", report.display()))?;
    let width = next.iter().map(|(command, _)| command.chars().count()).max().unwrap_or(0);
    next.iter().try_for_each(|(command, shows)| say(format_args!("  phasesweep {command:width$}  # {shows}")))
}
