//! An array of flat objects, one a line.

use super::{Encoder, push_scalar};
use problems::Value;
use serde::Serialize;

#[derive(Default)]
pub struct Json {
    /// What precedes each column's value: a comma but for the first, its name and a colon.
    keys: Vec<Vec<u8>>,
    started: bool,
}

impl Encoder for Json {
    fn columns(&mut self, names: &[String], _text: &mut Vec<u8>) {
        let key = |(place, name)| {
            let mut key = if place == 0 { Vec::new() } else { vec![b','] };
            push(name, &mut key);
            key.push(b':');
            key
        };
        self.keys = names.iter().enumerate().map(key).collect();
    }

    fn row(&mut self, values: &[Value], text: &mut Vec<u8>) {
        text.extend_from_slice(if self.started { b",\n{" } else { b"[\n{" });
        self.started = true;
        for (key, value) in self.keys.iter().zip(values) {
            text.extend_from_slice(key);
            if !push_scalar(value, text) {
                push(value, text);
            }
        }
        text.push(b'}');
    }

    fn finish(&mut self, text: &mut Vec<u8>) {
        text.extend_from_slice(if self.started { b"\n]\n" } else { b"[]\n" });
    }
}

/// Appends a value as JSON. JSON itself lets the control characters from DEL on pass, so they are escaped here.
pub fn push(value: &impl Serialize, text: &mut Vec<u8>) {
    let start = text.len();
    serde_json::to_writer(&mut *text, value).expect("values are plain data");
    if text[start..].iter().any(|&byte| byte >= 0x7f) {
        let escape = |char: char| if char.is_control() { format!("\\u{:04x}", char as u32) } else { char.into() };
        let escaped: String = String::from_utf8_lossy(&text.split_off(start)).chars().map(escape).collect();
        text.extend_from_slice(escaped.as_bytes());
    }
}
