//! How commands reach a coordinator: always over gRPC, and through one of their own if nobody holds the store.

mod campaign_file;
pub mod control;
mod download;
pub mod estimate;
mod follow;
mod local;
pub mod own_worker;
pub mod race;
mod reading;
mod session;
pub mod status;
mod target;
pub mod working;

pub use campaign_file::CampaignFile;
pub use session::{Session, chunks_of};
pub use target::{Place, StoreOption, Target};
