//! `phasesweep retry`.

use crate::cluster::control::Controlled;
use proto::v1::Action;
use std::process::ExitCode;

/// Queues a campaign's failed runs again
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    campaign: Controlled,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.campaign.perform(Action::Retry)
}
