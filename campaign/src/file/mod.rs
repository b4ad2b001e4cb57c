//! The campaign file: TOML in, a [`Definition`] out, or an error that points at its line.

mod problem;
mod schema;
mod section;
mod solver;
mod syntax;
mod values;

pub use schema::schema;

use crate::limits::Size;
use crate::{Definition, File, Grid, Mode, Variant};
use problem::ProblemSection;
use problems::Kind;
use problems::formats::ReadOptions;
use problems::text::unknown;
use section::{Fault, Section};
use solver::SolverSection;
use solvers::{Limits, Spec};
use std::collections::BTreeSet;
use toml::de::DeTable;
use values::Allowance;

/// The largest campaign file.
pub const MOST_BYTES: usize = 2 << 20;

/// Reads the files that one of a problem's `paths` matches. Only a submitting client touches the disk for this.
pub type Expand<'a> = dyn FnMut(&str, &ReadOptions) -> Result<Vec<(Kind, File)>, String> + 'a;

/// Why a campaign file is refused. It prints with the file's name, the line and a mark under the fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FileError(String);

/// Reads the campaign in `text`. `file` names it in errors, and its stem is the default `name`.
pub fn parse(file: &str, text: &str, expand: &mut Expand) -> Result<Definition, FileError> {
    if text.len() > MOST_BYTES {
        return Err(FileError(format!("{file}: a campaign file may have up to 2 MiB; write long lists as ranges")));
    }
    read(file, text, expand).map_err(|fault| FileError(fault.render(file, text)))
}

/// Reads a campaign that has no `files` problem.
impl std::str::FromStr for Definition {
    type Err = FileError;

    fn from_str(text: &str) -> Result<Self, FileError> {
        parse("campaign.toml", text, &mut |_, _| Err("this campaign cannot read files".into()))
    }
}

fn read(file: &str, text: &str, expand: &mut Expand) -> Result<Definition, Fault> {
    let document = DeTable::parse(text).map_err(|error| syntax::explain(text, &error))?;
    let top = Section::new(document.get_ref(), 0..0)?;
    top.allow("key", ["name", "seed", "problem", "solver"])?;
    let stem = std::path::Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file);
    let name = top.scalar("name", |name| Ok(name.to_owned()))?.unwrap_or_else(|| stem.into());
    let seed = top.scalar("seed", problems::text::parse_count)?.unwrap_or(0);
    let mut definition = Definition { name, seed, grids: Vec::new(), sources: vec![text.into()] };
    definition.check().map_err(|message| top.fault("name", message))?;

    let allowance = Allowance::default();
    let problems = top.sections("problem")?.into_iter().map(|it| ProblemSection::read(it, expand, &allowance));
    let problems = problems.collect::<Result<Vec<_>, _>>()?;
    let solvers = top.sections("solver")?.into_iter().map(|section| SolverSection::read(section, &allowance));
    let solvers = solvers.collect::<Result<Vec<_>, _>>()?;
    if problems.is_empty() {
        return Err(top.fault("problem", "there is no [[problem]]; `phasesweep examples quickstart` prints one"));
    }
    let labels: BTreeSet<&str> = problems.iter().filter_map(|problem| problem.label.as_deref()).collect();
    for solver in &solvers {
        if let Some(label) = solver.problems.iter().flatten().find(|label| !labels.contains(label.as_str())) {
            return Err(solver.section.fault("problems", unknown("label", label, labels)));
        }
    }
    let mut size = Size::default();
    for problem in &problems {
        let last = add_grids(&mut definition, &mut size, problem, &solvers)?;
        problem.check_cells(&definition.grids[last])?;
    }
    definition.check().map_err(|message| top.fault("problem", message))?;
    Ok(definition)
}

/// Adds a grid for each solver that is meant for `problem`, and returns the number of the last.
fn add_grids(
    definition: &mut Definition,
    size: &mut Size,
    problem: &ProblemSection,
    solvers: &[SolverSection],
) -> Result<usize, Fault> {
    let meant: Vec<_> = solvers.iter().filter(|solver| solver.is_meant_for(problem.label.as_deref())).collect();
    let mut last = 0;
    for cells in &problem.cells {
        let (kind, has_k) = (cells.origin.kind(), cells.cell(0).k().is_some());
        let mut add = |variants, runs, mode| {
            let grid = Grid { cells: cells.clone(), variants, instances: problem.instances, runs, mode };
            size.add(&grid).map_err(|message| problem.section.fault("", message))?;
            Ok(definition.add(grid))
        };
        let default_solver = || {
            let spec = Spec::default_for(kind);
            spec.admits(kind, has_k).map_err(|message| problem.section.fault("", message))?;
            Ok(vec![Variant::new(spec, Limits::NONE)])
        };
        let mut mode = problem.mode.clone();
        if let Mode::OnlySoluble { screening, .. } = &mut mode {
            *screening = add(default_solver()?, 1, Mode::Screening)?;
        }
        if meant.is_empty() {
            last = add(default_solver()?, 1, mode.clone())?;
        }
        for solver in &meant {
            solver.admits(kind, has_k, &mode)?;
            for variants in &solver.variants {
                last = add(variants.clone(), solver.runs, mode.clone())?;
            }
        }
    }
    Ok(last)
}
