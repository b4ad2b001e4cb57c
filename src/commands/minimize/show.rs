//! The result of `minimize`.

use super::Minimum;
use crate::output::Output;
use analysis::output::printable;
use problems::rules::RuleSet;
use problems::text::{counted, grouped};
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};
use std::time::Duration;

pub fn print(minima: &[Minimum], time: Duration, output: Output) -> io::Result<()> {
    if output.is_for_people() {
        let mut out = BufWriter::new(io::stdout().lock());
        for (index, minimum) in minima.iter().enumerate() {
            write!(out, "{}", if index > 0 { "\n" } else { "" })?;
            describe(&mut out, minimum)?;
        }
        return out.flush();
    }
    let mut record = fields(minima);
    record.extend([("features", json!(minima[0].origin.features())), ("seconds", json!(time.as_secs_f64()))]);
    if minima.len() > 1 {
        let each = minima
            .chunks(1)
            .map(|one| [("output", json!(one[0].origin.target))].into_iter().chain(fields(one)).collect::<Value>());
        record.push(("outputs", each.collect()));
    }
    output.record(&record)
}

/// The sums and lists over `minima`.
fn fields(minima: &[Minimum]) -> Vec<(&'static str, Value)> {
    let rules = || minima.iter().flat_map(|minimum| &minimum.rules.rules);
    let terms = || minima.iter().flat_map(|minimum| &minimum.formula.terms);
    let lower_bound: usize = minima.iter().map(|minimum| minimum.lower_bound).sum();
    vec![
        ("terms", json!(terms().count())),
        ("lower_bound", json!(lower_bound)),
        ("optimal", json!(terms().count() == lower_bound)),
        ("literals", json!(terms().map(|term| term.width()).sum::<usize>())),
        ("cubes", minima.iter().flat_map(|minimum| minimum.formula.cubes()).collect()),
        ("rules", rules().map(|rule| rule.to_string()).collect()),
        ("rows", rules().map(|rule| rule.rows).collect()),
    ]
}

fn describe(out: &mut impl Write, minimum: &Minimum) -> io::Result<()> {
    let RuleSet { target, positive, negative, rules, .. } = &minimum.rules;
    let [target, positive, negative] = [target, positive, negative].map(|text| printable(text));
    if rules.is_empty() {
        writeln!(out, "{target} is always {negative}")?;
    } else {
        writeln!(out, "{target} is {positive} if one of these rules holds, and otherwise {negative}:\n")?;
        let width = grouped(rules[0].rows as u64).len().max("alone".len());
        writeln!(out, "{:>width$}  {:>width$}  rule", "rows", "alone")?;
        for rule in rules {
            let [rows, alone] = [rule.rows, rule.rows_alone].map(|count| grouped(count as u64));
            writeln!(out, "{rows:>width$}  {alone:>width$}  {}", printable(&rule.to_string()))?;
        }
    }
    match minimum.lower_bound {
        bound if bound == rules.len() => writeln!(out, "\n{}, proved to be the fewest", counted(bound, "rule")),
        bound => writeln!(out, "\n{}; the lower bound is {bound}, so fewer may do", counted(rules.len(), "rule")),
    }
}
