//! Guesses that decide how the methods share the steps. They never decide an answer.

use problems::Examples;

/// The number x for which uniform examples of this size are expected to have (k^positives)^x solutions. It is near
/// 0.2 at the threshold. There are at least two terms, and more positives than terms.
///
/// It counts partitionings into equal parts. The lgg of a part has a binomial number of literals, each of which
/// shuts out half of the negatives.
pub fn ease(k: usize, positives: usize, negatives: usize, vars: usize) -> f64 {
    let (positives, negatives) = (positives as f64, negatives as f64);
    let (k, mut feasible) = (k as f64, 0.0);
    let agreement = libm::exp2(1.0 - positives / k);
    let (mut chance, mut wider) = (libm::exp(vars as f64 * libm::log1p(-agreement)), 1.0);
    for width in 0..=vars.min(40) {
        if chance < feasible / 1000.0 {
            break;
        }
        wider -= chance;
        feasible += chance * libm::exp(negatives * libm::log1p(-1.0 / (1u64 << width) as f64));
        chance *= (vars - width) as f64 / (width + 1) as f64 * agreement / (1.0 - agreement);
    }
    feasible += if wider > 1e-6 { wider } else { 0.0 };
    1.0 + (k * libm::log(feasible) - libm::lgamma(k + 1.0)) / (positives * libm::log(k))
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
