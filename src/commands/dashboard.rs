//! `phasesweep dashboard`.

use crate::cluster::Target;
use crate::dashboard::{Pages, Server};
use crate::output::say;
use std::process::ExitCode;

/// Shows campaigns, workers and figures live in a browser
///
/// It prints an address that works on this machine only, and holds a token that is new at every start.
#[derive(clap::Args)]
pub struct Args {
    /// The port to serve on [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // A wrong store or access file is told here, not in the browser.
    args.target.connect()?.workers()?;
    let interrupt = crate::interrupt::notice()?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let server = Server::bind(args.port.unwrap_or(0)).await?;
        say(server.address()?)?;
        eprintln!("open this address in a browser; Ctrl-C ends the dashboard, and no campaign");
        tokio::select! {
            served = server.serve(Pages::new(args.target)) => served?,
            () = interrupt.notified() => {}
        }
        Ok(ExitCode::SUCCESS)
    })
}
