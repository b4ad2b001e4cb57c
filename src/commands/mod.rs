//! The commands, a file each. A file's `Args` documents it in `--help`.

use std::process::ExitCode;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub fn run(self) -> anyhow::Result<ExitCode> {
                match self {
                    $(Self::$variant(args) => $module::run(args),)*
                }
            }
        }
    };
}

mod assist;
mod cancel;
mod completions;
mod convert;
mod coordinator;
mod dashboard;
mod delete;
mod examples;
mod export;
mod fit;
mod generate;
mod import;
mod isolated;
mod launch;
mod learn;
mod minimize;
mod pause;
mod predict;
mod query;
mod race;
mod replay;
pub mod report;
mod resume;
mod retry;
pub mod run;
mod solve;
mod solvers;
mod status;
mod submit;
mod supervise;
mod verify;
mod wait;
mod worker;
mod workers;

commands! {
    Run => run,
    Examples => examples,
    Coordinator => coordinator,
    Worker => worker,
    Launch => launch,
    Submit => submit,
    Status => status,
    Workers => workers,
    Wait => wait,
    Pause => pause,
    Resume => resume,
    Cancel => cancel,
    Retry => retry,
    Delete => delete,
    Query => query,
    Report => report,
    Dashboard => dashboard,
    Export => export,
    Import => import,
    Verify => verify,
    Replay => replay,
    Solve => solve,
    Race => race,
    Minimize => minimize,
    Predict => predict,
    Learn => learn,
    Generate => generate,
    Convert => convert,
    Fit => fit,
    Solvers => solvers,
    Completions => completions,
    Assist => assist,
    Isolated => isolated,
    Supervise => supervise,
}
