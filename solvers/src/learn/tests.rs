//! The learners against definitions that are restated here, point by point.

use super::nested::Nested;
use super::{Accuracy, Hypothesis, Learned, Subject, learn};
use crate::{Budget, Control, Limits, Stop};
use problems::decision_list::DecisionList;
use problems::rng::Rng;
use problems::{Examples, Formula, Term};

fn random_term(rng: &mut Rng, vars: usize, width: usize) -> Term {
    let mut order: Vec<_> = (0..vars).collect();
    rng.shuffle(&mut order);
    Term::of_literals(vars, order[..width].iter().map(|&var| (var, rng.coin())))
}

pub fn random_list(rng: &mut Rng, vars: usize, width: usize, rules: usize) -> DecisionList {
    DecisionList::new(vars, (0..rules).map(|_| (random_term(rng, vars, width), rng.coin())), false)
}

fn random_target(seed: u64, terms: usize, width: usize, vars: usize) -> Formula {
    let mut rng = Rng::new(seed);
    Formula { vars, terms: (0..terms).map(|_| random_term(&mut rng, vars, width)).collect() }
}

fn parity(vars: usize) -> Formula {
    let odd = (0..1u64 << vars).filter(|point| point.count_ones() % 2 == 1);
    Formula { vars, terms: odd.map(|point| Term::of_example(vars, &[point])).collect() }
}

fn exactly(spec: &str, target: &Formula, seed: u64) -> Result<Learned, Stop> {
    learn(&spec.parse().unwrap(), Subject::Target(target), None, seed, Limits::NONE)
}

fn errors(target: &Formula, list: &DecisionList) -> usize {
    (0..1 << target.vars).filter(|&point| list.value(&[point]) != target.covers(&[point])).count()
}

/// Rivest's test: a list of this width fits if taking away the examples under a term of one label leaves none.
fn has_list(vars: usize, width: usize, mut examples: Vec<(u64, bool)>) -> bool {
    loop {
        let before = examples.len();
        for care in (0..1u64 << vars).filter(|care| care.count_ones() as usize == width) {
            for (point, label) in examples.clone() {
                let is_under = |other: u64| (other ^ point) & care == 0;
                if examples.iter().all(|&(other, its_label)| !is_under(other) || its_label == label) {
                    examples.retain(|&(other, _)| !is_under(other));
                }
            }
        }
        if examples.len() == before {
            return examples.is_empty();
        }
    }
}

#[test]
fn nested_differences_fit_their_examples_for_as_long_as_any_list_does() {
    let (mut budget, mut refuted) = (Budget::new(Limits::NONE, Control::default()), 0);
    for seed in 0..150 {
        let (mut rng, vars, width) = (Rng::new(seed), 6, seed as usize % 3 + 1);
        let (source, mut nested) = (random_list(&mut rng, vars, 3, 12), Nested::new(vars, width).unwrap());
        let mut examples = Vec::new();
        for point in (0..60).map(|_| rng.bits() % 64) {
            examples.push((point, source.value(&[point])));
            let fits = nested.add(&[point], source.value(&[point]), &mut budget).unwrap();
            assert_eq!(fits, has_list(vars, width, examples.clone()), "seed {seed}");
            if !fits {
                refuted += 1;
                break;
            }
            let list = nested.list(&mut budget).unwrap();
            assert!(examples.iter().all(|&(point, label)| list.value(&[point]) == label), "seed {seed}");
            assert!((0..64).all(|point| list.value(&[point]) == nested.value(&[point])), "seed {seed}");
        }
    }
    assert!((30..120).contains(&refuted), "{refuted}");
}

#[test]
fn every_learner_finds_the_target_within_its_bound_from_every_teacher() {
    for (name, vars) in [("bshouty:", 10), ("decision-list:width=3,", 10), ("halving:width=3,", 6)] {
        for teacher in ["random", "first", "unhelpful"] {
            for seed in 0..20 {
                let target = random_target(seed, seed as usize % 5, 3, vars);
                let learned = exactly(&format!("{name}teacher={teacher}"), &target, seed).unwrap();
                assert_eq!(errors(&target, &learned.list), 0, "{name}{teacher}, seed {seed}");
                assert!(learned.queries <= learned.query_bound, "{name}{teacher}, seed {seed}");
            }
        }
    }
}

#[test]
fn a_dnf_of_the_given_width_costs_at_most_one_query_for_each_term() {
    for (seed, teacher) in (0..12).zip(["random", "first", "unhelpful"].iter().cycle()) {
        let learned =
            exactly(&format!("decision-list:width=2,teacher={teacher}"), &random_target(seed, 4, 2, 30), seed);
        assert_eq!(learned.as_ref().unwrap().query_bound, 30 * 29 / 2 * 4 + 1);
        assert!(learned.is_ok_and(|learned| learned.queries <= learned.query_bound), "seed {seed}");
    }
}

