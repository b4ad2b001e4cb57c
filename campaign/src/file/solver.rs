//! A `[[solver]]` of a campaign file.

use super::section::{Fault, Section, parse_scalar};
use super::values::{Allowance, axis, count};
use crate::{Axis, Mode, Variant};
use problems::params::{Domain, Parameter, Params, Preset, find, split_assignment};
use problems::text::{grouped, parse_duration, quote};
use problems::{Kind, Value};
use solvers::{Limits, Solver, Spec};
use std::collections::BTreeSet;
use std::time::Duration;

/// The cutoff of a solver that might otherwise search for ever.
const INCOMPLETE_CUTOFF: u64 = 100_000;
const MOST_VARIANTS: u64 = 100_000;
/// What a variant counts for in the [`Allowance`], being larger than a value.
const VALUES_OF_A_VARIANT: u64 = 4;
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
    pub problems: Option<BTreeSet<String>>,
}

impl<'a> SolverSection<'a> {
    pub fn read(section: Section<'a>, allowance: &Allowance) -> Result<Self, Fault> {
        let Some(specs) = section.list("name", split_spec)? else {
            let parameters = solvers::all().flat_map(Solver::all_parameters).map(|parameter| parameter.name);
            section.allow("key", KEYS.into_iter().chain(parameters))?;
            return Err(section.fault("", "this solver needs a `name`; `phasesweep solvers` lists them"));
        };
        let variants = specs.into_iter().map(|(solver, fixed)| variants(&section, solver, fixed, allowance));
        Ok(Self {
            variants: variants.collect::<Result<_, _>>()?,
            runs: count(&section, "runs", MOST_RUNS)?.unwrap_or(1) as u32,
            problems: section.list("problems", |label| Ok(label.to_owned()))?.map(BTreeSet::from_iter),
            section,
        })
    }

    pub fn is_meant_for(&self, label: Option<&str>) -> bool {
        self.problems.as_ref().is_none_or(|labels| label.is_some_and(|label| labels.contains(label)))
    }

    /// Refuses a variant that cannot run on such a problem.
    pub fn admits(&self, kind: Kind, has_k: bool, mode: &Mode) -> Result<(), Fault> {
        let admitted = self.variants.iter().flatten().try_for_each(|Variant { spec, .. }| {
            spec.admits(kind, has_k)?;
            if matches!(mode, Mode::Critical { .. }) && !spec.is_complete() {
                return Err(format!(
                    "a search for the crossing needs a complete solver, not {}",
                    quote(&spec.to_string())
                ));
            }
            Ok(())
        });
        let remedy = "`problems = [labels]` keeps a solver to some problems";
        admitted.map_err(|message| self.section.fault("name", format!("{message} ({remedy})")))
    }
}

type Axes = Vec<(&'static str, Axis)>;

/// A `name` may be a whole `SPEC`, such as the `restarts` view prints.
fn split_spec(text: &str) -> Result<(&'static Solver, Axes), String> {
    let (name, assignments) = text.split_once(':').unwrap_or((text, ""));
    let solver = Solver::named(name)?;
    let declared = solver.all_parameters();
    let mut fixed = Axes::new();
    for assignment in assignments.split(',').filter(|assignment| !assignment.trim().is_empty()) {
        let (key, value) = split_assignment(assignment)?;
        let parameter = find(solver.name, &declared, key)?;
        if fixed.iter().any(|(name, _)| *name == parameter.name) {
            return Err(format!("`{}` is given twice; keep one", parameter.name));
        }
        fixed.push((parameter.name, Axis::List(vec![parameter.parse(value)?])));
    }
    Ok((solver, fixed))
}

fn variants(
    section: &Section,
    solver: &'static Solver,
    mut axes: Axes,
    allowance: &Allowance,
) -> Result<Vec<Variant>, Fault> {
    let declared = solver.all_parameters();
    section.allow(&format!("`{}` key", solver.name), declared.iter().map(|parameter| parameter.name).chain(KEYS))?;
    for (parameter, node) in declared.iter().filter_map(|parameter| Some((parameter, section.get(parameter.name)?))) {
        if axes.iter().any(|(name, _)| *name == parameter.name) {
            return Err(section.fault(parameter.name, format!("`{}` is also in the `name`; keep one", parameter.name)));
        }
        axes.push((parameter.name, axis(parameter, node, allowance)?));
    }
    let (cutoffs, timeouts) = (cutoffs(section, allowance)?, section.list("timeout", timeout)?.unwrap_or(vec![None]));
    let combinations = axes.iter().map(|(_, axis)| axis.count()).fold(1, u64::saturating_mul);
    let count = combinations.saturating_mul((cutoffs.len().max(1) * timeouts.len()) as u64);
    if count > MOST_VARIANTS {
        let (count, most) = (grouped(count), grouped(MOST_VARIANTS));
        return Err(section.fault("", format!("this solver has {count} variants, and the limit is {most}")));
    }
    allowance.spend(count * VALUES_OF_A_VARIANT).map_err(|message| section.fault("", message))?;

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
fn cutoffs(section: &Section, allowance: &Allowance) -> Result<Vec<Option<u64>>, Fault> {
    let mut cutoffs = Vec::new();
    for item in section.items(CUTOFF.name)?.unwrap_or_default() {
        if parse_scalar(CUTOFF.name, item, |text| Ok(is_none(text))).unwrap_or(false) {
            cutoffs.push(None);
        } else {
            let axis = axis(&CUTOFF, item, allowance)?;
            allowance.spend(axis.count()).map_err(|message| Fault::at(item.span(), message))?;
            cutoffs.extend(axis.values().map(|value| value.count()));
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
