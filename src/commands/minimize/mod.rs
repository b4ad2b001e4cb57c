//! `phasesweep minimize`.

mod progress;
mod show;

use crate::cluster::Target;
use crate::cluster::race::ClusterRace;
use crate::input::Input;
use crate::options::Threads;
use crate::output::{Output, print_notes};
use crate::programs::Programs;
use anyhow::{Context, anyhow, bail};
use problems::formats::pla::{self, Pla};
use problems::formats::{Conflicts, Format, Loaded, Origin, ReadOptions, Source};
use problems::rules::{Model, RuleSet};
use problems::text::{parse_count, parse_duration};
use problems::{Formula, Instance, Problem};
use progress::Progress;
use solvers::minimize::{Session, plan};
use solvers::{Control, Spec};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long the terms may be shortened once the time is up.
const LAST_TOUCH: Duration = Duration::from_millis(300);

/// Finds the fewest rules that explain a column exactly, and proves them fewest where it can
///
/// It stops when its best answer meets its lower bound, at the timeout, or at Ctrl-C, and always prints its best.
/// With --store or --access it runs on the cluster.
#[derive(clap::Args)]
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
    /// The seed of the searches
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    programs: Programs,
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
    args.programs.install()?;
    args.save.as_deref().map_or(Ok(()), |path| check_destination(path, &args.input.file))?;
    let conflicts = args.input.options().conflicts.or(Some(Conflicts::Error));
    let options = ReadOptions { conflicts, ..args.input.options() };
    let (source, mut control, mut minima) = (Source::open(&args.input.file)?, None, Vec::new());
    let mut minimize = |loaded: Loaded, outputs_left: usize| -> anyhow::Result<()> {
        // Until there is something to show, Ctrl-C simply ends the program.
        let control = control.get_or_insert(control.clone().map_or_else(crate::interrupt::control, Ok)?);
        let share = args.timeout.saturating_sub(started.elapsed()) / outputs_left as u32;
        let clock = Clock { started: Instant::now(), allowed: share, grace: LAST_TOUCH / outputs_left as u32, control };
        minima.push(minimize(&args, loaded, &clock)?);
        Ok(())
    };
    if source.format() == Format::Pla && options.output.is_none() {
        source.admit(&options)?;
        let pla = Pla::parse(&source)?;
        let (outputs, mut said) = (pla.outputs.len(), HashSet::new());
        if outputs > 1 {
            print_notes(&[format!("its {outputs} outputs are minimized one at a time; sharing terms might save more")]);
        }
        for output in 0..outputs {
            let mut loaded = pla.load(output, conflicts)?;
            loaded.notes.retain(|note| said.insert(note.clone()));
            minimize(loaded, outputs - output)?;
        }
    } else {
        minimize(source.load(&options)?, 1)?;
    }
    // Saved first, since the reader of the output may leave early; a failure to save must not lose the output either.
    let saved = args.save.as_ref().map_or(Ok(()), |path| save(path, &minima).with_context(|| cannot_write(path)));
    show::print(&minima, started.elapsed(), args.output)?;
    saved.map(|()| ExitCode::SUCCESS)
}

/// The time for one output.
struct Clock<'a> {
    started: Instant,
    allowed: Duration,
    grace: Duration,
    control: &'a Control,
}

impl Clock<'_> {
    /// Whether more than `reserve` is left.
    fn has(&self, reserve: Duration) -> bool {
        !self.control.is_cancelled() && self.started.elapsed() + reserve < self.allowed
    }
}

