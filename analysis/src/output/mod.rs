//! Tables as text: aligned for people, CSV or JSON.

mod aligned;
mod csv;
mod json;

use crate::Sink;
use aligned::Aligned;
pub use aligned::rounded;
use problems::Value;
use std::borrow::Cow;
use std::io::{self, Write};

/// Text is handed to the operating system in pieces of about this size.
const BUFFER_BYTES: usize = 64 << 10;

/// How a result is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, for people.
    #[default]
    Table,
    /// CSV with a header.
    Csv,
    /// One JSON document.
    Json,
}

/// Turns a table into text, a row at a time.
trait Encoder: Send {
    fn columns(&mut self, names: &[String], text: &mut Vec<u8>);
    fn row(&mut self, values: &[Value], text: &mut Vec<u8>);
    fn finish(&mut self, _text: &mut Vec<u8>) {}
}

/// A [`Sink`] that prints. Its memory does not grow with the table, and `out` needs no buffer.
pub struct Writer<W> {
    out: W,
    encoder: Box<dyn Encoder>,
    text: Vec<u8>,
    notes: Vec<String>,
}

impl<W: Write> Writer<W> {
    /// Prints to `out`. A table for people is folded to the width of the terminal, if standard output is one.
    pub fn new(format: Format, out: W) -> Self {
        let encoder: Box<dyn Encoder> = match format {
            Format::Table => {
                let terminal = terminal_size::terminal_size_of(io::stdout());
                Box::new(Aligned::new(terminal.map(|(width, _)| width.0.into())))
            }
            Format::Csv => Box::new(csv::Csv::default()),
            Format::Json => Box::new(json::Json::default()),
        };
        Self { out, encoder, text: Vec::new(), notes: Vec::new() }
    }

    /// Ends the document, and returns the notes, which are no part of it.
    pub fn finish(mut self) -> io::Result<Vec<String>> {
        self.encoder.finish(&mut self.text);
        self.out.write_all(&self.text)?;
        self.out.flush()?;
        Ok(self.notes)
    }
}

impl<W: Write> Sink for Writer<W> {
    fn columns(&mut self, names: &[String]) -> io::Result<()> {
        self.encoder.columns(names, &mut self.text);
        Ok(())
    }

    fn row(&mut self, values: &[Value]) -> io::Result<()> {
        self.encoder.row(values, &mut self.text);
        if self.text.len() >= BUFFER_BYTES {
            self.out.write_all(&self.text)?;
            self.text.clear();
        }
        Ok(())
    }

    fn note(&mut self, text: String) {
        self.notes.push(printable(&text).into_owned());
    }
}

/// Prints one result: an object in JSON, one row in CSV, a line a field for people.
///
/// Outside JSON the members of an object become fields of their own, such as `winner_seed`.
pub fn write_record(format: Format, mut out: impl Write, fields: &[(&str, serde_json::Value)]) -> io::Result<()> {
    let mut text = Vec::new();
    let flat = || fields.iter().flat_map(|(name, value)| flatten(name, value)).unzip::<_, _, Vec<_>, Vec<_>>();
    match format {
        Format::Json => {
            json::push(&fields.iter().cloned().collect::<serde_json::Value>(), &mut text);
            text.push(b'\n');
        }
        Format::Csv => {
            let (names, values) = flat();
            let mut csv = csv::Csv::default();
            csv.columns(&names, &mut text);
            csv.row(&values, &mut text);
        }
        Format::Table => {
            let (names, values) = flat();
            aligned::record(&names, &values, &mut text);
        }
    }
    out.write_all(&text)?;
    out.flush()
}

fn flatten(name: &str, value: &serde_json::Value) -> Vec<(String, Value)> {
    match value.as_object() {
        Some(members) => members.iter().flat_map(|(key, member)| flatten(&format!("{name}_{key}"), member)).collect(),
        None => vec![(name.into(), plain(value))],
    }
}

