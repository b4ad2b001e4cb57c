//! The `compare` and `cactus` views.
//!
//! Within a cell solvers are compared on the instances that all of them have run. Several runs on an instance count as
//! their mean, so that more runs bring no advantage.

use super::keys::SOLVER;
use super::scope::in_order;
use super::summary::par2;
use super::{Column, Out, QueryError, Scope, View, header, line};
use crate::disagreement::same_cell;
use crate::stats::Times;
use campaign::{Row, Unreadable};
use problems::Value;
use std::collections::BTreeMap;
use std::ops::Range;

pub const VIEW: View =
    View { name: "compare", help: "the solvers side by side, and the virtual best solver", option: None, write };
pub const CACTUS: View = View {
    name: "cactus",
    help: "how many instances each solver solves within a time",
    option: None,
    write: write_cactus,
};

const VIRTUAL_BEST: &str = "virtual best";
/// About so many runs are compared at a time.
const BATCH_RUNS: u64 = 1 << 22;

/// How a solver did on one instance.
#[derive(Clone, Copy)]
struct Score {
    instance: u32,
    /// The share of its runs that decided it.
    solved: f32,
    /// The mean time of those runs.
    seconds: f32,
    /// NaN if it is not known.
    par2: f64,
}

/// How a solver did on many instances.
#[derive(Default)]
struct Standing {
    instances: u64,
    solved: f64,
    par2_sum: f64,
    wins: u64,
    /// Only if they are wanted.
    times: Times,
}

const COLUMNS: &[Column<Standing>] = &[
    ("instances", |standing| standing.instances.into()),
    ("solved", |standing| whole_if_possible(standing.solved)),
    ("par2", |standing| (standing.par2_sum / standing.instances as f64).into()),
    ("wins", |standing| standing.wins.into()),
];

const CACTUS_COLUMNS: &[Column<(f32, f64)>] =
    &[("seconds", |point| f64::from(point.0).into()), ("solved", |point| whole_if_possible(point.1))];

fn whole_if_possible(solved: f64) -> Value {
    let rounded = (solved * 1e4).round() / 1e4;
    if rounded.fract() == 0.0 { Value::Int(rounded as i64) } else { rounded.into() }
}

fn write(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    out.columns(&header(&scope.keys.names()[scope.keys.variant()], COLUMNS))?;
    let standings = standings(scope, false)?;
    for (keys, standing) in &standings {
        if standing.par2_sum.is_nan() {
            out.note("`par2` is missing where runs without a `timeout` were left unsolved");
        }
        if standing.instances != standings[0].1.instances {
            out.note("the solvers ran on different cells; choose those that they share with `--where`");
        }
        out.row(&line(keys, COLUMNS, standing))?;
    }
    Ok(())
}

fn write_cactus(scope: &Scope, out: &mut Out) -> Result<(), QueryError> {
    out.columns(&header(&scope.keys.names()[scope.keys.variant()], CACTUS_COLUMNS))?;
    for (keys, standing) in standings(scope, true)? {
        standing.times.into_curve().iter().try_for_each(|point| out.row(&line(&keys, CACTUS_COLUMNS, point)))?;
    }
    Ok(())
}

