//! Aligned columns for people.
//!
//! A table that is too wide loses its empty columns, says once above it what all its rows share, and on a terminal
//! goes on in further panels. One that is too long to hold is printed as it comes, with every column.

use super::{Encoder, printable};
use problems::Value;
use unicode_width::UnicodeWidthStr;

const MOST_ROWS_HELD: usize = 2000;
/// The width to aim for when there is no terminal to ask.
const USUAL_WIDTH: usize = 120;
const GAP: &str = "  ";
const MISSING: &str = "-";

pub struct Aligned {
    terminal_width: Option<usize>,
    columns: Vec<Column>,
    held: Vec<Vec<Value>>,
    streaming: bool,
}

/// A text as it is printed.
struct Shown {
    text: String,
    width: usize,
    /// The part of the width from a number's point on.
    fraction: usize,
}

impl Shown {
    fn of(value: &Value) -> Self {
        let text = show(value);
        let point = matches!(value, Value::Float(_)).then(|| text.bytes().position(|byte| b".e".contains(&byte)));
        let width = if text.is_ascii() { text.len() } else { text.width() };
        Self { width, fraction: point.flatten().map_or(0, |point| text.len() - point), text }
    }
}

struct Column {
    name: Shown,
    /// The widest text, or the widest part of a number before its point.
    whole: usize,
    /// The widest part of a number from its point on.
    fraction: usize,
    has_text: bool,
    /// The latest value. Most repeat from row to row.
    latest: Option<(Value, Shown)>,
}

impl Column {
    fn new(name: &str) -> Self {
        Self { name: Shown::of(&name.into()), whole: 0, fraction: 0, has_text: false, latest: None }
    }

    /// Makes `value` the latest, and the column wide enough for it.
    fn take(&mut self, value: &Value) {
        if self.latest.as_ref().is_none_or(|(latest, _)| latest != value) {
            let shown = Shown::of(value);
            self.whole = self.whole.max(shown.width - shown.fraction);
            self.fraction = self.fraction.max(shown.fraction);
            self.has_text |= !value.is_null() && value.number().is_none();
            self.latest = Some((value.clone(), shown));
        }
    }

    fn width(&self) -> usize {
        self.name.width.max(self.whole + self.fraction)
    }

    /// Text stands at the left. Numbers stand at the right, `trailing` spaces from the edge.
    fn push(&self, shown: &Shown, trailing: usize, text: &mut Vec<u8>) {
        let spare = self.width() - shown.width;
        let before = text.len() + if self.has_text { 0 } else { spare - trailing };
        text.resize(text.len() + shown.text.len() + spare + GAP.len(), b' ');
        text[before..][..shown.text.len()].copy_from_slice(shown.text.as_bytes());
    }

    fn push_value(&mut self, value: &Value, text: &mut Vec<u8>) {
        self.take(value);
        if let Some((_, shown)) = &self.latest {
            self.push(shown, self.fraction - shown.fraction, text);
        }
    }
}

impl Aligned {
    pub fn new(terminal_width: Option<usize>) -> Self {
        Self { terminal_width, columns: Vec::new(), held: Vec::new(), streaming: false }
    }

    fn all(&self) -> Vec<usize> {
        (0..self.columns.len()).collect()
    }

    fn width(&self, places: &[usize]) -> usize {
        places.iter().map(|&place| self.columns[place].width() + GAP.len()).sum::<usize>().saturating_sub(GAP.len())
    }

    fn print_row(&mut self, places: impl Iterator<Item = usize>, row: &[Value], text: &mut Vec<u8>) {
        places.for_each(|place| self.columns[place].push_value(&row[place], text));
        end_line(text);
    }

    fn print_panel(&mut self, places: &[usize], rows: &[Vec<Value>], text: &mut Vec<u8>) {
        places.iter().map(|&place| &self.columns[place]).for_each(|column| column.push(&column.name, 0, text));
        end_line(text);
        rows.iter().for_each(|row| self.print_row(places.iter().copied(), row, text));
    }

    fn print_folded(&mut self, rows: &[Vec<Value>], width: usize, text: &mut Vec<u8>) {
        let is_shared = |&place: &usize| rows.iter().all(|row| row[place] == rows[0][place]);
        let (shared, varying): (Vec<usize>, Vec<usize>) = self.all().into_iter().partition(is_shared);
        let known = shared.into_iter().filter(|&place| !rows[0][place].is_null());
        let mut line = String::new();
        for pair in known.map(|place| format!("{}={}{GAP}", self.columns[place].name.text, show(&rows[0][place]))) {
            if !line.is_empty() && line.width() + pair.width() > width {
                push_line(&std::mem::take(&mut line), text);
            }
            line += &pair;
        }
        if !line.is_empty() {
            push_line(&line, text);
            text.push(b'\n');
        }
        for (number, panel) in self.panels(&varying, rows).iter().enumerate() {
            text.extend((number > 0).then_some(b'\n'));
            self.print_panel(panel, rows, text);
        }
    }

