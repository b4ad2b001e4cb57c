//! Results on standard output, notes on standard error.

use analysis::Table;
use analysis::output::{Format, Writer, write_record};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::io::{self, Write};

#[derive(clap::Args, Clone, Copy)]
pub struct Output {
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = format_parser())]
    pub format: Format,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["table", "csv", "json"]).map(|name| match name.to_lowercase().as_str() {
        "csv" => Format::Csv,
        "json" => Format::Json,
        _ => Format::Table,
    })
}

impl Output {
    pub fn is_for_people(self) -> bool {
        self.format == Format::Table
    }

    pub fn table(self, table: &Table) -> io::Result<()> {
        let mut writer = Writer::new(self.format, io::stdout().lock());
        table.pour(&mut writer)?;
        print_notes(&writer.finish()?);
        Ok(())
    }

    pub fn record(self, fields: &[(&str, serde_json::Value)]) -> io::Result<()> {
        write_record(self.format, io::stdout().lock(), fields)
    }
}

/// Prints a line of the result. Unlike `println!`, it does not panic on a closed pipe.
pub fn say(text: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

pub fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| eprintln!("note: {note}"));
}

/// Whether the error only says that the reader of standard output, such as `head`, has had enough.
pub fn reader_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
