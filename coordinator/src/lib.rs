//! The coordinator: a scheduler without I/O, a store on sled, and the gRPC service around them.
//!
//! ```
//! use coordinator::{Coordinator, Folder};
//!
//! let scratch = tempfile::tempdir()?;
//! let folder = Folder::create(scratch.path())?;
//! let coordinator = Coordinator::in_passing(&folder)?.expect("nobody else holds this store");
//! let access = folder.access(proto::access::Role::Client)?.expect("it listens");
//! assert_eq!(access.address, coordinator.address());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod engine;
mod folder;
mod identity;
pub mod record;
mod requests;
pub mod scheduler;
mod server;
mod service;
mod store;

pub use folder::Folder;
pub use server::{Coordinator, HEARTBEAT_TIMEOUT, ServerError, Settings};
pub use store::StoreError;
