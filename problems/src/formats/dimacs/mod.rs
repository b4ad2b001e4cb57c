//! DIMACS CNF formulas and graphs.

mod cnf;
mod graph;

pub use cnf::write_cnf;
pub use graph::Graph;

use super::{Loaded, ReadError};
use crate::Instance;
use crate::reductions::coloring;
use crate::text::{counted, grouped, quote};

const GRAPH_FORMATS: [&str; 5] = ["edge", "edges", "col", "clq", "graph"];
/// Related formats, which are refused by name so that they are not taken for tables.
const OTHER_FORMATS: [&str; 6] = ["wcnf", "sat", "sp", "max", "td", "tw"];

/// Whether `text` starts as a DIMACS file does.
pub fn recognizes(text: &[u8]) -> bool {
    // A `p` line below a stray title still counts, so that the error can name the title.
    const LINES_TRIED: usize = 20;
    let is_header = |line: Line| {
        let known = |format| GRAPH_FORMATS.iter().chain(&OTHER_FORMATS).chain(&["cnf"]).any(|name| is(format, name));
        matches!(line.words().take(2).collect::<Vec<_>>()[..], [p, format] if is(p, "p") && known(format))
    };
    lines(text).take(LINES_TRIED).any(is_header) || is_bare_graph(text)
}

/// Reads a formula or a graph from decompressed UTF-8 `text`.
pub fn parse(file: &str, text: &[u8]) -> Result<Loaded, ReadError> {
    let mut notes = Vec::new();
    let located = |fault: Fault| ReadError {
        file: file.into(),
        line: Some(line_number(text, fault.offset)),
        message: fault.message,
    };
    let (instance, graph) = read(text, &mut notes).map_err(located)?;
    Ok(Loaded { instance, graph, origin: None, notes })
}

fn read(text: &[u8], notes: &mut Vec<String>) -> Result<(Instance, Option<Graph>), Fault> {
    let header = if is_bare_graph(text) { None } else { Some(Header::read(text)?) };
    if let Some(header) = header.filter(|header| header.is_cnf) {
        return Ok((Instance::Cnf(cnf::read(text, header)?), None));
    }
    let graph = graph::read(text, header, notes)?;
    let examples = coloring::reduce(&graph).map_err(|why| Fault::at(header.map_or(0, |header| header.start), why))?;
    Ok((Instance::Examples(examples), Some(graph)))
}

/// Some public copies of graphs have lost their `p` line.
fn is_bare_graph(text: &[u8]) -> bool {
    lines(text).next().is_some() && lines(text).all(|line| graph::Edge::read(line).is_some())
}

/// What is wrong, and at which byte. Lines are counted only when there is something to report.
struct Fault {
    offset: usize,
    message: String,
}

impl Fault {
    fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}

fn line_number(text: &[u8], offset: usize) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text[..offset]);
    1 + ends.filter(|&end| !text[end..].starts_with(b"\r\n")).count()
}

/// The `p` line.
#[derive(Clone, Copy)]
struct Header {
    is_cnf: bool,
    /// Variables or vertices.
    size: u64,
    /// Clauses or edges.
    items: u64,
    start: usize,
    end: usize,
}

impl Header {
    fn read(text: &[u8]) -> Result<Self, Fault> {
        const FORM: &str = "`p cnf VARIABLES CLAUSES` or `p edge VERTICES EDGES`";
        let line = lines(text).next().ok_or_else(|| Fault::at(0, format!("there is no {FORM} line; add one")))?;
        let words: Vec<_> = line.words().take(5).collect();
        let fault = |why: &str| line.fault(&format!("{why} {FORM}"));
        if !is(words[0], "p") {
            return Err(fault("is no comment, which starts with `c`, and no header, which reads"));
        }
        let [_, format, size, items, ref rest @ ..] = words[..] else {
            return Err(fault("lacks a count; write"));
        };
        let is_cnf = is(format, "cnf");
        if !is_cnf && !GRAPH_FORMATS.iter().any(|name| is(format, name)) {
            return Err(fault("declares a format that is not read here; give"));
        }
        // A graph's header may end in its chromatic number.
        match (number(size), number(items)) {
            (Some(size), Some(items)) if !is_cnf || rest.first().is_none_or(|word| is_comment(word[0])) => {
                Ok(Self { is_cnf, size, items, start: line.start, end: line.start + line.text.len() })
            }
            _ => Err(fault("is no valid header; write")),
        }
    }

    /// Says that the file holds `found` clauses or edges.
    fn miscount(self, found: usize, what: &str) -> Fault {
        let cut = if (found as u64) < self.items { "if the file is not cut short, " } else { "" };
        let (declared, found) = (counted(self.items as usize, what), grouped(found as u64));
        let message = format!("the `p` line declares {declared}, but the file holds {found}; {cut}correct it");
        Fault::at(self.start, message)
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    text: &'a [u8],
}

impl<'a> Line<'a> {
    fn words(self) -> impl Iterator<Item = &'a [u8]> {
        self.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    fn fault(self, why: &str) -> Fault {
        Fault::at(self.start, format!("{} {why}", quote_bytes(self.text.trim_ascii())))
    }
}

/// The lines that are neither empty nor comments.
fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    let all = memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        Line { start, text: &text[start..end] }
    });
    all.filter(|line| line.text.trim_ascii_start().first().is_some_and(|&first| !is_comment(first)))
}

fn is_comment(first: u8) -> bool {
    matches!(first, b'c' | b'C' | b'#')
}

fn is(word: &[u8], name: &str) -> bool {
    word.eq_ignore_ascii_case(name.as_bytes())
}

/// Reads digits. A number past every limit saturates.
fn number(word: &[u8]) -> Option<u64> {
    word.iter().try_fold(0u64, |value, digit| {
        digit.is_ascii_digit().then(|| value.saturating_mul(10).saturating_add(u64::from(digit - b'0')))
    })
}

fn quote_bytes(text: &[u8]) -> String {
    quote(&String::from_utf8_lossy(&text[..text.len().min(400)]))
}
