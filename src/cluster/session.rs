//! Blocking calls to a coordinator, repeated when the connection fails.

use super::Place;
use super::local::LocalStore;
use coordinator::Folder;
use proto::access::{Access, Role};
use proto::v1::Chunk;
use proto::{Backoff, CampaignsClient, Connection};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status};

/// How long a remote coordinator may be unreachable: enough for a quick restart.
const REMOTE_PATIENCE: Duration = Duration::from_secs(2);
/// How long the holder of a local store may take to open or salvage it.
const LOCAL_PATIENCE: Duration = Duration::from_secs(120);

enum Route {
    Local(Arc<LocalStore>),
    /// The file is read again for each connection, since a restarted coordinator may have another port.
    Remote(Access, PathBuf),
}

/// A client of one store. If it serves a local store itself, it does so until it is dropped.
pub struct Session {
    connection: Mutex<Option<Connection>>,
    // Declared before the route, so that its connections close before their coordinator stops.
    pub(super) runtime: Runtime,
    route: Route,
}

impl Session {
    pub fn local(folder: Folder) -> anyhow::Result<Self> {
        Self::new(Route::Local(Arc::new(LocalStore::new(folder))))
    }

    pub fn remote(access: Access, file: PathBuf) -> anyhow::Result<Self> {
        Self::new(Route::Remote(access, file))
    }

    fn new(route: Route) -> anyhow::Result<Self> {
        crate::logging::start_quietly();
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        Ok(Self { connection: Mutex::new(None), runtime, route })
    }

    pub(super) fn local_store(&self) -> Option<&Arc<LocalStore>> {
        if let Route::Local(store) = &self.route { Some(store) } else { None }
    }

    /// What a suggested command needs to reach the same store: a flag after a space, or nothing.
    pub fn flag(&self) -> String {
        match &self.route {
            Route::Local(store) => Place::Store(store.folder.path().into()).flag(),
            Route::Remote(_, file) => Place::AccessFile(file.clone()).flag(),
        }
    }

    /// Lets go of a store that this process holds, so that the next call opens it anew. Says whether it held one.
    pub fn reopen(&self) -> bool {
        self.local_store().is_some_and(|store| store.release())
    }

    /// Whether this process serves the store itself.
    pub(super) fn holds_store(&self) -> bool {
        self.local_store().is_some_and(|store| store.is_held_here())
    }

    fn client(&self) -> Result<CampaignsClient, Status> {
        let mut connection = self.connection.lock().unwrap();
        if let Some(open) = &*connection {
            return Ok(open.campaigns());
        }
        let access = match &self.route {
            Route::Local(store) => store.access(Role::Client)?,
            Route::Remote(first, file) => {
                file.is_file().then(|| Access::read_as(file, Role::Client).ok()).flatten().unwrap_or(first.clone())
            }
        };
        Ok(connection.insert(self.runtime.block_on(Connection::open(&access))?).campaigns())
    }

    /// Makes a call that is safe to repeat.
    pub fn call<T>(&self, request: impl AsyncFnMut(CampaignsClient) -> Result<T, Status>) -> anyhow::Result<T> {
        let patience = if self.local_store().is_some() { LOCAL_PATIENCE } else { REMOTE_PATIENCE };
        self.repeat(request, |_, failing_for| failing_for < patience)
    }

    /// Like [`Session::call`], but outlasts any absence of the coordinator, as long as it should `keep_waiting`.
    pub fn call_until_answered<T>(
        &self,
        keep_waiting: &dyn Fn() -> bool,
        request: impl AsyncFnMut(CampaignsClient) -> Result<T, Status>,
    ) -> anyhow::Result<T> {
        let mut told = false;
        self.repeat(request, |failure, failing_for| {
            if failing_for > REMOTE_PATIENCE && !std::mem::replace(&mut told, true) {
                eprintln!("{}; waiting for it", proto::explain(failure));
            }
            keep_waiting()
        })
    }

    /// Makes a call that must not be repeated, once the coordinator answers.
    pub fn call_once<T>(&self, request: impl AsyncFnOnce(CampaignsClient) -> Result<T, Status>) -> anyhow::Result<T> {
        let client = self.call(async |client| Ok(client))?;
        self.runtime.block_on(request(client)).map_err(|failure| anyhow::anyhow!(proto::explain(&failure)))
    }

    fn repeat<T>(
        &self,
        mut request: impl AsyncFnMut(CampaignsClient) -> Result<T, Status>,
        mut go_on: impl FnMut(&Status, Duration) -> bool,
    ) -> anyhow::Result<T> {
        let (mut backoff, mut first_failure) = (Backoff::default(), None);
        loop {
            let failure = match self.client().and_then(|client| self.runtime.block_on(request(client))) {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };
            // The address that a killed holder left behind may belong to another store's holder by now.
            let is_stale = self.local_store().is_some() && failure.code() == Code::Unauthenticated;
            let failing_for = first_failure.get_or_insert_with(Instant::now).elapsed();
            if !((proto::is_transient(&failure) || is_stale) && go_on(&failure, failing_for)) {
                anyhow::bail!(proto::explain(&failure));
            }
            *self.connection.lock().unwrap() = None;
            std::thread::sleep(backoff.pause().min(Duration::from_millis(250)));
        }
    }
}

/// The bytes of `input` as a stream of chunks, which ends early if reading fails.
pub fn chunks_of(mut input: impl Read + Send + 'static) -> ReceiverStream<Chunk> {
    let (chunks, stream) = tokio::sync::mpsc::channel(4);
    std::thread::spawn(move || -> io::Result<()> {
        loop {
            let mut data = Vec::new();
            if (&mut input).take(proto::CHUNK_BYTES as u64).read_to_end(&mut data)? == 0 {
                return Ok(());
            }
            chunks.blocking_send(Chunk { data }).map_err(io::Error::other)?;
        }
    });
    ReceiverStream::new(stream)
}
