//! The restart wrapper, around a complete search and a local one.

mod support;

use solvers::{Limits, Spec, Status};
use support::{fewest_terms, small, solve, uniform};

#[test]
fn growing_restarts_keep_a_complete_solver_complete() {
    for (seed, restarts) in (0..100).zip(["luby", "geometric", "geometric,restart_factor=1.1"].iter().cycle()) {
        let (examples, spec) = (small(seed), format!("partition:restart_steps=1,restarts={restarts}"));
        let soluble = fewest_terms(&examples).is_some_and(|terms| terms <= 2);
        let status = solve(&spec, &examples, 2, seed, Limits::NONE).status;
        assert_eq!(status, if soluble { Status::Soluble } else { Status::Insoluble }, "{spec}, seed {seed}");
        assert!(spec.parse::<Spec>().unwrap().is_complete());
    }
}

#[test]
fn fixed_restarts_end_at_the_cutoff_of_the_run() {
    let (spec, insoluble) = ("partition:restarts=fixed,restart_steps=7", uniform(16, 16, 10, 0));
    assert_eq!(solve("partition", &insoluble, 3, 0, Limits::NONE).status, Status::Insoluble);
    assert!(!spec.parse::<Spec>().unwrap().is_complete());
    for cutoff in [700, 703] {
        let finish = solve(spec, &insoluble, 3, 0, Limits { cutoff: Some(cutoff), timeout: None });
        assert_eq!((finish.status, &*finish.reason, finish.cost), (Status::Unknown, "cutoff", cutoff));
    }
}

#[test]
fn a_higher_cutoff_extends_the_same_search() {
    let examples = uniform(12, 12, 18, 0);
    for solver in ["partition", "partition-gsat", "formula-walksat"] {
        let spec = format!("{solver}:restarts=luby,restart_steps=2");
        let run = |cutoff| solve(&spec, &examples, 3, 5, Limits { cutoff, timeout: None });
        let whole = run(None);
        assert!(whole.cost > 4, "{spec} must restart");
        assert_eq!(run(Some(whole.cost + 1)).answer, whole.answer);
        assert_eq!(run(Some(whole.cost - 1)).status, Status::Unknown);
    }
}

#[test]
fn restarts_rescue_a_greedy_search() {
    let (examples, limits) = (uniform(12, 12, 15, 0), Limits { cutoff: Some(5000), timeout: None });
    let solved =
        |spec| (0..50).filter(|&seed| solve(spec, &examples, 3, seed, limits).status == Status::Soluble).count();
    assert!(solved("formula-walksat:noise=0") < 45);
    assert_eq!(solved("formula-walksat:noise=0,restarts=fixed,restart_steps=50"), 50);
}

#[test]
fn equal_schedules_have_one_spec() {
    let canonical = |spec: &str| spec.parse::<Spec>().unwrap().to_string();
    assert_eq!(canonical("partition:restart_steps=5"), "partition");
    assert_eq!(canonical("partition:restarts=luby,restart_factor=3"), "partition:order=random,restarts=luby");
}
