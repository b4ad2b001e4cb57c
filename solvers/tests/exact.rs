//! `exact` against brute force, against Algorithm 4 and against CaDiCaL, in each of its regimes.

mod support;

use problems::bits::{self, BitMatrix};
use problems::rng::Rng;
use problems::{Answer, Examples, Formula, Instance, Problem, Term};
use solvers::{Control, Finish, Limits, Runner, Status};
use std::time::Duration;
use support::{fewest_terms, has_needless_literal, small, solve, uniform};

/// Whether `exact` finds `examples` soluble. The runner has checked its formula.
#[track_caller]
fn is_soluble(examples: &Examples, k: usize) -> bool {
    let finish = solve("exact", examples, k, 0, Limits::NONE);
    assert!(finish.status.is_decided(), "{finish:?}");
    if let Some(Answer::Formula(formula)) = &finish.answer {
        assert!(!has_needless_literal(formula, examples));
    }
    finish.status == Status::Soluble
}

/// Compares the verdicts on `count` instances, which must not be all alike.
#[track_caller]
fn assert_agrees(judge: &str, k: usize, count: u64, draw: impl Fn(u64) -> Examples) {
    let mut seen = [false; 2];
    for seed in 0..count {
        let examples = draw(seed);
        let expected = solve(judge, &examples, k, 0, Limits::NONE).status == Status::Soluble;
        assert_eq!(is_soluble(&examples, k), expected, "k {k}, seed {seed}");
        seen[usize::from(expected)] = true;
    }
    assert_eq!(seen, [true; 2], "k {k}: the sample must hold both answers");
}

/// The reduction of a random graph.
fn graph(nodes: usize, edges: usize, seed: u64) -> Examples {
    let (mut examples, mut rng) = (Examples::new(nodes), Rng::new(seed));
    let mut push = |ends: &[usize]| {
        let mut example = bits::full(nodes);
        ends.iter().for_each(|&end| bits::put(&mut example, end, false));
        examples.push(&example, ends.len() == 1);
    };
    (0..nodes).for_each(|node| push(&[node]));
    for _ in 0..edges {
        let one = rng.below(nodes);
        push(&[one, (one + 1 + rng.below(nodes - 1)) % nodes]);
    }
    examples
}

/// `examples` with `size` positives drawn from its own, all of which occur. The verdict stays the same.
fn with_repeats(examples: Examples, size: usize) -> Examples {
    let (mut positives, mut rng) = (BitMatrix::zeros(0, examples.vars()), Rng::new(0));
    let own = examples.positives.rows();
    (own..size).for_each(|_| positives.push(examples.positives.row(rng.below(own - 1))));
    examples.positives.iter().for_each(|positive| positives.push(positive));
    Examples { positives, ..examples }
}

const PARTITION: &str = "partition:symmetry=broken";

