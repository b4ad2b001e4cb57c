//! A `[[problem]]` of a campaign file.

use super::Expand;
use super::section::{Fault, Node, Section, items, parse_scalar};
use super::values::{Allowance, axis, count};
use crate::{Axis, Cells, FILES, Grid, Mode, Origin};
use problems::families::{FAMILIES, Family, K};
use problems::formats::ReadOptions;
use problems::params::{Domain, Parameter, Preset};
use problems::text::unknown;
use problems::{Kind, Value};
use serde_json::json;
use toml::de::DeValue;

const DEFAULT_INSTANCES: u64 = 100;
const MOST_INSTANCES: u64 = 4_000_000_000;
const DEFAULT_PRECISION: f64 = 0.01;
const DEFAULT_MAX_INSTANCES: u64 = 1_000_000;
/// An adaptive search on a real axis moves in ten-thousandths, up to this value.
const REAL_SEARCH: (u32, f64) = (10_000, 1000.0);

const GENERATED_KEYS: [&str; 7] =
    ["family", "label", "instances", "only", "max_screened", "precision", "max_instances"];

pub struct ProblemSection<'a> {
    pub section: Section<'a>,
    pub label: Option<String>,
    /// One product, or for files one of each kind.
    pub cells: Vec<Cells>,
    pub instances: u32,
    pub mode: Mode,
}

impl<'a> ProblemSection<'a> {
    pub fn read(section: Section<'a>, expand: &mut Expand, allowance: &Allowance) -> Result<Self, Fault> {
        let names = || FAMILIES.iter().map(|family| family.name).chain([FILES]);
        let family = section.scalar("family", |name| match Family::named(name) {
            Ok(family) => Ok(Some(family)),
            Err(_) if name.eq_ignore_ascii_case(FILES) => Ok(None),
            Err(_) => Err(unknown("family", name, names())),
        })?;
        let label = section.scalar("label", |label| Ok(label.to_owned()))?;
        match family {
            Some(Some(family)) => Self::generated(section, label, family, allowance),
            Some(None) => {
                Ok(Self { cells: files(&section, expand, allowance)?, section, label, instances: 1, mode: Mode::All })
            }
            None => {
                let parameters = FAMILIES.iter().flat_map(|family| family.parameters).map(|parameter| parameter.name);
                section.allow("key", GENERATED_KEYS.into_iter().chain(parameters).chain(["paths"]))?;
                let names = names().collect::<Vec<_>>().join(", ");
                Err(section.fault("", format!("this problem needs a `family`; choose from {names}")))
            }
        }
    }

    fn generated(
        section: Section<'a>,
        label: Option<String>,
        family: &'static Family,
        allowance: &Allowance,
    ) -> Result<Self, Fault> {
        let keys = family.parameters.iter().map(|parameter| parameter.name).chain(GENERATED_KEYS);
        section.allow(&format!("`{}` key", family.name), keys)?;
        let searched =
            family.parameters.iter().position(|parameter| section.get(parameter.name).is_some_and(is_critical));
        let axes = family.parameters.iter().map(|parameter| match section.get(parameter.name) {
            Some(node) if is_critical(node) && parameter.name == family.control => Ok(search_axis(parameter)),
            Some(node) if is_critical(node) => {
                Err(section.fault(parameter.name, format!("only `{}` can be \"critical\" here", family.control)))
            }
            _ => given_axis(&section, family.name, parameter, allowance),
        });
        let cells = vec![Cells { origin: Origin::Family(family), axes: axes.collect::<Result<_, _>>()? }];
        let instances = count(&section, "instances", MOST_INSTANCES)?.unwrap_or(DEFAULT_INSTANCES);
        let mode = mode(&section, searched, instances)?;
        Ok(Self { section, label, cells, instances: instances as u32, mode })
    }

    /// Refuses the cells of its `grid` that their generator refuses. The grid's size must have been checked.
    pub fn check_cells(&self, grid: &Grid) -> Result<(), Fault> {
        let Origin::Family(family) = grid.cells.origin else { return Ok(()) };
        for index in (0..grid.cell_count()).map(|number| grid.cell_index(number)) {
            if grid.search(index).is_none() {
                let params = grid.cells.cell(index).params;
                let at = |message| format!("{message} (in the cell {})", params.canonical(|_, _| true));
                (family.prepare)(&params).map_err(|message| self.section.fault("", at(message))).map(drop)?;
            }
        }
        Ok(())
    }
}

fn is_critical(node: &Node) -> bool {
    node.get_ref().as_str().is_some_and(|text| text.eq_ignore_ascii_case("critical"))
}

fn given_axis(section: &Section, family: &str, parameter: &Parameter, allowance: &Allowance) -> Result<Axis, Fault> {
    match (section.get(parameter.name), parameter.preset) {
        (Some(node), _) => axis(parameter, node, allowance),
        (None, Preset::Required) => {
            Err(section.fault("", format!("`{family}` needs `{}`: {}", parameter.name, parameter.help)))
        }
        (None, _) => Ok(Axis::List(vec![parameter.default()])),
    }
}

