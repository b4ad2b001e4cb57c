//! Lets in those who know a secret, and keeps strangers from piling up.

use proto::access::Secret;
use proto::{PROTOCOL, PROTOCOL_HEADER, VERSION, VERSION_HEADER};
use std::collections::VecDeque;
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tonic::{Request, Status};

/// When one more connects, the stranger that has waited longest is cut off. A real peer needs milliseconds.
const MOST_STRANGERS: usize = 256;
/// How long a connection may stay open before it has shown a secret.
const STRANGER_PATIENCE: Duration = Duration::from_secs(10);

struct Stranger {
    address: SocketAddr,
    since: Instant,
    socket: TcpStream,
}

/// The connections that have not shown a secret yet, oldest first.
#[derive(Clone, Default)]
pub struct Gate(Arc<Mutex<VecDeque<Stranger>>>);

impl Gate {
    /// Starts to watch a new connection.
    pub fn watch(&self, socket: &tokio::net::TcpStream) -> std::io::Result<()> {
        socket.set_nodelay(true)?;
        let (address, socket) = (socket.peer_addr()?, socket.as_fd().try_clone_to_owned()?.into());
        self.0.lock().unwrap().push_back(Stranger { address, since: Instant::now(), socket });
        self.turn_away();
        Ok(())
    }

    /// Cuts off the strangers that are too many or have had their time.
    pub fn turn_away(&self) {
        let mut strangers = self.0.lock().unwrap();
        let overdue = strangers.partition_point(|stranger| stranger.since.elapsed() > STRANGER_PATIENCE);
        let count = overdue.max(strangers.len().saturating_sub(MOST_STRANGERS));
        strangers.drain(..count).for_each(|stranger| drop(stranger.socket.shutdown(Shutdown::Both)));
    }

    /// Checks each call of a service against `secret`, which is in the access file named `file`.
    pub fn guard(
        &self,
        secret: Secret,
        file: &'static str,
    ) -> impl FnMut(Request<()>) -> Result<Request<()>, Status> + Clone + use<> {
        let strangers = self.0.clone();
        move |request| {
            let header = |name| request.metadata().get(name).and_then(|value| value.to_str().ok());
            let offered = header("authorization").and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
            if !secret.matches(offered.as_bytes()) {
                return Err(Status::unauthenticated(format!("the secret is refused; this needs the current `{file}`")));
            }
            strangers.lock().unwrap().retain(|stranger| Some(stranger.address) != request.remote_addr());
            match header(PROTOCOL_HEADER) {
                Some(protocol) if protocol != PROTOCOL => {
                    let version = header(VERSION_HEADER).unwrap_or("unknown");
                    Err(Status::failed_precondition(format!(
                        "this program (version {version:.40}, protocol {protocol:.10}) cannot work with the coordinator \
                         (version {VERSION}, protocol {PROTOCOL}); upgrade the older one"
                    )))
                }
                _ => Ok(request),
            }
        }
    }
}