fn minimize(args: &Args, loaded: Loaded, clock: &Clock) -> anyhow::Result<Minimum> {
    let file = args.input.file.display();
    let Instance::Examples(examples) = loaded.instance else {
        bail!("{file}: a CNF formula has no terms; use `solve`")
    };
    let origin = loaded.origin.unwrap_or_else(|| Origin::unnamed(examples.vars()));
    print_notes(&loaded.notes);
    let (session, progress) = (Session::new(examples), Progress::new(&origin.target, clock.started));
    let race = if args.target.is_given() { race_on_cluster } else { race_here };
    race(args, &session, clock, progress)?;
    let (searched, reserve) = (Instant::now(), time_to_answer(&session));
    let proceed = || clock.has(reserve) || searched.elapsed() < clock.grace;
    let finished =
        if args.solver.is_some() { session.finish(proceed) } else { session.finish_reproducibly(args.seed, proceed) };
    let mut formula = finished.map_err(|why| anyhow!("{file}: {why}"))?;
    let rules = RuleSet::new(&mut formula, session.examples(), &origin);
    let mut lower_bound = session.board.lower_bound();
    if origin.thinned && lower_bound > 1 {
        print_notes(&[format!("these thresholds need {lower_bound} rules or more, but others might need fewer")]);
        lower_bound = 1;
    }
    Ok(Minimum { origin, formula, rules, lower_bound })
}

/// A generous guess at the time that it takes to check the best formula and to print it.
fn time_to_answer(session: &Session) -> Duration {
    let (examples, terms) = (session.examples(), session.board.terms().unwrap_or(0));
    let rows = examples.positives.rows() + examples.negatives.rows();
    Duration::from_micros((rows / 2 + terms * (80 + examples.vars() / 32)) as u64)
}

fn race_here(args: &Args, session: &Session, clock: &Clock, mut progress: Progress) -> anyhow::Result<()> {
    let threads = args.threads.count();
    let proceed = || {
        progress.show(&session.board);
        // Many terms take long to shorten.
        let reserve = Duration::from_millis(session.board.terms().unwrap_or(0) as u64).min(clock.allowed / 8);
        clock.has(reserve + time_to_answer(session))
    };
    let plan = plan(args.solver.as_ref(), threads, args.seed).map_err(anyhow::Error::msg)?;
    session.race(&plan, threads, proceed).map_err(anyhow::Error::msg)
}

fn race_on_cluster(args: &Args, session: &Session, clock: &Clock, mut progress: Progress) -> anyhow::Result<()> {
    let (cluster, threads) = (args.target.connect_or_create()?, args.threads.count());
    // One thread goes to the bound.
    let searches = cluster.cluster_threads()?.unwrap_or(threads).max(2) - 1;
    let race = ClusterRace {
        name: None,
        file: &args.input.file,
        problem: Problem { instance: &session.instance, k: None },
        plan: &plan(args.solver.as_ref(), searches, args.seed).map_err(anyhow::Error::msg)?,
        timeout: Some(clock.allowed.saturating_sub(clock.started.elapsed())),
        board: Some(&session.board),
        threads,
        programs: &args.programs,
    };
    let (racing, ended) = mpsc::channel::<()>();
    let (name, _) = std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                progress.show(&session.board);
            }
        });
        let _racing = racing;
        cluster.race(&race, clock.control)
    })?;
    print_notes(&[format!("the race is stored as {name}")]);
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write it", path.display())
}

/// Fails now what would otherwise fail after the search, or destroy its input.
fn check_destination(path: &Path, input: &Path) -> anyhow::Result<()> {
    if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|input| input == path)) {
        bail!("{}: that is the file to read; give `-o` another name", path.display());
    }
    let is_new = path.symlink_metadata().is_err();
    std::fs::File::options().append(true).create(true).open(path).with_context(|| cannot_write(path))?;
    Ok(if is_new { std::fs::remove_file(path) } else { Ok(()) }?)
}

fn save(path: &Path, minima: &[Minimum]) -> anyhow::Result<()> {
    let (origin, mut text) = (&minima[0].origin, Vec::new());
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pla")) {
        let outputs: Vec<_> = minima.iter().map(|minimum| (minimum.origin.target.as_str(), &minimum.formula)).collect();
        pla::write_cover(&mut text, &origin.features(), &outputs)?;
    } else {
        let model = Model::new(origin, minima.iter().map(|minimum| minimum.rules.clone()).collect());
        text = (serde_json::to_string_pretty(&model)? + "\n").into();
    }
    Ok(std::fs::write(path, text)?)
}
