//! A `[[solver]]` of a campaign file.

use super::section::{Fault, Section, items, parse_scalar};
use super::values::{axis, count};
use crate::{Axis, Variant};
use problems::Value;
use problems::params::{Domain, Parameter, Params, Preset, find, split_assignment};
use problems::text::{grouped, parse_duration};
use solvers::{Limits, Solver, Spec};
use std::time::Duration;

/// The cutoff of a solver that might otherwise search for ever.
const INCOMPLETE_CUTOFF: u64 = 100_000;
const MOST_VARIANTS: u64 = 100_000;
const MOST_RUNS: u64 = 1_000_000_000;

const KEYS: [&str; 5] = ["name", "runs", "cutoff", "timeout", "problems"];
pub const CUTOFF: Parameter = Parameter {
    name: "cutoff",
    domain: Domain::Count(1, 1 << 60),
    preset: Preset::Absent,
    help: "the most steps of a run",
};

pub struct SolverSection<'a> {
    pub section: Section<'a>,
    /// The sorted variants of each solver that the section names.
    pub variants: Vec<Vec<Variant>>,
    pub runs: u32,
    pub problems: Option<Vec<String>>,
}

impl<'a> SolverSection<'a> {
    pub fn read(section: Section<'a>) -> Result<Self, Fault> {
        let Some(specs) = section.list("name", split_spec)? else {
            let parameters = solvers::all().flat_map(Solver::all_parameters).map(|parameter| parameter.name);
            section.allow("key", KEYS.into_iter().chain(parameters))?;
            return Err(section.fault("", "this solver needs a `name`; `phasesweep solvers` lists them"));
        };
        let variants = specs.into_iter().map(|(solver, fixed)| variants(&section, solver, fixed));
        Ok(Self {
            variants: variants.collect::<Result<_, _>>()?,
            runs: count(&section, "runs", MOST_RUNS)?.unwrap_or(1) as u32,
            problems: section.list("problems", |label| Ok(label.to_owned()))?,
            section,
        })
    }

    pub fn is_meant_for(&self, label: Option<&str>) -> bool {
        self.problems.as_ref().is_none_or(|labels| labels.iter().any(|listed| Some(listed.as_str()) == label))
    }
}

type Axes = Vec<(&'static str, Axis)>;

/// A `name` may be a whole `SPEC`, such as the `restarts` view prints.
fn split_spec(text: &str) -> Result<(&'static Solver, Axes), String> {
    let (name, assignments) = text.split_once(':').unwrap_or((text, ""));
    let solver = Solver::named(name)?;
    let declared = solver.all_parameters();
    let fixed = assignments.split(',').filter(|assignment| !assignment.trim().is_empty()).map(|assignment| {
        let (key, value) = split_assignment(assignment)?;
        let parameter = find(solver.name, &declared, key)?;
        Ok((parameter.name, Axis::List(vec![parameter.parse(value)?])))
    });
    Ok((solver, fixed.collect::<Result<_, String>>()?))
}

fn variants(section: &Section, solver: &'static Solver, mut axes: Axes) -> Result<Vec<Variant>, Fault> {
    let declared = solver.all_parameters();
    section.allow(&format!("`{}` key", solver.name), declared.iter().map(|parameter| parameter.name).chain(KEYS))?;
    for (parameter, node) in declared.iter().filter_map(|parameter| Some((parameter, section.get(parameter.name)?))) {
        if axes.iter().any(|(name, _)| *name == parameter.name) {
            return Err(section.fault(parameter.name, format!("`{}` is also in the `name`; keep one", parameter.name)));
        }
        axes.push((parameter.name, axis(parameter, node)?));
    }
    let (cutoffs, timeouts) = (cutoffs(section)?, section.list("timeout", timeout)?.unwrap_or(vec![None]));
    let combinations = axes.iter().map(|(_, axis)| axis.count()).fold(1, u64::saturating_mul);
    let count = combinations.saturating_mul((cutoffs.len().max(1) * timeouts.len()) as u64);
    if count > MOST_VARIANTS {
        let (count, most) = (grouped(count), grouped(MOST_VARIANTS));
        return Err(section.fault("", format!("this solver has {count} variants, and the limit is {most}")));
    }

    let mut variants = Vec::new();
    for mut combination in 0..combinations {
        let mut given: Vec<(&str, Value)> = Vec::new();
        for (name, axis) in &axes {
            given.push((name, axis.value(combination % axis.count())));
            combination /= axis.count();
        }
        let spec = Params::complete(solver.name, &declared, &given).and_then(|params| Spec::new(solver, params));
        let spec = spec.map_err(|message| section.fault("", message))?;
        let default = [(!spec.is_complete()).then_some(INCOMPLETE_CUTOFF)];
        for &cutoff in if cutoffs.is_empty() { &default } else { &cutoffs[..] } {
            variants.extend(timeouts.iter().map(|&timeout| Variant::new(spec.clone(), Limits { cutoff, timeout })));
        }
    }
    variants.sort_by(Variant::compare);
    variants.dedup();
    Ok(variants)
}

fn is_none(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case("none")
}

/// The cutoffs that are given; `None` is `"none"`.
fn cutoffs(section: &Section) -> Result<Vec<Option<u64>>, Fault> {
    let mut cutoffs = Vec::new();
    for item in section.get(CUTOFF.name).map_or(&[][..], items) {
        if parse_scalar(CUTOFF.name, item, |text| Ok(is_none(text))).unwrap_or(false) {
            cutoffs.push(None);
        } else if cutoffs.len() as u64 <= MOST_VARIANTS {
            cutoffs.extend(axis(&CUTOFF, item)?.values().map(|value| value.count()));
        }
    }
    Ok(cutoffs)
}

fn timeout(text: &str) -> Result<Option<Duration>, String> {
    match (!is_none(text)).then(|| parse_duration(text)).transpose()? {
        Some(Duration::ZERO) => Err("a `timeout` of zero lets nothing run; write \"none\" for no limit".into()),
        timeout => Ok(timeout),
    }
}
