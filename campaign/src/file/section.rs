//! One table of a campaign file, with the place of each key for errors.

use problems::text::{quote, unknown};
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub type Node<'a> = Spanned<DeValue<'a>>;

/// An error at a range of bytes.
#[derive(Debug)]
pub struct Fault {
    span: Range<usize>,
    message: String,
}

impl Fault {
    pub fn at(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    /// The message, then the line with a mark under the fault.
    pub fn render(&self, file: &str, text: &str) -> String {
        const CONTEXT: usize = 60;
        let (before, after) = text.split_at(text.floor_char_boundary(self.span.start));
        let number = before.matches('\n').count() + 1;
        let printable = |char: char| if char.is_control() { ' ' } else { char };
        let left: Vec<char> = before.chars().rev().take_while(|&char| char != '\n').take(CONTEXT).collect();
        let right: String = after.chars().take_while(|&char| char != '\n').take(CONTEXT).map(printable).collect();
        let marks = "^".repeat(self.span.len().min(right.chars().count()).max(1));
        let (indent, left): (_, String) = (" ".repeat(left.len()), left.into_iter().rev().map(printable).collect());
        let message = self.message.trim_end();
        format!("{file}:{number}: {message}\n{number:>5} | {left}{}\n      | {indent}{marks}", right.trim_end())
    }
}

/// A table whose keys may be in any letter case.
pub struct Section<'a> {
    entries: Vec<(String, Range<usize>, &'a Node<'a>)>,
    span: Range<usize>,
}

impl<'a> Section<'a> {
    pub fn new(table: &'a DeTable<'a>, span: Range<usize>) -> Result<Self, Fault> {
        let entries = table.iter().map(|(key, node)| (key.get_ref().to_lowercase(), key.span(), node));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by(|a, b| (&a.0, a.1.start).cmp(&(&b.0, b.1.start)));
        if let Some([_, (key, span, _)]) = entries.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(Fault::at(span.clone(), format!("{} is given twice; keep one", quote(key))));
        }
        entries.sort_by_key(|entry| entry.1.start);
        Ok(Self { entries, span })
    }

    /// Refuses any key but the `known` ones.
    pub fn allow<'k>(&self, what: &str, known: impl IntoIterator<Item = &'k str>) -> Result<(), Fault> {
        let known: Vec<&str> = known.into_iter().collect();
        match self.entries.iter().find(|(key, ..)| !known.contains(&key.as_str())) {
            Some((key, span, _)) => Err(Fault::at(span.clone(), unknown(what, key, known))),
            None => Ok(()),
        }
    }

    pub fn get(&self, key: &str) -> Option<&'a Node<'a>> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.2)
    }

    /// An error at the value of `key`, or at the section's start if it has none.
    pub fn fault(&self, key: &str, message: impl Into<String>) -> Fault {
        Fault::at(self.get(key).map_or(self.span.clone(), Spanned::span), message)
    }

    /// The single value of `key`.
    pub fn scalar<T>(&self, key: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, Fault> {
        self.get(key).map(|node| parse_scalar(key, node, &parse)).transpose()
    }

    /// The nodes under `key`, which holds one or a list.
    pub fn items(&self, key: &str) -> Result<Option<&'a [Node<'a>]>, Fault> {
        match self.get(key).map(items) {
            Some([]) => Err(self.fault(key, format!("`{key}` is an empty list; give it a value"))),
            items => Ok(items),
        }
    }

    /// The values of `key`, which holds one or a list.
    pub fn list<T>(&self, key: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<Vec<T>>, Fault> {
        self.items(key)?.map(|items| items.iter().map(|item| parse_scalar(key, item, &parse)).collect()).transpose()
    }

    /// The tables under `key`, written as `[[key]]` or as `[key]`.
    pub fn sections(&self, key: &str) -> Result<Vec<Self>, Fault> {
        let section = |node: &'a Node<'a>| match node.get_ref() {
            DeValue::Table(table) => Self::new(table, node.span()),
            _ => Err(Fault::at(node.span(), format!("`{key}` is a table; start one with a line [[{key}]]"))),
        };
        self.get(key).map_or(&[][..], items).iter().map(section).collect()
    }
}

/// The items of a list, or the one value that stands for a list.
pub fn items<'a>(node: &'a Node<'a>) -> &'a [Node<'a>] {
    if let DeValue::Array(items) = node.get_ref() { items } else { std::slice::from_ref(node) }
}

/// Reads a number, flag or string through its text, so that `10`, `"10"` and `1e1` are the same count.
pub fn parse_scalar<T>(key: &str, node: &Node, parse: impl Fn(&str) -> Result<T, String>) -> Result<T, Fault> {
    let parsed = match node.get_ref() {
        DeValue::String(text) => parse(text),
        DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => parse(&number.to_string()),
            Err(_) => parse(number.as_str()),
        },
        DeValue::Float(number) => parse(number.as_str()),
        DeValue::Boolean(flag) => parse(&flag.to_string()),
        DeValue::Datetime(date) => parse(&date.to_string()),
        DeValue::Array(_) | DeValue::Table(_) => Err(format!("`{key}` takes a single value here")),
    };
    parsed.map_err(|message| Fault::at(node.span(), message))
}
