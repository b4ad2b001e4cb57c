//! What the literals of a term ask of one column.

use crate::Term;
use crate::formats::{Attribute, Encoding};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

/// A test of one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// What its cell must be.
    #[serde(flatten)]
    pub test: Test,
}

/// What a cell must be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Test {
    /// One of these categories.
    In(Vec<String>),
    /// Anything but these categories.
    NotIn(Vec<String>),
    /// This number.
    Equals(f64),
    /// A number within bounds.
    Range {
        /// The number that it must pass.
        above: Option<f64>,
        /// The number that it must not pass.
        at_most: Option<f64>,
        /// Whether a missing number will do too.
        #[serde(default)]
        or_missing: bool,
    },
    /// A missing number, or any other.
    Missing(bool),
}

/// One condition for each column in which `term` has literals.
pub(super) fn of_term(term: &Term, attributes: &[Attribute]) -> Vec<Condition> {
    let (mut literals, mut first) = (term.literals().peekable(), 0);
    let condition = |Attribute { name, encoding }: &Attribute| {
        let vars = first..first + encoding.vars();
        first = vars.end;
        let own = std::iter::from_fn(|| literals.next_if(|(var, _)| vars.contains(var)));
        let own: Vec<(usize, bool)> = own.map(|(var, value)| (var - vars.start, value)).collect();
        let test = match encoding {
            _ if own.is_empty() => return None,
            Encoding::Bit => Test::Equals(own[0].1.into()),
            Encoding::Categories(values) => of_categories(&own, values),
            Encoding::Thresholds { cuts, missing } => of_thresholds(&own, cuts, *missing),
        };
        Some(Condition { column: name.clone(), test })
    };
    attributes.iter().filter_map(condition).collect()
}

/// Lists the values that are allowed, or those that are not if they are fewer.
fn of_categories(literals: &[(usize, bool)], values: &[String]) -> Test {
    if literals.iter().all(|&(_, value)| !value) && 2 * literals.len() < values.len() {
        return Test::NotIn(literals.iter().map(|&(index, _)| values[index].clone()).collect());
    }
    let allowed = |&index: &usize| literals.iter().all(|&(var, value)| (var == index) == value);
    Test::In((0..values.len()).filter(allowed).map(|index| values[index].clone()).collect())
}

fn of_thresholds(literals: &[(usize, bool)], cuts: &[f64], missing: bool) -> Test {
    let (mut above, mut at_most) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut or_missing = missing;
    for &(var, value) in literals {
        // Only the last variable holds for a missing number.
        let means_missing = var == 2 * cuts.len();
        or_missing &= value == means_missing;
        match (means_missing, value) {
            (true, true) => return Test::Missing(true),
            (true, false) => {}
            _ if (var < cuts.len()) == value => at_most = at_most.min(cuts[var % cuts.len()]),
            _ => above = above.max(cuts[var % cuts.len()]),
        }
    }
    match [above, at_most].map(|bound| bound.is_finite().then_some(bound)) {
        [None, None] => Test::Missing(false),
        _ if above >= at_most && or_missing => Test::Missing(true),
        [above, at_most] => Test::Range { above, at_most, or_missing },
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = word(&self.column);
        let mut set = |one, several, values: &[String]| match values {
            [value] => write!(out, "{column} {one} {}", word(value)),
            _ => write!(out, "{column} {several} {{{}}}", Vec::from_iter(values.iter().map(|it| word(it))).join(", ")),
        };
        match self.test {
            Test::In(ref values) => set("=", "in", values),
            Test::NotIn(ref values) => set("!=", "not in", values),
            Test::Equals(number) => write!(out, "{column} = {number}"),
            Test::Missing(missing) => write!(out, "{column} {} ?", if missing { "=" } else { "!=" }),
            Test::Range { above, at_most, or_missing } => {
                let bounds = [(">", above), ("<=", at_most)].into_iter();
                let bounds = bounds.filter_map(|(sign, bound)| Some(format!("{column} {sign} {}", bound?)));
                let bounds = Vec::from_iter(bounds).join(" and ");
                if or_missing { write!(out, "({bounds} or {column} = ?)") } else { out.write_str(&bounds) }
            }
        }
    }
}

/// A name or value, in quotes if it could be taken for part of the rule around it.
fn word(text: &str) -> Cow<'_, str> {
    let has_sign = text.contains(|char: char| char.is_control() || ",{}\"=<>".contains(char));
    let has_keyword = text.contains(' ') && text.split(' ').any(|word| ["and", "or", "in", "not"].contains(&word));
    if has_sign || has_keyword { serde_json::Value::from(text).to_string().into() } else { text.into() }
}
