//! A running coordinator: how it takes a store, listens, and stops.

use crate::engine::{Engine, Message};
use crate::folder::{Folder, Hold};
use crate::identity::Identity;
use crate::service::Service;
use crate::store::{Store, StoreError, present};
use proto::access::{Role, write_private};
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;

/// How long a `coordinator` waits for the claim, which others test by taking it for an instant.
const CLAIM_PATIENCE: Duration = Duration::from_secs(1);
/// How often a passing holder looks for a claim.
const CLAIM_POLL: Duration = Duration::from_millis(50);
/// How long a stopping coordinator waits for views that are being computed.
const STOP_PATIENCE: Duration = Duration::from_secs(1);
/// Room for a whole cluster to reconnect at once.
const BACKLOG: u32 = 4096;

/// The default of [`Settings::heartbeat_timeout`].
pub const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(15);

/// How a `coordinator` serves.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where it listens.
    pub listen: SocketAddr,
    /// The host, or host and port, for the access files. It is remembered.
    pub advertise: Option<String>,
    /// Where it answers health checks without TLS.
    pub health_listen: Option<SocketAddr>,
    /// The silence after which a worker's leases lapse.
    pub heartbeat_timeout: Duration,
    /// Whether to replace the certificate and both secrets.
    pub new_secrets: bool,
}

/// Why a coordinator cannot start, or has stopped.
#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A file beside the database failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Another `coordinator` has the store.
    #[error("another coordinator serves this store; stop it first, or choose another --store")]
    Taken,
    /// The address cannot be used.
    #[error("cannot listen on {0}: {1}; choose another address")]
    Listen(SocketAddr, io::Error),
}

/// A coordinator that serves on threads of its own until it is stopped or dropped.
pub struct Coordinator {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<Result<(), StoreError>>>,
    address: String,
}

impl Coordinator {
    /// Serves `folder` for a cluster, and writes its access files. A passing holder is made to step down.
    pub fn serve(folder: &Folder, settings: &Settings) -> Result<Self, ServerError> {
        let started = Instant::now();
        let claim = poll(|| match folder.try_claim()? {
            None if started.elapsed() > CLAIM_PATIENCE => Err(ServerError::Taken),
            claim => Ok(claim),
        })?;
        let hold = poll(|| Ok(folder.try_hold()?))?;
        Self::start(folder, hold, Some((claim, settings)))
    }

    /// Serves `folder` on loopback for the commands on this machine, unless another process does.
    pub fn in_passing(folder: &Folder) -> Result<Option<Self>, ServerError> {
        let hold = if folder.is_claimed()? { None } else { folder.try_hold()? };
        hold.map(|hold| Self::start(folder, hold, None)).transpose()
    }

    fn start(folder: &Folder, hold: Hold, claim: Option<(std::fs::File, &Settings)>) -> Result<Self, ServerError> {
        let (claim, settings) = claim.unzip();
        let threads =
            settings.map_or(1, |_| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8)));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
        let entered = runtime.enter();
        // Unless it is caught, a limit on file sizes ends the process without a word.
        let _ = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
        let listener = listen(settings.map_or((Ipv4Addr::LOCALHOST, 0).into(), |settings| settings.listen))?;
        let probes = settings.and_then(|settings| settings.health_listen).map(listen).transpose()?;
        let bound = listener.local_addr()?;

        let identity = identity(folder, settings)?;
        let store = Store::open(folder.path())?;
        let heartbeat_timeout = settings.map_or(HEARTBEAT_TIMEOUT, |settings| settings.heartbeat_timeout);
        let (engine, engine_thread) = Engine::start(store.clone(), heartbeat_timeout)?;
        Service::new(engine.clone(), store).serve(&identity, listener, probes).map_err(io::Error::other)?;
        drop(entered);

        let local =
            if bound.ip().is_unspecified() { SocketAddr::new(loopback(bound.ip()), bound.port()) } else { bound };
        hold.publish(&local.to_string())?;
        let address = settings.map_or(local.to_string(), |_| advertised(identity.advertised.as_deref(), bound));
        for role in settings.map_or(&[][..], |_| &[Role::Worker, Role::Client]) {
            let text = identity.access(*role, address.clone()).to_toml();
            write_private(&folder.path().join(role.file_name()), text.as_bytes())?;
        }

        let (folder, (stop, stop_asked)) = (folder.clone(), oneshot::channel());
        let thread = std::thread::spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    _ = stop_asked => {}
                    () = engine.stopped() => {}
                    () = claimed(&folder), if claim.is_none() => {}
                }
                let _ = engine.send(Message::Stop).await;
            });
            let result = engine_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            runtime.shutdown_timeout(STOP_PATIENCE);
            drop((hold, claim));
            result
        });
        Ok(Self { stop: Some(stop), thread: Some(thread), address })
    }

    /// The `HOST:PORT` at which others reach it.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Whether it has stopped by itself: its store failed, or it has stepped down.
    pub fn has_stopped(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Writes what it has, lets go of the store, and says whether that store failed.
    pub fn stop(&mut self) -> Result<(), StoreError> {
        self.stop = None;
        let crashed = || Err(StoreError::Refused("the coordinator crashed".into()));
        self.thread.take().map_or(Ok(()), |thread| thread.join().unwrap_or_else(|_| crashed()))
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        if let Err(error) = self.stop() {
            tracing::error!("{error}");
        }
    }
}

fn poll<T>(mut probe: impl FnMut() -> Result<Option<T>, ServerError>) -> Result<T, ServerError> {
    loop {
        match probe()? {
            Some(value) => return Ok(value),
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}

async fn claimed(folder: &Folder) {
    while !folder.is_claimed().unwrap_or(false) {
        tokio::time::sleep(CLAIM_POLL).await;
    }
}

fn listen(address: SocketAddr) -> Result<TcpListener, ServerError> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    listen().map_err(|error| ServerError::Listen(address, error))
}

/// The store's identity, made or changed as `settings` ask.
fn identity(folder: &Folder, settings: Option<&Settings>) -> io::Result<Identity> {
    let (stored, advertise) = (present(Identity::read(folder.path())), settings.and_then(|it| it.advertise.clone()));
    let (mut identity, is_new) = match stored {
        stored if settings.is_some_and(|settings| settings.new_secrets) => {
            let mut identity = Identity::generate()?;
            identity.advertised = stored.ok().flatten().and_then(|stored| stored.advertised);
            (identity, true)
        }
        Ok(None) => (Identity::generate()?, true),
        Ok(Some(identity)) => (identity, false),
        Err(error) => return Err(error),
    };
    if is_new || advertise.is_some() {
        identity.advertised = advertise.or(identity.advertised);
        identity.write(folder.path())?;
    }
    Ok(identity)
}

fn loopback(like: IpAddr) -> IpAddr {
    if like.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { std::net::Ipv6Addr::LOCALHOST.into() }
}

/// The address for the access files.
fn advertised(given: Option<&str>, bound: SocketAddr) -> String {
    let port = bound.port();
    match given {
        Some(host) => match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => SocketAddr::new(ip, port).to_string(),
            Err(_) if host.contains(':') => host.into(),
            Err(_) => format!("{host}:{port}"),
        },
        None if bound.ip().is_unspecified() => {
            format!("{}:{port}", rustix::system::uname().nodename().to_string_lossy())
        }
        None => bound.to_string(),
    }
}
