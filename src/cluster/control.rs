//! What the commands that control one campaign share.

use super::Target;
use super::status::print_status;
use crate::output::Output;
use proto::v1::{Action, ControlRequest};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Controlled {
    /// The campaign
    pub name: String,
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub output: Output,
}

impl Controlled {
    pub fn request(&self, action: Action) -> ControlRequest {
        ControlRequest { name: self.name.clone(), action: action.into() }
    }

    /// Performs an action that is safe to repeat, and prints the campaign's status.
    pub fn perform(&self, action: Action) -> anyhow::Result<ExitCode> {
        let status = self.target.connect()?.call(async |mut client| client.control(self.request(action)).await)?;
        print_status(status.get_ref(), self.output, &[])?;
        Ok(ExitCode::SUCCESS)
    }
}
