//! A worker: it takes leases from a coordinator, runs solvers on its threads, and sends the outcomes.
//!
//! ```no_run
//! # async fn work() -> Result<(), Box<dyn std::error::Error>> {
//! let access = proto::access::Access::read("worker.access".as_ref())?;
//! let config = worker::Config {
//!     threads: 4,
//!     access: Box::new(move || Ok(access.clone())),
//!     only_campaign: None,
//!     idle_exit: Some(std::time::Duration::from_secs(60)),
//!     child_command: vec!["phasesweep".into(), "isolated".into()],
//! };
//! worker::work(&config, std::future::pending()).await?;
//! # Ok(()) }
//! ```

mod briefings;
mod crew;
mod execution;
mod instances;
mod isolation;
mod job;
mod link;

pub use isolation::serve_parent;

use proto::access::Access;
use std::ffi::OsString;
use std::time::Duration;
use tonic::Status;

/// How a worker works.
pub struct Config {
    /// How many runs it executes at a time.
    pub threads: usize,
    /// Finds the coordinator, before each attempt to connect. `Unavailable` means that it should keep trying.
    pub access: Box<dyn Fn() -> Result<Access, Status> + Send + Sync>,
    /// The only campaign that it takes.
    pub only_campaign: Option<String>,
    /// It leaves after so long without work.
    pub idle_exit: Option<Duration>,
    /// A program, with its arguments, that calls [`serve_parent`].
    pub child_command: Vec<OsString>,
}

/// Works until `stop`, then delivers what has finished. An error says why the coordinator will not have this worker.
pub async fn work(config: &Config, stop: impl Future<Output = ()>) -> Result<(), String> {
    let mut link = link::Link::new(config);
    let result = tokio::select! {
        result = link.serve() => result,
        () = stop => Ok(()),
    };
    link.leave().await;
    result
}
