//! The state of campaigns and workers, as tables and in words.

use super::Session;
use crate::output::{Output, say};
use analysis::Table;
use analysis::output::printable;
use anyhow::Context;
use problems::Value;
use problems::text::{counted, grouped, spoken_time};
use proto::v1::{self, CampaignStatus, Empty, State, StatusRequest};
use serde_json::json;

impl Session {
    pub fn status_of(&self, name: &str) -> anyhow::Result<CampaignStatus> {
        self.statuses(Some(name))?.pop().context("the coordinator sent no status")
    }

    fn statuses(&self, name: Option<&str>) -> anyhow::Result<Vec<CampaignStatus>> {
        let request = StatusRequest { name: name.map(String::from), wait_ms: 0 };
        self.call(async |mut client| Ok(client.status(request.clone()).await?.into_inner().campaigns))
    }

    /// The table that `status` prints.
    pub fn status(&self, name: Option<&str>) -> anyhow::Result<Table> {
        Ok(table(&self.statuses(name)?))
    }

    pub fn worker_statuses(&self) -> anyhow::Result<Vec<v1::WorkerStatus>> {
        self.call(async |mut client| Ok(client.list_workers(Empty {}).await?.into_inner().workers))
    }

    /// The table that `workers` prints.
    pub fn workers(&self) -> anyhow::Result<Table> {
        Ok(table_of(&self.worker_statuses()?, worker_fields))
    }
}

/// A row for each campaign.
pub fn table(statuses: &[CampaignStatus]) -> Table {
    table_of(statuses, status_fields)
}

/// The columns of `status`, with their values for one campaign.
fn status_fields(status: &CampaignStatus) -> [(&'static str, Value); 10] {
    [
        ("name", status.name.as_str().into()),
        ("state", status.state().word().into()),
        ("runs_done", status.runs_done.into()),
        ("runs_total", status.runs_total.into()),
        ("runs_failed", status.runs_failed.into()),
        ("runs_per_second", status.runs_per_second.into()),
        ("seconds_left", status.seconds_left.into()),
        ("kind", if status.is_race { "race" } else { "sweep" }.into()),
        ("priority", status.priority.into()),
        ("waiting", Some(status.waiting.as_str()).filter(|why| !why.is_empty()).into()),
    ]
}

fn worker_fields(worker: &v1::WorkerStatus) -> [(&'static str, Value); 9] {
    [
        ("host", worker.host.as_str().into()),
        ("pid", worker.pid.into()),
        ("threads", worker.threads.into()),
        ("busy_threads", worker.busy_threads.into()),
        ("code_path", worker.code_path.as_str().into()),
        ("version", worker.version.as_str().into()),
        ("running", Some(worker.campaigns.join(", ")).filter(|names| !names.is_empty()).into()),
        ("runs_done", worker.runs_done.into()),
        ("runs_per_second", worker.runs_per_second.into()),
    ]
}

fn table_of<T: Default, const N: usize>(items: &[T], fields: fn(&T) -> [(&'static str, Value); N]) -> Table {
    let rows = items.iter().map(|item| fields(item).map(|(_, value)| value).into()).collect();
    Table { rows, ..Table::new(fields(&T::default()).map(|(name, _)| name)) }
}

/// One campaign's status: a line for people, and else a record with the command's `extra` fields.
pub fn print_status(
    status: &CampaignStatus,
    output: Output,
    extra: &[(&str, serde_json::Value)],
) -> std::io::Result<()> {
    if output.is_for_people() {
        let (name, state) = (printable(&status.name), status.state().word());
        return say(format_args!("{name} is {state}: {}", progress(status)));
    }
    output.record(&[&status_fields(status).map(|(name, value)| (name, json!(value)))[..], extra].concat())
}

/// How far a campaign is, in a few words.
pub fn progress(status: &CampaignStatus) -> String {
    let mut parts = vec![match status.runs_total.filter(|&total| total != status.runs_done) {
        Some(total) => format!("{} of {} runs", grouped(status.runs_done), grouped(total)),
        None => counted(status.runs_done as usize, "run"),
    }];
    parts.extend((status.runs_failed > 0).then(|| format!("{} failed", grouped(status.runs_failed))));
    if !status.waiting.is_empty() {
        parts.push(format!("waiting: {}", printable(&status.waiting)));
    } else if let Some(rate) = status.runs_per_second.filter(|&rate| rate > 0.0) {
        parts.push(if rate < 10.0 {
            format!("{rate:.2} a second")
        } else {
            format!("{} a second", grouped(rate as u64))
        });
        parts.extend(status.seconds_left.map(|seconds| format!("{} left", spoken_time(seconds))));
    }
    parts.extend((status.state() == State::Paused).then(|| "held until `resume`".into()));
    parts.join(", ")
}
