//! Single values, lists and ranges, as axes.

use super::section::{Fault, Node, Section, items, parse_scalar};
use crate::{Axis, MOST_ROWS};
use problems::Value;
use problems::params::{Domain, Parameter, Preset};
use problems::text::{grouped, parse_count};
use std::cell::Cell;
use toml::de::DeValue;

/// Real ranges count in billionths, so that their values are the decimals that a user would type.
const REAL_SCALE: u32 = 1_000_000_000;

/// How many values the ranges of one file have spelled out. A few bytes make millions, so they share one limit.
#[derive(Default)]
pub struct Allowance(Cell<u64>);

impl Allowance {
    /// Counts in `values` that are about to be spelled out.
    pub fn spend(&self, values: u64) -> Result<(), String> {
        self.0.set(self.0.get().saturating_add(values));
        if self.0.get() > MOST_ROWS {
            let most = grouped(MOST_ROWS);
            return Err(format!("the file's ranges and solvers spell out more than {most} values; take larger steps"));
        }
        Ok(())
    }
}

/// A whole-number key of a section that is no parameter of a family or solver.
pub fn count(section: &Section, name: &'static str, most: u64) -> Result<Option<u64>, Fault> {
    let parameter = Parameter { name, domain: Domain::Count(1, most), preset: Preset::Absent, help: "" };
    Ok(section.scalar(name, |text| parameter.parse(text))?.and_then(|value| value.count()))
}

/// The axis that `node` gives `parameter`: a value, a range, or a list of values and ranges.
pub fn axis(parameter: &Parameter, node: &Node, allowance: &Allowance) -> Result<Axis, Fault> {
    let single = |node: &Node| match node.get_ref() {
        DeValue::Table(table) => range(parameter, &Section::new(table, node.span())?, allowance),
        _ => Ok(Axis::List(vec![parse_scalar(parameter.name, node, |text| parameter.parse(text))?])),
    };
    match items(node) {
        [] => Err(Fault::at(node.span(), format!("`{}` is an empty list; give it a value", parameter.name))),
        [only] => single(only),
        several => {
            let mut values = Vec::new();
            for item in several {
                let part = single(item)?;
                allowance.spend(part.count()).map_err(|message| Fault::at(node.span(), message))?;
                values.extend(part.values());
            }
            Ok(Axis::of(values))
        }
    }
}

fn range(parameter: &Parameter, range: &Section, allowance: &Allowance) -> Result<Axis, Fault> {
    range.allow("key of a range", ["from", "to", "step", "factor"])?;
    let end = |key| {
        let value = range.scalar(key, |text| parameter.parse(text))?.and_then(|value| value.number());
        value.ok_or_else(|| range.fault(key, "a range needs the numbers `from` and `to`, as in { from = 8, to = 96 }"))
    };
    let (from, to) = (end("from")?, end("to")?);
    if from > to {
        return Err(range.fault("to", format!("the range from {from} to {to} is empty; put the smaller end first")));
    }
    let whole = matches!(parameter.domain, Domain::Count(..));
    let number = |text: &str| text.replace('_', "").parse::<f64>().map_err(|_| "this must be a number".to_owned());
    let step = |text: &str| if whole { parse_count(text).map(|step| step as f64) } else { number(text) };
    let axis = match (range.scalar("step", step)?, range.scalar("factor", number)?) {
        (Some(_), Some(_)) => Err("a range has a `step` or a `factor`, not both".into()),
        (None, Some(factor)) => geometric(from, to, factor, whole, allowance),
        (None, None) if !whole => Err(format!("a range of `{}` needs a `step` or a `factor`", parameter.name)),
        (step, None) => even(from, to, step.unwrap_or(1.0), whole),
    };
    axis.map_err(|message| range.fault(if range.get("step").is_some() { "step" } else { "factor" }, message))
}

fn even(from: f64, to: f64, step: f64, whole: bool) -> Result<Axis, String> {
    let scale = (!whole).then_some(REAL_SCALE);
    let [first, last, units] = [from, to, step].map(|number| (number * f64::from(scale.unwrap_or(1))).round() as i64);
    if units <= 0 {
        return Err(format!("`step` must be a {}number above 0", if whole { "whole " } else { "" }));
    }
    let count = last.abs_diff(first) / units as u64 + 1;
    if count > MOST_ROWS {
        let (count, most) = (grouped(count), grouped(MOST_ROWS));
        return Err(format!(
            "this axis has {count} values, and the limit is {most} rows a campaign; take larger steps"
        ));
    }
    Ok(Axis::Steps { first, step: units, count, scale })
}

fn geometric(from: f64, to: f64, factor: f64, whole: bool, allowance: &Allowance) -> Result<Axis, String> {
    if !(factor > 1.0 && from > 0.0) {
        return Err("a geometric range needs a `factor` above 1 and a `from` above 0".into());
    }
    let count = ((libm::log(to / from) / libm::log(factor) + 1e-9) as u64).saturating_add(1);
    allowance.spend(count)?;
    let value = |place| {
        let exact = from * libm::pow(factor, place as f64);
        let rounded = format!("{exact:.11e}").parse().unwrap_or(exact).min(to);
        if whole { Value::Int(rounded.round() as i64) } else { Value::Float(rounded) }
    };
    Ok(Axis::of((0..count).map(value).collect()))
}
