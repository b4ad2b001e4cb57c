//! `phasesweep delete`.

use crate::cluster::control::Controlled;
use crate::output::say;
use problems::text::{counted, quote};
use proto::v1::Action;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

/// Removes a campaign and all its runs for good
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    campaign: Controlled,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub fn run(Args { campaign, yes }: Args) -> anyhow::Result<ExitCode> {
    let session = campaign.target.connect()?;
    let with_runs = |runs: u64| format!("{} and its {}", quote(&campaign.name), counted(runs as usize, "run"));
    if !yes {
        confirm(&with_runs(session.status_of(&campaign.name)?.runs_done))?;
    }
    let deleted = session.call_once(async |mut client| client.control(campaign.request(Action::Delete)).await)?;
    let runs = deleted.get_ref().runs_done;
    if campaign.output.is_for_people() {
        say(format_args!("deleted {}", with_runs(runs)))?;
    } else {
        campaign.output.record(&[("name", campaign.name.as_str().into()), ("runs_deleted", runs.into())])?;
    }
    Ok(ExitCode::SUCCESS)
}

fn confirm(what: &str) -> anyhow::Result<()> {
    anyhow::ensure!(io::stdin().is_terminal(), "this would delete {what} for good; add --yes to do so");
    eprint!("Delete {what} for good? [y/N] ");
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default().trim().to_lowercase();
    anyhow::ensure!(["y", "yes"].contains(&answer.as_str()), "nothing was deleted");
    Ok(())
}
