//! Weka's attribute-relation file format, dense or sparse.

use super::{Column, Declared, MOST_COLUMNS, Table};
use crate::formats::{MOST_BYTES, ReadError};
use crate::text::{counted, quote, unknown};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

pub(super) fn recognizes(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('%'));
    lines.take(10).any(|line| after_keyword(line, "@relation").or(after_keyword(line, "@attribute")).is_some())
}

pub(super) fn read(file: &str, text: &str) -> Result<Table, ReadError> {
    let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('%'));
    let mut columns = Vec::new();
    for (line, number) in lines.by_ref().take_while(|(line, _)| after_keyword(line, "@data").is_none()) {
        let fault = |message| ReadError::at(file, number as usize, message);
        match after_keyword(line, "@attribute") {
            Some(_) if columns.len() == MOST_COLUMNS => {
                Err(format!("the limit is {}", counted(MOST_COLUMNS, "column")))
            }
            Some(declaration) => attribute(declaration).map(|column| columns.push(column)),
            None if columns.is_empty() => Ok(()),
            None => Err(format!("{} is neither `@attribute` nor `@data`", quote(line))),
        }
        .map_err(fault)?;
    }
    let listed = |column: &Column| match &column.declared {
        Declared::Categories(values) => values.iter().cloned().collect(),
        _ => FxHashSet::default(),
    };
    let allowed: Vec<FxHashSet<String>> = columns.iter().map(listed).collect();
    let mut table = Table::new(file, columns);
    refuse_long_expansion(&table, lines.clone().filter(|(line, _)| line.starts_with('{')).count())?;
    for (line, number) in lines.filter(|(line, _)| !line.trim_matches([',', ' ']).is_empty()) {
        append_row(line, &mut table.columns, &allowed).map_err(|why| ReadError::at(file, number as usize, why))?;
        table.lines.push(number);
    }
    Ok(table)
}

/// A few bytes of sparse rows stand for a cell in every column, so they are held to the limit of a dense file.
fn refuse_long_expansion(table: &Table, sparse_rows: usize) -> Result<(), ReadError> {
    let row_bytes: usize = table.columns.iter().map(|column| omitted(column).len() + 1).sum();
    if row_bytes.saturating_mul(sparse_rows) as u64 > MOST_BYTES {
        let (rows, columns) = (counted(sparse_rows, "sparse row"), counted(table.columns.len(), "attribute"));
        let limit = format!("the limit of {} GiB of text", MOST_BYTES >> 30);
        return Err(table.fault(format!("written out, {rows} of {columns} pass {limit}; keep fewer of either")));
    }
    Ok(())
}

fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    word.eq_ignore_ascii_case(keyword).then_some(rest)
}

fn attribute(mut declaration: &str) -> Result<Column, String> {
    let name = value(&mut declaration, &[' ', '\t', '{'])?;
    let kind = declaration.trim_start();
    let declared = match (
        kind.strip_prefix('{'),
        kind.split(|char: char| !char.is_alphabetic()).next().map(str::to_lowercase).as_deref(),
    ) {
        (Some(list), _) => Declared::Categories(values(list, '}')?.into_iter().map(Cow::into_owned).collect()),
        (None, Some("numeric" | "real" | "integer")) => Declared::Numbers,
        (None, Some("string" | "date")) => Declared::Categories(Vec::new()),
        _ => return Err(format!("the type {} is not supported; use numeric, string, date or {{a,b}}", quote(kind))),
    };
    Ok(Column::new(&name, declared))
}

fn append_row(line: &str, columns: &mut [Column], allowed: &[FxHashSet<String>]) -> Result<(), String> {
    // A brace after the values of a dense row holds its weight, which changes no rule.
    let cells = line.strip_prefix('{').map_or_else(|| values(line, '{'), |entries| sparse_row(entries, columns))?;
    if cells.len() != columns.len() {
        return Err(format!(
            "this row has {} for {}",
            counted(cells.len(), "value"),
            counted(columns.len(), "attribute")
        ));
    }
    for ((column, cell), allowed) in columns.iter_mut().zip(cells).zip(allowed) {
        if let Declared::Categories(values) = &column.declared
            && !(values.is_empty() || cell == "?" || allowed.contains(&*cell))
        {
            return Err(unknown(&format!("{} value", quote(&column.name)), &cell, values.iter().map(String::as_str)));
        }
        column.push(&cell);
    }
    Ok(())
}

/// What a sparse row leaves out is zero, or a category's first value.
fn omitted(column: &Column) -> &str {
    match &column.declared {
        Declared::Categories(values) if !values.is_empty() => &values[0],
        _ => "0",
    }
}

/// Reads `index value, …}`.
fn sparse_row<'a>(mut entries: &'a str, columns: &[Column]) -> Result<Vec<Cow<'a, str>>, String> {
    let cell = |column| match omitted(column) {
        "0" => Cow::Borrowed("0"),
        other => Cow::Owned(other.into()),
    };
    let mut cells: Vec<Cow<str>> = columns.iter().map(cell).collect();
    loop {
        entries = entries.trim_start_matches([',', ' ', '\t']);
        if entries.starts_with('}') {
            return Ok(cells);
        }
        let index = value(&mut entries, &[' ', '\t'])?;
        let cell = index.parse().ok().and_then(|index: usize| cells.get_mut(index));
        let misfit = || format!("{} is no attribute's index from 0; write {{index value, …}}", quote(&index));
        *cell.ok_or_else(misfit)? = value(&mut entries, &[',', '}'])?;
    }
}

/// The values between commas or tabs, up to `end` or a comment.
fn values(mut text: &str, end: char) -> Result<Vec<Cow<'_, str>>, String> {
    let mut values = Vec::new();
    loop {
        values.push(value(&mut text, &[',', '\t', '%', end])?);
        text = text.trim_start();
        text = text.strip_prefix(',').unwrap_or(text).trim_start();
        if text.is_empty() || text.starts_with([end, '%']) {
            return Ok(values);
        }
    }
}

/// Takes a quoted value from the front of `text`, or a bare one up to one of `stops`.
fn value<'a>(text: &mut &'a str, stops: &[char]) -> Result<Cow<'a, str>, String> {
    let rest = text.trim_start();
    let Some(mark) = rest.chars().next().filter(|char| ['\'', '"'].contains(char)) else {
        let (bare, after) = rest.split_at(rest.find(stops).unwrap_or(rest.len()));
        *text = after;
        return Ok(bare.trim_end().into());
    };
    let (mut value, mut chars) = (String::new(), rest[1..].chars());
    while let Some(char) = chars.next() {
        if char == mark {
            *text = chars.as_str();
            return Ok(value.trim().to_owned().into());
        }
        value.extend(if char == '\\' { chars.next() } else { Some(char) });
    }
    Err("a quotation mark opens here and never closes; close it or remove it".into())
}
