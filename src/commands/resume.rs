//! `phasesweep resume`.

use crate::cluster::control::Controlled;
use proto::v1::Action;
use std::process::ExitCode;

/// Goes on with a paused or cancelled campaign
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    campaign: Controlled,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.campaign.perform(Action::Resume)
}