    /// Splits columns into panels that fit the terminal. Each starts with the columns that tell the rows apart.
    fn panels(&self, places: &[usize], rows: &[Vec<Value>]) -> Vec<Vec<usize>> {
        let Some(width) = self.terminal_width else { return vec![places.to_vec()] };
        let tell_apart = |count: usize| {
            let keys = rows.iter().map(|row| places[..count].iter().map(|&place| &row[place]).collect::<Vec<_>>());
            keys.collect::<std::collections::HashSet<_>>().len() == rows.len()
        };
        let enough = |&count: &usize| tell_apart(count) || self.width(&places[..=count]) > width / 2;
        let (keys, rest) = places.split_at((0..places.len()).find(enough).unwrap_or(0));
        let mut panels = vec![keys.to_vec()];
        for &place in rest {
            let last = panels.last_mut().expect("there is a first panel");
            if last.len() > keys.len() && self.width(last) + GAP.len() + self.columns[place].width() > width {
                panels.push([keys, &[place]].concat());
            } else {
                last.push(place);
            }
        }
        panels
    }
}

impl Encoder for Aligned {
    fn columns(&mut self, names: &[String], _text: &mut Vec<u8>) {
        self.columns = names.iter().map(|name| Column::new(name)).collect();
    }

    fn row(&mut self, values: &[Value], text: &mut Vec<u8>) {
        if self.streaming {
            return self.print_row(0..values.len(), values, text);
        }
        self.columns.iter_mut().zip(values).for_each(|(column, value)| column.take(value));
        self.held.push(values.to_vec());
        if self.held.len() > MOST_ROWS_HELD {
            self.streaming = true;
            let rows = std::mem::take(&mut self.held);
            self.print_panel(&self.all(), &rows, text);
        }
    }

    fn finish(&mut self, text: &mut Vec<u8>) {
        if self.streaming || self.columns.is_empty() {
            return;
        }
        let (rows, width) = (std::mem::take(&mut self.held), self.terminal_width.unwrap_or(USUAL_WIDTH));
        if rows.is_empty() || self.width(&self.all()) <= width {
            self.print_panel(&self.all(), &rows, text);
        } else if rows.iter().all(|row| *row == rows[0]) {
            let names: Vec<String> = self.columns.iter().map(|column| column.name.text.clone()).collect();
            rows.iter().for_each(|row| record(&names, row, text));
        } else {
            self.print_folded(&rows, width, text);
        }
    }
}

/// A line for each field that has a value. The texts of a list get a line each.
pub fn record(names: &[String], values: &[Value], text: &mut Vec<u8>) {
    let known = || names.iter().zip(values).filter(|(_, value)| !value.is_null());
    let width = known().map(|(name, _)| printable(name).width()).max().unwrap_or(0);
    for (name, value) in known() {
        let lines = match value {
            Value::List(items) if items.iter().any(|item| item.text().is_some()) => items,
            _ => std::slice::from_ref(value),
        };
        for (number, line) in lines.iter().enumerate() {
            push_line(&format!("{:width$}{GAP}{}", printable(if number == 0 { name } else { "" }), show(line)), text);
        }
    }
}

fn push_line(line: &str, text: &mut Vec<u8>) {
    text.extend_from_slice(line.as_bytes());
    end_line(text);
}

fn end_line(text: &mut Vec<u8>) {
    while text.pop_if(|byte| *byte == b' ').is_some() {}
    text.push(b'\n');
}

fn show(value: &Value) -> String {
    match value {
        Value::Null => MISSING.into(),
        Value::Float(number) => rounded(*number),
        Value::List(items) => items.iter().map(show).collect::<Vec<_>>().join(" "),
        Value::Int(number) => itoa::Buffer::new().format(*number).into(),
        Value::Text(text) => printable(text).into(),
        other => other.to_string(),
    }
}

/// A number for people: four significant digits. One that is short as it is, such as 4.2575, keeps all its own.
pub fn rounded(number: f64) -> String {
    let size = number.abs();
    if !number.is_finite() {
        MISSING.into()
    } else if size != 0.0 && !(1e-4..1e12).contains(&size) {
        format!("{number:.2e}")
    } else if let shortest = number.to_string()
        && shortest.len() <= 7
    {
        shortest
    } else {
        format!("{number:.*}", (3.0 - size.log10().floor()).max(0.0) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(terminal_width: Option<usize>, names: &[&str], rows: &[Vec<Value>]) -> String {
        let (mut aligned, mut text) = (Aligned::new(terminal_width), Vec::new());
        aligned.columns(&names.iter().map(|&name| name.into()).collect::<Vec<_>>(), &mut text);
        rows.iter().for_each(|row| aligned.row(row, &mut text));
        aligned.finish(&mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn numbers_align_on_their_point() {
        let rows = [vec!["a".into(), (1.0 / 3.0).into()], vec!["漢字".into(), 12.5.into()], vec![Value::Null; 2]];
        assert_eq!(printed(None, &["t", "x"], &rows), "t           x\na      0.3333\n漢字  12.5\n-      -\n");
    }

    #[test]
    fn a_wide_table_is_folded_and_keeps_every_known_value() {
        let row = |vars: i32| vec!["dnf".into(), vars.into(), Value::Null, (vars * 2).into(), (vars * 3).into()];
        let text = printed(Some(20), &["family", "vars", "timeout", "cost_mean", "cost_max"], &[row(1), row(2)]);
        let panels =
            "vars  cost_mean\n   1          2\n   2          4\n\nvars  cost_max\n   1         3\n   2         6\n";
        assert_eq!(text, format!("family=dnf\n\n{panels}"));
    }

    #[test]
    fn a_long_table_is_printed_whole() {
        let rows: Vec<_> = (0..5000).map(|number| vec![Value::from(number * number)]).collect();
        let text = printed(Some(80), &["x"], &rows);
        assert_eq!((text.lines().count(), text.lines().last()), (5001, Some("24990001")));
    }
}
