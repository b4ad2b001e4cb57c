//! `phasesweep predict`.

use crate::input::Layout;
use crate::output::{Output, print_notes};
use analysis::Sink;
use analysis::output::Writer;
use problems::Value;
use problems::formats::{ReadOptions, Source};
use problems::rules::{Model, Predictions};
use std::path::PathBuf;
use std::process::ExitCode;

/// Applies a model that `minimize -o` saved to a table
///
/// Columns are found by name. A category that the model has not seen fails `=` and `in`, and passes `!=` and `not in`.
#[derive(clap::Args)]
pub struct Args {
    /// The model, as JSON
    model: PathBuf,
    /// A table or a PLA file; `-` is standard input
    file: PathBuf,
    /// The output of a model that has several: a name, or a number from 1
    #[arg(long = "output", value_name = "NAME")]
    model_output: Option<String>,
    // Taken so that the options of `minimize` can be repeated; the model knows them already.
    #[arg(long, hide = true, allow_hyphen_values = true)]
    #[arg(aliases = ["positive", "ignore", "categorical", "numeric", "conflicts", "chess"])]
    target: Vec<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    layout: Layout,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::parse(&Source::open(&args.model)?)?;
    let options = ReadOptions { output: args.model_output, ..args.layout.options() };
    let Predictions { rules, table, met } = model.predict(&Source::open(&args.file)?, &options)?;
    let mut writer = Writer::new(args.output.format, std::io::stdout().lock());
    writer.columns(&["line", "prediction", "positive", "rule"].map(String::from))?;
    let classes = [&rules.negative, &rules.positive].map(|class| Value::from(class.as_str()));
    for (&line, met) in table.lines.iter().zip(met) {
        let rule = met.map_or(Value::Null, |index| (index + 1).into());
        writer.row(&[
            u64::from(line).into(),
            classes[usize::from(met.is_some())].clone(),
            met.is_some().into(),
            rule,
        ])?;
    }
    writer.finish()?;
    print_notes(&table.notes);
    if !args.target.is_empty() {
        print_notes(&["the model says how to read each column, so options for that have no effect".into()]);
    }
    Ok(ExitCode::SUCCESS)
}
