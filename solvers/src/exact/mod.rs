//! The fastest complete solver for k-term DNF learning.
//!
//! A set of positives is *feasible* if its lgg covers no negative, and the task is to cover the positives with k such
//! sets. The main search lists feasible sets (`listing`) and combines them (`largest`, or `cover` for many small
//! terms). Side searches take turns with it (`sides`). Every choice depends on counted steps, never on the clock or on
//! the width of a vector, so a run costs the same on every machine.

mod columns;
mod cover;
mod lanes;
mod largest;
mod library;
mod listing;
mod outlook;
mod pace;
mod saturation;
mod share;
mod shelf;
mod sides;
mod simplify;
mod subsets;
mod swaps;

pub use outlook::ease;
pub use simplify::drop_needless_literals;

use crate::sat::cadical::with_cadical_version;
use crate::simd::dispatch;
use crate::{Budget, Run, Search, Solver, Stop, Verdict, examples_and_k};
use columns::Columns;
use lanes::Word;
use largest::LargestFirst;
use pace::{Halt, Pace};
use problems::bits::{self, BitMatrix};
use problems::params::{Domain, Parameter, Params, Preset};
use problems::{Answer, Examples, Formula, Problem, Term};
use rustc_hash::FxHashSet;
use share::Share;
use swaps::Swaps;

/// The most parts into which a search can be split.
pub const MOST_PARTS: usize = 1 << 20;

/// The most positives that the main search takes at once.
const MOST_POSITIVES: usize = 256;

pub(crate) const SOLVERS: &[Solver] = &[Solver {
    name: "exact",
    help: "the fastest complete solver for examples",
    complete: |_| true,
    revision: with_cadical_version!("1"),
    parameters: &[
        Parameter {
            name: "part",
            domain: Domain::Count(0, MOST_PARTS as u64 - 1),
            preset: Preset::Default("0"),
            help: "which part to search, from 0",
        },
        Parameter {
            name: "parts",
            domain: Domain::Count(1, MOST_PARTS as u64),
            preset: Preset::Default("1"),
            help: "into how many parts the search is split; an instance is insoluble if all end `exhausted`",
        },
    ],
    normalize: check_part,
    prepare: |params| Box::new(Exact::new(Share::new(params.count("part"), params.count("parts")))),
    ..Solver::BASE
}];

fn check_part(params: &mut Params) -> Result<(), String> {
    let (part, parts) = (params.count("part"), params.count("parts"));
    if part < parts {
        return Ok(());
    }
    Err(format!("`part` is {part} but `parts` is {parts}; parts count from 0, so `part` must be the smaller"))
}

struct Exact {
    share: Share,
    negatives: Columns,
    swaps: Swaps,
    main: MainSearch,
}

impl Exact {
    fn new(share: Share) -> Self {
        Self { share, negatives: Columns::default(), swaps: Swaps::default(), main: MainSearch::default() }
    }

    fn decide(&mut self, examples: &Examples, k: usize, budget: &mut Budget) -> Result<Option<Formula>, Stop> {
        let positives = &examples.positives;
        budget.spend_many(1 + (positives.words().len() + examples.negatives.words().len()) as u64 / 8)?;
        if has_contradiction(examples, budget)? || k == 0 && positives.rows() > 0 {
            return Ok(None);
        }
        if positives.rows() <= k {
            return Ok(Some(lgg_formula(positives, (0..positives.rows()).map(std::iter::once))));
        }
        if k == 1 || examples.negatives.rows() == 0 {
            let formula = lgg_formula(positives, [0..positives.rows()].into_iter());
            return Ok((!examples.negatives.iter().any(|negative| formula.covers(negative))).then_some(formula));
        }
        load(&mut self.negatives, &examples.negatives, budget)?;
        let mut pace = Pace::new(examples, &self.negatives, k, self.share, &mut self.swaps, budget);
        // A search for two terms has no sets to branch on, and is short.
        let divided = self.share != Share::WHOLE && k > 2 && !sides::leads_with_saturation(examples);
        let share = if divided { self.share } else { Share::WHOLE };
        let halt = match self.main.solve(share, &mut pace) {
            Ok(None) if divided => return Err(Stop::Exhausted),
            Ok(formula) => return Ok(formula),
            Err(Halt::GaveUp) => pace.retire(),
            Err(halt) => halt,
        };
        match halt {
            Halt::Decided(formula) => Ok(formula),
            Halt::Stop(stop) => Err(stop),
            Halt::GaveUp => unreachable!("no side search gives up"),
        }
    }
}

impl Search for Exact {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        Ok(self.decide(examples, k, &mut run.budget)?.map_or(Verdict::Insoluble, |mut formula| {
            drop_needless_literals(&mut formula, examples);
            Verdict::Soluble(Answer::Formula(formula))
        }))
    }
}

