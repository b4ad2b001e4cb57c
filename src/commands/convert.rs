//! `phasesweep convert`.

use crate::answer::rules;
use crate::input::Input;
use crate::output::{Output, print_notes, say};
use anyhow::{Context, Error, bail, ensure};
use clap::ValueEnum;
use problems::Instance;
use problems::decision_list::{DecisionList, Narrowed, narrow};
use problems::formats::pla::{self, Pla};
use problems::formats::{Format, Source, csv, dimacs};
use problems::reductions::k_cnf;
use problems::reductions::kamath::Encoding;
use problems::text::{counted, parse_count};
use serde_json::json;
use std::io;
use std::process::ExitCode;

/// Prints a file in another format, or reduced to another problem
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// What to print
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Form,
    /// For `cnf`, the most terms allowed; for `k-cnf`, the most literals in a clause
    #[arg(short, value_parser = parse_count)]
    k: Option<u64>,
    /// For `cnf`: add clauses that order the terms, which shortens proofs that there is no solution
    #[arg(long)]
    break_symmetry: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    /// The examples as a PLA file of type fr
    Pla,
    /// The examples as a table of zeros and ones
    Csv,
    /// Kamath's encoding in DIMACS, satisfiable if K terms are enough
    Cnf,
    /// The most specific CNF with K literals a clause that accepts the positives, in DIMACS
    KCnf,
    /// The DNF of a PLA file as a narrow decision list, by Bshouty's Lemma 1
    DecisionList,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(
        args.k.is_none() || matches!(args.to, Form::Cnf | Form::KCnf),
        "only `cnf` and `k-cnf` take `-k`; leave it out"
    );
    ensure!(!args.break_symmetry || args.to == Form::Cnf, "only `cnf` takes `--break-symmetry`; leave it out");
    if args.to == Form::DecisionList { print_decision_list(&args) } else { print_file(&args) }?;
    Ok(ExitCode::SUCCESS)
}

fn print_file(args: &Args) -> anyhow::Result<()> {
    ensure!(args.output.is_for_people(), "`--to` already names the format; leave out `--format`");
    let loaded = args.input.load()?;
    let (file, origin, out) = (args.input.file.display(), loaded.origin.as_ref(), io::stdout().lock());
    let k = || args.k.map(|k| k as usize).with_context(|| format!("{file}: this reduction needs `k`; give `-k K`"));
    let in_file = |why: String| Error::msg(format!("{file}: {why}"));
    match (&loaded.instance, args.to) {
        (Instance::Examples(examples), Form::Pla) => pla::write_examples(out, examples, origin)?,
        (Instance::Examples(examples), Form::Csv) => csv::write_examples(out, examples, origin)?,
        (Instance::Examples(examples), Form::Cnf) => {
            let encoding = Encoding { examples, k: k()?, break_symmetry: args.break_symmetry };
            dimacs::write_cnf(out, &encoding.cnf().map_err(in_file)?)?;
        }
        (Instance::Examples(examples), Form::KCnf) => {
            dimacs::write_cnf(out, &k_cnf::learn(examples, k()?).map_err(in_file)?)?
        }
        (Instance::Cnf(cnf), Form::Cnf) if args.k.is_none() && !args.break_symmetry => dimacs::write_cnf(out, cnf)?,
        _ => bail!("{file}: a CNF formula holds no examples; only a bare `--to cnf`, which tidies it, applies"),
    }
    Ok(())
}

fn print_decision_list(args: &Args) -> anyhow::Result<()> {
    let (source, options) = (Source::open(&args.input.file)?, args.input.options());
    ensure!(
        source.format() == Format::Pla,
        "{}: a decision list is built from the DNF in a PLA file; for examples, use `learn`",
        source.name
    );
    source.admit(&options)?;
    let pla = Pla::parse(&source)?;
    print_notes(&pla.notes);
    let formula = pla.on_set(pla.output(options.output.as_deref())?)?;
    let Narrowed { list, leaf_width, bound, cut_short } = narrow(&DecisionList::of_formula(&formula));
    if cut_short {
        print_notes(&["some trees were too large to build, so a narrower list may exist".into()]);
    }
    if args.output.is_for_people() {
        say(format!("{list}# {} of width {} (bound {bound})", counted(list.rules.len(), "rule"), list.width()))?;
    } else {
        args.output.record(&[
            ("width", json!(list.width())),
            ("width_bound", json!(bound)),
            ("leaf_width", json!(leaf_width)),
            ("features", json!(pla.inputs)),
            ("decision_list", rules(&list)),
        ])?;
    }
    Ok(())
}
