//! `phasesweep supervise`, which only the solver `external` calls.

use std::path::PathBuf;
use std::process::ExitCode;

/// Holds one outside program to its limits
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    folder: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    solvers::sat::external::supervise(&args.folder, &crate::interrupt::control()?)?;
    Ok(ExitCode::SUCCESS)
}
