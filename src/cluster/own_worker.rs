//! The worker that a command brings along for one campaign of a local store.

use super::{Session, working};
use crate::output::print_notes;
use crate::programs::Programs;
use anyhow::Context;
use proto::access::Role;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use worker::Config;

/// What it is to do.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub campaign: &'a str,
    pub threads: usize,
    pub programs: &'a Programs,
}

pub enum OwnWorker {
    /// Threads of this process.
    Inside { stop: oneshot::Sender<()>, task: JoinHandle<Result<(), String>> },
    /// A child process, which a run may kill. The coordinator then finds the guilty run as it does on a cluster.
    Apart { command: Box<Command>, process: Child },
}

impl OwnWorker {
    pub fn inside(session: &Session, Assignment { campaign, threads, programs }: Assignment) -> anyhow::Result<Self> {
        let store = session.local_store().context("only a local store has a worker of its own")?.clone();
        let config = working::config(threads, programs, Box::new(move || store.access(Role::Worker)))?;
        let config = Config { only_campaign: Some(campaign.into()), ..config };
        let (stop, stopped) = oneshot::channel();
        let task = session.runtime.spawn(async move { worker::work(&config, async { drop(stopped.await) }).await });
        Ok(Self::Inside { stop, task })
    }

    pub fn apart(store: &Path, Assignment { campaign, threads, programs }: Assignment) -> anyhow::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["assist", "--threads", &threads.to_string()]).args(programs.arguments());
        command.arg("--").arg(store).arg(campaign).stdin(Stdio::piped()).stdout(Stdio::null());
        let process = command.spawn().context("cannot start a worker")?;
        Ok(Self::Apart { command: command.into(), process })
    }

    /// Starts it again if it has been killed, and says whether it works.
    pub fn keep_alive(&mut self) -> bool {
        match self {
            Self::Inside { task, .. } => !task.is_finished(),
            Self::Apart { command, process } => match process.try_wait() {
                Ok(None) => true,
                Ok(Some(end)) if end.code().is_none() => {
                    print_notes(&[format!("the worker has died ({end}), and is started again")]);
                    command.spawn().map(|next| *process = next).is_ok()
                }
                Ok(Some(_)) | Err(_) => false,
            },
        }
    }

    /// Stops it, once it has delivered what it has finished.
    pub fn stop(self, session: &Session) -> anyhow::Result<()> {
        match self {
            Self::Inside { stop, task } => {
                drop(stop);
                session.runtime.block_on(task)?.map_err(anyhow::Error::msg)
            }
            Self::Apart { mut process, .. } => {
                // Waiting closes its standard input, which tells it to stop.
                let failed = process.wait()?.code().is_some_and(|code| code != 0);
                anyhow::ensure!(!failed, "the worker has failed");
                Ok(())
            }
        }
    }
}
