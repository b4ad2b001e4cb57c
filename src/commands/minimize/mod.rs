//! `phasesweep minimize`.

mod progress;
mod save;
mod search;
mod show;

use crate::cluster::race::Venue;
use crate::input::Input;
use crate::options::Seed;
use crate::output::{Output, print_notes};
use problems::Formula;
use problems::formats::pla::Pla;
use problems::formats::{Conflicts, Format, Loaded, Origin, ReadOptions, Source};
use problems::rules::RuleSet;
use problems::text::parse_duration;
use search::{Clock, minimize};
use solvers::Spec;
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Finds the fewest rules that explain a column exactly, and proves them fewest where it can
///
/// It stops when its best answer meets its lower bound, at the timeout, or at Ctrl-C, and always prints its best.
/// With --store or --access it runs on the cluster.
#[derive(clap::Args)]
#[command(
    mut_arg("file", |arg| arg.help("A table, a PLA file or a DIMACS graph, also as .gz or .xz; `-` is standard input")),
    after_help = "Example: phasesweep minimize iris.csv --target species --positive setosa -o model.json"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Stop this long after the start, such as 500ms, 10s or 2h
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = parse_duration)]
    timeout: Duration,
    /// Save a model for `predict` as JSON, or, if the name ends in .pla, the cover as a PLA file
    #[arg(short = 'o', long, value_name = "MODEL")]
    save: Option<PathBuf>,
    /// Another search than `regrow`, such as `pfoil`, or `formula-walksat-cached` with falling k
    #[arg(long, value_name = "SPEC")]
    solver: Option<Spec>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    venue: Venue,
    #[command(flatten)]
    output: Output,
}

/// The answer for one column or output.
struct Minimum {
    origin: Origin,
    formula: Formula,
    rules: RuleSet,
    lower_bound: usize,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let started = Instant::now();
    args.venue.programs.install()?;
    if let Some(path) = &args.save {
        save::check_destination(path, &args.input.file)?;
    }
    let (mut interrupt, mut minima) = (None, Vec::new());
    each_output(&args.input, |loaded, outputs_left| {
        // Until there is something to show, Ctrl-C simply ends the program.
        let control = match &interrupt {
            Some(control) => control,
            None => interrupt.insert(crate::interrupt::control()?),
        };
        let clock = Clock::share(args.timeout.saturating_sub(started.elapsed()), outputs_left, control);
        minima.push(minimize(&args, loaded, &clock)?);
        Ok(())
    })?;
    // Saved first, since the reader of the output may leave early; a failure to save must not lose the output either.
    let saved = args.save.as_ref().map_or(Ok(()), |path| save::save(path, &minima));
    show::print(&minima, started.elapsed(), args.output)?;
    saved.map(|()| ExitCode::SUCCESS)
}

/// Shows `visit` the examples of each column or output that is asked for, and how many are left with that one.
fn each_output(input: &Input, mut visit: impl FnMut(Loaded, usize) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let conflicts = input.options().conflicts.or(Some(Conflicts::Error));
    let (source, options) = (Source::open(&input.file)?, ReadOptions { conflicts, ..input.options() });
    if source.format() != Format::Pla || options.output.is_some() {
        return visit(source.load(&options)?, 1);
    }
    source.admit(&options)?;
    let pla = Pla::parse(&source)?;
    let (outputs, mut said) = (pla.outputs.len(), HashSet::new());
    if outputs > 1 {
        print_notes(&[format!("its {outputs} outputs are minimized one at a time; sharing terms might save more")]);
    }
    (0..outputs).try_for_each(|output| {
        let mut loaded = pla.load(output, conflicts)?;
        loaded.notes.retain(|note| said.insert(note.clone()));
        visit(loaded, outputs - output)
    })
}
