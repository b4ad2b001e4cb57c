//! `phasesweep import`.

use crate::cluster::status::print_status;
use crate::cluster::{Target, chunks_of};
use crate::output::Output;
use anyhow::Context;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;

/// Adds an exported campaign to a store. A name that exists is refused
#[derive(clap::Args)]
pub struct Args {
    /// A file that `export` wrote; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let name = args.file.display().to_string();
    let input: Box<dyn Read + Send> = match name.as_str() {
        "-" => Box::new(io::stdin()),
        _ => Box::new(std::fs::File::open(&args.file).context(name.clone())?),
    };
    let session = args.target.connect_or_create()?;
    let status = session.call_once(async |mut client| client.import(chunks_of(input)).await).context(name)?;
    print_status(status.get_ref(), args.output, &[])?;
    Ok(ExitCode::SUCCESS)
}