/// Every value that an adaptive search may try.
fn search_axis(parameter: &Parameter) -> Axis {
    let (scale, highest) = REAL_SEARCH;
    let (first, last, scale) = match parameter.domain {
        Domain::Count(low, high) => (low.max(1) as i64, high.min(1 << 22) as i64, None),
        Domain::Number(low, high) => {
            let units = |number: f64| number.min(highest) * f64::from(scale);
            (units(low).ceil().max(1.0) as i64, units(high).floor() as i64, Some(scale))
        }
        _ => unreachable!("a family's control parameter is a number"),
    };
    Axis::Steps { first, step: 1, count: (last - first + 1) as u64, scale }
}

fn mode(section: &Section, searched: Option<usize>, instances: u64) -> Result<Mode, Fault> {
    let word = Parameter { name: "only", domain: Domain::Choice(&["soluble"]), preset: Preset::Absent, help: "" };
    let only_soluble = section.scalar(word.name, |text| word.parse(text))?.is_some();
    let misplaced = [
        ("max_screened", !only_soluble, "goes with `only = \"soluble\"`"),
        ("precision", searched.is_none(), "goes with a \"critical\" axis"),
        ("max_instances", searched.is_none(), "goes with a \"critical\" axis"),
        ("only", searched.is_some(), "cannot go with a \"critical\" axis, which needs the insoluble instances too"),
        ("instances", searched.is_some(), "cannot go with a \"critical\" axis; limit the search with `max_instances`"),
    ];
    if let Some((key, _, why)) = misplaced.iter().find(|(key, wrong, _)| *wrong && section.get(key).is_some()) {
        return Err(section.fault(key, format!("`{key}` {why}")));
    }
    if let Some(axis) = searched {
        let share = Parameter { name: "precision", domain: Domain::Number(0.0001, 0.5), ..word };
        let precision = section.scalar(share.name, |text| share.parse(text))?.as_ref().and_then(Value::number);
        let max_instances = count(section, "max_instances", MOST_INSTANCES)?.unwrap_or(DEFAULT_MAX_INSTANCES);
        return Ok(Mode::Critical { axis, precision: precision.unwrap_or(DEFAULT_PRECISION), max_instances });
    }
    if !only_soluble {
        return Ok(Mode::All);
    }
    let max_screened = count(section, "max_screened", MOST_INSTANCES)?.unwrap_or(MOST_INSTANCES.min(100 * instances));
    Ok(Mode::OnlySoluble { screening: 0, max_screened: max_screened as u32 })
}

fn files(section: &Section, expand: &mut Expand, allowance: &Allowance) -> Result<Vec<Cells>, Fault> {
    let options = read_options(section)?;
    let paths = section.get("paths").map(items).filter(|paths| !paths.is_empty());
    let paths = paths.ok_or_else(|| section.fault("paths", "`files` needs `paths`, such as [\"instances/*.cnf\"]"))?;
    let mut found = Vec::new();
    for path in paths {
        let pattern = parse_scalar("paths", path, pattern)?;
        found.extend(expand(&pattern, &options).map_err(|message| Fault::at(path.span(), message))?);
    }
    if let Some(depth) = options.chess {
        // One table gives a different instance at each depth, and rows are told apart by name.
        found.iter_mut().for_each(|(_, file)| file.name = format!("{}:chess={depth}", file.name).into());
    }
    found.sort_by(|a, b| a.1.cmp(&b.1));
    found.dedup();
    let mut products = Vec::new();
    for kind in [Kind::Examples, Kind::Cnf] {
        let files: Vec<_> = found.iter().filter(|file| file.0 == kind).map(|file| file.1.clone()).collect();
        if !files.is_empty() {
            let k = if kind == Kind::Examples {
                given_axis(section, FILES, &K, allowance)?
            } else {
                Axis::List(vec![Value::Null])
            };
            products.push(Cells { origin: Origin::Files(kind, files), axes: vec![k] });
        }
    }
    if products.is_empty() {
        return Err(section.fault("paths", "these paths hold no examples and no CNF formula"));
    }
    Ok(products)
}

/// Between double quotes, the `\n` of a Windows path such as `data\new` has become a line break.
fn pattern(text: &str) -> Result<String, String> {
    if text.contains(char::is_control) { Err("write `/` in a path, not `\\`".into()) } else { Ok(text.into()) }
}

/// The keys that say how to read a table are those of [`ReadOptions`].
fn read_options(section: &Section) -> Result<ReadOptions, Fault> {
    section.allow("`files` key", ["family", "label", "paths", K.name].into_iter().chain(ReadOptions::KEYS))?;
    let (mut options, mut read) = (json!({}), ReadOptions::default());
    for (key, node) in ReadOptions::KEYS.into_iter().filter_map(|key| Some((key, section.get(key)?))) {
        options[key] = match node.get_ref() {
            DeValue::Array(_) => json!(section.list(key, |text| Ok(text.to_owned()))?),
            DeValue::Boolean(flag) => json!(flag),
            DeValue::Integer(_) => parse_scalar(key, node, |text| Ok(text.parse().unwrap_or_else(|_| json!(text))))?,
            _ => json!(parse_scalar(key, node, |text| Ok(text.to_owned()))?),
        };
        read =
            serde_json::from_value(json!(options)).map_err(|error| section.fault(key, format!("`{key}`: {error}")))?;
    }
    Ok(read)
}
