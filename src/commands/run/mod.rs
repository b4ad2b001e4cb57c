//! `phasesweep run`.

mod summary;

use crate::cluster::own_worker::{Assignment, OwnWorker};
use crate::cluster::status::print_status;
use crate::cluster::{CampaignFile, Session, StoreOption};
use crate::interrupt::INTERRUPTED;
use crate::options::Threads;
use crate::output::Output;
use crate::programs::Programs;
use campaign::Definition;
use problems::text::unknown;
use proto::v1::CampaignStatus;
use serde_json::json;
use solvers::Control;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

/// Runs a campaign on this machine, and sums it up
///
/// Ctrl-C loses nothing, and the same command goes on from there. Exits 1 if runs failed or solvers disagreed.
#[derive(clap::Args)]
pub struct Args {
    /// A campaign file, or a built-in campaign such as `quickstart`; `phasesweep examples` lists those, and `thesis`
    /// runs all of `thesis/…`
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
            summary::count_runs(&status, new_runs, seconds)?;
            summary::draw_curves(&session, &campaign.definition)?;
        }
        writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    if args.output.is_for_people() {
        let is_builtin = !args.campaign.is_file() && args.campaign != Path::new("-");
        summary::suggest(&session, &campaign.definition, &report, is_builtin)?;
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
    check_programs(&campaign.definition)?;
    let mut status = campaign.submit(session, None)?;
    let done_before = status.runs_done;
    if !status.state().has_ended() {
        status = work(args, session, status, interrupt)?;
    }
    if !status.state().has_ended() {
        status = session.status_of(&status.name)?;
    }
    let new_runs = status.runs_done.saturating_sub(done_before);
    Ok((status, new_runs))
}

/// Without this check, a campaign would wait for a worker that has its programs.
fn check_programs(definition: &Definition) -> anyhow::Result<()> {
    let variants = definition.grids.iter().flat_map(|grid| &grid.variants);
    let listed = solvers::sat::external::listed();
    let mut programs = variants.filter_map(|variant| variant.spec.params().get("program").text());
    if let Some(program) = programs.find(|program| !listed.iter().any(|known| known == program)) {
        let why = unknown("program", program, listed.iter().map(AsRef::as_ref));
        anyhow::bail!("{why} (--programs FILE lists the programs that this machine may run)");
    }
    Ok(())
}

/// Follows a campaign with a worker of its own. A mark in the store outlasts a `run` that is killed. One of its runs
/// may be to blame, so the next `run` keeps its worker apart.
fn work(args: &Args, session: &Session, status: CampaignStatus, interrupt: &Control) -> anyhow::Result<CampaignStatus> {
    let (store, name) = (args.store.path(), status.name.clone());
    let mark = store.join(format!("running-{}", file_stem(&name)));
    let assignment = Assignment { campaign: &name, threads: args.threads.count(), programs: &args.programs };
    let mut worker = match fs::File::create_new(&mark) {
        Ok(_) => OwnWorker::inside(session, assignment)?,
        Err(_) => OwnWorker::apart(&store, assignment)?,
    };
    let followed = session.follow(status, interrupt, || !worker.keep_alive());
    worker.stop(session)?;
    // Another `run` of the same campaign may have removed it.
    let _ = fs::remove_file(mark);
    followed
}

/// Where in a store a campaign's report goes.
pub fn report_path(store: &Path, name: &str) -> PathBuf {
    store.join("reports").join(format!("{}.html", file_stem(name)))
}

/// A campaign's name, as far as that is safe in a file's name.
fn file_stem(name: &str) -> String {
    let is_plain = |char: char| char.is_ascii_lowercase() || char.is_ascii_digit() || "-_".contains(char);
    let plain: String =
        name.to_ascii_lowercase().chars().take(100).map(|char| if is_plain(char) { char } else { '-' }).collect();
    if plain == name { plain } else { format!("{plain}.{:08x}", crc32fast::hash(name.as_bytes())) }
}
