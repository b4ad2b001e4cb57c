//! Algorithm 4 against brute force, and against a word-for-word transcription of the print.

mod support;

use problems::{Answer, Examples, Term};
use solvers::complete::partition::{Partitionings, Symmetry};
use solvers::{Budget, Control, Limits, Status};
use support::{fewest_terms, has_needless_literal, small, solve, uniform};

#[test]
fn every_form_agrees_with_brute_force() {
    let mut seen = [0; 2];
    for seed in 0..300 {
        let examples = small(seed);
        let fewest = fewest_terms(&examples);
        for (k, spec) in (0..6).zip(
            ["partition", "partition:symmetry=broken", "partition:restarts=luby"].iter().cycle().skip(seed as usize),
        ) {
            let (finish, soluble) = (solve(spec, &examples, k, seed, Limits::NONE), fewest.is_some_and(|n| n <= k));
            assert_eq!(finish.status, if soluble { Status::Soluble } else { Status::Insoluble }, "{spec} {seed} {k}");
            if let Some(Answer::Formula(formula)) = &finish.answer {
                assert!(!has_needless_literal(formula, &examples));
            }
            seen[usize::from(soluble)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 300), "{seen:?}");
}

/// The printed recursion. It goes through the whole space, and notes the recursions made before each solution.
fn printed(examples: &Examples, terms: &[Option<Term>], pool: &[&[u64]], k: usize, calls: &mut u64, at: &mut Vec<u64>) {
    *calls += 1;
    let joined = |joins: &mut dyn Iterator<Item = (usize, &&[u64])>| {
        let mut terms = terms.to_vec();
        for (term, positive) in joins {
            terms[term].get_or_insert(Term::of_example(examples.vars(), positive)).generalize(positive);
        }
        let fits = !terms.iter().flatten().any(|term| examples.negatives.iter().any(|negative| term.covers(negative)));
        fits.then_some(terms)
    };
    if k == 1 || k == pool.len() {
        let solution = joined(&mut pool.iter().enumerate().map(|(term, positive)| (term.min(k - 1), positive)));
        return at.extend(solution.map(|_| *calls));
    }
    for (term, k) in (0..k).map(|term| (term, k)).chain([(k - 1, k - 1)]) {
        if let Some(terms) = joined(&mut [(term, &pool[0])].into_iter()) {
            printed(examples, &terms, &pool[1..], k, calls, at);
        }
    }
}

#[test]
fn the_printed_form_meets_each_solution_after_as_many_recursions_as_the_print() {
    for (seed, vars) in (0..12).zip([8, 10, 70].into_iter().cycle()) {
        let examples = uniform(7, 12, vars, seed);
        let (mut calls, mut expected) = (0, Vec::new());
        printed(
            &examples,
            &[None, None, None],
            &examples.positives.iter().collect::<Vec<_>>(),
            3,
            &mut calls,
            &mut expected,
        );
        let (mut walk, mut budget) = (Partitionings::default(), Budget::new(Limits::NONE, Control::default()));
        walk.start(&examples, 3, Symmetry::Printed, None);
        let found = std::iter::from_fn(|| walk.next_solution(&examples, &mut budget).unwrap().then(|| budget.steps()));
        assert_eq!((found.collect::<Vec<_>>(), budget.steps()), (expected, calls));
    }
}

#[test]
fn the_broken_form_meets_each_partitioning_once() {
    let examples = uniform(7, 0, 5, 0);
    let (mut walk, mut budget) = (Partitionings::default(), Budget::new(Limits::NONE, Control::default()));
    walk.start(&examples, 3, Symmetry::Broken, None);
    let found = std::iter::from_fn(|| walk.next_solution(&examples, &mut budget).unwrap().then_some(())).count();
    assert_eq!(found, 1 + 63 + 301, "the Stirling numbers of seven things in one, two and three parts");
}

#[test]
fn a_million_positives_need_no_deep_stack() {
    assert_eq!(solve("partition", &uniform(1_000_000, 0, 8, 0), 2, 0, Limits::NONE).status, Status::Soluble);
}
