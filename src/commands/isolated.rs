//! `phasesweep isolated`, which only a worker calls.

use crate::programs::Programs;
use std::process::ExitCode;

/// Executes runs that are suspected of killing their worker
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    #[command(flatten)]
    programs: Programs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.programs.install()?;
    worker::serve_parent()?;
    Ok(ExitCode::SUCCESS)
}
