//! Remedies for the usual ways in which a file is no TOML.

use super::section::Fault;
use problems::text::{is_unseen, quote};

/// The parser's `error` in `text`, with a remedy if its line shows a usual slip.
pub fn explain(text: &str, error: &toml::de::Error) -> Fault {
    let span = error.span().unwrap_or(0..0);
    let start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let remedy = remedy(line).map(|remedy| format!("; {remedy}")).unwrap_or_default();
    Fault::at(span, format!("{}{remedy}", error.message().trim_end()))
}

fn remedy(line: &str) -> Option<String> {
    let line = line.split('#').next()?;
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let is_comma_in_number =
        |[before, comma, after]: &[u8; 3]| before.is_ascii_digit() && *comma == b',' && after.is_ascii_digit();
    if line.contains(['“', '”', '„', '‘', '’', '«', '»']) {
        Some("write straight quotation marks, \" or ', and not curly ones".into())
    } else if let Some(unseen) = line.chars().find(|&char| is_unseen(char)) {
        Some(format!("the line holds the unseen character {}, so type it again", quote(&unseen.to_string())))
    } else if value.contains('\\') {
        Some("write `/` in a path, not `\\`".into())
    } else if value.as_bytes().array_windows().any(is_comma_in_number) {
        Some("write numbers with a decimal point and no commas, as in 0.5 or 10_000".into())
    } else {
        None
    }
}
