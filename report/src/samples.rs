//! Made-up views for the tests.

use analysis::Table;
use problems::Value;
use std::ops::RangeInclusive;

/// A `cells` view in which the curve of each `neg` crosses 0.5 at `vars` = `neg`.
pub fn grid(negs: &[u32], vars: RangeInclusive<u32>) -> Table {
    let mut table =
        Table::new("family k neg vars solver revision runs unknown p_soluble p_low p_high cost_mean".split(' '));
    for (neg, vars) in negs.iter().flat_map(|&neg| vars.clone().map(move |vars| (neg, vars))) {
        let p = 1.0 / (1.0 + ((f64::from(neg) - f64::from(vars)) / 4.0).exp());
        let keys = ["dnf".into(), 2.into(), neg.into(), vars.into(), "exact".into(), 1.into(), 100.into(), 0.into()];
        table.rows.push(
            keys.into_iter().chain([p, p * 0.9, 0.1 + p * 0.9, 1.0 + 1e3 * p * (1.0 - p)].map(Value::from)).collect(),
        );
    }
    table
}

/// The `critical` view of [`grid`].
pub fn critical(negs: &[u32]) -> Table {
    let mut table = Table::new("family k neg solver revision critical critical_low critical_high".split(' '));
    for &neg in negs {
        let keys = ["dnf".into(), 2.into(), neg.into(), "exact".into(), 1.into()];
        table
            .rows
            .push(keys.into_iter().chain([0.0, -0.5, 0.5].map(|shift| Value::from(f64::from(neg) + shift))).collect());
    }
    table
}
