//! Which rows are positive.

use super::levels::{MISSING, categories};
use super::numbers::{any_number, is_missing, is_number};
use super::{Column, Table};
use crate::formats::ReadError;
use crate::text::{counted, grouped, quote};

/// Pairs of classes of which the first is evidently the positive one.
const EVIDENT: [[&str; 2]; 7] = [
    ["yes", "no"],
    ["true", "false"],
    ["positive", "negative"],
    ["1", "0"],
    // Spreadsheets translate their flags.
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
];
const MOST_LISTED: usize = 30;

pub(super) struct Classes {
    pub positive: String,
    pub negative: String,
    /// The other classes, if they are several.
    pub others: Vec<String>,
    /// Whether each row is positive; nothing if its class is missing.
    pub of_row: Vec<Option<bool>>,
}

/// Splits the rows by the column `target`: those of the `wanted` class, or of an evident one, against the rest.
pub(super) fn split(table: &Table, target: usize, wanted: Option<&str>) -> Result<Classes, ReadError> {
    let column = &table.columns[target];
    let (values, codes) = categories(column);
    let labels = labels(&values);
    let known: Vec<&str> = labels.iter().flatten().copied().collect();
    let refusal = |cause: String| table.fault(format!("{cause}; {}", choices(column, &values, &codes)));
    let positive = match wanted.map(str::trim) {
        Some(wanted) => {
            find(wanted, &values, &known).ok_or_else(|| refusal(format!("no row has the class {}", quote(wanted))))
        }
        None => evident(&known).ok_or_else(|| refusal("it is not evident which class is positive".into())),
    }?;
    let class = |(value, label): (&String, &Option<_>)| same(value, positive).then_some(true).or(label.map(|_| false));
    let classes: Vec<_> = values.iter().zip(&labels).map(class).collect();
    let others: Vec<&str> = known.iter().copied().filter(|value| !same(value, positive)).collect();
    let opposite = EVIDENT.iter().find(|[word, _]| same(word, positive)).map(|[_, opposite]| *opposite);
    let are_several = others.iter().any(|other| !same(other, others[0]));
    let negative = match (others.as_slice(), opposite) {
        ([first, ..], _) if !are_several => (*first).into(),
        ([], Some(opposite)) => opposite.into(),
        _ => format!("not {positive}"),
    };
    Ok(Classes {
        positive: positive.into(),
        negative,
        others: others.into_iter().filter(|_| are_several).map(String::from).collect(),
        of_row: codes.iter().map(|&code| classes[code as usize]).collect(),
    })
}

/// Each of a column's `values` that is a class. `NA` is none beside flags or numbers, but may be one beside names.
pub(crate) fn labels(values: &[String]) -> Vec<Option<&str>> {
    let is_gap = |value: &str| is_missing(value) && !["-", "none"].contains(&value.to_lowercase().as_str());
    let is_flag = |value: &str| is_number(value) || EVIDENT.as_flattened().iter().any(|word| same(word, value));
    let has_only_flags = values.iter().all(|value| is_gap(value) || is_flag(value));
    let is_label = |value: &&str| *value != MISSING && !(has_only_flags && is_gap(value));
    values.iter().map(|value| Some(value.as_str()).filter(is_label)).collect()
}

/// Whether two cells name one class. Single letters of different case may well be two, and some UCI files end their
/// rows in a full stop.
pub(crate) fn same(a: &str, b: &str) -> bool {
    let (a, b) = (a.strip_suffix('.').unwrap_or(a), b.strip_suffix('.').unwrap_or(b));
    a == b
        || a.chars().nth(1).is_some() && a.to_lowercase() == b.to_lowercase()
        || any_number(a).is_some_and(|number| any_number(b) == Some(number))
}

fn find<'a>(wanted: &'a str, values: &'a [String], known: &[&str]) -> Option<&'a str> {
    let by = |test: fn(&str, &str) -> bool| values.iter().map(String::as_str).find(|value| test(value, wanted));
    let absent = (known.len() == 1 && evident(known).is_some_and(|evident| same(evident, wanted))).then_some(wanted);
    by(str::eq).or_else(|| by(same)).or_else(|| by(str::eq_ignore_ascii_case)).or(absent)
}

fn evident<'a>(known: &[&'a str]) -> Option<&'a str> {
    let present = |word: &str| known.iter().copied().find(|value| same(value, word));
    let two_valued = |one: &str| {
        let mut others = known.iter().filter(|value| !same(value, one));
        others.next().is_none_or(|first| others.all(|other| same(other, first)))
    };
    let mut found = EVIDENT.iter().filter_map(|&[word, opposite]| match present(word) {
        // Among 0, 1 and 2 nothing sets 1 apart.
        Some(class) => (word != "1" || two_valued(class)).then_some(class),
        None => (!known.is_empty() && known.iter().all(|value| same(value, opposite))).then_some(word),
    });
    found.next().filter(|_| found.next().is_none())
}

/// Lists the classes with their sizes, and says how to choose.
fn choices(column: &Column, values: &[String], codes: &[u32]) -> String {
    let mut sizes = vec![0; values.len()];
    codes.iter().for_each(|&code| sizes[code as usize] += 1);
    let listed = values.iter().zip(sizes).map(|(value, size)| format!("{} ({})", quote(value), grouped(size)));
    format!(
        "column {} has {}: {}{}\nchoose one with `--positive VALUE`, or another column with `--target COLUMN`",
        quote(&column.name),
        counted(values.len(), "value"),
        listed.take(MOST_LISTED).collect::<Vec<_>>().join(", "),
        if values.len() > MOST_LISTED { ", …" } else { "" }
    )
}
