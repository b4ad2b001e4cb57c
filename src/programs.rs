//! The `--programs` option of commands that run solvers.

use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args, Clone)]
pub struct Programs {
    /// A TOML file that lists the programs which the solver `external` may run on this machine
    #[arg(long, value_name = "FILE", env = "PHASESWEEP_PROGRAMS")]
    programs: Option<PathBuf>,
}

impl Programs {
    /// Loads the list for the whole process. Call it once, before any run.
    pub fn install(&self) -> anyhow::Result<()> {
        let Some(file) = &self.programs else { return Ok(()) };
        let supervisor = vec![std::env::current_exe()?.into(), "supervise".into()];
        solvers::sat::external::install(file, supervisor).map_err(anyhow::Error::msg)
    }

    /// The arguments that give a child process the same list.
    pub fn arguments(&self) -> impl Iterator<Item = OsString> {
        self.programs.iter().flat_map(|file| ["--programs".into(), file.into()])
    }
}
