//! `phasesweep assist`, which only `run` calls.

use crate::cluster::{Place, working};
use crate::options::Threads;
use crate::programs::Programs;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

/// Works on one campaign until its standard input closes
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    store: PathBuf,
    campaign: String,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    programs: Programs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    crate::logging::start_quietly();
    args.programs.install()?;
    let config = working::config(args.threads.count(), &args.programs, working::finder(Place::Store(args.store))?)?;
    let stop = crate::interrupt::notice()?;
    let abandoned = stop.clone();
    std::thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandoned.notify_one();
    });
    working::work(&worker::Config { only_campaign: Some(args.campaign), ..config }, &stop)?;
    Ok(ExitCode::SUCCESS)
}
