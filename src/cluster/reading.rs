//! What commands read from a coordinator.

use super::Session;
use analysis::Table;
use analysis::output::Format;
use analysis::views::Request;
use anyhow::Context;
use campaign::Definition;
use problems::Value;
use proto::v1::{self, CampaignName, CampaignStatus, Empty, QueryRequest, StatusRequest};
use std::io::Write;
use tonic::Status;

/// What a campaign is.
pub struct Description {
    pub definition: Definition,
    /// The coordinator's version.
    pub version: String,
}

/// The columns of `status`, with their values for one campaign.
pub fn status_fields(status: &CampaignStatus) -> [(&'static str, Value); 10] {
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
        Ok(table_of(&self.statuses(name)?, status_fields))
    }

    pub fn worker_statuses(&self) -> anyhow::Result<Vec<v1::WorkerStatus>> {
        self.call(async |mut client| Ok(client.list_workers(Empty {}).await?.into_inner().workers))
    }

    /// The table that `workers` prints.
    pub fn workers(&self) -> anyhow::Result<Table> {
        Ok(table_of(&self.worker_statuses()?, worker_fields))
    }

    pub fn describe(&self, name: &str) -> anyhow::Result<Description> {
        let reply =
            self.call(async |mut client| client.describe(CampaignName { name: name.into() }).await)?.into_inner();
        let definition = Definition::from_json(&reply.definition).map_err(anyhow::Error::msg);
        let advice = || format!("this version cannot read the campaign; the coordinator has version {}", reply.version);
        Ok(Description { definition: definition.with_context(advice)?, version: reply.version })
    }

    /// A whole view.
    pub fn table(&self, name: &str, request: &Request) -> anyhow::Result<Table> {
        let mut text = Vec::new();
        let notes = self.query(name, request, v1::Format::Arrays, &mut text)?;
        let mut lines = serde_json::Deserializer::from_slice(&text).into_iter::<Vec<Value>>();
        let columns = lines.next().transpose()?.unwrap_or_default().iter().map(Value::to_string).collect();
        Ok(Table { columns, rows: lines.collect::<Result<_, _>>()?, notes })
    }

    /// Prints a view as it arrives, and returns its notes.
    pub fn print_view(
        &self,
        name: &str,
        request: &Request,
        format: Format,
        out: impl Write,
    ) -> anyhow::Result<Vec<String>> {
        let format = match format {
            Format::Table => v1::Format::Table,
            Format::Csv => v1::Format::Csv,
            Format::Json => v1::Format::Json,
        };
        self.query(name, request, format, out)
    }

    fn query(&self, name: &str, request: &Request, format: v1::Format, out: impl Write) -> anyhow::Result<Vec<String>> {
        let Request { view, filters, along, by, all_revisions } = request.clone();
        let request =
            QueryRequest { name: name.into(), view, filters, along, by, all_revisions, format: format.into() };
        let mut out = Resumable::new(out);
        self.call(async |mut client| {
            let (mut chunks, mut notes) = (client.query(request.clone()).await?.into_inner(), Vec::new());
            out.start_again();
            while let Some(chunk) = chunks.message().await? {
                notes.extend(chunk.notes);
                if let Err(error) = out.write(&chunk.text)? {
                    return Ok(Err(error.into()));
                }
            }
            out.check_end().map(|()| Ok(notes))
        })?
    }

    /// Writes a campaign's export.
    pub fn export(&self, name: &str, out: impl Write) -> anyhow::Result<()> {
        let mut out = Resumable::new(out);
        self.call(async |mut client| {
            let mut chunks = client.export(CampaignName { name: name.into() }).await?.into_inner();
            out.start_again();
            while let Some(chunk) = chunks.message().await? {
                if let Err(error) = out.write(&chunk.data)? {
                    return Ok(Err(error.into()));
                }
            }
            out.check_end().map(Ok)
        })?
    }
}

/// Writes a stream that may break and be sent again from its start, by passing over what is already written.
struct Resumable<W> {
    out: W,
    written: (usize, crc32fast::Hasher),
    received: (usize, crc32fast::Hasher),
}

impl<W: Write> Resumable<W> {
    fn new(out: W) -> Self {
        Self { out, written: Default::default(), received: Default::default() }
    }

    fn start_again(&mut self) {
        self.received = Default::default();
    }

    /// The inner error is that of the output, which no repetition would mend.
    fn write(&mut self, bytes: &[u8]) -> Result<std::io::Result<()>, Status> {
        let (old, new) = bytes.split_at(bytes.len().min(self.written.0 - self.received.0));
        self.received.0 += old.len();
        self.received.1.update(old);
        if !new.is_empty() {
            self.check_end()?;
            self.written.0 += new.len();
            self.written.1.update(new);
            self.received = self.written.clone();
        }
        Ok(self.out.write_all(new))
    }

    fn check_end(&self) -> Result<(), Status> {
        let [written, received] =
            [&self.written, &self.received].map(|(length, sum)| (*length, sum.clone().finalize()));
        let changed = "the connection broke and the campaign has changed since, so the output is incomplete; ask again";
        if written == received { Ok(()) } else { Err(Status::aborted(changed)) }
    }
}
