//! `phasesweep wait`.

use crate::cluster::control::Controlled;
use std::process::ExitCode;

/// Waits until a campaign has ended
///
/// Exits 1 if runs failed, solvers disagreed or it was cancelled. It outlasts a restart of the coordinator.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    campaign: Controlled,
}

pub fn run(Args { campaign }: Args) -> anyhow::Result<ExitCode> {
    let session = campaign.target.connect()?;
    session.wait(session.status_of(&campaign.name)?, campaign.output)
}
