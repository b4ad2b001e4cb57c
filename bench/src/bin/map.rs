//! A map of the time of `exact` over k, positives, negatives and variables, beside the best of its rivals.

use anyhow::Result;
use bench::{Cell, Sample, Timing};
use clap::Parser;
use std::time::Duration;

const FACTORS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0];
const MOST_VARS: usize = 4096;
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
    let limit = Duration::from_millis(args.limit) * args.instances;
    let mut sizes = FACTORS.map(|factor| ((at_threshold.vars as f64 * factor).ceil() as usize).min(MOST_VARS)).to_vec();
    sizes.dedup();
    for vars in sizes {
        let sample = Sample::new(Cell { vars, ..at_threshold }, args.instances)?;
        let ours = best_of_two(&sample, "exact", limit)?;
        let loss = loss(&sample, ours.as_ref(), limit, args.peer.as_deref())?;
        let time = ours.map_or("-".into(), |ours| format!("{:.0}", ours.seconds * 1e6));
        line += &format!("{time:>9}{}", if loss.is_some() { '!' } else { ' ' });
        losses.extend(loss.map(|loss| format!("{:<22}{time:>9} against {loss}", sample.cell)));
    }
    println!("{line}");
    Ok(())
}

/// A short run is repeated, since the first pays for cold caches.
fn best_of_two(sample: &Sample, spec: &str, limit: Duration) -> Result<Option<Timing>> {
    let Some(first) = sample.ours(spec, Some(limit))? else { return Ok(None) };
    let second = if first.seconds < 0.002 { sample.ours(spec, Some(limit))? } else { None };
    Ok(Some(second.filter(|second| second.seconds < first.seconds).unwrap_or(first)))
}

/// The rival that beats `ours` by more than the margin, and its time. Each rival gets only as long as that allows.
fn loss(sample: &Sample, ours: Option<&Timing>, limit: Duration, peer: Option<&str>) -> Result<Option<String>> {
    let (Cell { k, pos, neg, vars }, count) = (sample.cell, sample.instances.len() as f64);
    let to_beat = (ours.map_or(limit.as_secs_f64() / count, |ours| ours.seconds) - 20e-6) / 1.5;
    let Ok(limit) = Duration::try_from_secs_f64(to_beat * count) else { return Ok(None) };
    let mut timings = Vec::new();
    // Writing the encoding takes over a nanosecond a literal.
    for rival in
        RIVALS.into_iter().filter(|&rival| rival != "cdcl" || ((k * vars * (pos + neg)) as f64) < to_beat * 1e9)
    {
        timings.extend(best_of_two(sample, rival, limit)?.map(|timing| (rival, timing)));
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
