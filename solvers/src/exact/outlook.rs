//! Guesses that decide how the methods share the steps. They never decide an answer.

use libm::{exp, exp2, lgamma, log, log1p};
use problems::Examples;
use std::f64::consts::LN_2;

/// How far uniform examples of this size lie on the soluble side: about 0.2 at the threshold, and 1 where nearly every
/// partitioning is a solution. There are at least two terms, and more positives than terms.
///
/// An expected number of solutions is too high where a few lucky instances have most of them. Partitionings suffer
/// from that when negatives are few, and formulas when they are many, so the lower guess counts.
pub fn ease(k: usize, positives: usize, negatives: usize, vars: usize) -> f64 {
    let (k, positives, negatives) = (k as f64, positives as f64, negatives as f64);
    let exponent = |log_count: f64| (log_count - lgamma(k + 1.0)) / (positives * log(k));
    let of_partitionings = 1.0 + exponent(k * log(feasible_chance(positives / k, negatives, vars)));
    // A formula explains many partitionings at once.
    of_partitionings.min(0.17 + exponent(log_formulas(k, positives, negatives, vars as f64)))
}

/// The chance that `size` positives are feasible. Their lgg has a binomial number of literals, each of which shuts
/// out half of the negatives.
fn feasible_chance(size: f64, negatives: f64, vars: usize) -> f64 {
    let agreement = exp2(1.0 - size);
    let (mut chance, mut wider, mut feasible) = (exp(vars as f64 * log1p(-agreement)), 1.0, 0.0);
    for width in 0..=vars.min(40) {
        if chance < feasible / 1000.0 {
            break;
        }
        wider -= chance;
        feasible += chance * exp(negatives * log1p(-1.0 / (1u64 << width) as f64));
        chance *= (vars - width) as f64 / (width + 1) as f64 * agreement / (1.0 - agreement);
    }
    feasible + if wider > 1e-6 { wider } else { 0.0 }
}

/// The logarithm of the expected number of lists of `k` terms that explain the examples, at the best mean width.
fn log_formulas(k: f64, positives: f64, negatives: f64, vars: f64) -> f64 {
    let at_width = |width: f64| {
        let terms = lgamma(vars + 1.0) - lgamma(width + 1.0) - lgamma(vars - width + 1.0) + width * LN_2;
        let rejects = k * log1p(-exp2(-width));
        k * terms + negatives * rejects + positives * log1p(-exp(rejects))
    };
    let (mut width, mut best) = (1.0, f64::MIN);
    while width <= vars {
        let count = at_width(width);
        if count < best {
            break;
        }
        (width, best) = (width + 0.5, count);
    }
    best
}

/// Remembers the last [`ease`], since a campaign brings many instances of one size.
#[derive(Default)]
pub struct Outlook(Option<([usize; 4], f64)>);

impl Outlook {
    pub fn ease(&mut self, examples: &Examples, k: usize) -> f64 {
        let size @ [k, positives, negatives, vars] =
            [k, examples.positives.rows(), examples.negatives.rows(), examples.vars()];
        self.0.take_if(|(known, _)| *known != size);
        self.0.get_or_insert_with(|| (size, ease(k, positives, negatives, vars))).1
    }

    /// The recursions that Algorithm 4 gets before the other searches are set up, if any.
    pub fn head_start(&mut self, examples: &Examples, k: usize) -> Option<u64> {
        let (positives, negatives) = (examples.positives.rows(), examples.negatives.rows());
        let ease = self.ease(examples, k);
        // Its tree grows with the positives that must share a term, and its way to a solution shrinks with the ease.
        let depth = (positives - k) as f64 * (1.0 - ease.max(0.0));
        let backtracks = if depth < 14.0 && (negatives > 64 || examples.vars() >= 256) {
            // With two terms the listing has least to gain over it.
            exp2(if k == 2 { 18.0 } else { 16.0 } - 0.75 * depth)
        } else if ease > 0.36 && negatives <= 256 || negatives <= 16 && positives >= 128 {
            16.0
        } else {
            return None;
        };
        Some(positives as u64 + backtracks as u64)
    }
}

/// Whether the positives are far from fair coins, as those of graphs and of coded tables are: two neighbours in the
/// list then differ in well under half of the variables.
pub fn is_structured(examples: &Examples) -> bool {
    let pairs = examples.positives.iter().zip(examples.positives.iter().skip(1)).take(64);
    let (bits, distance) = pairs.fold((0, 0), |(bits, distance), (one, other)| {
        let differing: u32 = one.iter().zip(other).map(|(one, other)| (one ^ other).count_ones()).sum();
        (bits + examples.vars(), distance + differing as usize)
    });
    // Five standard deviations.
    (bits as f64 - 2.0 * distance as f64) > 5.0 * (bits as f64).sqrt()
}
