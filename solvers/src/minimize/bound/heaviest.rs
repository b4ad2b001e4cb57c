//! Whether any term covers a given weight of positives: branch and bound, in whole numbers.

use crate::minimize::grow::Candidate;
use crate::minimize::killers::Killers;
use crate::minimize::lines::{Line, intersect, is_subset};
use crate::minimize::space::Space;
use crate::simd::dispatch;
use crate::{Run, Stop};
use std::cmp::Reverse;

/// A term that covers no negative and at least the weight `needed` of `positives`, if there is one.
pub fn term_of_weight(
    space: &Space,
    positives: &[Candidate],
    needed: u64,
    run: &mut Run,
) -> Result<Option<Vec<Line>>, Stop> {
    let mut positives = positives.to_vec();
    positives.sort_by_key(|positive| Reverse(positive.weight));
    let mut search = Search { space, killers: Killers::new(space), needed, excluded: Vec::new() };
    search.explore(&space.positives.hull([]), 0, &positives, run)
}

struct Search<'a> {
    space: &'a Space,
    killers: Killers<'a>,
    needed: u64,
    /// Positives whose terms were all tried in earlier branches.
    excluded: Vec<u32>,
}

impl Search<'_> {
    /// Tries the ways to add to `term`, which covers `weight`. Each of `open` fits in it alone.
    fn explore(
        &mut self,
        term: &[Line],
        weight: u64,
        open: &[Candidate],
        run: &mut Run,
    ) -> Result<Option<Vec<Line>>, Stop> {
        if weight >= self.needed {
            return Ok(Some(term.into()));
        }
        let (outer, positives) = (self.excluded.len(), &self.space.positives);
        let mut reachable = weight + open.iter().map(|it| u64::from(it.weight)).sum::<u64>();
        for (index, next) in open.iter().enumerate() {
            if reachable < self.needed {
                break;
            }
            run.budget.spend_many(1 + (open.len() - index) as u64 / 4)?;
            let mut child = term.to_vec();
            intersect(&mut child, positives.row(next.positive));
            if !self.excluded.iter().any(|&positive| is_subset(&child, positives.row(positive)))
                && let Some((gained, open)) =
                    dispatch!(_ => self.sift(&child, &open[index + 1..], reachable - self.needed))
                && let Some(found) = self.explore(&child, weight + u64::from(next.weight) + gained, &open, run)?
            {
                return Ok(Some(found));
            }
            self.excluded.push(next.positive);
            reachable -= u64::from(next.weight);
        }
        self.excluded.truncate(outer);
        Ok(None)
    }

    /// The weight of `open` that `term` covers, and the others that fit in it; nothing if more than `slack` is lost.
    #[inline(always)]
    fn sift(&mut self, term: &[Line], open: &[Candidate], mut slack: u64) -> Option<(u64, Vec<Candidate>)> {
        let (mut gained, mut fitting, mut merged) = (0, Vec::with_capacity(open.len()), term.to_vec());
        for &candidate in open {
            let row = self.space.positives.row(candidate.positive);
            if is_subset(term, row) {
                gained += u64::from(candidate.weight);
                continue;
            }
            merged.iter_mut().zip(term).zip(row).for_each(|((merged, term), row)| *merged = *term & *row);
            match self.killers.counterexample(&merged, candidate.positive) {
                None => fitting.push(candidate),
                Some(_) => slack = slack.checked_sub(candidate.weight.into())?,
            }
        }
        Some((gained, fitting))
    }
}