/// Each solver's keys and standing, and last those of the virtual best.
fn standings(scope: &Scope, with_times: bool) -> Result<Vec<(Vec<Value>, Standing)>, QueryError> {
    let is_screened = |row: &Row| scope.definition().screening_row(row.id).is_some();
    let together = |a: &&Row, b: &&Row| same_cell(scope.definition(), a.id, b.id) && is_screened(a) == is_screened(b);
    let cells = scope.rows.chunk_by(together);
    let pieces: Vec<_> = cells.flat_map(|rows| scope.results.stretches(rows[0]).map(move |it| (rows, it))).collect();
    let runs_a_piece = scope.rows.iter().map(|row| row.runs_done).sum::<u64>() / pieces.len().max(1) as u64;
    let batch = (BATCH_RUNS / runs_a_piece.max(1)).min(1024) as usize + rayon::current_num_threads();
    let (mut solvers, mut best) = (BTreeMap::<Vec<Value>, Standing>::new(), Standing::default());
    let compute = |(rows, instances): &(&[&Row], Range<u32>)| {
        let scores = rows.iter().map(|row| scores(scope, row, instances.clone())).collect::<Result<Vec<_>, _>>()?;
        Ok(contest(&scores, with_times))
    };
    in_order(&pieces, batch, compute, |(rows, _), (standings, own_best)| {
        for (row, standing) in rows.iter().zip(standings) {
            let keys = scope.keys.values(row.id).split_off(scope.keys.variant().start);
            solvers.entry(keys).or_default().join(standing);
        }
        best.join(own_best);
        Ok(())
    })?;
    let name = |name: &String| (name == SOLVER).then_some(VIRTUAL_BEST).into();
    let best =
        (!solvers.is_empty()).then(|| (scope.keys.names()[scope.keys.variant()].iter().map(name).collect(), best));
    Ok(solvers.into_iter().chain(best).collect())
}

fn scores(scope: &Scope, row: &Row, instances: Range<u32>) -> Result<Vec<Score>, Unreadable> {
    let timeout = scope.variant(row).limits.timeout;
    let score = |(instance, runs, solved, seconds): (u32, u64, u64, f64)| Score {
        instance,
        solved: solved as f32 / runs as f32,
        seconds: (seconds / solved.max(1) as f64) as f32,
        par2: par2(seconds, runs - solved, runs, timeout).unwrap_or(f64::NAN),
    };
    let (mut scores, mut open) = (Vec::new(), None);
    scope.results.unbroken_outcomes_of(row, instances, |outcome| {
        scores.extend(open.take_if(|open: &mut (u32, _, _, _)| open.0 != outcome.key.instance).map(score));
        let (_, runs, solved, seconds) = open.get_or_insert((outcome.key.instance, 0, 0, 0.0));
        *runs += 1;
        if outcome.status.is_decided() {
            (*solved, *seconds) = (*solved + 1, *seconds + outcome.seconds());
        }
    })?;
    scores.extend(open.map(score));
    Ok(scores)
}

/// The standings within one cell, and that of the virtual best. Each instance goes to the solver that solves it most
/// often, and among those to the fastest.
fn contest(scores: &[Vec<Score>], with_times: bool) -> (Vec<Standing>, Standing) {
    let (mut standings, mut best) = (Vec::new(), Standing::default());
    standings.resize_with(scores.len(), Standing::default);
    let mut rests: Vec<&[Score]> = scores.iter().map(Vec::as_slice).collect();
    for instance in scores[0].iter().map(|score| score.instance) {
        for rest in &mut rests {
            *rest = &rest[rest.iter().take_while(|score| score.instance < instance).count()..];
        }
        if rests.iter().all(|rest| rest.first().is_some_and(|score| score.instance == instance)) {
            let (mut winner, mut least_par2) = (0, f64::NAN);
            for (place, (standing, rest)) in standings.iter_mut().zip(&rests).enumerate() {
                standing.add(rest[0], with_times);
                least_par2 = least_par2.min(rest[0].par2);
                if (-rest[0].solved, rest[0].seconds) < (-rests[winner][0].solved, rests[winner][0].seconds) {
                    winner = place;
                }
            }
            let is_won = u64::from(rests[winner][0].solved > 0.0);
            standings[winner].wins += is_won;
            best.wins += is_won;
            best.add(Score { par2: least_par2, ..rests[winner][0] }, with_times);
        }
    }
    (standings, best)
}

impl Standing {
    fn add(&mut self, score: Score, with_times: bool) {
        self.instances += 1;
        self.solved += f64::from(score.solved);
        self.par2_sum += score.par2;
        if with_times && score.solved > 0.0 {
            self.times.add(score.seconds, score.solved.into());
        }
    }

    fn join(&mut self, other: Self) {
        self.instances += other.instances;
        self.solved += other.solved;
        self.par2_sum += other.par2_sum;
        self.wins += other.wins;
        self.times.join(other.times);
    }
}
