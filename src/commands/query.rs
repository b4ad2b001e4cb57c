//! `phasesweep query`.

use crate::cluster::Target;
use crate::output::{Output, print_notes};
use analysis::views::{Request, VIEWS, View};
use std::io::{self, Write};
use std::process::ExitCode;

/// Prints a view of a finished or running campaign
#[derive(clap::Args)]
#[command(after_help = list_views())]
pub struct Args {
    /// The campaign
    name: String,
    /// One of the views below
    #[arg(default_value = "cells", value_parser = |name: &str| View::named(name).map(|view| view.name))]
    view: &'static str,
    /// Keep the rows that meet this; also with !=, <, <=, > and >=
    #[arg(long = "where", value_name = "KEY=VALUE")]
    filters: Vec<String>,
    /// The parameter along which curves run [default: `vars`, `ratio` or `degree`]
    #[arg(long, value_name = "KEY")]
    along: Option<String>,
    /// Whether a distribution is that of one instance over its runs, or of a whole cell
    #[arg(long, value_name = "instance|cell")]
    by: Option<String>,
    /// Also show the rows of solvers' older revisions
    #[arg(long)]
    all_revisions: bool,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    output: Output,
}

fn list_views() -> String {
    let views: String = VIEWS.iter().map(|view| format!("  {:10} {}\n", view.name, view.help)).collect();
    format!(
        "Views:\n{views}\nExample: phasesweep query quickstart cells --where pos=15 --where 'vars>=40' --format csv"
    )
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { filters, along, by, all_revisions, .. } = args;
    let request = Request { view: args.view.into(), filters, along, by, all_revisions };
    let mut out = io::stdout().lock();
    let notes = args.target.connect()?.print_view(&args.name, &request, args.output.format, &mut out)?;
    out.flush()?;
    print_notes(&notes);
    Ok(ExitCode::SUCCESS)
}
