//! `phasesweep pause`.

use crate::cluster::control::Controlled;
use proto::v1::Action;
use std::process::ExitCode;

/// Holds a campaign: runs that have started finish, and no other starts
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    campaign: Controlled,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.campaign.perform(Action::Pause)
}