#[test]
fn it_agrees_with_brute_force() {
    let mut seen = [0; 2];
    for seed in 0..1500 {
        let examples = small(seed);
        let fewest = fewest_terms(&examples);
        for k in 0..=8 {
            let expected = fewest.is_some_and(|terms| terms <= k);
            assert_eq!(is_soluble(&examples, k), expected, "k {k}, seed {seed}");
            seen[usize::from(expected)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 3000), "{seen:?}");
}

#[test]
fn it_agrees_with_algorithm_4_at_the_threshold_for_any_number_of_negatives() {
    let cells =
        [(2, 14, 20, 85), (2, 10, 65, 57), (3, 18, 33, 44), (3, 15, 300, 48), (4, 20, 24, 18), (4, 16, 129, 24)];
    for (k, positives, negatives, vars) in cells {
        assert_agrees(PARTITION, k, 100, |seed| uniform(positives, negatives, vars, seed));
    }
}

#[test]
fn it_agrees_with_algorithm_4_on_very_many_variables() {
    for (k, positives, negatives, vars) in [(2, 22, 20, 560), (2, 20, 100, 800), (2, 27, 9, 600)] {
        assert_agrees(PARTITION, k, 20, |seed| uniform(positives, negatives, vars, seed));
    }
}

#[test]
fn it_agrees_with_algorithm_4_on_many_small_terms() {
    for (k, positives, negatives, vars) in [(6, 22, 40, 13), (7, 24, 70, 15), (9, 28, 80, 13)] {
        assert_agrees(PARTITION, k, 40, |seed| uniform(positives, negatives, vars, seed));
    }
}

/// No other solver can judge instances so large. Terms of unlike sizes make the search go back for smaller sets.
#[test]
fn deep_searches_find_a_planted_formula() {
    for seed in 0..40 {
        let (k, vars, mut rng) = (5 + seed as usize % 3, 24, Rng::new(seed));
        let mut term = |width| Term::of_literals(vars, (0..width).map(|_| (rng.below(vars), rng.chance(0.5))));
        let formula = Formula { vars, terms: (0..k).map(|number| term(3 + number % 3)).collect() };
        let mut examples = Examples::new(vars);
        while examples.positives.rows() < 8 * k || examples.negatives.rows() < 60 {
            let example = [rng.bits() >> (64 - vars)];
            let is_positive = formula.covers(&example);
            let (class, wanted) = if is_positive { (&examples.positives, 8 * k) } else { (&examples.negatives, 60) };
            if class.rows() < wanted {
                examples.push(&example, is_positive);
            }
        }
        assert!(is_soluble(&examples, k), "seed {seed}");
    }
}

#[test]
fn repeated_positives_change_no_verdict_at_any_width() {
    for (k, positives, negatives, vars) in [(3, 14, 20, 20), (3, 12, 70, 23), (7, 24, 70, 15)] {
        for seed in 0..12 {
            let examples = uniform(positives, negatives, vars, seed);
            let expected = is_soluble(&examples, k);
            for size in [33, 64, 65, 129, 256, 257, 1000] {
                assert_eq!(is_soluble(&with_repeats(examples.clone(), size), k), expected, "k {k}, {seed}, {size}");
            }
        }
    }
}

#[test]
fn it_agrees_with_cadical_on_graphs() {
    assert_agrees("cdcl", 3, 20, |seed| graph(40, 88, seed));
    assert_agrees("cdcl", 4, 10, |seed| graph(30, 118, seed));
    assert_agrees("cdcl", 3, 6, |seed| graph(70, 155, seed));
}

#[test]
fn it_finds_as_many_instances_soluble_as_other_solvers_have() {
    let cells = [(3, 10, 10, 10, 0.505), (3, 20, 20, 42, 0.587), (2, 10, 60, 56, 0.517), (4, 24, 24, 26, 0.638)];
    for (k, positives, negatives, vars, expected) in cells {
        let soluble = (0..5000).filter(|&seed| is_soluble(&uniform(positives, negatives, vars, seed), k)).count();
        assert!((soluble as f64 / 5000.0 - expected).abs() < 0.025, "k {k}, {vars} variables: {soluble} of 5000");
    }
}

#[test]
fn the_parts_together_give_the_verdict_of_the_whole() {
    let kinds: [(usize, &dyn Fn(u64) -> Examples); 4] = [
        (3, &|seed| uniform(21, 20, 46, seed)),
        (4, &|seed| uniform(24, 24, 25, seed)),
        (8, &|seed| uniform(44, 50, 17, seed)),
        (4, &|seed| graph(60, 255, seed)),
    ];
    for (k, draw) in kinds {
        let mut split_proofs = 0;
        for (seed, parts) in (0..24).zip([2, 7, 32].into_iter().cycle()) {
            let examples = draw(seed);
            let run = |part| solve(&format!("exact:part={part},parts={parts}"), &examples, k, 0, Limits::NONE);
            let finishes: Vec<_> = (0..parts).map(run).collect();
            let decided: Vec<_> = finishes.iter().filter(|finish| finish.reason != Finish::EXHAUSTED).collect();
            let expected = if is_soluble(&examples, k) { Status::Soluble } else { Status::Insoluble };
            assert!(decided.iter().all(|finish| finish.status == expected), "k {k}, seed {seed}");
            assert!(expected == Status::Insoluble || !decided.is_empty(), "k {k}, seed {seed}: the solution is lost");
            split_proofs += usize::from(decided.is_empty());
        }
        assert!(split_proofs > 0, "k {k}");
    }
}

#[test]
fn a_cutoff_only_cuts_the_same_search_short_and_no_run_affects_the_next() {
    let mut runner = Runner::new(&"exact".parse().unwrap());
    for seed in 0..6 {
        for (k, examples) in [(4, uniform(28, 70, 48, seed)), (8, uniform(40, 40, 14, seed)), (4, graph(60, 255, seed))]
        {
            let whole = solve("exact", &examples, k, seed, Limits::NONE);
            let instance = Instance::Examples(examples);
            let mut run = |cutoff| {
                let limits = Limits { cutoff: Some(cutoff), timeout: None };
                let finish = runner.run(Problem { instance: &instance, k: Some(k) }, 0, limits).unwrap();
                (finish.status, finish.cost, finish.answer)
            };
            assert_eq!(run(whole.cost / 2), (Status::Unknown, whole.cost / 2, None));
            assert_eq!(run(whole.cost), (whole.status, whole.cost, whole.answer));
        }
    }
}

#[test]
fn hopeless_runs_obey_a_timeout_and_a_cancel() {
    for (k, examples) in [(8, uniform(96, 96, 110, 0)), (40, uniform(3000, 3000, 500, 0)), (12, graph(300, 12_000, 0))]
    {
        let limits = Limits { cutoff: None, timeout: Some(Duration::from_millis(20)) };
        assert_eq!(solve("exact", &examples, k, 0, limits).reason, "timeout");
        let (instance, control) = (Instance::Examples(examples), Control::default());
        let mut runner = Runner::with_control(&"exact".parse().unwrap(), control.clone());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(10));
            control.cancel();
        });
        assert_eq!(runner.run(Problem { instance: &instance, k: Some(k) }, 0, Limits::NONE), None);
    }
}

