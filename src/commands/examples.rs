//! `phasesweep examples`.

use crate::output::{Output, say};
use analysis::Table;
use campaign::builtin::{BUILTINS, Builtin};
use std::process::ExitCode;

/// Lists the built-in campaigns, or prints one to start from
#[derive(clap::Args)]
pub struct Args {
    /// The campaign to print
    name: Option<String>,
    /// Print the JSON Schema of campaign files, for an editor's completion
    #[arg(long, conflicts_with = "name")]
    schema: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.name.as_deref().map(Builtin::named).transpose().map_err(anyhow::Error::msg)? {
        Some(builtin) if args.output.is_for_people() => say(builtin.text.trim_end())?,
        Some(builtin) => args.output.record(&[("name", builtin.name.into()), ("text", builtin.text.into())])?,
        None if args.schema => say(format_args!("{:#}", campaign::file::schema()))?,
        None => {
            let rows = BUILTINS.iter().map(|builtin| vec![builtin.name.into(), builtin.summary().into()]).collect();
            args.output.table(&Table { rows, ..Table::new(["name", "summary"]) })?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
