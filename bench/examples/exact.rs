//! `exact` beside outside solvers, on the same instances: at the threshold, and where terms are many and small.

use anyhow::{Context, Error, Result};
use bench::{Sample, Timing, geometric_mean};
use clap::Parser;
use std::time::Duration;

const THRESHOLD: &[[usize; 4]] =
    &[[3, 20, 20, 42], [4, 24, 24, 28], [3, 30, 30, 178], [4, 36, 36, 80], [5, 40, 40, 48], [6, 42, 42, 30]];
const SMALL_TERMS: &[[usize; 4]] =
    &[[6, 30, 40, 17], [7, 35, 40, 15], [8, 40, 40, 14], [9, 45, 40, 13], [10, 50, 40, 13]];

/// Cells in which one more positive, or one more negative, calls for wider sets.
const FULL_POSITIVES: &[[usize; 4]] = &[[4, 32, 30, 56], [5, 64, 40, 100], [5, 128, 40, 150]];
const FULL_NEGATIVES: &[[usize; 4]] = &[[4, 30, 32, 50], [4, 30, 64, 70], [4, 30, 128, 95]];

/// Each side's best of this many alternating rounds counts.
const ROUNDS: usize = 3;

/// A peer's command is given `K FILE.pla...`, and prints a line of verdicts (1 or 0) and a line with its seconds.
/// Set PHASESWEEP_SIMD=avx2 to compare with a peer that is built for AVX2.
#[derive(Parser)]
struct Args {
    /// The command of a solver that is made for this problem; may be repeated
    #[arg(long)]
    peer: Vec<String>,
    /// The command of a SAT solver, which gets fewer instances and only the threshold cells; may be repeated
    #[arg(long)]
    sat_peer: Vec<String>,
    /// A SAT solver is stopped when it has taken this many times as long as `exact`
    #[arg(long, default_value_t = 2000.0)]
    patience: f64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("code path: {}", solvers::simd::path().map_err(Error::msg)?);
    across_widths()?;
    for peer in &args.peer {
        beside_peer(peer, THRESHOLD)?;
        beside_peer(peer, SMALL_TERMS)?;
    }
    args.sat_peer.iter().try_for_each(|peer| beside_sat_peer(peer, args.patience))
}

fn exact(sample: &Sample) -> Result<Timing> {
    sample.ours("exact", None)?.context("`exact` has no limit")
}

fn across_widths() -> Result<()> {
    println!("\n{:<20}{:>12}{:>20}{:>9}", "k, pos/neg, vars", "exact ms", "one more example", "ratio");
    let more_positives = FULL_POSITIVES.iter().map(|cell @ &[k, pos, neg, vars]| (*cell, [k, pos + 1, neg, vars]));
    let more_negatives = FULL_NEGATIVES.iter().map(|cell @ &[k, pos, neg, vars]| (*cell, [k, pos, neg + 1, vars]));
    for (full, over) in more_positives.chain(more_negatives) {
        let (full, over) = (Sample::new(full.into(), 300)?, Sample::new(over.into(), 300)?);
        let (before, after) = (exact(&full)?.seconds, exact(&over)?.seconds);
        println!("{:<20}{:>12.4}{:>20.4}{:>9.1}", full.cell, before * 1e3, after * 1e3, after / before);
    }
    Ok(())
}

fn beside_peer(peer: &str, cells: &[[usize; 4]]) -> Result<()> {
    println!("\n{peer}\n{:<20}{:>9}{:>12}{:>12}{:>9}", "k, pos/neg, vars", "soluble", "exact ms", "peer ms", "ratio");
    let mut ratios = Vec::new();
    for &cell in cells {
        let sample = Sample::new(
            cell.into(),
            match cell {
                [k, ..] if k >= 9 => 40,
                [_, pos, ..] if pos <= 24 => 1000,
                _ => 150,
            },
        )?;
        let (mut ours, mut theirs, mut soluble) = (f64::MAX, f64::MAX, 0);
        for _ in 0..ROUNDS {
            let (exact, peer) = (exact(&sample)?, sample.peer(peer, Duration::MAX)?.context("the peer has no limit")?);
            exact.lead_over(&peer)?;
            (ours, theirs) = (ours.min(exact.seconds), theirs.min(peer.seconds));
            soluble = exact.verdicts.iter().filter(|&&verdict| verdict).count();
        }
        let (soluble, ratio) = (soluble as f64 / sample.instances.len() as f64, theirs / ours);
        println!("{:<20}{soluble:>9.2}{:>12.4}{:>12.4}{ratio:>9.1}", sample.cell, ours * 1e3, theirs * 1e3);
        ratios.push(ratio);
    }
    println!("{:<53}{:>9.1}", "geometric mean", geometric_mean(&ratios));
    Ok(())
}

fn beside_sat_peer(peer: &str, patience: f64) -> Result<()> {
    /// What the peer may take to start and to encode the instances, which is no part of its search.
    const START_UP: Duration = Duration::from_secs(1);
    println!("\n{peer}\n{:<20}{:>12}{:>14}", "k, pos/neg, vars", "exact ms", "ratio");
    for &cell in THRESHOLD {
        let sample = Sample::new(cell.into(), if cell[1] <= 24 { 100 } else { 3 })?;
        // The first round warms the caches.
        let ours = exact(&sample).and_then(|_| exact(&sample))?;
        let limit = Duration::from_secs_f64(ours.seconds * sample.instances.len() as f64 * patience);
        let ratio = match sample.peer(peer, START_UP + limit)? {
            Some(theirs) => format!("{:.0}", ours.lead_over(&theirs)?),
            None => format!("over {patience}"),
        };
        println!("{:<20}{:>12.4}{ratio:>14}", sample.cell, ours.seconds * 1e3);
    }
    Ok(())
}
