//! Algorithms 1 to 3 and the two studies, against brute force.

mod support;

use problems::{Examples, Formula, Term, Value};
use solvers::{Limits, Status};
use support::{fewest_terms, small, solve, uniform};

fn assert_agrees_with_brute_force(spec: &str, most_k: usize, draw: impl Fn(u64) -> Examples) {
    let mut seen = [0; 2];
    for seed in 0..100 {
        let examples = draw(seed);
        let fewest = fewest_terms(&examples);
        for k in 0..=most_k {
            let soluble = fewest.is_some_and(|terms| terms <= k);
            let expected = if soluble { Status::Soluble } else { Status::Insoluble };
            assert_eq!(solve(spec, &examples, k, 0, Limits::NONE).status, expected, "{spec}, seed {seed}, k = {k}");
            seen[usize::from(soluble)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{spec}: {seen:?}");
}

#[test]
fn searches_of_formula_space_agree_with_brute_force() {
    let tiny = |seed| uniform(seed as usize % 7, seed as usize % 5, 2 + seed as usize % 3, seed);
    assert_agrees_with_brute_force("formula-trivial", 3, tiny);
    assert_agrees_with_brute_force("formula-refined", 4, tiny);
    assert_agrees_with_brute_force("formula-refined", 2, small);
}

#[test]
fn searches_of_partitioning_space_agree_with_brute_force() {
    assert_agrees_with_brute_force("partition-by-term", 4, small);
    assert_agrees_with_brute_force("solution-positions", 4, small);
    assert_agrees_with_brute_force("greedy-paths", 3, small);
}

#[test]
fn they_agree_with_exact_past_one_word_of_examples_or_variables() {
    let cases = [("partition-by-term", 12, 70, 85), ("solution-positions", 12, 70, 85), ("greedy-paths", 12, 70, 85)];
    for (spec, positives, negatives, vars) in cases.into_iter().chain([("formula-refined", 3, 70, 8)]) {
        let statuses = |spec| -> Vec<_> {
            (0..10)
                .map(|seed| solve(spec, &uniform(positives, negatives, vars, seed), 2, 0, Limits::NONE).status)
                .collect()
        };
        let expected = statuses("exact");
        assert!(expected.contains(&Status::Soluble) && expected.contains(&Status::Insoluble), "{spec}");
        assert_eq!(statuses(spec), expected, "{spec}");
    }
}

#[test]
fn costs_are_pinned() {
    let specs = ["formula-trivial", "formula-refined", "partition-by-term", "solution-positions", "greedy-paths"];
    let costs = specs.map(|spec| [0, 1].map(|seed| solve(spec, &uniform(6, 5, 6, seed), 2, 0, Limits::NONE).cost));
    assert_eq!(costs, [[342_630, 349_191], [139_006, 143_562], [80, 73], [16, 7], [62, 62]]);
}

type Partitioning = Vec<Vec<usize>>;

/// The ends of the printed Algorithm 4 in their order, with nothing pruned.
fn partitionings(parts: Partitioning, pool: std::ops::Range<usize>, k: usize) -> Vec<Partitioning> {
    let joined = |mut parts: Partitioning, (part, positive): (usize, usize)| {
        parts[part].push(positive);
        parts
    };
    if k == 1 || k == pool.len() {
        return vec![pool.enumerate().map(|(place, positive)| (place.min(k - 1), positive)).fold(parts, joined)];
    }
    let branches = (0..k).map(|part| (part, k)).chain([(k - 1, k - 1)]);
    branches
        .flat_map(|(part, k)| partitionings(joined(parts.clone(), (part, pool.start)), pool.start + 1..pool.end, k))
        .collect()
}

fn covered_negatives(examples: &Examples, parts: &Partitioning) -> usize {
    let lgg = |part: &Vec<usize>| {
        let mut term = Term::of_example(examples.vars(), examples.positives.row(part[0]));
        part.iter().for_each(|&positive| term.generalize(examples.positives.row(positive)));
        term
    };
    let formula = Formula { vars: examples.vars(), terms: parts.iter().map(lgg).collect() };
    examples.negatives.iter().filter(|negative| formula.covers(negative)).count()
}

#[test]
fn positions_are_ranks_among_all_partitionings() {
    let space = partitionings(vec![vec![]; 3], 0..7, 3);
    assert_eq!(space.len(), 301);
    for seed in 0..10 {
        let examples = uniform(7, 12, 12, seed);
        let ranks: Vec<_> = (0..301).filter(|&rank| covered_negatives(&examples, &space[rank]) == 0).collect();
        let positions: Value = ranks.iter().map(|&rank| rank as f64 / 301.0).collect();
        let measures = solve("solution-positions", &examples, 3, 0, Limits::NONE).measures;
        assert!(!ranks.is_empty());
        assert_eq!([&measures[0], &measures[3]], [&ranks.len().into(), &positions]);
    }
}

#[test]
fn the_greedy_share_counts_the_partitionings_that_reach_a_solution() {
    let sorted = |mut parts: Partitioning| {
        parts.iter_mut().for_each(|part| part.sort_unstable());
        parts.sort();
        parts
    };
    let space: Vec<_> = partitionings(vec![vec![]; 3], 0..7, 3).into_iter().map(sorted).collect();
    let neighbours = |parts: &Partitioning| -> Vec<usize> {
        let moved =
            (0..7).flat_map(|positive| (0..3).map(move |target| (positive, target))).map(|(positive, target)| {
                let mut moved = parts.clone();
                moved.iter_mut().for_each(|part| part.retain(|&member| member != positive));
                moved[target].push(positive);
                sorted(moved)
            });
        moved
            .filter(|moved| moved != parts)
            .filter_map(|moved| space.iter().position(|parts| *parts == moved))
            .collect()
    };
    let (edges, mut partial): (Vec<_>, _) = (space.iter().map(neighbours).collect(), 0);
    for seed in 0..15 {
        let examples = uniform(7, 100, 14, seed);
        let scores: Vec<_> = space.iter().map(|parts| covered_negatives(&examples, parts)).collect();
        let shares = [true, false].map(|may_climb| {
            let mut reaches: Vec<_> = scores.iter().map(|&score| score == 0).collect();
            for point in (0..301).cycle().take(301 * 20) {
                let best = edges[point].iter().map(|&next| scores[next]).min().unwrap();
                let leads_on = edges[point].iter().any(|&next| scores[next] == best && reaches[next]);
                reaches[point] |= leads_on && (may_climb || best <= scores[point]);
            }
            reaches.iter().filter(|&&reaches| reaches).count() as f64 / 301.0
        });
        assert_eq!(solve("greedy-paths", &examples, 3, 0, Limits::NONE).measures, shares.map(Value::from), "{seed}");
        partial += usize::from(shares[1] < shares[0] && shares[0] < 1.0);
    }
    assert!(partial > 0, "{partial}");
}

#[test]
fn a_study_refuses_a_space_that_it_cannot_list() {
    for spec in ["greedy-paths", "solution-positions"] {
        let finish = solve(spec, &uniform(300, 5, 9, 0), 3, 0, Limits::NONE);
        assert_eq!(finish.status, Status::Failed);
        assert!(finish.reason.contains("too many partitionings"), "{}", finish.reason);
    }
}
