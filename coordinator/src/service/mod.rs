//! The gRPC services. They only translate: the engine decides, and views are computed from snapshots.

mod campaigns;
mod gate;
mod pipe;
mod query;
mod workers;

use crate::engine::{self, Handle, Message};
use crate::identity::Identity;
use crate::requests::named;
use crate::scheduler::Event;
use crate::store::{Snapshot, Store, StoreError};
use gate::Gate;
use pipe::{Stream, blocking, chunk, stream_out};
use proto::MOST_MESSAGE_BYTES;
use proto::access::Role;
use proto::v1::campaigns_server::CampaignsServer;
use proto::v1::workers_server::WorkersServer;
use proto::v1::{Chunk, ContentRequest};
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::MissedTickBehavior;
use tokio_stream::wrappers::ReceiverStream;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Server, ServerTlsConfig};
use tonic::{Response, Status};

/// Health and reflection need no secret, so their requests must be small.
const MOST_PUBLIC_MESSAGE_BYTES: usize = 4096;
const MOST_STREAMS_A_CONNECTION: u32 = 32;
/// What one connection can make the coordinator buffer.
const WINDOW_BYTES: u32 = 512 << 10;
/// A silent peer is pinged after this long, and given up after as long again.
const KEEP_ALIVE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Service {
    engine: Handle,
    store: Arc<Store>,
    recent: query::Recent,
    connections: Arc<AtomicU64>,
}

impl Service {
    pub fn new(engine: Handle, store: Arc<Store>) -> Self {
        Self { engine, store, recent: query::Recent::default(), connections: Arc::default() }
    }

    async fn snapshot(&self, name: &str) -> Result<Snapshot, Status> {
        let (store, id) = (self.store.clone(), named(self.store.records().iter(), name)?.id);
        blocking(move || Ok(store.snapshot(id)?)).await
    }

    fn send_instance(&self, request: &ContentRequest) -> Result<Response<Stream<Chunk>>, Status> {
        let mut file = self.store.files.open_instance(request.id()?)?;
        Ok(stream_out(chunk, move |out| Ok(std::io::copy(&mut file, out).map(drop).map_err(StoreError::from)?)))
    }

    /// Starts to serve on the current runtime: everything on `listener`, and health alone, without TLS, on `probes`.
    pub fn serve(
        self,
        identity: &Identity,
        listener: TcpListener,
        probes: Option<TcpListener>,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let (gate, engine, recent) = (Gate::default(), self.engine.clone(), self.recent.clone());
        let guard = |role: Role| gate.guard(identity.secret(role).clone(), role.file_name());
        let campaigns = CampaignsServer::new(self.clone()).max_decoding_message_size(MOST_MESSAGE_BYTES);
        let workers = WorkersServer::new(self).max_decoding_message_size(MOST_MESSAGE_BYTES);
        let (reporter, health) = tonic_health::server::health_reporter();
        let health = health.max_decoding_message_size(MOST_PUBLIC_MESSAGE_BYTES);
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let mut server = Server::builder()
            .max_concurrent_streams(MOST_STREAMS_A_CONNECTION)
            .initial_connection_window_size(WINDOW_BYTES)
            .http2_keepalive_interval(Some(KEEP_ALIVE))
            .http2_keepalive_timeout(Some(KEEP_ALIVE));
        if let Some(probes) = probes {
            tokio::spawn(server.add_service(health.clone()).serve_with_incoming(incoming(probes, gate.clone())));
        }
        let router = server
            .tls_config(ServerTlsConfig::new().identity(identity.tls()))?
            .add_service(InterceptedService::new(campaigns, guard(Role::Client)))
            .add_service(InterceptedService::new(workers, guard(Role::Worker)))
            .add_service(health)
            .add_service(reflection().build_v1()?.max_decoding_message_size(MOST_PUBLIC_MESSAGE_BYTES))
            .add_service(reflection().build_v1alpha()?.max_decoding_message_size(MOST_PUBLIC_MESSAGE_BYTES));
        tokio::spawn(router.serve_with_incoming(incoming(listener, gate.clone())));
        tokio::spawn(async move {
            reporter.set_serving::<CampaignsServer<Self>>().await;
            reporter.set_serving::<WorkersServer<Self>>().await;
            let mut ticks = tokio::time::interval(engine::TICK);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            while engine.send(Message::Event(Event::Tick)).await.is_ok() {
                ticks.tick().await;
                gate.turn_away();
                recent.drop_if_stale();
            }
        });
        Ok(())
    }
}

/// The connections of `listener`, each watched by `gate`.
fn incoming(listener: TcpListener, gate: Gate) -> ReceiverStream<std::io::Result<TcpStream>> {
    let (connections, stream) = tokio::sync::mpsc::channel(1);
    tokio::spawn(async move {
        while !connections.is_closed() {
            match listener.accept().await {
                Ok((socket, _)) if gate.watch(&socket).is_ok() => drop(connections.send(Ok(socket)).await),
                Ok(_) => {}
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    });
    ReceiverStream::new(stream)
}
