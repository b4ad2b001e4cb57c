//! The conditions of `--where`, and the sink that applies them.

use super::QueryError;
use crate::Sink;
use problems::Value;
use problems::text::{parse_duration, quote, unknown};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Longer signs come first, so that `<=` is not read as `<`.
const RELATIONS: [(&str, &[Ordering]); 7] = [
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// One `KEY=VALUE`, or another comparison.
#[derive(Debug)]
pub(super) struct Condition {
    /// In lower case.
    pub key: String,
    /// How a value may compare with the wanted one.
    accepted: &'static [Ordering],
    /// The spellings of the wanted value, if it is text.
    pub texts: Vec<String>,
    number: Option<f64>,
}

impl Condition {
    /// Reads a condition as users type it.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let (key, rest) = typed.split_at(typed.find(['=', '!', '<', '>']).unwrap_or(typed.len()));
        let (text, accepted) = (RELATIONS
            .iter()
            .find_map(|&(sign, accepted)| Some((rest.strip_prefix(sign)?, accepted))))
        .ok_or_else(|| format!("{} has no `=`; write KEY=VALUE, or compare with !=, <, <=, > or >=", quote(typed)))?;
        let (key, text) = (key.trim().to_lowercase(), text.trim());
        let is_time = key == "timeout" || key == "par2" || key.starts_with("seconds");
        let seconds = || parse_duration(text).ok().filter(|_| is_time).map(|duration| duration.as_secs_f64());
        let number = text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite()).or_else(seconds);
        let condition = Self { key, accepted, texts: vec![text.into()], number };
        if number.is_none() && !condition.is_for_equality() {
            return Err(format!("{} compares with {}, which is no number", quote(typed), quote(text)));
        }
        Ok(condition)
    }

    fn is_for_equality(&self) -> bool {
        self.accepted.contains(&Less) == self.accepted.contains(&Greater)
    }

    /// Whether `value` meets it.
    pub fn holds(&self, value: &Value) -> bool {
        let is_spelled = |word: &str| self.texts.iter().any(|text| text.eq_ignore_ascii_case(word));
        let is_equal = match value {
            Value::Int(_) | Value::Float(_) => {
                match value.number().zip(self.number).and_then(|(own, wanted)| own.partial_cmp(&wanted)) {
                    Some(ordering) => return self.accepted.contains(&ordering),
                    None => false,
                }
            }
            Value::Null => ["", "null", "none"].into_iter().any(is_spelled),
            // Two files may differ by case alone.
            Value::Text(text) if self.key == "file" => self.texts.iter().any(|wanted| **wanted == **text),
            Value::Text(text) => is_spelled(text),
            other => is_spelled(&other.to_string()),
        };
        self.is_for_equality() && is_equal == self.accepted.contains(&Equal)
    }
}

/// Conditions that have not found their column yet.
pub struct Filters(pub(super) Vec<Condition>);

impl Filters {
    /// Reads conditions as users type them.
    pub fn parse(typed: &[String]) -> Result<Self, String> {
        typed.iter().map(|typed| Condition::parse(typed)).collect::<Result<_, _>>().map(Self)
    }

    /// Whether a condition names `key`.
    pub fn mention(&self, key: &str) -> bool {
        self.0.iter().any(|condition| condition.key == key)
    }

    /// Takes out the conditions on `columns`.
    pub fn take(&mut self, columns: &[String]) -> RowTest {
        let mut choices = Vec::new();
        for (place, name) in columns.iter().enumerate() {
            let own = self.0.extract_if(.., |condition| condition.key == name.trim().to_lowercase());
            let (equalities, others): (Vec<_>, Vec<_>) = own.partition(|condition| condition.accepted == [Equal]);
            choices.extend(others.into_iter().map(|condition| (place, vec![condition])));
            choices.extend((!equalities.is_empty()).then_some((place, equalities)));
        }
        RowTest(choices)
    }

    /// Refuses a condition that is left over, and offers the `known` keys.
    pub fn refuse_rest<'a>(&self, known: impl IntoIterator<Item = &'a String>) -> Result<(), String> {
        let mut names: Vec<&str> = Vec::new();
        known.into_iter().for_each(|name| names.extend((!names.contains(&name.as_str())).then_some(name.as_str())));
        self.0.first().map_or(Ok(()), |condition| Err(unknown("`--where` key", &condition.key, names)))
    }
}

/// Conditions bound to columns. Several `=` on one column are alternatives; all else must hold together.
#[derive(Default)]
pub struct RowTest(Vec<(usize, Vec<Condition>)>);

impl RowTest {
    /// Whether every row passes.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the row passes whose value in each place `value` gives.
    #[inline]
    pub fn passes<V: std::borrow::Borrow<Value>>(&self, value: impl Fn(usize) -> V) -> bool {
        self.0.iter().all(|(place, choices)| choices.iter().any(|choice| choice.holds(value(*place).borrow())))
    }
}

/// Where a view writes. Rows that fail the conditions go no further, and each note is given once.
pub(super) struct Out<'a> {
    sink: &'a mut dyn Sink,
    filters: Filters,
    keys: &'a [String],
    test: RowTest,
    notes: Vec<String>,
    is_empty: bool,
}

impl<'a> Out<'a> {
    pub fn new(sink: &'a mut dyn Sink, filters: Filters, keys: &'a [String]) -> Self {
        Self { sink, filters, keys, test: RowTest::default(), notes: Vec::new(), is_empty: true }
    }

    /// Takes out the conditions on one column, for a view that applies them itself.
    pub fn take_conditions(&mut self, column: &str) -> RowTest {
        self.filters.take(&[column.into()])
    }

    pub fn columns(&mut self, names: &[String]) -> Result<(), QueryError> {
        self.test = self.filters.take(names);
        self.filters.refuse_rest(self.keys.iter().chain(names))?;
        Ok(self.sink.columns(names)?)
    }

    #[inline]
    pub fn row(&mut self, values: &[Value]) -> Result<(), QueryError> {
        if self.test.passes(|place| &values[place]) {
            self.is_empty = false;
            self.sink.row(values)?;
        }
        Ok(())
    }

    pub fn note(&mut self, text: impl AsRef<str>) {
        if !self.notes.iter().any(|given| given == text.as_ref()) {
            self.notes.push(text.as_ref().into());
            self.sink.note(text.as_ref().into());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }
}
