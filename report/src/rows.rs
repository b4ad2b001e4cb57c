//! The rows of a view, and what tells them apart.

use crate::words;
use analysis::Table;
use problems::Value;
use std::collections::HashMap;

/// The keys that follow from the solver unless a campaign varies them.
const LIMITS: [&str; 3] = ["cutoff", "timeout", "revision"];

/// The columns that qualify a column: the ends of its interval, and the flag that makes it a lower bound.
pub fn companions(column: &str) -> [String; 3] {
    let stem = if column == "p_soluble" { "p" } else { column };
    let flagged = if ["cost_mean", "cost_sd", "cost_max", "cost_at_peak", "seconds_mean"].contains(&column) {
        "cost"
    } else {
        column
    };
    [format!("{stem}_low"), format!("{stem}_high"), format!("{flagged}_is_lower_bound")]
}

/// One row, read by column name.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    values: &'a [Value],
}

impl<'a> Row<'a> {
    pub fn get(self, column: &str) -> &'a Value {
        self.table.get(self.values, column)
    }

    pub fn number(self, column: &str) -> Option<f64> {
        self.get(column).number()
    }

    /// The 95% interval of a column.
    pub fn interval(self, column: &str) -> Option<(f64, f64)> {
        let [low, high, _] = companions(column);
        self.number(&low).zip(self.number(&high))
    }

    /// Whether a column holds only a lower bound, because a limit cut runs short.
    pub fn is_bound(self, column: &str) -> bool {
        let [.., flag] = companions(column);
        *self.get(&flag) == Value::Bool(true)
    }

    /// A column's value for a reader.
    pub fn shown(self, column: &str) -> String {
        if column == "pid" {
            // A name, not an amount: no commas.
            return self.get(column).to_string();
        }
        let is_bound = self.is_bound(column) && !self.get(column).is_null();
        format!("{}{}", if is_bound { "≥" } else { "" }, words::cell(self.get(column)))
    }

    /// The value of a key. A solver's spec loses the parameters that have columns of their own, so that the points
    /// of a curve along `noise` have one solver.
    pub fn key(self, column: &str) -> Value {
        let value = self.get(column);
        match value.text().filter(|_| column == "solver").and_then(|spec| spec.split_once(':')) {
            None => value.clone(),
            Some((name, parameters)) => {
                let has_column = |key: &str| {
                    self.table
                        .solver_axes()
                        .any(|axis| axis.trim_start_matches("solver_") == key && !self.get(axis).is_null())
                };
                let kept: Vec<_> =
                    parameters.split(',').filter(|pair| !pair.split('=').next().is_some_and(has_column)).collect();
                if kept.is_empty() { name.into() } else { format!("{name}:{}", kept.join(",")).into() }
            }
        }
    }

    /// The values of `keys` in words, such as `pos=10, neg=20, exact`.
    pub fn label(self, keys: &[&str]) -> String {
        let part = |&key: &&str| match self.key(key) {
            Value::Null => None,
            _ if key == "by" => None,
            value if ["family", "file", "solver"].contains(&key) => Some(value.to_string()),
            value => Some(format!("{key}={value}")),
        };
        keys.iter().filter_map(part).collect::<Vec<_>>().join(", ")
    }

    /// Whether this row, of a view that sums up many rows, is about `other`: it has no key that says otherwise.
    pub fn covers(self, other: Row<'_>) -> bool {
        let is_free = |key| self.get("along").text() == Some(key) || other.table.column(key).is_none();
        let agrees = |key| is_free(key) || self.key(key) == other.key(key);
        self.table.keys().all(agrees)
    }
}

/// The leading columns of a view, which say what a row is about.
trait Keys {
    fn keys(&self) -> impl Iterator<Item = &str>;

    fn solver_axes(&self) -> impl Iterator<Item = &str> {
        self.keys().skip_while(|&key| key != "solver").skip(1).filter(|key| !LIMITS.contains(key))
    }
}

impl Keys for Table {
    fn keys(&self) -> impl Iterator<Item = &str> {
        let last = ["instance", "revision", "solver"].into_iter().find_map(|key| self.column(key));
        self.columns[..last.map_or(0, |last| last + 1)].iter().map(String::as_str)
    }
}

/// Some rows of one table, in its order.
#[derive(Clone)]
pub struct Rows<'a> {
    table: &'a Table,
    rows: Vec<&'a [Value]>,
}

impl<'a> Rows<'a> {
    pub fn of(table: &'a Table) -> Self {
        Self { table, rows: table.rows.iter().map(Vec::as_slice).collect() }
    }