/// The main search for each size of set.
#[derive(Default)]
struct MainSearch {
    positives: Columns,
    up_to_32: LargestFirst<u32, 1>,
    up_to_64: LargestFirst<u64, 1>,
    up_to_128: LargestFirst<u64, 2>,
    up_to_256: LargestFirst<u64, 4>,
}

impl MainSearch {
    /// With too many positives it solves a sample, to which it adds what each formula misses.
    fn solve(&mut self, share: Share, pace: &mut Pace) -> Result<Option<Formula>, Halt> {
        let positives = &pace.examples.positives;
        if positives.rows() <= MOST_POSITIVES {
            return self.solve_few(positives, share, pace);
        }
        let mut sample = BitMatrix::zeros(0, positives.columns());
        let mut missed: Vec<_> = positives.iter().collect();
        while sample.rows() < MOST_POSITIVES {
            let wanted = (MOST_POSITIVES - sample.rows()).min(if sample.rows() == 0 { 128 } else { 32 });
            missed.iter().step_by(missed.len().div_ceil(wanted)).for_each(|positive| sample.push(positive));
            let formula = self.solve_few(&sample, Share::WHOLE, pace)?;
            let mut formula = formula.ok_or(Halt::INSOLUBLE)?;
            drop_needless_literals(&mut formula, pace.examples);
            pace.spend(positives.words().len() * pace.k / 8)?;
            missed = positives.iter().filter(|positive| !formula.covers(positive)).collect();
            if missed.is_empty() {
                return Ok(Some(formula));
            }
        }
        Err(Halt::GaveUp)
    }

    fn solve_few(&mut self, positives: &BitMatrix, share: Share, pace: &mut Pace) -> Result<Option<Formula>, Halt> {
        pace.spend(positives.columns() * positives.rows().div_ceil(64) / 4)?;
        load(&mut self.positives, positives, pace.budget)?;
        match positives.rows() {
            ..=32 if pace.negatives.rows() <= 32 => cover(&mut self.up_to_32, positives, &self.positives, share, pace),
            ..=64 => cover(&mut self.up_to_64, positives, &self.positives, share, pace),
            65..=128 => cover(&mut self.up_to_128, positives, &self.positives, share, pace),
            _ => cover(&mut self.up_to_256, positives, &self.positives, share, pace),
        }
    }
}

fn cover<W: Word, const N: usize>(
    search: &mut LargestFirst<W, N>,
    positives: &BitMatrix,
    columns: &Columns,
    share: Share,
    pace: &mut Pace,
) -> Result<Option<Formula>, Halt> {
    let soluble = dispatch!(simd => search.solve(simd, columns, share, pace))?;
    Ok(soluble.then(|| lgg_formula(positives, search.chosen.iter().map(|set| bits::ones(&set.0)))))
}

fn load(columns: &mut Columns, examples: &BitMatrix, budget: &mut Budget) -> Result<(), Stop> {
    dispatch!(simd => columns.load(simd, examples, budget))
}

/// Whether some example is in both classes.
fn has_contradiction(Examples { positives, negatives }: &Examples, budget: &mut Budget) -> Result<bool, Stop> {
    if positives.stride() == 1 && positives.rows() * negatives.rows() <= 1 << 12 {
        let is_negative = |positive| negatives.words().iter().fold(false, |met, negative| met | (negative == positive));
        return Ok(dispatch!(_ => positives.words().iter().any(is_negative)));
    }
    let mut seen = FxHashSet::with_capacity_and_hasher(positives.rows(), Default::default());
    for positive in positives.iter() {
        budget.poll()?;
        seen.insert(positive);
    }
    for negative in negatives.iter() {
        budget.poll()?;
        if seen.contains(negative) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The formula with the lgg of each group of positives that is not empty.
fn lgg_formula(positives: &BitMatrix, groups: impl Iterator<Item = impl Iterator<Item = usize>>) -> Formula {
    let vars = positives.columns();
    let terms = groups.filter_map(|mut group| {
        let mut term = Term::of_example(vars, positives.row(group.next()?));
        group.for_each(|positive| term.generalize(positives.row(positive)));
        Some(term)
    });
    Formula { vars, terms: terms.collect() }
}

/// Moves the `wanted` items to the front and counts them. Unlike `retain` it has no branch to mispredict.
#[inline(always)]
fn keep<T: Copy>(items: &mut [T], wanted: impl Fn(&T) -> bool) -> usize {
    let mut end = 0;
    for at in 0..items.len() {
        let item = items[at];
        items[end] = item;
        end += usize::from(wanted(&item));
    }
    end
}
