//! A store's certificate and secrets. They outlive every coordinator of that store.

use proto::access::{Access, Role, SERVER_NAME, Secret, write_private};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::Path;

pub(crate) const FILE: &str = "identity";

#[derive(Serialize, Deserialize)]
pub struct Identity {
    certificate: String,
    key: Secret,
    client_secret: Secret,
    worker_secret: Secret,
    /// The host, or host and port, that `--advertise` last named.
    pub advertised: Option<String>,
}

impl Identity {
    pub fn generate() -> io::Result<Self> {
        let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()]).map_err(io::Error::other)?;
        Ok(Self {
            certificate: made.cert.pem(),
            key: made.signing_key.serialize_pem().into(),
            client_secret: Secret::generate(),
            worker_secret: Secret::generate(),
            advertised: None,
        })
    }

    pub fn read(store: &Path) -> io::Result<Self> {
        let advice = format!("its file `{FILE}` is damaged; `phasesweep coordinator --new-secrets` replaces it");
        serde_json::from_slice(&std::fs::read(store.join(FILE))?).map_err(|_| io::Error::other(advice))
    }

    pub fn write(&self, store: &Path) -> io::Result<()> {
        write_private(&store.join(FILE), &serde_json::to_vec_pretty(self)?)
    }

    pub fn secret(&self, role: Role) -> &Secret {
        match role {
            Role::Client => &self.client_secret,
            Role::Worker => &self.worker_secret,
        }
    }

    pub fn access(&self, role: Role, address: String) -> Access {
        Access { address, role, secret: self.secret(role).clone(), certificate: self.certificate.clone() }
    }

    pub fn tls(&self) -> tonic::transport::Identity {
        tonic::transport::Identity::from_pem(&self.certificate, self.key.reveal())
    }
}
