//! `phasesweep run`.

use crate::cluster::follow::{print_status, shell_word};
use crate::cluster::{CampaignFile, Session, StoreOption};
use crate::interrupt::INTERRUPTED;
use crate::options::Threads;
use crate::output::{Output, print_notes, say};
use crate::programs::Programs;
use analysis::output::printable;
use analysis::views::Request;
use campaign::Definition;
use problems::text::{grouped, spoken_time, unknown};
use proto::v1::CampaignStatus;
use serde_json::json;
use solvers::Control;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

/// A larger campaign's curves would not fit a terminal, and fetching them would hold up the summary.
const MOST_DRAWN_ROWS: u64 = 5000;

/// Runs a campaign on this machine, and sums it up
///
/// Ctrl-C loses nothing, and the same command goes on from there. Exits 1 if runs failed or solvers disagreed.
#[derive(clap::Args)]
pub struct Args {
    /// A campaign file, or a built-in campaign such as `quickstart`; `thesis` runs all of `thesis/…`
    campaign: PathBuf,
    #[command(flatten)]
    pub store: StoreOption,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    pub output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let started = Instant::now();
    args.programs.install()?;
    let thesis = crate::thesis::campaigns(&args.campaign.to_string_lossy());
    if !thesis.is_empty() && !args.campaign.is_file() {
        return crate::thesis::run(&args, &thesis);
    }
    let campaign = CampaignFile::load(&args.campaign)?;
    let (interrupt, session) = (crate::interrupt::control()?, Session::local(args.store.create()?)?);
    let (status, new_runs) = execute(&args, &session, &campaign, &interrupt)?;
    if !status.state().has_ended() {
        print_status(&status, args.output, &[])?;
        eprintln!("interrupted; every finished run is stored, and the same command goes on from here");
        return Ok(INTERRUPTED.into());
    }
    let seconds = started.elapsed().as_secs_f64();
    let report = report_path(&args.store.path(), &status.name);
    std::thread::scope(|scope| {
        let writing = scope.spawn(|| super::report::write(&session, &status.name, &report));
        if args.output.is_for_people() {
            summarize(&session, &campaign.definition, &status, new_runs, seconds)?;
        }
        writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    if args.output.is_for_people() {
        suggest(&args, &campaign.definition, &report)?;
    } else {
        let extra =
            [("runs_new", json!(new_runs)), ("seconds", json!(seconds)), ("report", json!(report.to_string_lossy()))];
        print_status(&status, args.output, &extra)?;
    }
    session.judge(&status)
}

/// Runs one campaign until it ends or `interrupt` is cancelled. Returns its last status and the number of new runs.
pub fn execute(
    args: &Args,
    session: &Session,
    campaign: &CampaignFile,
    interrupt: &Control,
) -> anyhow::Result<(CampaignStatus, u64)> {
    let variants = campaign.definition.grids.iter().flat_map(|grid| &grid.variants);
    let listed = solvers::sat::external::listed();
    let mut programs = variants.filter_map(|variant| variant.spec.params().get("program").text());
    if let Some(program) = programs.find(|program| !listed.iter().any(|known| known == program)) {
        let why = unknown("program", program, listed.iter().map(AsRef::as_ref));
        anyhow::bail!("{why} (--programs FILE lists the programs that this machine may run)");
    }
    let mut status = campaign.submit(session, None)?;
    let done_before = status.runs_done;
    if !status.state().has_ended() {
        let worker = session.start_worker(&status.name, args.threads.count(), &args.programs)?;
        let followed = session.follow(status, interrupt, |_| worker.has_stopped());
        session.stop_worker(worker)?;
        status = followed?;
    }
    if !status.state().has_ended() {
        status = session.status_of(&status.name)?;
    }
    let new_runs = status.runs_done.saturating_sub(done_before);
    Ok((status, new_runs))
}

/// Where in a store a campaign's report goes. A name becomes a file name only as far as that is safe.
pub fn report_path(store: &Path, name: &str) -> PathBuf {
    let is_plain = |char: char| char.is_ascii_lowercase() || char.is_ascii_digit() || "-_".contains(char);
    let plain: String =
        name.to_ascii_lowercase().chars().take(100).map(|char| if is_plain(char) { char } else { '-' }).collect();
    let suffix = if plain == name { String::new() } else { format!(".{:08x}", crc32fast::hash(name.as_bytes())) };
    store.join("reports").join(format!("{plain}{suffix}.html"))
}

fn summarize(
    session: &Session,
    definition: &Definition,
    status: &CampaignStatus,
    new_runs: u64,
    seconds: f64,
) -> anyhow::Result<()> {
    let (name, all, time) = (printable(&status.name), grouped(status.runs_done), spoken_time(seconds));
    say(match new_runs {
        0 => format!("{name}: {all} runs, all from the store\n"),
        new if new == status.runs_done => format!("{name}: {all} runs in {time}\n"),
        new => format!("{name}: {all} runs, {} of them new, in {time}\n", grouped(new)),
    })?;
    if definition.grids.iter().map(|grid| grid.cell_count() * grid.variants.len() as u64).sum::<u64>()
        <= MOST_DRAWN_ROWS
    {
        let cells = session.table(&status.name, &Request::of("cells"))?;
        // Not every campaign has curves.
        let critical = session.table(&status.name, &Request::of("critical")).unwrap_or_default();
        let width = rustix::termios::tcgetwinsize(io::stdout()).map_or(80, |size| size.ws_col.into());
        let color = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        say(report::terminal::curves(&cells, &critical, width, color))?;
        print_notes(&cells.notes);
    }
    Ok(())
}

fn suggest(args: &Args, definition: &Definition, report: &Path) -> io::Result<()> {
    let (name, store) = (shell_word(&definition.name), args.store.flag());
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
    ];
    next.extend((!args.campaign.is_file()).then(|| (format!("examples {name} > mine.toml"), "a campaign of your own")));
    say(format_args!("Report: {}\nNext:", report.display()))?;
    let width = next.iter().map(|(command, _)| command.chars().count()).max().unwrap_or(0);
    next.iter().try_for_each(|(command, shows)| say(format_args!("  phasesweep {command:width$}  # {shows}")))
}
