//! A coordinator under a thousand connections. They speak the workers' protocol, and sleep where workers would solve.

use crate::program::{ENDLESS, Program, until};
use campaign::Outcome;
use campaign::block::BlockWriter;
use proto::Connection;
use proto::access::{Access, Role};
use proto::v1::{Hello, Lease, Outcomes, Report, order, worker_message::Body};
use std::collections::VecDeque;
use std::time::Duration;
use tokio_stream::wrappers::ReceiverStream;

const WORKERS: usize = 1000;
/// A worker reports this often, and finishes a run at every other report.
const REPORT_INTERVAL: Duration = Duration::from_millis(500);
const MEASURED: Duration = Duration::from_secs(10);

pub fn measure(program: &Program) -> anyhow::Result<()> {
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit { current: files.maximum, ..files },
    )?;
    let (coordinator, _) = program.cluster(0)?;
    program.write("slow.toml", ENDLESS)?;
    program.output("submit slow.toml")?;
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    for _ in 0..WORKERS {
        let access = program.access(Role::Worker)?;
        // As real workers do, it tries again if it is turned away in the rush.
        runtime.spawn(async move {
            while pretend_to_work(access.clone()).await.is_err() {
                tokio::time::sleep(REPORT_INTERVAL).await;
            }
        });
        std::thread::sleep(Duration::from_millis(2));
    }
    until(|| program.output("workers --format csv").is_ok_and(|rows| rows.lines().count() > WORKERS));
    let cpu_before = coordinator.cpu_seconds();
    std::thread::sleep(MEASURED);
    let cores = (coordinator.cpu_seconds() - cpu_before) / MEASURED.as_secs_f64();
    let status: serde_json::Value = serde_json::from_str(&program.output("status slow --format json")?)?;
    let (rate, memory) =
        (status[0]["runs_per_second"].as_f64().unwrap_or(0.0), coordinator.peak_mib().unwrap_or(f64::NAN));
    println!("{WORKERS} workers, {rate:.0} runs a second: the coordinator takes {cores:.2} cores and {memory:.0} MiB");
    Ok(())
}

async fn pretend_to_work(access: Access) -> anyhow::Result<()> {
    let (reports, outgoing) = tokio::sync::mpsc::channel(8);
    let revisions = solvers::all().map(|solver| (solver.name.into(), solver.revision.into())).collect();
    reports.send(Body::Hello(Hello { threads: 1, revisions, ..Hello::default() }).into()).await?;
    let mut orders = Connection::open(&access).await?.workers().work(ReceiverStream::new(outgoing)).await?.into_inner();
    let (mut leases, mut beats, mut sequence) = (VecDeque::new(), tokio::time::interval(REPORT_INTERVAL), 0);
    loop {
        tokio::select! {
            order = orders.message() => {
                if let Some(order::Body::Lease(lease)) = order?.ok_or(anyhow::anyhow!("dropped"))?.body {
                    leases.push_back(lease);
                }
            }
            _ = beats.tick() => {
                sequence += 1;
                let finished = leases.pop_front_if(|_| sequence % 2 == 0).map(|lease| finish(&lease, sequence));
                reports.send(Body::Report(Report { ready: sequence == 1, ..finished.unwrap_or_default() }).into()).await?;
            }
        }
    }
}

/// The report of a lease whose first run took a second.
fn finish(lease: &Lease, sequence: u64) -> Report {
    let (piece, mut blocks) = (&lease.pieces[0], BlockWriter::default());
    blocks.push(
        piece.row(),
        &Outcome { nanos: 1_000_000_000, ..Outcome::new(piece.span().start, solvers::Status::Unknown, 1) },
    );
    let outcomes = vec![Outcomes { campaign: lease.campaign, blocks: blocks.take().into(), answer: None }];
    Report { sequence, outcomes, ended: vec![lease.id], ..Report::default() }
}
