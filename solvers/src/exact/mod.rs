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
mod main_search;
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

use crate::complete::partition::{Partitionings, Symmetry};
use crate::{Budget, Run, Search, Solver, Stop, Verdict, examples_and_k};
use columns::Columns;
use main_search::MainSearch;
use outlook::Outlook;
use pace::{Halt, Pace};
use problems::bits::{self, BitMatrix};
use problems::params::{Domain, Parameter, Params, Preset};
use problems::{Answer, Examples, Formula, Problem, Term};
use rustc_hash::FxHashSet;
use share::Share;
use std::iter;
use swaps::Swaps;

/// The revision of `exact`, or with its own revision that of a solver whose costs include those of `exact`.
macro_rules! revision {
    ($($own:literal)?) => {
        concat!($($own, "+exact-",)? $crate::sat::cadical::with_cadical_version!("2"))
    };
}
pub(crate) use revision;

/// The most parts into which a search can be split.
pub const MOST_PARTS: usize = 1 << 20;

pub(crate) const SOLVERS: &[Solver] = &[Solver {
    name: "exact",
    help: "the fastest complete solver for examples",
    complete: |_| true,
    revision: revision!(),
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
    prepare: |params| {
        Box::new(Exact { share: Share::new(params.count("part"), params.count("parts")), ..Exact::default() })
    },
    ..Solver::BASE
}];

fn check_part(params: &mut Params) -> Result<(), String> {
    let (part, parts) = (params.count("part"), params.count("parts"));
    if part < parts {
        return Ok(());
    }
    Err(format!("`part` is {part} but `parts` is {parts}; parts count from 0, so `part` must be the smaller"))
}

#[derive(Default)]
struct Exact {
    share: Share,
    partitionings: Partitionings,
    negatives: Columns,
    swaps: Swaps,
    outlook: Outlook,
    main: MainSearch,
}

impl Exact {
    /// A formula, if there is one. Only an instance that the first checks leave open goes to the searches.
    fn decide(&mut self, examples: &Examples, k: usize, budget: &mut Budget) -> Result<Option<Formula>, Halt> {
        let Examples { positives, negatives } = examples;
        budget.spend_many(1 + (positives.words().len() + negatives.words().len()) as u64 / 8)?;
        if has_contradiction(examples, budget)? || k == 0 && positives.rows() > 0 {
            return Ok(None);
        }
        if positives.rows() <= k {
            return Ok(Some(lgg_formula(positives, (0..positives.rows()).map(iter::once))));
        }
        if k == 1 || negatives.rows() == 0 {
            let formula = lgg_formula(positives, iter::once(0..positives.rows()));
            return Ok((!negatives.iter().any(|negative| formula.covers(negative))).then_some(formula));
        }
        self.try_partitionings(examples, k, budget)?;
        self.search(examples, k, budget)
    }

    /// Where Algorithm 4 is likely to end soon, a short run of it costs less than setting up the rest.
    fn try_partitionings(&mut self, examples: &Examples, k: usize, budget: &mut Budget) -> Result<(), Halt> {
        let Some(recursions) = self.outlook.head_start(examples, k) else { return Ok(()) };
        self.partitionings.start(examples, k, Symmetry::Broken, None);
        let outer = budget.narrow(recursions);
        let soluble = self.partitionings.next_solution(examples, budget);
        budget.restore(outer);
        match soluble {
            Err(Stop::Cutoff) if budget.steps_left() > 0 => Ok(()),
            soluble => Err(Halt::Decided(soluble?.then(|| self.partitionings.formula(examples)))),
        }
    }

    fn search(&mut self, examples: &Examples, k: usize, budget: &mut Budget) -> Result<Option<Formula>, Halt> {
        self.negatives.load(&examples.negatives, budget)?;
        let mut pace = Pace::new(examples, &self.negatives, k, self.share, &mut self.swaps, &mut self.outlook, budget);
        // A search for two terms has no sets to branch on.
        let divided = self.share != Share::WHOLE && k > 2 && !sides::leads_with_saturation(examples);
        match self.main.solve(if divided { self.share } else { Share::WHOLE }, &mut pace) {
            Ok(None) if divided => Err(Stop::Exhausted.into()),
            Err(Halt::GaveUp) => Err(pace.retire()),
            ended => ended,
        }
    }
}

impl Search for Exact {
    fn solve(&mut self, problem: Problem, run: &mut Run) -> Result<Verdict, Stop> {
        let (examples, k) = examples_and_k(problem);
        match self.decide(examples, k, &mut run.budget) {
            Ok(Some(mut formula)) | Err(Halt::Decided(Some(mut formula))) => {
                drop_needless_literals(&mut formula, examples);
                Ok(Verdict::Soluble(Answer::Formula(formula)))
            }
            Ok(None) | Err(Halt::Decided(None)) => Ok(Verdict::Insoluble),
            Err(Halt::Stop(stop)) => Err(stop),
            Err(Halt::GaveUp) => unreachable!("the side searches take over, and never give up"),
        }
    }
}

/// Whether some example is in both classes.
fn has_contradiction(Examples { positives, negatives }: &Examples, budget: &mut Budget) -> Result<bool, Stop> {
    // A sieve on the first word spares nearly every negative the hashing of all its words.
    let mesh = |row: &[u64]| (row.first().unwrap_or(&0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50) as usize;
    let (mut sieve, mut hashed) = ([0; 1 << 8], FxHashSet::default());
    positives.iter().for_each(|positive| bits::put(&mut sieve, mesh(positive), true));
    for negative in negatives.iter().filter(|negative| bits::get(&sieve, mesh(negative))) {
        budget.poll()?;
        if hashed.is_empty() {
            hashed.reserve(positives.rows());
            positives.iter().try_for_each(|positive| budget.poll().map(|()| _ = hashed.insert(positive)))?;
        }
        if hashed.contains(negative) {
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
