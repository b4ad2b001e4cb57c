//! Views, computed from a snapshot and sent as text.

use super::pipe::Outflow;
use crate::store::Snapshot;
use analysis::Sink;
use analysis::output::{Format, Writer};
use analysis::views::{QueryError, Request};
use campaign::block::BlockWriter;
use campaign::{Results, Unreadable};
use problems::Value;
use proto::v1::{self, QueryChunk, QueryRequest};
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use tonic::Status;

/// More would only hide the first.
const MOST_DISAGREEMENTS: usize = 20;
const KEPT_FOR: Duration = Duration::from_secs(10);

fn unreadable(error: Unreadable) -> Status {
    Status::data_loss(error.0)
}

/// The results that were read last. A report asks for several views in a row.
#[derive(Clone, Default)]
pub struct Recent(Arc<Mutex<Option<Kept>>>);

struct Kept {
    snapshot: Snapshot,
    results: Arc<Results>,
    used: Instant,
}

impl Recent {
    pub fn results(&self, snapshot: Snapshot) -> Result<Arc<Results>, Status> {
        // Locked while they are read, so that views that are asked for together share one reading.
        let mut recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = recent.take().filter(|kept| kept.snapshot.is_like(&snapshot));
        let results = kept.map_or_else(|| snapshot.clone().results().map(Arc::new), |kept| Ok(kept.results));
        let results = results.map_err(unreadable)?;
        *recent = Some(Kept { snapshot, results: results.clone(), used: Instant::now() });
        Ok(results)
    }

    pub fn drop_if_stale(&self) {
        if let Ok(mut recent) = self.0.try_lock() {
            recent.take_if(|kept| kept.used.elapsed() > KEPT_FOR);
        }
    }
}

fn refusal(error: QueryError) -> Status {
    match error {
        QueryError::Invalid(why) => Status::invalid_argument(why),
        QueryError::Unreadable(error) => unreadable(error),
        QueryError::Sink(error) => error.into(),
    }
}

pub fn write(results: &Results, request: QueryRequest, out: &mut Outflow<QueryChunk>) -> Result<(), Status> {
    let format = match request.format() {
        v1::Format::Csv => Some(Format::Csv),
        v1::Format::Json => Some(Format::Json),
        v1::Format::Table => Some(Format::Table),
        v1::Format::Arrays => None,
    };
    let QueryRequest { view, filters, along, by, all_revisions, .. } = request;
    let request = Request { view, filters, along, by, all_revisions };
    let notes = match format {
        Some(format) => {
            let mut writer = Writer::new(format, &mut *out);
            analysis::views::query(results, &request, &mut writer).map_err(refusal)?;
            writer.finish()?
        }
        None => write_arrays(results, &request, &mut *out)?,
    };
    Ok(out.send(QueryChunk { text: Vec::new(), notes })?)
}

fn write_arrays(results: &Results, request: &Request, out: impl Write) -> Result<Vec<String>, Status> {
    let mut arrays = Arrays { out: BufWriter::new(out), notes: Vec::new() };
    analysis::views::query(results, request, &mut arrays).map_err(refusal)?;
    arrays.out.flush()?;
    Ok(arrays.notes)
}

/// A line of JSON for the column names, and one for each row.
struct Arrays<W> {
    out: W,
    notes: Vec<String>,
}

impl<W: Write> Sink for Arrays<W> {
    fn columns(&mut self, names: &[String]) -> io::Result<()> {
        self.row(&names.iter().map(|name| name.as_str().into()).collect::<Vec<_>>())
    }

    fn row(&mut self, values: &[Value]) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, values)?;
        self.out.write_all(b"\n")
    }

    fn note(&mut self, text: String) {
        self.notes.push(text);
    }
}

pub fn disagreements(recent: &Recent, snapshot: Snapshot) -> Result<Vec<String>, Status> {
    if matches!(&snapshot.definition.grids[..], [grid] if grid.variants.len() == 1 && grid.runs == 1) {
        return Ok(Vec::new());
    }
    let results = recent.results(snapshot)?;
    let found = analysis::disagreements(&results).map_err(unreadable)?;
    Ok(found.iter().take(MOST_DISAGREEMENTS).map(|it| it.describe(results.definition())).collect())
}

pub fn find_run(results: &Results, request: &v1::RunRequest) -> Result<v1::StoredRun, Status> {
    let (row, outcome) = analysis::views::pick_run(results, &request.filters).map_err(refusal)?;
    let mut block = BlockWriter::default();
    block.push(row, &outcome);
    Ok(v1::StoredRun { block: block.take() })
}
