//! `run thesis`: the experiments of Rückert's thesis, and one report with its printed figures beside ours.

mod comparison;
mod printed;
mod summary;

use crate::cluster::{CampaignFile, Session};
use crate::commands::report::{add_campaign, save};
use crate::commands::run::{Args, execute, report_path};
use crate::interrupt::INTERRUPTED;
use crate::output::{print_notes, say};
use analysis::views::Request;
use campaign::builtin::{BUILTINS, Builtin};
use comparison::Pair;
use printed::Quantity;
use problems::text::{grouped, spoken_time};
use report::{Page, Section};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;
use summary::Experiment;

const NAME: &str = "thesis";

/// The user's copy of the UCI table, which the program does not carry.
const CHESS_FILE: &str = "krkopt.data";

/// The campaigns that `name` stands for: all for `thesis`, some for a pattern such as `thesis/*-4-*`, and else none.
pub fn campaigns(name: &str) -> Vec<&'static Builtin> {
    let pattern = match name.trim_end_matches('/').strip_prefix(NAME) {
        Some("") => "thesis/*",
        Some(rest) if rest.starts_with('/') && rest.contains(['*', '?', '[']) => name,
        _ => return Vec::new(),
    };
    let pattern = glob::Pattern::new(pattern);
    BUILTINS.iter().filter(|builtin| pattern.as_ref().is_ok_and(|pattern| pattern.matches(builtin.name))).collect()
}

/// Runs `campaigns` one after the other, compares them with the thesis, and writes the report.
pub fn run(args: &Args, campaigns: &[&'static Builtin]) -> anyhow::Result<ExitCode> {
    // A faulty chess file is refused now, not after all the other campaigns.
    let files = campaigns.iter().map(|builtin| load(builtin)).collect::<anyhow::Result<Vec<_>>>()?;
    let (interrupt, session) = (crate::interrupt::control()?, Session::local(args.store.create()?)?);
    let (quantities, mut experiments, mut sections) = (Quantity::all(), Vec::new(), Vec::new());
    let mut code = ExitCode::SUCCESS;
    for (number, (&builtin, file)) in (1..).zip(campaigns.iter().zip(&files)) {
        if let Some(file) = file {
            let started = Instant::now();
            let (status, new_runs) = execute(args, &session, file, &interrupt)?;
            if interrupt.is_cancelled() || !status.state().has_ended() {
                eprintln!("interrupted; every finished run is stored, and the same command goes on from here");
                return Ok(INTERRUPTED.into());
            }
            let (runs, time) = (grouped(new_runs), spoken_time(started.elapsed().as_secs_f64()));
            eprintln!("[{number}/{}] {}: {runs} new runs in {time}", campaigns.len(), builtin.name);
            if session.judge(&status)? != ExitCode::SUCCESS {
                code = ExitCode::FAILURE;
            }
        }
        let (experiment, section) = examine(&session, builtin, file.is_some(), &quantities)?;
        experiments.push(experiment);
        sections.push(section);
    }
    sections.insert(0, summary::overview(&experiments));
    let path = report_path(&args.store.path(), NAME);
    save(&Page::new("The thesis, run again", sections), &path)?;
    if args.output.is_for_people() {
        args.output.table(&summary::counts(&experiments))?;
        say(format_args!("Report: {}", path.display()))?;
    } else {
        args.output.table(&summary::pairs(&experiments))?;
        eprintln!("Report: {}", path.display());
    }
    Ok(code)
}

/// Reads a campaign, unless it needs the chess file and there is none.
fn load(builtin: &Builtin) -> anyhow::Result<Option<CampaignFile>> {
    if builtin.text.contains(CHESS_FILE) && !Path::new(CHESS_FILE).exists() {
        print_notes(&[why_left_out(builtin)]);
        return Ok(None);
    }
    CampaignFile::parse(builtin.name, builtin.text, Path::new("")).map(Some)
}

fn why_left_out(builtin: &Builtin) -> String {
    format!(
        "{} is left out, since there is no {CHESS_FILE} in this folder; copy it from \"Chess (King-Rook vs. King)\" \
         in the UCI Machine Learning Repository, and give the same command again",
        builtin.name
    )
}

/// A campaign's comparison, and its part of the report.
fn examine<'a>(
    session: &Session,
    builtin: &'static Builtin,
    was_run: bool,
    quantities: &'a [Quantity],
) -> anyhow::Result<(Experiment<'a>, Section)> {
    let views = |request: &Request| session.table(builtin.name, request);
    let mut experiment = Experiment { builtin, pairs: Vec::new() };
    for quantity in quantities.iter().filter(|quantity| quantity.campaign == builtin.name) {
        experiment.pairs.extend(Pair::all_of(quantity, was_run.then_some(&views))?);
    }
    let mut section = experiment.section();
    if was_run {
        add_campaign(&mut section, session, builtin.name)?;
    } else {
        section.note(why_left_out(builtin));
    }
    Ok((experiment, section))
}
