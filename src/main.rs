//! The `phasesweep` program. Each command parses, calls a library and prints.

mod answer;
mod cluster;
mod commands;
mod dashboard;
mod input;
mod interrupt;
mod launch;
mod logging;
mod options;
mod output;
mod programs;
mod question;
mod thesis;

use clap::Parser;
use std::process::ExitCode;

/// Sweeps phase transitions, measures heavy tails and races portfolios for k-term DNF learning and SAT.
#[derive(Parser)]
#[command(name = "phasesweep", version, after_help = "Start with: phasesweep run quickstart")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    match solvers::simd::path().map_err(anyhow::Error::msg).and_then(|_| command.run()) {
        Ok(code) => code,
        Err(error) if output::reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
