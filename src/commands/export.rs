//! `phasesweep export`.

use crate::cluster::Target;
use anyhow::Context;
use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Writes a campaign, with its outcomes and files, into one file that `import` reads
#[derive(clap::Args)]
pub struct Args {
    /// The campaign
    name: String,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (session, path) = (args.target.connect()?, &args.output);
    if path == Path::new("-") {
        session.export(&args.name, io::stdout().lock())?;
        io::stdout().flush()?;
        return Ok(ExitCode::SUCCESS);
    }
    let unwritable = || format!("cannot write {}", path.display());
    if path.exists() && !path.is_file() {
        session.export(&args.name, std::fs::File::create(path).with_context(unwritable)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    // An earlier export stays until the new one is whole.
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    let mut draft = draft.with_context(unwritable)?;
    session.export(&args.name, &mut draft)?;
    draft.as_file().sync_data().with_context(unwritable)?;
    draft.persist(path).with_context(unwritable)?;
    Ok(ExitCode::SUCCESS)
}