    /// The rows of all `parts`, which come from the table of `self`.
    pub fn joined<'p>(&self, parts: impl IntoIterator<Item = &'p Self>) -> Self
    where
        'a: 'p,
    {
        Self { table: self.table, rows: parts.into_iter().flat_map(|part| &part.rows).copied().collect() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'a>> + '_ {
        self.rows.iter().map(|&values| Row { table: self.table, values })
    }

    pub fn first(&self) -> Option<Row<'a>> {
        self.iter().next()
    }

    pub fn filter(&self, keep: impl Fn(Row<'a>) -> bool) -> Self {
        Self { table: self.table, rows: self.iter().filter(|&row| keep(row)).map(|row| row.values).collect() }
    }

    /// The numbers in a column.
    pub fn numbers(&self, column: &str) -> impl Iterator<Item = f64> + '_ {
        let place = self.table.column(column);
        self.rows.iter().filter_map(move |values| values[place?].number())
    }

    pub fn has(&self, column: &str) -> bool {
        self.numbers(column).next().is_some()
    }

    /// The columns of the `cells` view that hold the means of a solver's own measures.
    pub fn measures(&self) -> impl Iterator<Item = &'a str> {
        let columns = self.table.columns.iter().map(String::as_str);
        columns.skip_while(|&column| column != "par2").filter(|column| column.ends_with("_mean"))
    }

    /// The different numbers in a column, rising.
    pub fn distinct(&self, column: &str) -> Vec<f64> {
        let mut numbers: Vec<f64> = self.numbers(column).collect();
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        numbers
    }

    /// Whether a column has more than one number.
    pub fn changes(&self, column: &str) -> bool {
        let mut numbers = self.numbers(column);
        numbers.next().is_some_and(|first| numbers.any(|number| number != first))
    }

    /// The share that says most about how these runs end.
    pub fn share_column(&self) -> &'static str {
        if self.changes("p_soluble") { "p_soluble" } else { "success_rate" }
    }

    fn differs(&self, key: &str) -> bool {
        let (Some(first), Some(place)) = (self.first(), self.table.column(key)) else { return false };
        self.iter().any(|row| row.values[place] != first.values[place] && row.key(key) != first.key(key))
    }

    /// The keys that tell these rows apart, leaving out those in `except`.
    pub fn varying(&self, except: &[&str]) -> Vec<&'a str> {
        let (limits, mut keys): (Vec<_>, Vec<_>) = self
            .table
            .keys()
            .filter(|key| !except.contains(key) && self.differs(key))
            .partition(|key| LIMITS.contains(key));
        for limit in limits {
            if self.groups(&keys).iter().any(|group| group.differs(limit)) {
                keys.push(limit);
            }
        }
        keys
    }

    /// The keys that name a cell, as opposed to its solver.
    pub fn cell_keys(&self) -> Vec<&'a str> {
        self.table.keys().take_while(|&key| key != "solver").collect()
    }

    /// What all these rows have in common, in words.
    pub fn common(&self) -> String {
        let is_off = |key| self.first().is_some_and(|row| *row.get(key) == Value::Bool(false));
        let keys: Vec<_> =
            self.table.keys().filter(|key| !LIMITS.contains(key) && !self.differs(key) && !is_off(key)).collect();
        self.label(&keys)
    }

    /// The label of the first row.
    pub fn label(&self, keys: &[&str]) -> String {
        self.first().map(|row| row.label(keys)).unwrap_or_default()
    }

    /// The rows with equal values of `keys`, in the order of their first rows.
    pub fn groups(&self, keys: &[&str]) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for row in self.iter() {
            let key: Vec<Value> = keys.iter().map(|key| row.key(key)).collect();
            let place = *places.entry(key).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Self { table: self.table, rows: Vec::new() });
            }
            groups[place].rows.push(row.values);
        }
        groups
    }

    /// A table of these rows with those of `columns` that hold anything.
    pub fn select(&self, columns: &[&str]) -> Table {
        let mut places: Vec<usize> = Vec::new();
        for place in columns.iter().filter_map(|column| self.table.column(column)) {
            if !places.contains(&place) && self.rows.iter().any(|values| !values[place].is_null()) {
                places.push(place);
            }
        }
        let mut table = Table::new(places.iter().map(|&place| &self.table.columns[place]));
        table.rows =
            self.rows.iter().map(|values| places.iter().map(|&place| values[place].clone()).collect()).collect();
        table
    }

    /// As [`Self::select`], after the keys that tell the rows apart, and with each column's companions.
    pub fn project(&self, columns: &[&str]) -> Table {
        let keys = if self.len() == 1 { vec!["file", "solver"] } else { self.varying(&[]) };
        let full: Vec<_> =
            columns.iter().flat_map(|&column| [column.into()].into_iter().chain(companions(column))).collect();
        self.select(&keys.into_iter().chain(full.iter().map(String::as_str)).collect::<Vec<_>>())
    }
}
