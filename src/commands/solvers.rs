//! `phasesweep solvers`.

use crate::output::{Output, say};
use analysis::Table;
use problems::params::{Parameter, Params, Preset};
use problems::{Kind, Value};
use solvers::Solver;
use std::process::ExitCode;

/// Lists the solvers, with their parameters, defaults and cost units
#[derive(clap::Args)]
pub struct Args {
    /// Show only this solver
    #[arg(value_parser = Solver::named)]
    name: Option<&'static Solver>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let shown: Vec<_> = args.name.map_or_else(|| solvers::all().collect(), |solver| vec![solver]);
    if !args.output.is_for_people() {
        args.output.table(&table(&shown))?;
        return Ok(ExitCode::SUCCESS);
    }
    for solver in &shown {
        say(describe(solver))?;
    }
    if let Some(solver) = shown.iter().find(|solver| solver.randomized) {
        say(format!(
            "Every randomized solver also takes\n{}",
            list(&solver.all_parameters()[solver.parameters.len()..])
        ))?;
    }
    say("Give parameters after the name, as in `--solver partition:order=random,restarts=luby`.")?;
    Ok(ExitCode::SUCCESS)
}

fn table(solvers: &[&Solver]) -> Table {
    let columns =
        ["name", "takes", "complete", "randomized", "cost_unit", "revision", "parameters", "measures", "help"];
    let row = |solver: &&Solver| -> Vec<Value> {
        let kinds: Vec<_> = solver.takes.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect();
        let parameters: Vec<_> = solver.all_parameters().iter().map(with_default).collect();
        vec![
            solver.name.into(),
            kinds.join(" ").into(),
            is_complete(solver).into(),
            solver.randomized.into(),
            solver.cost_unit.into(),
            solver.revision.into(),
            parameters.join(" ").into(),
            solver.measures.join(" ").into(),
            solver.help.into(),
        ]
    };
    Table { rows: solvers.iter().map(row).collect(), ..Table::new(columns) }
}

fn describe(solver: &Solver) -> String {
    let kinds: Vec<_> = solver.takes.iter().map(Kind::to_string).collect();
    format!(
        "{}: {}\n  {}{}; takes {}; cost in {}\n{}",
        solver.name,
        solver.help,
        if is_complete(solver) { "complete" } else { "incomplete" },
        if solver.randomized { ", randomized" } else { "" },
        kinds.join(" or "),
        solver.cost_unit,
        list(solver.parameters),
    )
}

fn list(parameters: &[Parameter]) -> String {
    let entry = |parameter: &Parameter| {
        let required = if matches!(parameter.preset, Preset::Required) { ", required" } else { "" };
        format!(
            "    {:<22} {}\n    {:<22} ({}{required})\n",
            with_default(parameter),
            parameter.help,
            "",
            parameter.domain
        )
    };
    parameters.iter().map(entry).collect()
}

fn with_default(parameter: &Parameter) -> String {
    match parameter.preset {
        Preset::Default(value) => format!("{}={value}", parameter.name),
        Preset::Required | Preset::Absent => parameter.name.into(),
    }
}

fn is_complete(solver: &Solver) -> bool {
    let defaults: Params =
        solver.all_parameters().iter().map(|parameter| (parameter.name, parameter.default())).collect();
    (solver.complete)(&defaults)
}
