//! The time that views take on large campaigns, whose outcomes are made up and held in memory.

use analysis::output::{Format, Writer};
use analysis::views::{Request, query};
use anyhow::Result;
use campaign::block::BlockWriter;
use campaign::{Definition, Outcome, Results, Span};
use clap::Parser;
use problems::rng::Rng;
use solvers::Status;
use std::time::Instant;

#[derive(Parser)]
struct Args {
    /// Run only the campaigns whose name has this in it
    #[arg(default_value = "")]
    only: String,
}

/// A name, the problem's axes, the runs an instance, and the views to time.
const CAMPAIGNS: [(&str, &str, u32, &[&str]); 5] = [
    (
        "10 million runs in 1,000 cells",
        "pos = [8, 9, 10, 11, 12], neg = [20, 40], vars = { from = 1, to = 100 }, instances = 1e4",
        1,
        &["cells", "runs", "critical", "law", "scaling", "compare", "cactus", "rtd", "tail"],
    ),
    (
        "10 million runs on one instance",
        "pos = 8, neg = 20, vars = 100, instances = 1",
        10_000_000,
        &["cells", "rtd", "tail", "hill", "restarts", "cutoffs"],
    ),
    (
        "1,000 runs on 1,000 instances",
        "pos = 8, neg = 20, vars = 100, instances = 1000",
        1000,
        &["restarts", "cutoffs"],
    ),
    ("100 million runs", "pos = 10, neg = 40, vars = { from = 1, to = 100 }, instances = 1e6", 1, &["cells"]),
    (
        "a million cells",
        "pos = { from = 1, to = 40 }, neg = { from = 1, to = 125 }, vars = { from = 1, to = 200 }, instances = 10",
        1,
        &["cells", "critical", "law", "scaling", "compare"],
    ),
];

fn main() -> Result<()> {
    let args = Args::parse();
    for (name, axes, runs, views) in CAMPAIGNS.into_iter().filter(|campaign| campaign.0.contains(&args.only)) {
        let solver = format!("{{ name = 'partition', order = 'random', runs = {runs}, cutoff = 1e7 }}");
        let definition: Definition =
            format!("problem = {{ family = 'dnf', k = 2, {axes} }}\nsolver = {solver}").parse()?;
        let packs = made_up(&definition);
        let started = Instant::now();
        let results = Results::read(definition.into(), Box::new(packs))?;
        println!("{name}\n  {:<10}{:>8.3} s", "(index)", started.elapsed().as_secs_f64());
        for view in views {
            let (started, mut writer) = (Instant::now(), Writer::new(Format::Csv, std::io::sink()));
            query(&results, &Request::of(view), &mut writer)?;
            writer.finish()?;
            println!("  {view:<10}{:>8.3} s", started.elapsed().as_secs_f64());
        }
    }
    Ok(())
}

/// Packs of outcomes with a threshold along `vars` and heavy-tailed costs.
fn made_up(definition: &Definition) -> Vec<Vec<u8>> {
    let (grid, mut rng) = (&definition.grids[0], Rng::new(0));
    let (mut packs, mut writer) = (Vec::new(), BlockWriter::default());
    for row in (0..grid.cell_count()).map(|cell| definition.row(0, cell, 0)) {
        let [pos, neg, vars] = ["pos", "neg", "vars"].map(|name| definition.cell(row).params.number(name));
        let chance = 1.0 / (1.0 + ((2.0 * (neg + 1.0).log2()).powf(0.02 * pos + 1.0) / vars).powi(8));
        let mut status = Status::Soluble;
        for key in Span::new(0..grid.instances, 0..grid.runs).keys() {
            if key.run == 0 {
                status = if rng.chance(chance) { Status::Soluble } else { Status::Insoluble };
            }
            let cost = (20.0 / (1.0 - rng.unit()).powi(2)).min(1e7) as u64;
            let outcome = Outcome::new(key, if cost < 10_000_000 { status } else { Status::Unknown }, cost);
            writer.push(row, &Outcome { nanos: 500 + 30 * cost + rng.below(100) as u64, ..outcome });
            packs.extend((writer.size() > 3900).then(|| writer.take()));
        }
    }
    packs.push(writer.take());
    packs
}
