//! A map of the time of `exact` over k, positives, negatives and variables, beside the best of its rivals.

use anyhow::Result;
use bench::{Cell, Sample, Timing};
use clap::Parser;
use std::time::Duration;

const FACTORS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0];
const MOST_VARS: usize = 4096;
/// `cdcl` refuses a larger encoding.
const MOST_LITERALS: f64 = 2e8;
/// Cells off the grid where a search by largest term is at its worst: far on the easy side, and many small terms.
const EXTREMES: [[usize; 4]; 2] = [[4, 24, 24, 400], [10, 50, 40, 13]];
const RIVALS: [&str; 3] = ["partition:symmetry=broken", "partition", "cdcl"];

#[derive(Parser)]
struct Args {
    /// The command of an outside solver for up to 64 examples a class, as for the `exact` benchmark
    #[arg(long)]
    peer: Option<String>,
    /// The most milliseconds an instance
    #[arg(long, default_value_t = 50)]
    limit: u64,
    /// The instances of a cell
    #[arg(long, default_value_t = 3)]
    instances: u32,
    /// The values of k
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,6,8,12,16")]
    k: Vec<usize>,
    /// The numbers of positives
    #[arg(long, value_delimiter = ',', default_value = "8,16,32,64,128,256")]
    pos: Vec<usize>,
    /// The numbers of negatives
    #[arg(long, value_delimiter = ',', default_value = "8,64,512,4096")]
    neg: Vec<usize>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("Microseconds of `exact` (-: over the limit), at multiples of the threshold. `!` marks a time above 1.5");
    println!("times that of the best rival plus 20 microseconds.\n");
    println!("{:<22}{}", "k, pos/neg, threshold", FACTORS.map(|factor| format!("{factor:>9} ")).concat());
    let mut losses = Vec::new();
    for &k in &args.k {
        for (&pos, &neg) in args.pos.iter().flat_map(|pos| args.neg.iter().map(move |neg| (pos, neg))) {
            draw_row(Cell { k, pos, neg, vars: threshold(k, pos, neg) }, &args, &mut losses)?;
        }
    }
    for cell in EXTREMES.map(Cell::from) {
        println!("{cell:<22}{:>29}", draw_cell(cell, &args, &mut losses)?);
    }
    println!("\n{} cells are marked\n{}", losses.len(), losses.join("\n"));
    Ok(())
}

/// About where half of the instances are soluble, or [`MOST_VARS`] if that is less.
fn threshold(k: usize, pos: usize, neg: usize) -> usize {
    let is_past = |&vars: &usize| match k {
        _ if pos <= k => true,
        1 => vars as f64 > ((neg as f64).log2() + 0.5) * (pos as f64 - 1.0).exp2(),
        _ => solvers::exact::ease(k, pos, neg, vars) > 0.18,
    };
    // With fewer variables, some example is likely to be in both classes.
    ((pos * neg).ilog2() as usize + 1..MOST_VARS).find(is_past).unwrap_or(MOST_VARS)
}

fn draw_row(at_threshold: Cell, args: &Args, losses: &mut Vec<String>) -> Result<()> {
    let mut line = format!("{at_threshold:<22}");
    let mut sizes = FACTORS.map(|factor| ((at_threshold.vars as f64 * factor).ceil() as usize).min(MOST_VARS)).to_vec();
    sizes.dedup();
    for vars in sizes {
        line += &draw_cell(Cell { vars, ..at_threshold }, args, losses)?;
    }
    println!("{line}");
    Ok(())
}

fn draw_cell(cell: Cell, args: &Args, losses: &mut Vec<String>) -> Result<String> {
    let (sample, limit) = (Sample::new(cell, args.instances)?, Duration::from_millis(args.limit) * args.instances);
    let ours = best_time(&sample, "exact", limit)?;
    let loss = loss(&sample, ours.as_ref(), limit, args.peer.as_deref())?;
    let time = ours.map_or("-".into(), |ours| format!("{:.0}", ours.seconds * 1e6));
    let mark = if loss.is_some() { '!' } else { ' ' };
    losses.extend(loss.map(|loss| format!("{cell:<22}{time:>9} against {loss}")));
    Ok(format!("{time:>9}{mark}"))
}

/// A short run is repeated, since cold caches or one interruption can double it.
fn best_time(sample: &Sample, spec: &str, limit: Duration) -> Result<Option<Timing>> {
    let Some(mut best) = sample.ours(spec, Some(limit))? else { return Ok(None) };
    for _ in 0..if best.seconds < 0.002 { 4 } else { 0 } {
        best = sample.ours(spec, Some(limit))?.filter(|again| again.seconds < best.seconds).unwrap_or(best);
    }
    Ok(Some(best))
}

/// The rival that beats `ours` by more than the margin, and its time. Each rival gets only as long as that allows.
fn loss(sample: &Sample, ours: Option<&Timing>, limit: Duration, peer: Option<&str>) -> Result<Option<String>> {
    let (Cell { k, pos, neg, vars }, count) = (sample.cell, sample.instances.len() as f64);
    let to_beat = (ours.map_or(limit.as_secs_f64() / count, |ours| ours.seconds) - 20e-6) / 1.5;
    let Ok(limit) = Duration::try_from_secs_f64(to_beat * count) else { return Ok(None) };
    let mut timings = Vec::new();
    // Writing the encoding takes over a nanosecond a literal.
    let encodes_in_time = ((k * vars * (3 * pos + neg)) as f64) < MOST_LITERALS.min(to_beat * 1e9);
    for rival in RIVALS.into_iter().filter(|&rival| rival != "cdcl" || encodes_in_time) {
        timings.extend(best_time(sample, rival, limit)?.map(|timing| (rival, timing)));
    }
    if let Some(peer) = peer.filter(|_| pos.max(neg) <= 64) {
        timings.extend(sample.peer(peer, 2 * limit + Duration::from_millis(30))?.map(|timing| (peer, timing)));
    }
    for (_, timing) in &timings {
        ours.map(|ours| ours.lead_over(timing)).transpose()?;
    }
    let winners = timings.into_iter().filter(|(_, timing)| timing.seconds < to_beat);
    let best = winners.min_by(|(_, one), (_, other)| one.seconds.total_cmp(&other.seconds));
    Ok(best.map(|(rival, timing)| format!("{:.0} of {rival}", timing.seconds * 1e6)))
}
