//! Logs, on standard error.

use std::io::{self, IsTerminal};
use tracing_subscriber::EnvFilter;

/// Holds a level, or any filter of `tracing`.
const VARIABLE: &str = "PHASESWEEP_LOG";

#[derive(clap::Args, Clone, Copy)]
pub struct Logging {
    /// How to write the log. PHASESWEEP_LOG sets its level
    #[arg(long, default_value = "text", env = "PHASESWEEP_LOG_FORMAT")]
    log_format: LogFormat,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum LogFormat {
    Text,
    /// An object a line
    Json,
}

impl Logging {
    /// The log of a process that serves.
    pub fn start(self) {
        let log = tracing_subscriber::fmt().with_env_filter(filter("info")).with_writer(io::stderr).with_target(false);
        match self.log_format {
            LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
            LogFormat::Json => log.json().flatten_event(true).init(),
        }
    }
}

/// Shows the warnings of a coordinator or worker inside another command, unless a log has been started.
pub fn start_quietly() {
    let log = tracing_subscriber::fmt().with_env_filter(filter("warn")).with_writer(io::stderr).with_target(false);
    let _ = log.without_time().with_ansi(io::stderr().is_terminal()).try_init();
}

/// A bare level applies to this program's own crates.
fn filter(default_level: &str) -> EnvFilter {
    let wanted = std::env::var(VARIABLE).unwrap_or_else(|_| default_level.into());
    match wanted.parse::<tracing::Level>() {
        Ok(level) => EnvFilter::new(format!("phasesweep={level},coordinator={level},worker={level}")),
        Err(_) => EnvFilter::new(wanted),
    }
}
