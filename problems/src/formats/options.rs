//! The choices that a file's content leaves open.

use crate::Value;
use serde::{Deserialize, Deserializer, Serialize};
use std::str::FromStr;

/// How to read a file. A campaign's `files` problem takes the same keys.
///
/// A column or an output is given by its name, or by its number from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The column to explain; by default the last.
    #[serde(deserialize_with = "word", skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The class of the positive examples; by default an evident one, such as `yes`.
    #[serde(deserialize_with = "word", skip_serializing_if = "Option::is_none")]
    pub positive: Option<String>,
    /// Columns to leave out.
    #[serde(deserialize_with = "words", skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<String>,
    /// Columns whose values are categories, whatever they look like. `all` names every column.
    #[serde(deserialize_with = "words", skip_serializing_if = "Vec::is_empty")]
    pub categorical: Vec<String>,
    /// Columns that hold measurements, even if they look like row numbers.
    #[serde(deserialize_with = "words", skip_serializing_if = "Vec::is_empty")]
    pub numeric: Vec<String>,
    /// The first row names the columns.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub header: bool,
    /// The first row is data.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_header: bool,
    /// What separates the cells: one character, `tab` or `space`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<String>,
    /// The decimal mark of the numbers; by default the one that they show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<Decimal>,
    /// Reads the UCI king-rook-king table as the thesis does, with the wins in this many moves as positives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chess: Option<u8>,
    /// The output of a PLA file that has several.
    #[serde(deserialize_with = "word", skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// What to do about equal rows of both classes. By default a table refuses them and a PLA file keeps them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflicts: Option<Conflicts>,
}

impl ReadOptions {
    /// Every key.
    pub const KEYS: [&str; 12] = [
        "target",
        "positive",
        "ignore",
        "categorical",
        "numeric",
        "header",
        "no_header",
        "delimiter",
        "decimal",
        "chess",
        "output",
        "conflicts",
    ];

    /// The keys that are set.
    pub(super) fn given(&self) -> Vec<String> {
        let set = serde_json::to_value(self).expect("options are plain data");
        set.as_object().into_iter().flat_map(|set| set.keys().cloned()).collect()
    }
}

/// What to do about equal rows of both classes, which no formula can fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conflicts {
    /// Refuse the file, and name their lines.
    Error,
    /// Keep those of the commoner class; on a tie, the negatives.
    Majority,
    /// Leave them all out.
    Drop,
    /// Keep them all, so that the instance is insoluble.
    Keep,
}

impl FromStr for Conflicts {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(&text.to_lowercase()))
    }
}

/// The mark before a number's fraction. The other one may group its thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// As in `1,234.5`.
    #[serde(alias = ".")]
    Point,
    /// As in `1.234,5`.
    #[serde(alias = ",")]
    Comma,
}

/// Takes `3` and `true` as well as `"3"` and `"true"`.
fn word<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::Null => Ok(None),
        Value::List(_) => Err(serde::de::Error::custom("this key takes one value, not a list")),
        value => Ok(Some(value.to_string())),
    }
}

/// Takes one word as well as a list.
fn words<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(match Value::deserialize(from)? {
        Value::List(values) => values.iter().map(Value::to_string).collect(),
        value => vec![value.to_string()],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_listed_and_numbers_may_stand_for_words() {
        let all = serde_json::json!({
            "target": 1, "positive": true, "ignore": "id", "categorical": [2, "b"], "numeric": 3, "header": true,
            "no_header": true, "delimiter": ";", "decimal": "comma", "chess": 5, "output": 2, "conflicts": "drop",
        });
        let options: ReadOptions = serde_json::from_value(all).unwrap();
        assert_eq!(options.given(), ReadOptions::KEYS);
        assert_eq!((options.target.unwrap(), options.positive.unwrap()), ("1".into(), "true".into()));
        assert_eq!(options.categorical, ["2", "b"]);
    }
}
