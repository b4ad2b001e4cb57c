//! The gRPC protocol of phasesweep, and the access files that open it.
//!
//! ```no_run
//! # async fn list() -> Result<(), Box<dyn std::error::Error>> {
//! let access = proto::access::Access::read("phasesweep-store/client.access".as_ref())?;
//! let mut client = proto::Connection::open(&access).await?.campaigns();
//! for campaign in client.status(proto::v1::StatusRequest::default()).await?.into_inner().campaigns {
//!     println!("{}: {} runs", campaign.name, campaign.runs_done);
//! }
//! # Ok(()) }
//! ```

pub mod access;
mod connection;
mod convert;
mod transfer;

pub use connection::{Backoff, CampaignsClient, Connection, WorkersClient, explain, is_transient};
pub use transfer::receive_instance;

/// The messages and services. The .proto files document them.
#[allow(missing_docs, clippy::all)]
pub mod v1 {
    tonic::include_proto!("phasesweep.v1");
}

/// The compiled .proto files, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// Programs with the same protocol number work together, whatever their versions.
pub const PROTOCOL: &str = "1";
/// The version of this program.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The header that carries [`PROTOCOL`].
pub const PROTOCOL_HEADER: &str = "phasesweep-protocol";
/// The header that carries [`VERSION`].
pub const VERSION_HEADER: &str = "phasesweep-version";

/// The largest message that either end takes from an authenticated peer.
pub const MOST_MESSAGE_BYTES: usize = 256 << 20;
/// The size of the pieces in which files and views are streamed.
pub const CHUNK_BYTES: usize = 256 << 10;
