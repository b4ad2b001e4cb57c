//! Secrets, the pinned certificate, strangers and versions.

use super::{CLIENT, WORKER};
use crate::campaigns::quick;
use crate::support::{Lab, assert_mentions};
use proto::access::{Access, SERVER_NAME};
use proto::v1::campaigns_client::CampaignsClient;
use proto::v1::{Empty, SubmitRequest};
use std::io::Read;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use tonic::transport::{Certificate, Channel, ClientTlsConfig};
use tonic::{Code, Request, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};
use tonic_reflection::pb::v1::{ServerReflectionRequest, server_reflection_client, server_reflection_request};

fn access(lab: &Lab, role: &str) -> Access {
    Access::read(&lab.path(&format!("phasesweep-store/{role}.access"))).unwrap()
}

/// Talks to the coordinator as a client in another language would.
fn with_channel<T>(lab: &Lab, talk: impl AsyncFnOnce(Channel) -> T) -> T {
    let Access { address, certificate, .. } = access(lab, "client");
    let tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(certificate)).domain_name(SERVER_NAME);
    let endpoint = Channel::from_shared(format!("https://{address}")).unwrap().tls_config(tls).unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async { talk(endpoint.connect().await.unwrap()).await })
}

fn request<T>(message: T, access: &Access, headers: &[(&'static str, &str)]) -> Request<T> {
    let mut request = Request::new(message);
    for (name, value) in
        [("authorization", format!("Bearer {}", access.secret.reveal()).as_str())].iter().chain(headers)
    {
        request.metadata_mut().insert(*name, value.parse().unwrap());
    }
    request
}

fn list_workers(lab: &Lab, access: &Access, headers: &[(&'static str, &str)]) -> Result<(), Status> {
    with_channel(lab, async |channel| {
        CampaignsClient::new(channel).list_workers(request(Empty {}, access, headers)).await.map(drop)
    })
}

#[test]
fn secrets_are_private_separate_and_never_logged() {
    let lab = Lab::new();
    let (coordinator, worker) = (lab.coordinator(""), lab.worker(""));
    for file in ["client.access", "worker.access", "identity"] {
        assert_eq!(lab.path("phasesweep-store").join(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    let (client, as_worker) = (access(&lab, "client"), access(&lab, "worker"));
    list_workers(&lab, &client, &[]).unwrap();
    assert_eq!(list_workers(&lab, &as_worker, &[]).unwrap_err().code(), Code::Unauthenticated);
    assert_mentions(&lab.fails(&format!("status {WORKER}")), &["needs `client.access`"]);
    lab.write("forged.access", lab.read("phasesweep-store/worker.access").replace("\"worker\"", "\"client\""));
    let refusal = lab.fails("submit quickstart --access forged.access");
    assert_mentions(&refusal, &["the secret is refused"]);
    lab.write("cut.access", &lab.read("phasesweep-store/client.access")[..230]);
    let logs = [refusal, lab.fails("status --access cut.access"), coordinator.stderr(), worker.stderr()].concat();
    assert!([client, as_worker].iter().all(|access| !logs.contains(&access.secret.reveal()[..16])));
}

#[test]
fn access_files_last_through_restarts_until_the_secrets_are_replaced() {
    let lab = Lab::new();
    drop(lab.coordinator("--advertise localhost"));
    let (first, first_text) = (access(&lab, "client"), lab.read("phasesweep-store/client.access"));
    lab.ok("status");
    assert_eq!(lab.read("phasesweep-store/client.access"), first_text);

    let old_access_works = |flags| {
        let _coordinator = lab.coordinator(flags);
        let address = access(&lab, "client").address;
        assert!(address.starts_with("localhost:"));
        lab.write("old.access", Access { address, ..first.clone() }.to_toml());
        lab.ok(&format!("status {CLIENT}"));
        lab.run("status --access old.access")
    };
    old_access_works("").exits(0);
    assert_mentions(&old_access_works("--new-secrets").exits(1).stderr, &["another certificate"]);
}

#[test]
fn a_crowd_of_strangers_is_cut_off_and_starves_nobody() {
    let lab = Lab::new();
    let _coordinator = lab.coordinator("");
    let address = access(&lab, "client").address;
    let mut strangers: Vec<_> = (0..400).map(|_| TcpStream::connect(&address).unwrap()).collect();
    let _worker = lab.worker("");
    lab.write("c.toml", quick("c", 100));
    lab.ok(&format!("submit c.toml --wait {CLIENT}"));
    for stranger in &mut strangers[..100] {
        stranger.set_nonblocking(true).unwrap();
        assert_eq!(stranger.read(&mut [0]).ok(), Some(0));
    }
}

#[test]
fn another_version_is_served_unless_its_protocol_differs() {
    let lab = Lab::new();
    let _coordinator = lab.coordinator("");
    let as_version = |protocol| {
        list_workers(
            &lab,
            &access(&lab, "client"),
            &[("phasesweep-version", "7.3.0"), ("phasesweep-protocol", protocol)],
        )
    };
    as_version(proto::PROTOCOL).unwrap();
    assert_mentions(as_version("99").unwrap_err().message(), &["version 7.3.0", proto::VERSION]);
}

#[test]
fn a_campaign_cannot_make_the_coordinator_open_a_path_and_huge_input_gets_a_short_error() {
    let lab = Lab::new();
    let _coordinator = lab.coordinator("");
    lab.write("a.cnf", "p cnf 0 0\n");
    let submit = |text: String| {
        let request = request(SubmitRequest { text, ..SubmitRequest::default() }, &access(&lab, "client"), &[]);
        with_channel(&lab, async |channel| CampaignsClient::new(channel).submit(request).await).unwrap_err()
    };
    let refusal = submit("name = 'c'\nproblem = { family = 'files', paths = 'a.cnf' }".into());
    assert_mentions(refusal.message(), &["only a client reads `paths`"]);
    for length in [1 << 20, 30 << 20] {
        let refusal = submit(format!("{} = 1", "k".repeat(length)));
        assert_eq!(refusal.code(), Code::InvalidArgument);
        assert!(refusal.message().len() < 500);
    }
}

#[test]
fn health_and_reflection_need_no_secret() {
    let lab = Lab::new();
    let _coordinator = lab.coordinator("");
    with_channel(&lab, async |channel| {
        let health = HealthClient::new(channel.clone()).check(HealthCheckRequest::default()).await.unwrap();
        assert_eq!(health.get_ref().status(), ServingStatus::Serving);
        let message_request = Some(server_reflection_request::MessageRequest::ListServices(String::new()));
        let requests = tokio_stream::once(ServerReflectionRequest { host: String::new(), message_request });
        let replies =
            server_reflection_client::ServerReflectionClient::new(channel).server_reflection_info(requests).await;
        let reply = replies.unwrap().into_inner().message().await.unwrap();
        assert_mentions(&format!("{reply:?}"), &["phasesweep.v1.Campaigns", "phasesweep.v1.Workers"]);
    });
}