#[test]
fn a_part_costs_the_same_whatever_other_parts_have_done() {
    let examples = uniform(36, 36, 70, 1);
    let cost = |part| solve(&format!("exact:part={part},parts=8"), &examples, 4, 0, Limits::NONE).cost;
    let together = std::thread::scope(|scope| {
        [2, 5, 7].map(|part| scope.spawn(move || cost(part))).map(|run| run.join().unwrap())
    });
    let alone = [2, 5, 7].map(|part| {
        solve("exact:parts=2", &uniform(12, 12, 14, 0), 3, 0, Limits::NONE);
        cost(part)
    });
    assert_eq!([together, [2, 5, 7].map(cost)], [alone; 2]);
}

/// If these change, so must the solver's revision.
#[test]
fn costs_are_pinned() {
    let cases = [
        (3, uniform(10, 10, 10, 7)),
        (2, uniform(10, 60, 56, 7)),
        (3, uniform(30, 30, 178, 7)),
        (6, uniform(42, 42, 28, 7)),
        (4, uniform(24, 300, 75, 7)),
        (4, uniform(24, 24, 400, 7)),
        (9, uniform(45, 40, 13, 8)),
        (4, graph(60, 255, 7)),
        (7, uniform(60, 60, 36, 7)),
        (2, uniform(28, 30, 1500, 7)),
    ];
    let costs = cases.map(|(k, examples)| solve("exact", &examples, k, 0, Limits::NONE).cost);
    assert_eq!(costs, [28, 109, 9008, 5751, 37003, 68, 1531, 33472, 447141, 8141]);
}
