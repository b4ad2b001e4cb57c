//! `phasesweep learn`.

use crate::answer::rules;
use crate::input::Input;
use crate::options::{RunLimits, Seed};
use crate::output::{Output, print_notes, say};
use analysis::output::printable;
use anyhow::{anyhow, bail};
use problems::formats::pla::Pla;
use problems::formats::{Format, Origin, Source};
use problems::text::{counted, quote};
use problems::{Examples, Formula, Instance};
use serde_json::json;
use solvers::learn::{Accuracy, Learned, Subject, learn};
use solvers::{Spec, Stop};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Learns a function from equivalence queries alone, as a decision list
///
/// The teacher knows the DNF in a PLA file, or else the rows of a table or of a PLA file of type fr. The learner sees
/// only the number of variables and the teacher's counterexamples.
#[derive(clap::Args)]
#[command(
    mut_arg("file", |arg| arg.help("A PLA file or a table, also as .gz or .xz; `-` is standard input")),
    mut_arg("cutoff", |arg| arg.value_name("QUERIES").help("Give up after this many queries"))
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// `bshouty`, `decision-list` or `halving` with its parameters, such as `decision-list:width=4,teacher=first`
    #[arg(long, value_name = "SPEC", default_value = "bshouty")]
    solver: Spec,
    /// Answer each query by sampling, and allow this error on uniform points, or on the rows
    #[arg(long, value_name = "E", value_parser = parse_share)]
    epsilon: Option<f64>,
    /// The probability with which the error may exceed E
    #[arg(long, value_name = "D", default_value = "0.05", requires = "epsilon", value_parser = parse_share)]
    delta: f64,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    limits: RunLimits,
    #[command(flatten)]
    output: Output,
}

fn parse_share(text: &str) -> Result<f64, String> {
    let share = text.trim().parse().ok().filter(|&share| 0.0 < share && share < 1.0);
    share.ok_or_else(|| format!("{} is not between 0 and 1; write a number such as 0.05", quote(text)))
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let source = Source::open(&args.input.file)?;
    let file = source.name.clone();
    let (known, origin) = read(source, &args.input)?;
    let subject = match &known {
        Known::Everywhere(target) => Subject::Target(target),
        Known::AtRows(examples) => Subject::Rows(examples),
    };
    let accuracy = args.epsilon.map(|epsilon| Accuracy { epsilon, delta: args.delta });
    let started = Instant::now();
    let learned = learn(&args.solver, subject, accuracy, args.seed.value, args.limits.into())
        .map_err(|stop| anyhow!("{file}: {}", explain(stop, &args.solver)))?;
    if args.output.is_for_people() {
        say(describe(&learned, &origin, accuracy))?;
    } else {
        args.output.record(&fields(&learned, &origin, started.elapsed()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Where a file tells the value of its function.
enum Known {
    Everywhere(Formula),
    AtRows(Examples),
}

fn read(source: Source, input: &Input) -> anyhow::Result<(Known, Origin)> {
    let (options, file) = (input.options(), source.name.clone());
    let loaded = if source.format() == Format::Pla {
        source.admit(&options)?;
        let pla = Pla::parse(&source)?;
        let output = pla.output(options.output.as_deref())?;
        if !pla.lists_off_set() {
            print_notes(&pla.notes);
            return Ok((Known::Everywhere(pla.on_set(output)?), Origin::of_bits(&pla.inputs, &pla.outputs[output])));
        }
        pla.load(output, options.conflicts)?
    } else {
        source.load(&options)?
    };
    print_notes(&loaded.notes);
    let Instance::Examples(examples) = loaded.instance else {
        bail!("{file}: `learn` does not take {}; give it a PLA file or a table", loaded.instance.kind());
    };
    let origin = loaded.origin.unwrap_or_else(|| Origin::unnamed(examples.vars()));
    Ok((Known::AtRows(examples), origin))
}

fn explain(stop: Stop, spec: &Spec) -> String {
    match stop {
        Stop::Failed(reason) => reason.into(),
        Stop::Cutoff => "the queries ran out before the teacher accepted a hypothesis; raise `--cutoff`".into(),
        Stop::Timeout | Stop::Cancelled => "the time ran out before the teacher accepted a hypothesis; \
            raise `--timeout`, or allow an error with `--epsilon`"
            .into(),
        Stop::Exhausted => format!(
            "no hypothesis of width {} fits the counterexamples; raise `width`, or let `--solver bshouty` find it",
            spec.params().get("width")
        ),
    }
}

fn fields(learned: &Learned, origin: &Origin, time: Duration) -> [(&'static str, serde_json::Value); 8] {
    let Learned { list, queries, query_bound, width_bound, samples } = learned;
    [
        ("queries", json!(queries)),
        ("query_bound", json!(query_bound)),
        ("width", json!(list.width())),
        ("width_bound", json!(width_bound)),
        ("samples", json!(samples)),
        ("seconds", json!(time.as_secs_f64())),
        ("features", json!(origin.features())),
        ("decision_list", rules(list)),
    ]
}

/// The list in the file's own names, and then what it took.
fn describe(learned: &Learned, origin: &Origin, accuracy: Option<Accuracy>) -> String {
    let (Learned { list, queries, query_bound, width_bound, samples }, features) = (learned, origin.features());
    let mut text = String::new();
    for (index, (term, label)) in list.rules.iter().enumerate() {
        let literal = |(var, value): (usize, bool)| format!("{}{}", if value { "" } else { "not " }, features[var]);
        let condition = term.literals().map(literal).collect::<Vec<_>>().join(" and ");
        let test = if condition.is_empty() { condition } else { format!("if {condition} then ") };
        let class = if *label { &origin.positive } else { &origin.negative };
        text += &printable(&format!("{}{test}{class}", if index == 0 { "" } else { "else " }));
        text.push('\n');
    }
    let rules = counted(list.rules.len(), "rule");
    text +=
        &format!("\n{rules} of width {} (bound {width_bound}); queries: {queries} (bound {query_bound})", list.width());
    if let Some((Accuracy { epsilon, delta }, samples)) = accuracy.zip(*samples) {
        text += &format!("\nerror at most {epsilon}, except with probability {delta}; samples: {samples}");
    }
    text
}