#[test]
fn bshouty_ends_at_the_least_width_and_a_lower_one_gives_up() {
    for seed in 0..60 {
        let target = random_target(seed, seed as usize % 12 + 1, 4, 6);
        let points: Vec<_> = (0..64).map(|point| (point, target.covers(&[point]))).collect();
        let least = (0..=6).find(|&width| has_list(6, width, points.clone())).unwrap();
        let learned = exactly("bshouty", &target, seed).unwrap();
        assert!(learned.list.width() == least && least <= learned.width_bound, "seed {seed}");
        for name in ["bshouty", "decision-list"].iter().filter(|_| least > 1) {
            assert_eq!(exactly(&format!("{name}:width={}", least - 1), &target, seed), Err(Stop::Exhausted));
        }
    }
}

#[test]
fn parity_needs_the_full_width_and_every_point() {
    for vars in 2..=9 {
        let learned = exactly("bshouty", &parity(vars), 0).unwrap();
        assert_eq!((errors(&parity(vars), &learned.list), learned.list.width()), (0, vars));
        assert!(learned.queries <= (1 << vars) + 1);
    }
    assert_eq!(errors(&parity(4), &exactly("halving", &parity(4), 0).unwrap().list), 0);
    assert_eq!(exactly("halving:width=3", &parity(4), 0), Err(Stop::Exhausted));
}

#[test]
fn constants_are_learned_even_without_variables() {
    for (vars, name) in [0, 1, 7].into_iter().flat_map(|vars| ["bshouty", "halving"].map(|name| (vars, name))) {
        for terms in [vec![], vec![Term::empty(vars)]] {
            let expected = DecisionList::new(vars, [], !terms.is_empty());
            assert_eq!(exactly(name, &Formula { vars, terms }, 0).unwrap().list, expected);
        }
    }
}

#[test]
fn the_unhelpful_teacher_costs_more_queries_and_halving_fewer() {
    let total = |spec, vars| -> u64 {
        (0..10).map(|seed| exactly(spec, &random_target(seed, 2, 3, vars), seed).unwrap().queries).sum()
    };
    assert!(total("decision-list:teacher=unhelpful", 24) > 2 * total("decision-list", 24));
    assert!(total("halving:width=3", 9) < total("decision-list", 9));
}

#[test]
fn sampling_misses_its_accuracy_in_no_more_than_a_share_delta_of_trials() {
    let (spec, accuracy) = ("bshouty".parse().unwrap(), Accuracy { epsilon: 0.05, delta: 0.1 });
    let (mut misses, mut inexact) = ([0; 2], 0);
    for seed in 0..200 {
        let (target, mut rng, mut rows) = (random_target(seed, 5, 4, 11), Rng::new(!seed), Examples::new(11));
        // Far from uniform: most bits are zero, and rows repeat.
        let skewed: Vec<_> = (0..1000).map(|_| [(rng.bits() & rng.bits()) % 2048]).collect();
        skewed.iter().for_each(|point| rows.push(point, target.covers(point)));
        let list = |subject| learn(&spec, subject, Some(accuracy), seed, Limits::NONE).unwrap().list;
        let (of_target, of_rows) = (list(Subject::Target(&target)), list(Subject::Rows(&rows)));
        let wrong_rows = skewed.iter().filter(|&point| of_rows.value(point) != target.covers(point)).count();
        misses[0] += usize::from(errors(&target, &of_target) as f64 / 2048.0 > accuracy.epsilon);
        misses[1] += usize::from(wrong_rows as f64 / 1000.0 > accuracy.epsilon);
        inexact += usize::from(errors(&target, &of_target) > 0);
    }
    assert!(misses.iter().all(|&misses| misses <= 20) && inexact > 100, "{misses:?} {inexact}");
}

#[test]
fn a_list_for_rows_has_no_rule_that_decides_none_of_them() {
    let (target, mut rng, mut rows) = (random_target(0, 4, 2, 40), Rng::new(1), Examples::new(40));
    let points: Vec<_> = (0..100).map(|_| [rng.bits() >> 24]).collect();
    points.iter().for_each(|point| rows.push(point, target.covers(point)));
    let list = learn(&"bshouty".parse().unwrap(), Subject::Rows(&rows), None, 0, Limits::NONE).unwrap().list;
    let deciding = |point: &[u64; 1]| list.rules.iter().position(|(term, _)| term.covers(point));
    assert!((0..list.rules.len() - 1).all(|rule| points.iter().any(|point| deciding(point) == Some(rule))));
    assert!(points.iter().all(|point| list.value(point) == target.covers(point)));
}

#[test]
fn costs_are_pinned() {
    let queries = |spec, terms, width, vars| exactly(spec, &random_target(1, terms, width, vars), 2).unwrap().queries;
    let costs = [
        queries("bshouty", 5, 4, 12),
        queries("bshouty", 3, 12, 26),
        queries("decision-list:teacher=first", 3, 3, 22),
        queries("decision-list:teacher=unhelpful", 3, 3, 22),
        queries("halving:width=2", 3, 2, 8),
    ];
    assert_eq!(costs, [188, 102, 1755, 627, 13]);
}
