//! `phasesweep launch`.

use crate::launch::{slurm, ssh};
use std::process::ExitCode;

/// Starts workers on other machines, through Slurm or ssh
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    engine: Engine,
}

#[derive(clap::Subcommand)]
enum Engine {
    Slurm(slurm::Args),
    Ssh(ssh::Args),
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match &args.engine {
        Engine::Slurm(args) => slurm::run(args)?,
        Engine::Ssh(args) => ssh::run(args)?,
    }
    Ok(ExitCode::SUCCESS)
}