/// An object within a list keeps its values alone, joined by colons.
fn plain(value: &serde_json::Value) -> Value {
    match value {
        serde_json::Value::Array(items) => items.iter().map(plain).collect(),
        serde_json::Value::Object(members) => {
            members.values().map(|member| plain(member).to_string()).collect::<Vec<_>>().join(":").into()
        }
        scalar => serde::Deserialize::deserialize(scalar).unwrap_or_default(),
    }
}

/// `text` with each control character spelled out, as in `\n` or `\u{1b}`, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    spell_out(text, char::is_control)
}

/// `text` as one word of a command that the user may copy.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| problems::text::quote(text), Into::into)
}

fn spell_out(text: &str, unsafe_char: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.chars().any(&unsafe_char) {
        return text.into();
    }
    text.chars().map(|char| if unsafe_char(char) { char.escape_default().to_string() } else { char.into() }).collect()
}

/// Appends a finite number or a flag, which CSV and JSON spell alike. False for any other value.
#[inline]
fn push_scalar(value: &Value, text: &mut Vec<u8>) -> bool {
    match *value {
        Value::Int(digit @ 0..=9) => text.push(b'0' + digit as u8),
        Value::Int(number) => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        Value::Float(number) if number.is_finite() => {
            text.extend_from_slice(zmij::Buffer::new().format_finite(number).as_bytes());
        }
        Value::Bool(flag) => text.extend_from_slice(if flag { b"true" } else { b"false" }),
        _ => return false,
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Table;
    use serde_json::json;

    fn printed(format: Format, columns: &[&str], rows: Vec<Vec<Value>>) -> String {
        let mut out = Vec::new();
        let mut writer = Writer::new(format, &mut out);
        Table { rows, ..Table::new(columns.iter().copied()) }.pour(&mut writer).unwrap();
        writer.finish().unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn csv_quotes_text_and_keeps_formulas_as_text() {
        let texts = ["=1+1", "@x", "-2+3", " =1", "a,\"b\"\nc", "-1", "--01"];
        let rows = texts.iter().map(|&text| vec![text.into(), Value::Null]).collect();
        let expected = "t,n\n'=1+1,\n'@x,\n'-2+3,\n' =1,\n\"a,\"\"b\"\"\nc\",\n-1,\n--01,\n";
        assert_eq!(printed(Format::Csv, &["t", "n"], rows), expected);
        assert_eq!(printed(Format::Csv, &["t"], vec![vec![Value::Null], vec![0.5.into()]]), "t\n\"\"\n0.5\n");
    }

    #[test]
    fn json_is_one_document_without_nan() {
        let row = vec![Value::Float(f64::NAN), "a\"\u{9b}".into(), [1, 2].into_iter().collect()];
        let text = printed(Format::Json, &["x", "t", "l"], vec![row.clone(), row]);
        let object = json!({"x": null, "t": "a\"\u{9b}", "l": [1, 2]});
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), json!([object, object]));
        assert_eq!(printed(Format::Json, &["x"], vec![]), "[]\n");
    }

    #[test]
    fn no_format_lets_a_control_character_out() {
        for format in [Format::Table, Format::Csv, Format::Json] {
            let mut text = printed(format, &["\x07"], vec![vec!["\x1b[2J\r\u{9b}\x7f".into()]]).into_bytes();
            write_record(format, &mut text, &[("name", json!(["\x1b\u{9b}"]))]).unwrap();
            assert!(!String::from_utf8(text).unwrap().chars().any(|char| char.is_control() && char != '\n'));
        }
    }

    #[test]
    fn a_record_is_flat_outside_json() {
        let mut out = Vec::new();
        let fields = [("cubes", json!(["1-0", "01-"])), ("winner", json!({"seed": "7"}))];
        write_record(Format::Csv, &mut out, &fields).unwrap();
        assert_eq!(out, b"cubes,winner_seed\n1-0 01-,7\n");
    }
}
