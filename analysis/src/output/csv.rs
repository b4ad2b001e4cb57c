//! CSV that pandas, R and spreadsheets read with no options.

use super::{Encoder, push_scalar, spell_out};
use problems::Value;
use std::sync::Arc;

/// Shorter text is quicker to encode again than to remember.
const WORTH_REMEMBERING: usize = 12;

#[derive(Default)]
pub struct Csv {
    /// Each column's last long text, and that encoded. Keys such as a solver's spec repeat over millions of rows.
    recent: Vec<(Arc<str>, Vec<u8>)>,
}

impl Encoder for Csv {
    fn columns(&mut self, names: &[String], text: &mut Vec<u8>) {
        self.row(&names.iter().map(|name| name.as_str().into()).collect::<Vec<Value>>(), text);
    }

    fn row(&mut self, values: &[Value], text: &mut Vec<u8>) {
        let start = text.len();
        self.recent.resize_with(values.len(), Default::default);
        for (value, (recent, encoded)) in values.iter().zip(&mut self.recent) {
            match value {
                Value::Text(field) if field.len() >= WORTH_REMEMBERING => {
                    if !Arc::ptr_eq(field, recent) {
                        *recent = field.clone();
                        encoded.clear();
                        push_text(field, encoded);
                    }
                    text.extend_from_slice(encoded);
                }
                Value::Text(field) => push_text(field, text),
                Value::List(_) => push_text(&value.to_string(), text),
                _ => _ = push_scalar(value, text),
            }
            text.push(b',');
        }
        text.truncate(start.max(text.len().saturating_sub(1)));
        // Readers skip an empty line, and would lose the row.
        if text.len() == start {
            text.extend_from_slice(b"\"\"");
        }
        text.push(b'\n');
    }
}

#[inline]
fn push_text(field: &str, text: &mut Vec<u8>) {
    let ordinary = |byte: &u8| (b'-'..=b'z').contains(byte);
    if field.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) && field.as_bytes().iter().all(ordinary) {
        return text.extend_from_slice(field.as_bytes());
    }
    let shown = spell_out(field, |char| char.is_control() && !matches!(char, '\n' | '\t'));
    let guard = if looks_like_formula(&shown) { "'" } else { "" };
    if shown.contains([',', '"', '\n', '\t', ';']) {
        text.extend_from_slice(format!("\"{guard}{}\"", shown.replace('"', "\"\"")).as_bytes());
    } else {
        text.extend_from_slice(guard.as_bytes());
        text.extend_from_slice(shown.as_bytes());
    }
}

/// Whether a spreadsheet would run it. Signed numbers, models and cubes are data, and stay as they are.
fn looks_like_formula(field: &str) -> bool {
    let field = field.trim_start();
    match field.strip_prefix(['+', '-']) {
        Some(rest) => !rest.chars().all(|char| char.is_ascii_digit() || "-. ".contains(char)),
        None => field.starts_with(['=', '@']),
    }
}
