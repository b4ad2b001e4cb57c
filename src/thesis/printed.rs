//! What the thesis prints, and where in our views the same quantity stands.

use problems::Value;
use serde::Deserialize;

/// The printed values of one quantity. `campaigns/thesis/printed.toml` describes the keys.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quantity {
    pub campaign: String,
    pub what: String,
    pub view: String,
    pub column: String,
    pub over: Option<Divisor>,
    pub times: Option<f64>,
    pub claim: Claim,
    pub across: Vec<String>,
    pub printed: Vec<(String, Vec<Value>)>,
    pub why: Option<String>,
}

/// What a quantity is divided by: a column of its own row, or of the one that `at` chooses.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Divisor {
    pub column: String,
    pub at: Option<String>,
}

/// What a printed value says of the true one.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    #[default]
    About,
    AtMost,
    AtLeast,
}

impl Quantity {
    /// Every quantity, in the order of the thesis.
    pub fn all() -> Vec<Self> {
        #[derive(Deserialize)]
        struct File {
            quantity: Vec<Quantity>,
        }
        let file = toml::from_str::<File>(include_str!("../../campaigns/thesis/printed.toml"));
        file.expect("the built-in file is valid").quantity
    }

    /// Each printed value, after the conditions that choose its row.
    pub fn values(&self) -> impl Iterator<Item = (String, &Value)> {
        self.printed.iter().flat_map(move |(row, values)| {
            let columns = self.across.iter().map(String::as_str).chain([""]);
            columns.zip(values).map(move |(column, value)| (format!("{row} {column}").trim().to_owned(), value))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_campaign_has_printed_values_and_every_value_a_place() {
        let quantities = Quantity::all();
        let compared: BTreeSet<_> = quantities.iter().map(|quantity| quantity.campaign.as_str()).collect();
        assert_eq!(compared, crate::thesis::campaigns("thesis").iter().map(|campaign| campaign.name).collect());
        for quantity in &quantities {
            let width = quantity.across.len().max(1);
            assert!(quantity.printed.iter().all(|(_, values)| values.len() == width), "{quantity:?}");
        }
    }
}
