//! `phasesweep coordinator`.

use crate::cluster::StoreOption;
use crate::logging::Logging;
use anyhow::Context;
use coordinator::{Coordinator, Settings};
use problems::text::{parse_duration, quote};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::net::{SocketAddr, ToSocketAddrs};
use std::process::ExitCode;
use std::time::Duration;

/// Serves a store to workers and clients
///
/// Once it listens, `client.access` and `worker.access` are in the store's folder. Copy them to whoever needs them.
#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; 0.0.0.0:7420 lets other machines connect
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7420", value_parser = parse_address)]
    listen: SocketAddr,
    /// The name, or name and port, under which others reach this machine. It is remembered
    #[arg(long, value_name = "HOST", value_parser = parse_host)]
    advertise: Option<String>,
    /// Also answer gRPC health checks here, without TLS, for probes
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    health_listen: Option<SocketAddr>,
    /// Give a silent worker's runs to others after this long [default: 15s]
    #[arg(long, value_name = "DURATION", value_parser = parse_heartbeat)]
    heartbeat_timeout: Option<Duration>,
    /// Replace the certificate and both secrets. Every earlier access file stops working
    #[arg(long)]
    new_secrets: bool,
    #[command(flatten)]
    store: StoreOption,
    #[command(flatten)]
    logging: Logging,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.logging.start();
    // Each worker takes a file descriptor, and the usual soft limit is 1,024.
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });

    let Args { listen, advertise, health_listen, new_secrets, .. } = args;
    let heartbeat_timeout = args.heartbeat_timeout.unwrap_or(coordinator::HEARTBEAT_TIMEOUT);
    let settings = Settings { listen, advertise, health_listen, heartbeat_timeout, new_secrets };
    let store = args.store.path().display().to_string();
    let mut coordinator = Coordinator::serve(&args.store.create()?, &settings).context(store.clone())?;
    let interrupt = crate::interrupt::control()?;
    tracing::info!(address = coordinator.address(), store, "listening; the access files are in the store's folder");
    while !interrupt.is_cancelled() && !coordinator.has_stopped() {
        std::thread::sleep(Duration::from_millis(25));
    }
    coordinator.stop().context(store)?;
    tracing::info!("stopped");
    Ok(ExitCode::SUCCESS)
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| format!("{} is no address; write HOST:PORT, such as 0.0.0.0:7420", quote(text)))
}

fn parse_host(text: &str) -> Result<String, String> {
    let fits = !text.is_empty() && text.chars().all(|char| char.is_ascii_alphanumeric() || "-_.:[]".contains(char));
    if fits { Ok(text.into()) } else { Err(format!("{} is no host name or address", quote(text))) }
}

fn parse_heartbeat(text: &str) -> Result<Duration, String> {
    Some(parse_duration(text)?).filter(|timeout| timeout.as_secs() >= 1).ok_or("it must be at least 1s".into())
}
