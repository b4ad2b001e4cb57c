//! `phasesweep cancel`.

use crate::cluster::control::Controlled;
use proto::v1::Action;
use std::process::ExitCode;

/// Stops a campaign or a race at once, and keeps its finished runs
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    campaign: Controlled,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.campaign.perform(Action::Cancel)
}
