//! A store on this machine: this process serves it whenever no other does.

use super::target::store_named;
use coordinator::{Coordinator, Folder, ServerError};
use proto::access::{Access, Role};
use std::sync::Mutex;
use tonic::Status;

pub struct LocalStore {
    pub folder: Folder,
    /// An error stays: a store that has failed is not opened again and again.
    own: Mutex<Result<Option<Coordinator>, String>>,
}

impl LocalStore {
    pub fn new(folder: Folder) -> Self {
        Self { folder, own: Mutex::new(Ok(None)) }
    }

    /// How to reach the store's holder, which may become this process.
    pub fn access(&self, role: Role) -> Result<Access, Status> {
        let failed = |why: &str| Status::failed_precondition(format!("{}: {why}", store_named(self.folder.path())));
        let mut own = self.own.lock().unwrap();
        if let Ok(coordinator) = &mut *own {
            // On a thread of its own, because a coordinator has its own runtime and the caller may be inside another.
            let held = std::thread::scope(|scope| scope.spawn(|| self.hold_if_free(coordinator)).join());
            if let Err(error) = held.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                *own = Err(error.to_string());
            }
        }
        own.as_ref().map_err(|why| failed(why))?;
        let access = self.folder.access(role).map_err(|error| failed(&error.to_string()))?;
        access.ok_or_else(|| Status::unavailable("another process is opening the store"))
    }

    fn hold_if_free(&self, own: &mut Option<Coordinator>) -> Result<(), ServerError> {
        if let Some(mut stopped) = own.take_if(|coordinator| coordinator.has_stopped()) {
            stopped.stop()?;
        }
        if own.is_none() {
            *own = Coordinator::in_passing(&self.folder)?;
        }
        Ok(())
    }

    pub fn is_held_here(&self) -> bool {
        matches!(*self.own.lock().unwrap(), Ok(Some(_)))
    }

    /// Lets go of the store, and says whether this process held it.
    pub fn release(&self) -> bool {
        self.own.lock().unwrap().as_mut().is_ok_and(|own| own.take().is_some())
    }
}
