use super::*;
use crate::{Limits, Runner, Status};
use problems::bits::BitMatrix;
use problems::rng::Rng;
use problems::{Examples, Instance, Problem, Term};

/// The fewest terms, by trying every term over at most six variables and every set of at most 16 positives.
fn brute_force(vars: usize, positives: &[u64], negatives: &[u64]) -> usize {
    let terms = (0..1 << vars).flat_map(|care| (0..1 << vars).map(move |values: u64| (care, values & care)));
    let fitting = terms.filter(|(care, values)| negatives.iter().all(|point| point & care != *values));
    let covered =
        |(care, values)| positives.iter().rfold(0, |set, point| set << 1 | usize::from(point & care == values));
    let sets = std::collections::BTreeSet::from_iter(fitting.map(covered));
    let mut fewest = vec![0; 1 << positives.len()];
    for wanted in 1..fewest.len() {
        let with_first = sets.iter().filter(|&set| set >> wanted.trailing_zeros() & 1 == 1);
        fewest[wanted] = 1 + with_first.map(|set| fewest[wanted & !set]).min().unwrap();
    }
    fewest[fewest.len() - 1]
}

fn examples(vars: usize, positives: &[u64], negatives: &[u64]) -> Examples {
    let mut examples = Examples::new(vars);
    positives.iter().for_each(|&point| examples.push(&[point], true));
    negatives.iter().for_each(|&point| examples.push(&[point], false));
    examples
}

fn run(spec: &str, examples: &Examples, k: Option<usize>, cutoff: Option<u64>) -> crate::Finish {
    let problem = Problem { instance: &Instance::Examples(examples.clone()), k };
    Runner::new(&spec.parse().unwrap()).run(problem, 0, Limits { cutoff, timeout: None }).unwrap()
}

fn random(rows: usize, vars: usize, seed: u64) -> Examples {
    let mut rng = Rng::new(seed);
    let mut class = || BitMatrix::from_words(rows, vars, || rng.bits());
    Examples { positives: class(), negatives: class() }
}

/// Renaming the variables of one of these functions gives another, so every order of columns is among them.
#[test]
fn every_function_of_three_variables_gets_a_smallest_equal_cover() {
    for function in 0..256 {
        let (on, off): (Vec<u64>, Vec<u64>) = (0..8).partition(|point| function >> point & 1 == 1);
        let session = Session::new(examples(3, &on, &off));
        session.race(&plan(None, 1, 0).unwrap(), 2, || true).unwrap();
        let formula = session.finish(|| true).unwrap();
        assert!((0..8).all(|point| formula.covers(&[point]) == on.contains(&point)), "{function}");
        assert_eq!([formula.terms.len(), session.board.lower_bound()], [brute_force(3, &on, &off); 2], "{function}");
    }
}

#[test]
fn searches_and_bounds_agree_with_brute_force() {
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let mut points = Vec::from_iter(0..64);
        rng.shuffle(&mut points);
        let (on, off) = (&points[..1 + rng.below(13)], &points[13..][..rng.below(30)]);
        let (examples, fewest) = (examples(6, on, off), brute_force(6, on, off));
        let bound = run("term-bound", &examples, None, None);
        assert_eq!(bound.measures[1], fewest.into(), "seed {seed}");
        assert_eq!(run("regrow", &examples, Some(fewest), Some(100_000)).status, Status::Soluble, "seed {seed}");
        assert_eq!(run("regrow", &examples, Some(fewest - 1), Some(100)).status, Status::Unknown, "seed {seed}");
    }
}

/// Here cliques say little, so that the linear program and `exact` have to do the work.
#[test]
fn the_bound_agrees_with_partition_on_wider_examples() {
    for seed in 0..12 {
        let examples = random(16, [14, 40, 70, 600][seed as usize % 4], seed);
        let fewest = run("falling-k:solver=partition:symmetry=broken", &examples, None, None).measures[0].clone();
        assert_eq!(run("term-bound", &examples, None, None).measures[1], fewest, "seed {seed}");
    }
}

#[test]
fn planted_terms_are_found_among_many_thresholds_and_rows() {
    let (mut rng, mut examples) = (Rng::new(4), Examples::new(400));
    for _ in 0..30_000 {
        let levels = [0; 4].map(|_| rng.below(101));
        let row = Term::of_literals(400, (0..400).map(|var| (var, levels[var / 100] <= var % 100)));
        examples.push(&row.values, levels[0] > 30 && levels[1] <= 60 || levels[2] > 80 && levels[3] > 10);
    }
    let session = Session::new(examples);
    session.race(&plan(None, 1, 0).unwrap(), 2, || true).unwrap();
    let mut terms: Vec<Vec<_>> =
        session.finish(|| true).unwrap().terms.iter().map(|it| it.literals().collect()).collect();
    terms.sort();
    assert_eq!(terms, [[(30, false), (160, true)], [(280, false), (310, false)]]);
}

#[test]
fn without_k_a_limit_leaves_the_best_formula() {
    for spec in ["regrow", "regrow:restarts=luby", "falling-k"] {
        let finish = run(spec, &random(100, 30, 1), None, Some(2000));
        assert_eq!((finish.status, finish.cost), (Status::Soluble, 2000), "{spec}");
    }
}

#[test]
fn only_the_bound_calls_a_contradiction_insoluble() {
    let statuses = ["regrow", "term-bound"].map(|spec| run(spec, &examples(2, &[1, 2], &[2]), None, None).status);
    assert_eq!(statuses, [Status::Unknown, Status::Insoluble]);
}

#[test]
fn the_cost_of_regrow_is_pinned() {
    let finish = run("regrow", &random(100, 30, 1), Some(14), None);
    assert_eq!((finish.status, finish.cost), (Status::Soluble, 1782));
}
