//! The test of fit of Clauset, Shalizi and Newman: samples with the data's body and a true power law for a tail, each
//! censored like the data and fitted anew, `xmin` included.

use super::{Ladder, Options, TailFit};
use crate::stats::{Sample, Step};
use problems::rng::{Rng, mix};
use rayon::prelude::*;

/// Replicates are drawn so many at a time.
const BATCH: u64 = 40;
/// The test ends once so many fit worse than the data, which settles that `p` is not small (Besag and Clifford).
const ENOUGH_WORSE: usize = 20;
const MOST_REPLICATES: u64 = 240;
/// The body is kept up to this many times the tail. A start further down would lose in a replicate as it did in the data.
const BODY_PER_TAIL: u64 = 4;
/// Larger samples get replicates of this size. Distances and errors shrink with the root of the size, so they convert.
const LARGEST_REPLICATE: f64 = 30_000.0;

pub struct Bootstrap {
    /// The chance that a true power law fits as badly as the data.
    pub p: f64,
    /// The root mean square error of the replicates' exponents.
    pub error: f64,
    pub replicates: u64,
}

/// What replicates are drawn from.
struct Mold<'a> {
    fit: &'a TailFit,
    is_discrete: bool,
    /// The size of a replicate, as a share of the part of the sample that it stands for.
    scale: f64,
    /// The sorts of observation in the body, each once.
    kinds: Vec<Step>,
    /// A place in `kinds` for each observation of the body, and one past its end for each of the tail.
    urn: Vec<u32>,
    /// Where the tail is censored: the value, the law's hazard up to there, and the share of survivors that it takes.
    censorings: Vec<(f64, f64, f64)>,
}

pub fn run(sample: &Sample, fit: &TailFit, options: &Options) -> Bootstrap {
    let mold = Mold::new(sample, fit);
    let refit = |number: u64| {
        let refit = super::fit(&Ladder::new(&mold.cast(&mut Rng::new(mix(options.seed, number)))), options)?;
        Some((refit.ks * mold.scale.sqrt() >= fit.ks, (refit.law.alpha - fit.law.alpha).powi(2) * mold.scale))
    };
    let (most, mut refits) = (options.replicates.unwrap_or(MOST_REPLICATES), Vec::new());
    let worse = |refits: &[(bool, f64)]| refits.iter().filter(|refit| refit.0).count();
    for first in (0..most).step_by(BATCH as usize) {
        refits.par_extend((first..most.min(first + BATCH)).into_par_iter().filter_map(refit));
        if options.replicates.is_none() && worse(&refits) >= ENOUGH_WORSE {
            break;
        }
    }
    let count = refits.len() as f64;
    Bootstrap {
        p: if refits.is_empty() { f64::NAN } else { (worse(&refits) as f64 + 1.0) / (count + 1.0) },
        error: (refits.iter().map(|refit| refit.1).sum::<f64>() / count).sqrt(),
        replicates: refits.len() as u64,
    }
}

impl<'a> Mold<'a> {
    fn new(sample: &Sample, fit: &'a TailFit) -> Self {
        let tail = super::under(sample, &fit.law);
        let body = &sample.steps()[..sample.steps().len() - tail.len()];
        let mut kept = 0;
        let is_kept =
            |step: &&Step| (kept < BODY_PER_TAIL * fit.count.max(100)).then(|| kept += step.count()).is_some();
        let body = &body[body.len() - body.iter().rev().take_while(is_kept).count()..];
        let scale = (LARGEST_REPLICATE / (kept + fit.count) as f64).min(1.0);

        let (mut kinds, mut urn, mut passed) = (Vec::new(), Vec::new(), 0);
        for (value, count, is_censored) in body.iter().flat_map(Step::sorts) {
            passed += count;
            let size = (passed as f64 * scale).round() as usize;
            if size > urn.len() {
                urn.resize(size, kinds.len() as u32);
                kinds.push(Step::new(value, 1, is_censored));
            }
        }
        urn.resize(urn.len() + (fit.count as f64 * scale).round() as usize, kinds.len() as u32);
        Self { fit, is_discrete: sample.is_discrete(), scale, kinds, urn, censorings: censorings(tail, fit) }
    }

    fn cast(&self, rng: &mut Rng) -> Sample {
        let (mut sample, mut counts) = (Sample::new(self.is_discrete), vec![0; self.kinds.len() + 1]);
        self.urn.iter().for_each(|_| counts[self.urn[rng.below(self.urn.len())] as usize] += 1);
        for (kind, &count) in self.kinds.iter().zip(&counts).filter(|(_, count)| **count > 0) {
            sample.push(Step::new(kind.value, count, kind.censored > 0));
        }
        self.cast_tail(counts[self.kinds.len()], rng, &mut sample);
        sample
    }

    /// Draws the tail in rising order: among `left` survivors, the hazard to the next event is exponential (Rényi).
    fn cast_tail(&self, mut left: u64, rng: &mut Rng, sample: &mut Sample) {
        let (law, mut censorings) = (&self.fit.law, self.censorings.iter().peekable());
        // The last value drawn, and the hazard up to which a discrete draw repeats it.
        let (mut hazard, mut value, mut repeats_until) = (0.0, law.xmin, f64::NEG_INFINITY);
        while left > 0 {
            hazard -= (1.0 - rng.unit()).ln() / left as f64;
            if let Some(&(at, hazard_there, share)) = censorings.next_if(|censoring| censoring.1 < hazard) {
                let count = left.min((left as f64 * share + rng.unit()) as u64);
                (left, hazard, value) = (left - count, hazard_there, at.max(value));
                (count > 0).then(|| sample.push(Step::new(value, count, true)));
                continue;
            }
            if hazard > repeats_until {
                value = law.value_at(hazard).max(value);
                repeats_until = if self.is_discrete { -law.survival(value).ln() } else { hazard };
            }
            sample.push(Step::new(value, 1, false));
            left -= 1;
        }
    }
}

/// The reverse Kaplan-Meier estimate of the censoring. Steps of less than a thousandth are gathered.
fn censorings(tail: &[Step], fit: &TailFit) -> Vec<(f64, f64, f64)> {
    let (mut censorings, mut left, mut spared) = (Vec::new(), fit.count, 1.0);
    for step in tail {
        spared *= 1.0 - step.censored as f64 / (left - step.events).max(1) as f64;
        left -= step.count();
        if spared < 0.999 {
            censorings.push((step.value, -fit.law.survival(step.value).ln(), 1.0 - spared));
            spared = 1.0;
        }
    }
    censorings
}
