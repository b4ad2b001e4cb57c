//! `phasesweep status`.

use crate::cluster::Target;
use crate::output::Output;
use std::process::ExitCode;

/// Shows how far each campaign and race has come
#[derive(clap::Args)]
pub struct Args {
    /// Only this one
    name: Option<String>,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let table = args.target.connect()?.status(args.name.as_deref())?;
    args.output.table(&table)?;
    Ok(ExitCode::SUCCESS)
}
