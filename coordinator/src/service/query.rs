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
use tonic::Status;

/// More would only hide the first.
const MOST_DISAGREEMENTS: usize = 20;

fn unreadable(error: Unreadable) -> Status {
    Status::data_loss(error.0)
}

fn refusal(error: QueryError) -> Status {
    match error {
        QueryError::Invalid(why) => Status::invalid_argument(why),
        QueryError::Unreadable(error) => unreadable(error),
        QueryError::Sink(error) => error.into(),
    }
}

pub fn write(snapshot: Snapshot, request: QueryRequest, out: &mut Outflow<QueryChunk>) -> Result<(), Status> {
    let format = match request.format() {
        v1::Format::Csv => Some(Format::Csv),
        v1::Format::Json => Some(Format::Json),
        v1::Format::Table => Some(Format::Table),
        v1::Format::Arrays => None,
    };
    let QueryRequest { view, filters, along, by, all_revisions, .. } = request;
    let (request, results) =
        (Request { view, filters, along, by, all_revisions }, snapshot.results().map_err(unreadable)?);
    let notes = match format {
        Some(format) => {
            let mut writer = Writer::new(format, &mut *out);
            analysis::views::query(&results, &request, &mut writer).map_err(refusal)?;
            writer.finish()?
        }
        None => write_arrays(&results, &request, &mut *out)?,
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

pub fn disagreements(snapshot: Snapshot) -> Result<Vec<String>, Status> {
    if matches!(&snapshot.definition.grids[..], [grid] if grid.variants.len() == 1 && grid.runs == 1) {
        return Ok(Vec::new());
    }
    let results = snapshot.results().map_err(unreadable)?;
    let found = analysis::disagreements(&results).map_err(unreadable)?;
    Ok(found.iter().take(MOST_DISAGREEMENTS).map(|it| it.describe(results.definition())).collect())
}

pub fn find_run(snapshot: Snapshot, request: &v1::RunRequest) -> Result<v1::StoredRun, Status> {
    let results = snapshot.results().map_err(unreadable)?;
    let (row, outcome) = analysis::views::pick_run(&results, &request.filters).map_err(refusal)?;
    let mut block = BlockWriter::default();
    block.push(row, &outcome);
    Ok(v1::StoredRun { block: block.take() })
}
