//! What commands read of one campaign: its definition, its views and its export.

use super::Session;
use analysis::output::{Format, Writer};
use analysis::views::Request;
use analysis::{Sink, Table};
use anyhow::Context;
use campaign::Definition;
use problems::Value;
use proto::v1::{self, CampaignName, QueryRequest};
use std::io::{self, Write};

/// What a campaign is.
pub struct Description {
    pub definition: Definition,
    /// The coordinator's version.
    pub version: String,
}

impl Session {
    pub fn describe(&self, name: &str) -> anyhow::Result<Description> {
        let reply =
            self.call(async |mut client| client.describe(CampaignName { name: name.into() }).await)?.into_inner();
        let definition = Definition::from_json(&reply.definition).map_err(anyhow::Error::msg);
        let advice = || format!("this version cannot read the campaign; the coordinator has version {}", reply.version);
        Ok(Description { definition: definition.with_context(advice)?, version: reply.version })
    }

    /// A whole view.
    pub fn table(&self, name: &str, request: &Request) -> anyhow::Result<Table> {
        let mut table = Table::default();
        self.pour_view(name, request, &mut table).map(|()| table)
    }

    /// Prints a view as it arrives, and returns its notes.
    pub fn print_view(
        &self,
        name: &str,
        request: &Request,
        format: Format,
        out: impl Write,
    ) -> anyhow::Result<Vec<String>> {
        match format {
            Format::Csv => self.query(name, request, v1::Format::Csv, out),
            Format::Json => self.query(name, request, v1::Format::Json, out),
            // It is laid out here, since the coordinator does not know the width of this terminal.
            Format::Table => {
                let mut writer = Writer::new(format, out);
                self.pour_view(name, request, &mut writer)?;
                Ok(writer.finish()?)
            }
        }
    }

    fn pour_view(&self, name: &str, request: &Request, sink: &mut dyn Sink) -> anyhow::Result<()> {
        let arrays = Arrays { sink, line: Vec::new(), has_columns: false };
        let notes = self.query(name, request, v1::Format::Arrays, arrays)?;
        notes.into_iter().for_each(|note| sink.note(note));
        Ok(())
    }

    fn query(&self, name: &str, request: &Request, format: v1::Format, out: impl Write) -> anyhow::Result<Vec<String>> {
        let Request { view, filters, along, by, all_revisions } = request.clone();
        let request =
            QueryRequest { name: name.into(), view, filters, along, by, all_revisions, format: format.into() };
        self.download(async |mut client| client.query(request.clone()).await, |chunk| (chunk.text, chunk.notes), out)
    }

    /// Writes a campaign's export.
    pub fn export(&self, name: &str, out: impl Write) -> anyhow::Result<()> {
        let request = CampaignName { name: name.into() };
        self.download(async |mut client| client.export(request.clone()).await, |chunk| (chunk.data, Vec::new()), out)?;
        Ok(())
    }
}

/// Reads a view that comes as lines of JSON: an array of the column names, and then one for each row.
struct Arrays<'a> {
    sink: &'a mut dyn Sink,
    /// The line so far.
    line: Vec<u8>,
    has_columns: bool,
}

impl Arrays<'_> {
    fn end_line(&mut self) -> io::Result<()> {
        if self.has_columns {
            self.sink.row(&serde_json::from_slice::<Vec<Value>>(&self.line)?)?;
        } else {
            self.sink.columns(&serde_json::from_slice::<Vec<String>>(&self.line)?)?;
            self.has_columns = true;
        }
        self.line.clear();
        Ok(())
    }
}

impl Write for Arrays<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(part);
            if part.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
