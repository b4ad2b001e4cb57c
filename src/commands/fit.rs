//! `phasesweep fit`.

use crate::input::Layout;
use crate::output::{Output, print_notes};
use analysis::stats::Sample;
use analysis::stats::tail::{Options, Tail};
use analysis::views::Filters;
use anyhow::{anyhow, bail};
use problems::Value;
use problems::formats::Source;
use problems::run_times::{self, RunTimes};
use problems::table::Table;
use problems::text::parse_count;
use std::path::PathBuf;
use std::process::ExitCode;

/// Below this, taking whole numbers for continuous ones distorts the fit.
const SMALL_COUNT: f64 = 100.0;

/// Fits a power law to the tail of any numbers, and says whether that tail is heavy
#[derive(clap::Args)]
pub struct Args {
    /// Numbers, one a line or as a column of CSV or ARFF; `-` is standard input
    file: PathBuf,
    /// The numbers are counts, such as steps
    #[arg(long)]
    discrete: bool,
    /// The column of numbers: a name, or a number from 1 [default: the only one whose numbers vary]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The column that marks time-outs: by this value, or else by 1, true, timeout and the like [default: a column
    /// of such words]
    #[arg(long, value_name = "NAME[=VALUE]")]
    censored: Option<String>,
    /// The limit of the runs: every number from it on is censored there
    #[arg(long, value_name = "NUMBER", value_parser = positive)]
    cutoff: Option<f64>,
    /// Keep only the rows with this value in a column; also !=, <, <=, > and >=
    #[arg(long = "where", value_name = "KEY=VALUE")]
    filters: Vec<String>,
    /// Start the tail here [default: where the power law fits best]
    #[arg(long, value_name = "NUMBER", value_parser = positive)]
    xmin: Option<f64>,
    /// Replicates for `p`; 0 skips the test [default: 40 to 240, until `p` is clear]
    #[arg(long, value_name = "N", value_parser = replicates)]
    bootstrap: Option<u64>,
    /// The seed of the bootstrap
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    layout: Layout,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.replace('_', "").parse().ok();
    number.filter(|&number: &f64| number > 0.0 && number.is_finite()).ok_or("write a number above 0")
}

fn replicates(text: &str) -> Result<u64, String> {
    Some(parse_count(text)?).filter(|&count| count <= 1_000_000).ok_or_else(|| "the limit is 1,000,000".into())
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let RunTimes { observed, censored, mut notes } = read(&args)?;
    let sample = Sample::of(observed, censored, args.discrete);
    let tail = Tail::of(&sample, &Options { xmin: args.xmin, replicates: args.bootstrap, seed: args.seed });
    let starts_small = tail.tested.is_some_and(|tested| tested.fit.law.xmin < SMALL_COUNT);
    if !args.discrete && starts_small && sample.steps().iter().all(|step| step.value.fract() == 0.0) {
        notes.push("these whole numbers were fitted as continuous; if they are counts, pass `--discrete`".into());
    }
    print_notes(&notes);
    let fields: Vec<_> = tail.fields().into_iter().map(|(name, value)| (name, serde_json::json!(value))).collect();
    args.output.record(&fields)?;
    Ok(ExitCode::SUCCESS)
}

fn read(args: &Args) -> anyhow::Result<RunTimes> {
    let (column, censored) = (args.column.as_deref(), args.censored.as_deref());
    let options = run_times::Options { column, censored, cutoff: args.cutoff, discrete: args.discrete };
    let table = options.table(&Source::open(&args.file)?, &args.layout.options())?;
    let times = RunTimes::read(&table, &options, chooser(&table, &args.filters)?)?;
    if times.observed.is_empty() && times.censored.is_empty() {
        bail!(
            "{}: no row has a number{}",
            table.file,
            if args.filters.is_empty() { "" } else { " and meets `--where`" }
        );
    }
    Ok(RunTimes { notes: [table.notes, times.notes].concat(), ..times })
}

/// Whether a row meets the conditions of `--where`.
fn chooser(table: &Table, typed: &[String]) -> anyhow::Result<impl Fn(usize) -> bool> {
    let names: Vec<String> = table.names().map(String::from).collect();
    let mut filters = Filters::parse(typed).map_err(anyhow::Error::msg)?;
    let is_named = |column: usize| filters.mention(&names[column].to_lowercase());
    let numbers: Vec<_> =
        (0..names.len()).map(|column| is_named(column).then(|| table.numbers(column).ok()).flatten()).collect();
    let test = filters.take(&names);
    if !typed.is_empty() {
        filters.refuse_rest(&names).map_err(|message| anyhow!("{}: {message}", table.file))?;
    }
    let value = move |row: usize, column: usize| match &numbers[column] {
        Some(numbers) => Value::from(numbers[row]),
        None => table.columns[column].cell(row).into(),
    };
    Ok(move |row| test.passes(|column| value(row, column)))
}
