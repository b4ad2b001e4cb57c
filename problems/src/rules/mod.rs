//! Formulas as rules in the words of their table, saved as models and applied to other tables.

mod condition;
mod predict;

pub use condition::{Condition, Test};
pub use predict::Predictions;

use crate::coverage::for_each_match;
use crate::formats::{Attribute, Encoding, Origin, ReadError, Source};
use crate::{Examples, Formula, Term};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The version of the model file that this release writes and reads.
const VERSION: u32 = 1;

/// The rules for a table, or for each output of a PLA file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The version of the file's layout.
    pub phasesweep_model: u32,
    /// The columns of the table that it was made from. They name those of a table without a header.
    pub columns: Vec<String>,
    /// Whether the rules speak of the chess attributes, which are derived from a table of positions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub chess: bool,
    /// The rules for each target.
    pub outputs: Vec<RuleSet>,
}

/// A row is positive if it meets any of these rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleSet {
    /// The column or output that the rules explain.
    pub target: String,
    /// The prediction for a row that meets a rule.
    pub positive: String,
    /// The prediction for any other row.
    pub negative: String,
    /// The rules, those that cover the most rows first.
    pub rules: Vec<Rule>,
    /// The categories that the table had, for each column of them that a rule tests.
    #[serde(default)]
    pub seen: BTreeMap<String, Vec<String>>,
}

/// A term in the words of its table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// What a row must meet, all of it.
    pub conditions: Vec<Condition>,
    /// The rows that it covers.
    #[serde(default)]
    pub rows: usize,
    /// The rows that no other rule covers.
    #[serde(default)]
    pub rows_alone: usize,
}

impl Model {
    /// The model of rule sets for examples with this `origin`.
    pub fn new(origin: &Origin, outputs: Vec<RuleSet>) -> Self {
        Self { phasesweep_model: VERSION, columns: origin.columns.clone(), chess: origin.chess.is_some(), outputs }
    }

    /// Reads a model that was saved as JSON.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        let refusal =
            |cause: String| format!("it is no model of this release ({cause}); save one with `minimize -o MODEL.json`");
        let model: Self = serde_json::from_slice(&source.bytes).map_err(|error| {
            ReadError::at(&source.name, error.line(), refusal(format!("{:.200}", error.to_string())))
        })?;
        match model.phasesweep_model {
            VERSION => Ok(model),
            other => Err(ReadError::new(&source.name, refusal(format!("its version is {other}, not {VERSION}")))),
        }
    }
}

impl RuleSet {
    /// The rules of `formula`, whose terms are put in the same order.
    pub fn new(formula: &mut Formula, examples: &Examples, origin: &Origin) -> Self {
        let mut rows = vec![[0, 0]; formula.terms.len()];
        let mut matches = vec![(0, 0); examples.positives.rows()];
        for_each_match(formula, &examples.positives, |term, row| {
            rows[term][0] += 1;
            matches[row] = (matches[row].0 + 1, term);
        });
        matches.iter().filter(|&&(count, _)| count == 1).for_each(|&(_, term)| rows[term][1] += 1);
        let mut terms: Vec<_> = rows.into_iter().zip(std::mem::take(&mut formula.terms)).collect();
        terms.sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        let rule = |([rows, rows_alone], term): ([usize; 2], Term)| {
            let conditions = condition::of_term(&term, &origin.attributes);
            formula.terms.push(term);
            Rule { conditions, rows, rows_alone }
        };
        let Origin { target, positive, negative, .. } = origin;
        let rules: Vec<Rule> = terms.into_iter().map(rule).collect();
        let tested: BTreeSet<&String> = rules.iter().flat_map(|rule| &rule.conditions).map(|it| &it.column).collect();
        let seen = origin.attributes.iter().filter_map(|Attribute { name, encoding }| match encoding {
            Encoding::Categories(values) if tested.contains(name) => Some((name.clone(), values.clone())),
            _ => None,
        });
        let seen = seen.collect();
        Self { target: target.clone(), positive: positive.clone(), negative: negative.clone(), rules, seen }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.conditions.split_first() else { return out.write_str("true") };
        write!(out, "{first}")?;
        rest.iter().try_for_each(|condition| write!(out, " and {condition}"))
    }
}
