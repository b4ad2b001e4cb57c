//! `phasesweep submit`.

use crate::cluster::estimate::{Estimate, estimate};
use crate::cluster::status::print_status;
use crate::cluster::{CampaignFile, Target};
use crate::output::{Output, say};
use analysis::output::printable;
use problems::text::{counted, spoken_time};
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;

/// Queues a campaign for the workers
///
/// Under a name that exists, only what is new is computed.
#[derive(clap::Args)]
pub struct Args {
    /// A campaign file, or a built-in campaign such as `quickstart`
    campaign: PathBuf,
    /// Wait for its end, as `wait` does
    #[arg(long)]
    wait: bool,
    /// Higher goes first; equal priorities share the threads [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    priority: Option<i32>,
    /// Queue nothing: count its cells and runs, and estimate its time from a sample on this machine
    #[arg(long, conflicts_with = "wait")]
    dry_run: bool,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let campaign = CampaignFile::load(&args.campaign)?;
    if args.dry_run {
        print_estimate(&campaign.definition.name, &estimate(&campaign), args.output)?;
        return Ok(ExitCode::SUCCESS);
    }
    let session = args.target.connect_or_create()?;
    let status = campaign.submit(&session, args.priority)?;
    if args.wait {
        return session.wait(status, args.output);
    }
    print_status(&status, args.output, &[])?;
    Ok(ExitCode::SUCCESS)
}

fn print_estimate(name: &str, estimate: &Estimate, output: Output) -> std::io::Result<()> {
    let Estimate { cells, first_runs, runs, sampled, cpu_seconds, is_lower_bound } = *estimate;
    if !output.is_for_people() {
        return output.record(&[
            ("name", json!(name)),
            ("cells", json!(cells)),
            ("runs", json!(runs)),
            ("runs_at_least", json!(first_runs)),
            ("runs_sampled", json!(sampled)),
            ("cpu_seconds", json!(cpu_seconds)),
            ("cpu_seconds_is_lower_bound", json!(is_lower_bound)),
        ]);
    }
    let [cells, first_runs, sampled] =
        [(cells, "cell"), (first_runs, "run"), (sampled, "run")].map(|(count, noun)| counted(count as usize, noun));
    let at_least = if runs.is_none() { "at least " } else { "" };
    say(format_args!("{}: {cells}, {at_least}{first_runs}", printable(name)))?;
    let about = if is_lower_bound { "at least" } else { "about" };
    say(cpu_seconds.map_or("no estimate: none of its runs can take place on this machine".into(), |seconds| {
        format!("{about} {} on one thread, from a sample of {sampled}", spoken_time(seconds))
    }))
}
