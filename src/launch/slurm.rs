//! A Slurm job array of workers.

use super::{Launch, absolute, shell_line};
use crate::options::count_within;
use crate::output::say;
use anyhow::ensure;
use serde_json::json;
use std::path::Path;

/// Submits a job array of workers that leave when they are idle
///
/// The nodes must see the program and the access file under the same paths as this machine does.
#[derive(clap::Args)]
#[command(
    mut_arg("threads", |arg| arg.help("The CPUs of each worker [default: what Slurm gives a task]")),
    after_help = "Example: phasesweep launch slurm --workers 50 --threads 16 -- --partition=short --time=2:00:00"
)]
pub struct Args {
    /// The workers in the array
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_within(1..=u32::MAX))]
    workers: u32,
    #[command(flatten)]
    launch: Launch,
    /// Options for sbatch, which override those of the script
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    sbatch: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (access, _) = args.launch.access(Some("Slurm's nodes"))?;
    ensure!(
        access != Path::new("-"),
        "a job cannot read this standard input; give `--access` a file that the nodes see"
    );
    let script = script(args, &absolute(&access)?)?;
    let command = [&["sbatch".into(), "--parsable".into()], &args.sbatch[..]].concat();
    if args.launch.dry_run {
        return Ok(say(format_args!("{} <<'SCRIPT'\n{script}SCRIPT", shell_line(&command)))?);
    }
    // It prints `JOB` or `JOB;CLUSTER`, after whatever a site's wrapper has to say.
    let printed = super::run(&command, &script)?;
    let job = printed.trim().lines().last().and_then(|line| line.split(';').next());
    Ok(args.launch.output.record(&[("job", json!(job)), ("workers", json!(args.workers))])?)
}

fn script(args: &Args, access: &str) -> anyhow::Result<String> {
    let mut script = format!("#!/bin/sh\n#SBATCH --job-name=phasesweep\n#SBATCH --array=0-{}\n", args.workers - 1);
    let threads = match args.launch.threads.threads {
        Some(threads) => {
            script += &format!("#SBATCH --cpus-per-task={threads}\n");
            threads.to_string()
        }
        // Not every cluster confines a job to its CPUs, so the worker cannot count them itself.
        None => "\"$SLURM_CPUS_ON_NODE\"".into(),
    };
    // With `exec`, Slurm's SIGTERM reaches the worker, which then hands back its runs.
    Ok(format!("{script}exec {} --threads {threads}\n", shell_line(&args.launch.worker(access)?)))
}
