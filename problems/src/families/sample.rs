//! Draws without repeats.

use crate::rng::Rng;
use crate::{Formula, Term};
use rustc_hash::FxHashSet;

/// Replaces `chosen` by `count` different numbers below `bound`, each such set equally likely (Floyd's algorithm).
pub fn distinct(rng: &mut Rng, count: usize, bound: usize, chosen: &mut Vec<usize>) {
    const MOST_SCANNED: usize = 32;
    let mut seen = FxHashSet::default();
    chosen.clear();
    for last in bound - count..bound {
        let drawn = rng.below(last + 1);
        let taken = if count <= MOST_SCANNED { chosen.contains(&drawn) } else { seen.contains(&drawn) };
        let number = if taken { last } else { drawn };
        chosen.push(number);
        if count > MOST_SCANNED {
            seen.insert(number);
        }
    }
}

/// A formula of `terms` independent terms, each with `width` different variables and fair signs.
pub fn formula(rng: &mut Rng, terms: usize, width: usize, vars: usize) -> Formula {
    let mut chosen = Vec::new();
    let term = |_| {
        distinct(rng, width, vars, &mut chosen);
        Term::of_literals(vars, chosen.iter().map(|&var| (var, rng.coin())))
    };
    Formula { vars, terms: (0..terms).map(term).collect() }
}

/// Refuses a `width` that leaves too few variables to choose from.
pub fn limit_width(width: usize, vars: usize) -> Result<(), String> {
    if width > vars {
        return Err(format!("a `width` of {width} needs as many variables, but `vars` is {vars}; change one of them"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_is_chosen_equally_often_and_never_twice() {
        let (mut rng, mut chosen) = (Rng::new(0), Vec::new());
        for (count, bound) in [(3, 6), (40, 80)] {
            let mut hits = vec![0; bound];
            for _ in 0..4000 {
                distinct(&mut rng, count, bound, &mut chosen);
                assert_eq!(chosen.iter().collect::<FxHashSet<_>>().len(), count);
                chosen.iter().for_each(|&number| hits[number] += 1);
            }
            assert!(hits.iter().all(|hits| (1870..2130).contains(hits)), "{hits:?}");
        }
    }
}
