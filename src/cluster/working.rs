//! What every worker of this program needs.

use super::Place;
use super::local::LocalStore;
use crate::programs::Programs;
use coordinator::Folder;
use proto::access::{Access, AccessError, Role};
use std::io::ErrorKind;
use std::sync::OnceLock;
use tokio::sync::Notify;
use tonic::Status;
use worker::Config;

type FindCoordinator = Box<dyn Fn() -> Result<Access, Status> + Send + Sync>;

/// A worker that takes any campaign and never leaves by itself.
pub fn config(threads: usize, programs: &Programs, access: FindCoordinator) -> anyhow::Result<Config> {
    let mut child_command = vec![std::env::current_exe()?.into(), "isolated".into()];
    child_command.extend(programs.arguments());
    Ok(Config { threads, access, only_campaign: None, idle_exit: None, child_command })
}

/// Finds the coordinator of `place`, whose file or store need not exist yet.
pub fn finder(place: Place) -> anyhow::Result<FindCoordinator> {
    Ok(match place {
        // Standard input and pipes can be read only once.
        Place::AccessFile(file) if file.as_os_str() == "-" || file.exists() && !file.is_file() => {
            let access = Access::read_as(&file, Role::Worker)?;
            Box::new(move || Ok(access.clone()))
        }
        Place::AccessFile(file) => Box::new(move || {
            Access::read_as(&file, Role::Worker).map_err(|error| match &error {
                AccessError::Unreadable(_, cause) if cause.kind() != ErrorKind::PermissionDenied => {
                    Status::unavailable(error.to_string())
                }
                _ => Status::invalid_argument(error.to_string()),
            })
        }),
        Place::Store(path) => {
            let store = OnceLock::new();
            Box::new(move || {
                let folder = Folder::find(&path).map_err(|error| Status::failed_precondition(error.to_string()))?;
                let folder = folder
                    .ok_or_else(|| Status::unavailable(format!("there is no store at {} yet", path.display())))?;
                store.get_or_init(|| LocalStore::new(folder)).access(Role::Worker)
            })
        }
    })
}

/// Works on this thread until `stop` is given.
pub fn work(config: &Config, stop: &Notify) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(worker::work(config, stop.notified())).map_err(anyhow::Error::msg)
}
