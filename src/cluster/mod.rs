//! How commands reach a coordinator: always over gRPC, and through one of their own if nobody holds the store.

mod campaign_file;
pub mod control;
pub mod estimate;
pub mod follow;
mod local;
pub mod race;
mod reading;
mod session;
mod target;
pub mod working;

pub use campaign_file::CampaignFile;
pub use reading::status_fields;
pub use session::{Session, chunks_of};
pub use target::{Place, StoreOption, Target};
