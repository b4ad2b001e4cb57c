//! `phasesweep delete`.

use crate::cluster::control::Controlled;
use crate::output::say;
use problems::text::{grouped, quote};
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
    let (session, name) = (campaign.target.connect()?, quote(&campaign.name));
    if !yes {
        let runs = grouped(session.status_of(&campaign.name)?.runs_done);
        anyhow::ensure!(
            io::stdin().is_terminal(),
            "this would delete {name} and its {runs} runs for good; add --yes to do so"
        );
        eprint!("Delete {name} and its {runs} runs for good? [y/N] ");
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default().trim().to_lowercase();
        anyhow::ensure!(["y", "yes"].contains(&answer.as_str()), "nothing was deleted");
    }
    let runs = session
        .call_once(async |mut client| client.control(campaign.request(Action::Delete)).await)?
        .get_ref()
        .runs_done;
    if campaign.output.is_for_people() {
        say(format_args!("deleted {name} and its {} runs", grouped(runs)))?;
    } else {
        campaign.output.record(&[("name", campaign.name.as_str().into()), ("runs_deleted", runs.into())])?;
    }
    Ok(ExitCode::SUCCESS)
}
