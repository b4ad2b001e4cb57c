//! The client's end of a connection: pinned TLS, the secret on every call, and keep-alive.

use crate::access::{Access, SERVER_NAME, random_bytes};
use crate::{MOST_MESSAGE_BYTES, PROTOCOL, PROTOCOL_HEADER, VERSION, VERSION_HEADER, v1};
use std::error::Error;
use std::time::Duration;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Status};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A silent link is pinged after this long, and given up after as long again.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

/// The client of [`v1::campaigns_server::Campaigns`].
pub type CampaignsClient = v1::campaigns_client::CampaignsClient<InterceptedService<Channel, Credentials>>;
/// The client of [`v1::workers_server::Workers`].
pub type WorkersClient = v1::workers_client::WorkersClient<InterceptedService<Channel, Credentials>>;

#[derive(Clone)]
pub struct Credentials(AsciiMetadataValue);

impl Interceptor for Credentials {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let headers = request.metadata_mut();
        headers.insert("authorization", self.0.clone());
        headers.insert(PROTOCOL_HEADER, AsciiMetadataValue::from_static(PROTOCOL));
        headers.insert(VERSION_HEADER, AsciiMetadataValue::from_static(VERSION));
        Ok(request)
    }
}

/// An open connection to a coordinator. Clones share it.
#[derive(Clone)]
pub struct Connection {
    channel: Channel,
    credentials: Credentials,
}

impl Connection {
    /// Connects. The error is `Unauthenticated` if another coordinator answers, and `Unavailable` if none does.
    pub async fn open(access: &Access) -> Result<Self, Status> {
        let address = problems::text::quote(&access.address);
        let malformed =
            || Status::invalid_argument("the access file is damaged; copy it again from the store's folder");
        let mut bearer: AsciiMetadataValue =
            format!("Bearer {}", access.secret.reveal()).parse().or(Err(malformed()))?;
        bearer.set_sensitive(true);
        let certificate = Certificate::from_pem(&access.certificate);
        let tls = ClientTlsConfig::new().ca_certificate(certificate).domain_name(SERVER_NAME).timeout(CONNECT_TIMEOUT);
        let endpoint = Endpoint::from_shared(format!("https://{}", access.address))
            .and_then(|endpoint| endpoint.tls_config(tls))
            .or(Err(malformed()))?
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(KEEP_ALIVE)
            .keep_alive_timeout(KEEP_ALIVE);
        match endpoint.connect().await.map_err(|error| root_cause(&error)) {
            Ok(channel) => Ok(Self { channel, credentials: Credentials(bearer) }),
            Err(cause) if cause.contains("certificate") => Err(Status::unauthenticated(format!(
                "the server at {address} has another certificate than the access file; copy a current one from the store"
            ))),
            Err(cause) => Err(Status::unavailable(format!("no coordinator answers at {address}: {cause}"))),
        }
    }

    /// The calls of a client.
    pub fn campaigns(&self) -> CampaignsClient {
        v1::campaigns_client::CampaignsClient::with_interceptor(self.channel.clone(), self.credentials.clone())
            .max_decoding_message_size(MOST_MESSAGE_BYTES)
    }

    /// The calls of a worker.
    pub fn workers(&self) -> WorkersClient {
        v1::workers_client::WorkersClient::with_interceptor(self.channel.clone(), self.credentials.clone())
            .max_decoding_message_size(MOST_MESSAGE_BYTES)
    }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string();
    // rustls appends a link to its manual.
    cause.split(": https://").next().unwrap_or_default().into()
}

/// Whether a call failed for want of a connection, so that it may succeed when it is repeated.
pub fn is_transient(status: &Status) -> bool {
    // A status that the transport made up carries its cause; one that the coordinator sent does not.
    matches!(status.code(), Code::Unavailable | Code::Unknown | Code::Cancelled | Code::DeadlineExceeded)
        || status.source().is_some()
}

/// The failure of a call, in words for a user.
pub fn explain(status: &Status) -> String {
    match status.source() {
        Some(cause) => format!("the connection to the coordinator broke: {}", root_cause(cause)),
        None => status.message().into(),
    }
}

/// Pauses between attempts that grow, and that differ between processes so that they do not all return at once.
#[derive(Debug, Default)]
pub struct Backoff {
    attempts: u32,
}

impl Backoff {
    /// The next pause: 5 ms at first, and at most 2 s.
    pub fn pause(&mut self) -> Duration {
        let longest = (5.0 * 1.5f64.powi(self.attempts.min(20) as i32)).min(2000.0);
        self.attempts = self.attempts.saturating_add(1);
        Duration::from_secs_f64(longest / 1000.0 * (0.5 + f64::from(random_bytes::<1>()[0]) / 512.0))
    }
}
