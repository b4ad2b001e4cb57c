//! `phasesweep workers`.

use crate::cluster::Target;
use crate::output::Output;
use std::process::ExitCode;

/// Lists the connected workers
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let table = args.target.connect()?.workers()?;
    args.output.table(&table)?;
    Ok(ExitCode::SUCCESS)
}
