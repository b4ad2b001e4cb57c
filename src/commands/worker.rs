//! `phasesweep worker`.

use crate::cluster::{Target, working};
use crate::logging::Logging;
use crate::options::Threads;
use crate::programs::Programs;
use problems::text::parse_duration;
use std::process::ExitCode;
use std::time::Duration;

/// Takes work from a coordinator until it is stopped
///
/// It may start before its coordinator and its access file, and outlives a restart. On SIGTERM it delivers what it has.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    threads: Threads,
    /// Leave after this long without work, such as 5m
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    idle_exit: Option<Duration>,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    logging: Logging,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.logging.start();
    args.programs.install()?;
    let config = working::config(args.threads.count(), &args.programs, working::finder(args.target.place()?)?)?;
    let config = worker::Config { idle_exit: args.idle_exit, ..config };
    working::work(&config, &*crate::interrupt::notice()?)?;
    Ok(ExitCode::SUCCESS)
}
