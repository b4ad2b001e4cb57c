//! Local search on examples and PFOIL, through the runner.

mod support;

use problems::{Answer, Examples, Instance, Problem};
use solvers::{Limits, Runner, Spec, Status};
use support::{fewest_terms, small, solve, uniform};

const SPECS: [&str; 9] = [
    "formula-gsat:restarts=luby",
    "formula-gsat:tabu=3,restarts=luby",
    "partition-gsat",
    "partition-gsat:noise=adaptive,tabu=2",
    "partition-gsat:weighting=true,averaging=true,restarts=fixed,restart_steps=10",
    "formula-walksat",
    "formula-walksat:noise=adaptive,tabu=2",
    "formula-walksat-cached",
    "formula-walksat-cached:noise_generalize=0.1,tabu=1",
];

fn cutoff(steps: u64) -> Limits {
    Limits { cutoff: Some(steps), timeout: None }
}

#[test]
fn they_solve_what_is_soluble_and_never_say_insoluble() {
    for seed in 0..120 {
        let examples = small(seed);
        let fewest = fewest_terms(&examples);
        for (spec, k) in SPECS.iter().flat_map(|spec| [0, 1, 2, 3, 20].map(|k| (spec, k))) {
            let (limit, expected) = match fewest.is_some_and(|terms| terms <= k) {
                true => (1_000_000, Status::Soluble),
                false => (200, Status::Unknown),
            };
            assert_eq!(solve(spec, &examples, k, seed, cutoff(limit)).status, expected, "{spec}, seed {seed}, k = {k}");
        }
    }
}

#[test]
fn examples_without_variables_are_no_fault() {
    for spec in SPECS.iter().chain(&["pfoil"]) {
        let status = |negatives| solve(spec, &uniform(2, negatives, 0, 0), 2, 0, cutoff(100)).status;
        assert_eq!([status(0), status(1)], [Status::Soluble, Status::Unknown], "{spec}");
    }
}

#[test]
fn they_find_a_formula_behind_many_examples() {
    let mut examples = Examples::new(80);
    for row in uniform(700, 0, 80, 0).positives.iter() {
        examples.push(row, row[0] & 0b1111 == 0b0101 || row[1] & 0b11111 == 0b11001);
    }
    for spec in ["formula-walksat", "formula-walksat-cached", "pfoil"] {
        assert_eq!(solve(spec, &examples, 2, 0, cutoff(100_000)).status, Status::Soluble, "{spec}");
    }
}

#[test]
fn no_run_affects_a_later_one() {
    let instances = [(12, 12, 16), (14, 90, 70), (9, 9, 12)].map(|(pos, neg, vars)| uniform(pos, neg, vars, 1));
    for spec in SPECS {
        let mut runner = Runner::new(&spec.parse().unwrap());
        for (seed, examples) in (0..9).zip(instances.iter().cycle()) {
            let (instance, k) = (Instance::Examples(examples.clone()), 3 + seed as usize % 2);
            let reused = runner.run(Problem { instance: &instance, k: Some(k) }, seed, cutoff(500)).unwrap();
            let fresh = solve(spec, examples, k, seed, cutoff(500));
            assert_eq!((reused.cost, reused.answer), (fresh.cost, fresh.answer), "{spec}");
        }
    }
}

#[test]
fn costs_are_pinned() {
    let instances = [uniform(10, 10, 12, 0), uniform(8, 70, 20, 0)];
    let costs =
        SPECS.map(|spec| instances.each_ref().map(|examples| solve(spec, examples, 3, 0, cutoff(1_000_000)).cost));
    assert_eq!(costs.as_flattened(), [960, 82322, 2246, 1000000, 8, 11, 7, 6, 8, 23, 35, 24, 9, 96, 59, 347, 62, 488]);
}

#[test]
fn equal_noises_have_one_spec() {
    let canonical = |noises| format!("formula-walksat:{noises}").parse::<Spec>().map(|spec| spec.to_string());
    assert_eq!(canonical("noise_generalize=0.3,noise_specialize=0.3").unwrap(), "formula-walksat:noise=0.3");
    assert_eq!(canonical("noise=0.3,noise_specialize=0.1"), canonical("noise_generalize=0.3,noise_specialize=0.1"));
    assert!(canonical("noise=0.3,noise_generalize=0.1,noise_specialize=0.1").unwrap_err().contains("drop it"));
}

#[test]
fn pfoil_explains_whatever_can_be_explained_and_counts_its_terms() {
    let mut parity = Examples::new(4);
    (0..16u64).for_each(|point| parity.push(&[point], point.count_ones() % 2 == 1));
    for examples in (0..200).map(small).chain([parity]) {
        let (fewest, instance) = (fewest_terms(&examples), Instance::Examples(examples));
        let run = |k| {
            Runner::new(&"pfoil".parse().unwrap()).run(Problem { instance: &instance, k }, 0, Limits::NONE).unwrap()
        };
        let finish = run(None);
        assert_eq!(finish.status, if fewest.is_some() { Status::Soluble } else { Status::Unknown });
        if let Some(Answer::Formula(formula)) = finish.answer {
            assert_eq!(finish.measures, [formula.terms.len().into()]);
            assert!(formula.terms.len().checked_sub(1).is_none_or(|k| run(Some(k)).status == Status::Unknown));
        }
    }
}

#[test]
fn pfoil_takes_the_literal_with_the_highest_gain() {
    // Variable 0 keeps one positive and no negative, a gain of 1 bit. Variable 1 keeps all four and one negative: 2.7.
    let mut examples = Examples::new(3);
    [0b011, 0b010, 0b010, 0b010].iter().for_each(|&row| examples.push(&[row], true));
    [0b110, 0b000, 0b000, 0b000].iter().for_each(|&row| examples.push(&[row], false));
    let Some(Answer::Formula(formula)) = solve("pfoil", &examples, 4, 0, Limits::NONE).answer else { panic!() };
    assert_eq!(formula.cubes(), ["-10"]);
}
