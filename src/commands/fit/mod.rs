//! `phasesweep fit`.

mod endings;

use crate::input::Layout;
use crate::output::{Output, print_notes};
use analysis::stats::Sample;
use analysis::stats::tail::{Options, Tail};
use analysis::views::Filters;
use anyhow::{anyhow, bail};
use endings::Ending;
use problems::Value;
use problems::formats::{ReadOptions, Source};
use problems::table::{Column, Table, is_missing};
use problems::text::{counted, parse_count, quote};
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
    let options = ReadOptions { target: args.column.clone(), ..args.layout.options() };
    let mut table = Table::read(&Source::open(&args.file)?, &options)?;
    let mut notes = std::mem::take(&mut table.notes);
    let sample = read_sample(&table, &args, &mut notes)?;
    drop(table);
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

fn read_sample(table: &Table, args: &Args, notes: &mut Vec<String>) -> anyhow::Result<Sample> {
    let markers = endings::column(table, args.censored.as_deref())?;
    let (column, numbers) = numbers(table, args.column.as_deref(), markers.map(|markers| markers.column))?;
    let name = quote(&table.columns[column].name);
    notes
        .extend((table.columns.len() > 1 && args.column.is_none()).then(|| format!("the numbers are those of {name}")));
    let (endings, is_chosen) = (endings::read(table, markers)?, chooser(table, &args.filters)?);
    let (penalty, cutoff) = (penalty(&table.columns[column].name), args.cutoff.unwrap_or(f64::INFINITY));

    let (mut observed, mut censored, mut left_out) = (Vec::new(), Vec::new(), 0);
    for (row, (number, ending)) in numbers.into_iter().zip(endings).enumerate().filter(|(row, _)| is_chosen(*row)) {
        let (list, value) =
            match ending {
                Ending::Censored if number.is_nan() && args.cutoff.is_none() => {
                    bail!(table.fault_in(
                        row,
                        format!("this time-out has no number in {name}; give the limit with `--cutoff`")
                    ))
                }
                Ending::Censored => {
                    (&mut censored, if args.cutoff.is_some() { number.min(cutoff) } else { number / penalty })
                }
                Ending::Finished if number >= cutoff => (&mut censored, cutoff),
                Ending::Finished if !number.is_nan() => (&mut observed, number),
                Ending::Finished | Ending::Failed => {
                    left_out += 1;
                    continue;
                }
            };
        if args.discrete && value.fract() != 0.0 {
            bail!(table.fault_in(row, format!("{value} is no whole number; leave out `--discrete`")));
        }
        list.push(value);
    }
    if observed.is_empty() && censored.is_empty() {
        bail!(
            "{}: no row has a number in {name}{}",
            table.file,
            if args.filters.is_empty() { "" } else { " and meets `--where`" }
        );
    }
    notes
        .extend((left_out > 0).then(|| format!("left out {} that failed or have no number", counted(left_out, "row"))));
    if let Some(markers) = markers {
        notes.push(format!(
            "{} marks {} as censored",
            quote(&table.columns[markers.column].name),
            counted(censored.len(), "row")
        ));
    }
    if penalty > 1.0 && args.cutoff.is_none() && !censored.is_empty() {
        notes.push(format!("{name} records a time-out as {penalty} times the limit; they are censored at the limit"));
    }
    Ok(Sample::of(observed, censored, args.discrete))
}

/// The column that is `named`, or else the only one of varying numbers, with its numbers.
fn numbers(table: &Table, named: Option<&str>, markers: Option<usize>) -> anyhow::Result<(usize, Vec<f64>)> {
    if let Some(name) = named.or((table.columns.len() == 1).then_some("1")) {
        let column = table.position(name)?;
        return Ok((column, table.numbers(column)?));
    }
    // A column with a few bad cells still counts, so that those are named and no other column is taken in its place.
    let has_varying_numbers = |column: &Column| {
        let numbers =
            || column.cells().filter(|cell| cell.trim_start_matches(['-', '+', '.']).starts_with(char::is_numeric));
        2 * numbers().count() > column.cells().filter(|cell| !is_missing(cell)).count()
            && numbers().next().is_some_and(|first| numbers().any(|cell| cell != first))
    };
    let others = || (0..table.columns.len()).filter(|&column| Some(column) != markers);
    let choices: Vec<usize> =
        match others().filter(|&column| has_varying_numbers(&table.columns[column])).collect::<Vec<_>>()[..] {
            [column] => return Ok((column, table.numbers(column)?)),
            [] => others().collect(),
            ref several => several.into(),
        };
    let choices: Vec<String> = choices.iter().take(40).map(|&column| quote(&table.columns[column].name)).collect();
    bail!("{}: name the column of numbers with `--column`; choose from {}", table.file, choices.join(", "))
}

/// Whether a row meets the conditions of `--where`.
fn chooser(table: &Table, typed: &[String]) -> anyhow::Result<impl Fn(usize) -> bool> {
    let names: Vec<String> = table.names().map(String::from).collect();
    let mut filters = Filters::parse(typed).map_err(anyhow::Error::msg)?;
    let is_named = |column: usize| filters.mention(&names[column].to_lowercase());
    let numbers: Vec<_> =
        (0..names.len()).map(|column| is_named(column).then(|| table.numbers(column).ok()).flatten()).collect();
    let test = filters.take(&names);
    filters.refuse_rest(&names).map_err(|message| anyhow!("{}: {message}", table.file))?;
    let value = move |row: usize, column: usize| match &numbers[column] {
        Some(numbers) => Value::from(numbers[row]),
        None => table.columns[column].cell(row).into(),
    };
    Ok(move |row| test.passes(|column| value(row, column)))
}

/// The N of a column named PARN, which records a time-out as N times the limit; else 1.
fn penalty(name: &str) -> f64 {
    let digits =
        name.to_lowercase().strip_prefix("par").and_then(|rest| rest.trim_start_matches(['-', '_']).parse().ok());
    digits.filter(|&factor: &u32| factor > 0).map_or(1.0, f64::from)
}
