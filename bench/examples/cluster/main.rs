//! Times whole campaigns through the real program: beside a bare loop over the library, and beside other schedulers.

mod crowd;
mod growth;
mod latency;
mod program;
mod store;
mod throughput;

use clap::{Parser, ValueEnum};
use program::Program;
use std::path::PathBuf;

#[derive(Parser)]
struct Args {
    /// What to measure [default: everything]
    parts: Vec<Part>,
    /// The program to time
    #[arg(long, default_value = "target/release/phasesweep")]
    program: PathBuf,
    /// A Python that has `dask[distributed]` and `hyperqueue`, to time their schedulers too
    #[arg(long)]
    python: Option<PathBuf>,
    /// The runs in the store that `store` measures
    #[arg(long, default_value = "1e7", value_parser = problems::text::parse_count)]
    runs: u64,
    /// Only the groups of `growth` whose name has this in it
    #[arg(long, default_value = "")]
    only: String,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Part {
    Throughput,
    Latency,
    Crowd,
    Store,
    Growth,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    for part in Part::value_variants().iter().filter(|part| args.parts.is_empty() || args.parts.contains(part)) {
        let program = Program::new(&args.program)?;
        match part {
            Part::Throughput => throughput::measure(&program, args.python.as_deref())?,
            Part::Latency => latency::measure(&program)?,
            Part::Crowd => crowd::measure(&program)?,
            Part::Store => store::measure(&program, args.runs)?,
            Part::Growth => growth::measure(&args.program, &args.only)?,
        }
    }
    Ok(())
}
