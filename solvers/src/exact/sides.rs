//! The searches that take turns with the main one, each of which is best somewhere.

use super::lgg_formula;
use super::outlook::is_structured;
use super::pace::{Halt, Pace};
use super::saturation::Saturation;
use super::share::Share;
use crate::complete::partition::{Partitionings, Symmetry};
use crate::sat::Cadical;
use crate::{Budget, Stop};
use problems::reductions::kamath::Encoding;
use problems::{Examples, Formula};

/// The largest product of terms, variables and examples for which CaDiCaL is given the encoding.
const MOST_LITERALS: usize = 1 << 23;

/// The side searches of one run. Each starts in the first turn that can pay for it.
#[derive(Default)]
pub struct Sides {
    /// For the swaps, the search over partitionings and CaDiCaL: the steps that each gets for one of the main search.
    rates: [f64; 3],
    spent: [u64; 3],
    swaps_started: bool,
    saturation: Option<Saturation>,
    partitionings: Option<Partitionings>,
    cadical: Option<Cadical>,
}

/// Whether the saturation search is the likeliest to end a proof, so that parts divide it and not the main search.
pub fn leads_with_saturation(examples: &Examples) -> bool {
    examples.positives.rows() <= Saturation::MOST_POSITIVES && is_structured(examples)
}

impl Sides {
    pub fn beside_main(pace: &mut Pace) -> Self {
        let rates = if leads_with_saturation(pace.examples) { [0.25, 4.0, 0.5] } else { [1.0 / 64.0, 0.0, 1.0 / 64.0] };
        Self { rates: adapt(rates, pace), ..Self::default() }
    }

    /// Prepares to go on without the main search, whose steps count from 0 again.
    pub fn take_over(&mut self, pace: &mut Pace) {
        let partitionings = if leads_with_saturation(pace.examples) { 4.0 } else { 0.25 };
        (self.rates, self.spent) = (adapt([0.25, partitionings, 0.5], pace), [0; 3]);
    }

    /// Lets each search spend what it has earned.
    pub fn take_turns(&mut self, pace: &mut Pace) -> Result<(), Halt> {
        let fits_saturation = pace.examples.positives.rows() <= Saturation::MOST_POSITIVES;
        for side in 0..3 {
            let (before, earned) = (pace.budget.steps(), (pace.steps() as f64 * self.rates[side]) as u64);
            match (side, earned.saturating_sub(self.spent[side])) {
                (_, ..32) => {}
                (0, steps) => self.run_swaps(before + steps, pace)?,
                (1, steps) if fits_saturation => self.run_saturation(before + steps, pace)?,
                (1, steps) => self.run_partitionings(steps, pace)?,
                (_, steps) => self.run_cadical(steps, pace)?,
            }
            self.spent[side] += pace.budget.steps() - before;
        }
        Ok(())
    }

    fn run_swaps(&mut self, until: u64, pace: &mut Pace) -> Result<(), Halt> {
        let positives = &pace.examples.positives;
        if !std::mem::replace(&mut self.swaps_started, true) {
            pace.swaps.start(positives, pace.k, pace.share.part());
        }
        if pace.swaps.advance(positives, pace.negatives, until, pace.budget)? {
            let groups = pace.swaps.terms().iter().map(|members| members.iter().copied());
            return Err(Halt::Decided(Some(lgg_formula(positives, groups))));
        }
        Ok(())
    }

    fn run_saturation(&mut self, until: u64, pace: &mut Pace) -> Result<(), Halt> {
        let share = if leads_with_saturation(pace.examples) { pace.share } else { Share::WHOLE };
        let search = match &mut self.saturation {
            Some(search) => search,
            none => none.insert(Saturation::new(pace.examples, pace.k, share, pace.budget)?),
        };
        match search.advance(pace.examples, until, pace.budget)? {
            Some(true) => {
                Err(Halt::Decided(Some(Formula { vars: pace.examples.vars(), terms: search.terms().to_vec() })))
            }
            Some(false) if share == Share::WHOLE => Err(Halt::INSOLUBLE),
            Some(false) => Err(Stop::Exhausted.into()),
            None => Ok(()),
        }
    }

    /// Algorithm 4 needs next to no memory, so it keeps `exact` complete at sizes that nothing else takes.
    fn run_partitionings(&mut self, steps: u64, pace: &mut Pace) -> Result<(), Halt> {
        let (examples, k) = (pace.examples, pace.k);
        let walk = self.partitionings.get_or_insert_with(|| {
            let mut walk = Partitionings::default();
            walk.start(examples, k, Symmetry::Broken, None);
            walk
        });
        let price = 1 + (k * examples.negatives.words().len() / 256) as u64;
        prepaid(steps / price, price, pace, |budget| {
            Ok(walk.next_solution(examples, budget)?.then(|| walk.formula(examples)))
        })
    }

    fn run_cadical(&mut self, steps: u64, pace: &mut Pace) -> Result<(), Halt> {
        let (examples, k) = (pace.examples, pace.k);
        let encoding = Encoding { examples, k, break_symmetry: true };
        let size = (k * examples.vars() * (examples.positives.rows() + examples.negatives.rows() / 8)) as u64;
        let (load_price, conflict_price) = (20_000 + 20 * size, 500 + size / 32);
        match &mut self.cadical {
            None if steps >= load_price => {
                pace.budget.spend_many(load_price)?;
                let cnf = encoding.cnf().map_err(|why| Stop::Failed(why.into()))?;
                Ok(self.cadical.insert(Cadical::new(pace.share.part())).load(&cnf, pace.budget)?)
            }
            Some(solver) if steps >= 100 * conflict_price => {
                prepaid(steps / conflict_price, conflict_price, pace, |budget| {
                    let vars = k * (2 * examples.vars() + examples.positives.rows());
                    Ok(solver.solve(&[], budget)?.then(|| encoding.decode(&solver.model(vars))))
                })
            }
            _ => Ok(()),
        }
    }
}

/// Gives the swaps more where they are likely to win, and CaDiCaL nothing where the encoding is too large.
fn adapt([swaps, partitionings, cadical]: [f64; 3], pace: &mut Pace) -> [f64; 3] {
    let examples = pace.examples;
    let literals = pace.k.saturating_mul(examples.vars() * (examples.positives.rows() + examples.negatives.rows()));
    // The swaps draw level with the listing at this ease: later on small instances, which it lists in no time.
    let level = 0.27 + 2.0 / examples.positives.rows() as f64;
    let lead = 40.0 * (pace.outlook.ease(examples, pace.k) - level);
    // Beyond that their share grows slowly, since an insoluble instance pays for all of it.
    let promise = if lead < 0.0 { libm::exp2(lead) } else { 1.0 + 0.4 * lead };
    [promise.max(swaps), partitionings, if literals > MOST_LITERALS { 0.0 } else { cadical }]
}

/// Pays `price` for each of `count` steps of a search that counts in its own unit, and lets it take them.
fn prepaid(
    count: u64,
    price: u64,
    pace: &mut Pace,
    search: impl FnOnce(&mut Budget) -> Result<Option<Formula>, Stop>,
) -> Result<(), Halt> {
    let mut budget = pace.budget.clone();
    pace.budget.spend_many(count * price)?;
    let _ = budget.narrow(count);
    match search(&mut budget) {
        Ok(formula) => Err(Halt::Decided(formula)),
        Err(Stop::Cutoff) => Ok(()),
        Err(stop) => Err(stop.into()),
    }
}
