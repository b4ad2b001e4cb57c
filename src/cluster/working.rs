//! Workers: of `worker`, and inside `run`.

use super::local::LocalStore;
use super::{Place, Session};
use crate::programs::Programs;
use anyhow::Context;
use coordinator::Folder;
use proto::access::{Access, AccessError, Role};
use std::io::ErrorKind;
use std::sync::OnceLock;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tonic::Status;
use worker::Config;

type FindCoordinator = Box<dyn Fn() -> Result<Access, Status> + Send + Sync>;

/// A worker that takes any campaign and never leaves by itself.
pub fn config(threads: usize, programs: &Programs, access: FindCoordinator) -> anyhow::Result<Config> {
    let mut child_command = vec![std::env::current_exe()?.into(), "isolated".into()];
    child_command.extend(programs.programs.iter().flat_map(|file| ["--programs".into(), file.into()]));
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

/// The threads of a `run`.
pub struct OwnWorker {
    stop: oneshot::Sender<()>,
    task: JoinHandle<Result<(), String>>,
}

impl OwnWorker {
    pub fn has_stopped(&self) -> bool {
        self.task.is_finished()
    }
}

impl Session {
    /// Starts a worker in this process, for one campaign of this session's local store.
    pub fn start_worker(&self, campaign: &str, threads: usize, programs: &Programs) -> anyhow::Result<OwnWorker> {
        let store = self.local_store().context("only a local store has a worker of its own")?.clone();
        let config = config(threads, programs, Box::new(move || store.access(Role::Worker)))?;
        let (config, (stop, stopped)) = (Config { only_campaign: Some(campaign.into()), ..config }, oneshot::channel());
        let task = self.runtime.spawn(async move { worker::work(&config, async { drop(stopped.await) }).await });
        Ok(OwnWorker { stop, task })
    }

    /// Stops it, once it has delivered what it has finished.
    pub fn stop_worker(&self, OwnWorker { stop, task }: OwnWorker) -> anyhow::Result<()> {
        drop(stop);
        self.runtime.block_on(task)?.map_err(anyhow::Error::msg)
    }
}
