//! `phasesweep verify`.

use crate::cluster::{Session, Target};
use crate::output::Output;
use analysis::Table;
use proto::v1::{Checked, Empty, Verification};
use std::process::ExitCode;

/// Reads a whole store and checks it
///
/// Exits 1 if it was damaged. What is intact is then salvaged, and the rest is queued again.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let session = args.target.connect()?;
    let Verification { campaigns, salvaged } = verify(&session)?;
    let row = |Checked { name, runs, damage }: &Checked| {
        let damage = Some(damage.as_str()).filter(|damage| !damage.is_empty());
        vec![name.as_str().into(), (*runs).into(), damage.is_none().into(), damage.into()]
    };
    let rows = campaigns.iter().map(row).collect();
    args.output.table(&Table { rows, ..Table::new(["name", "runs", "intact", "damage"]) })?;

    if campaigns.iter().any(|campaign| !campaign.damage.is_empty()) {
        anyhow::ensure!(
            session.reopen(),
            "the store is damaged; restart its coordinator, which salvages what is intact"
        );
        verify(&session)?;
        anyhow::bail!("the store was damaged, and has been salvaged");
    }
    anyhow::ensure!(salvaged.is_empty(), "the store was damaged when it was opened:\n{}", salvaged.join("\n"));
    Ok(ExitCode::SUCCESS)
}

fn verify(session: &Session) -> anyhow::Result<Verification> {
    session.call(async |mut client| Ok(client.verify(Empty {}).await?.into_inner()))
}
