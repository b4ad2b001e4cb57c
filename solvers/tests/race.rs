//! Plans, their judge, and races on real threads.

mod support;

use problems::{Cnf, Instance, Problem};
use solvers::race::{Judge, Plan, Ruling, plan, race_locally};
use solvers::{Control, Finish, Limits, Runner, Spec, Status};
use std::time::Duration;
use support::uniform;

fn specs(texts: &[&str]) -> Vec<Spec> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

fn names(plan: &Plan) -> Vec<String> {
    plan.entries.iter().filter(|entry| !entry.is_part).map(|entry| entry.spec.to_string()).collect()
}

fn threshold_instance(seed: u64) -> Instance {
    Instance::Examples(uniform(24, 24, 25, seed))
}

#[test]
fn places_go_to_new_seeds_and_parts_but_never_to_a_repeat() {
    let instance = threshold_instance(0);
    let plan = |texts: &[&str], members| plan(Problem { instance: &instance, k: Some(4) }, &specs(texts), members, 0);
    assert_eq!(plan(&[], 1).entries.iter().map(|entry| entry.cutoff).collect::<Vec<_>>(), [None]);
    let split = plan(&[], 2);
    assert_eq!((names(&split), split.entries.len(), split.at_once), (vec!["exact".into()], 33, 2));
    assert_eq!(names(&plan(&[], 8)), ["cdcl", "formula-walksat-cached", "exact"]);
    let mixed = plan(&["partition", "partition-by-term"], 4);
    assert_eq!(names(&mixed), ["partition", "partition-by-term", "partition:order=random", "partition:order=random"]);
    assert_ne!(mixed.entries[2].seed, mixed.entries[3].seed);
    assert_eq!(plan(&["partition-by-term"], 4).at_once, 1);
    assert_eq!(plan(&["walksat", "exact", "cdcl"], 1).at_once, 3);
}

#[test]
fn insoluble_needs_every_part_exactly_once() {
    let instance = threshold_instance(0);
    let plan = plan(Problem { instance: &instance, k: Some(4) }, &[], 2, 0);
    let mut judge = Judge::new(&plan);
    assert_eq!(judge.record(0, Status::Unknown, Finish::EXHAUSTED), None);
    for part in (2..=32).chain(2..=32) {
        assert_eq!(judge.record(part, Status::Unknown, Finish::EXHAUSTED), None);
    }
    assert_eq!(judge.clone().record(1, Status::Failed, "a fault"), Some(Ruling::Undecided));
    assert_eq!(judge.clone().record(1, Status::Unknown, "timeout"), Some(Ruling::Undecided));
    assert_eq!(judge.clone().record(1, Status::Soluble, ""), Some(Ruling::Won(1)));
    assert_eq!(judge.record(1, Status::Unknown, Finish::EXHAUSTED), Some(Ruling::PartsExhausted));
}

#[test]
fn a_single_run_repeats_the_winner_also_when_only_parts_race() {
    let mut proofs_in_parts = 0;
    for seed in 0..40 {
        let instance = threshold_instance(seed);
        let problem = Problem { instance: &instance, k: Some(4) };
        let mut plan = plan(problem, &[], 2 + seed as usize % 7, seed);
        plan.entries.retain(|entry| entry.is_part || seed % 2 == 0);
        let race = race_locally(problem, &plan, 2, None, &Control::default()).unwrap().unwrap();
        let (spec, run_seed) = race.winner.unwrap();
        let again = Runner::new(&spec).run(problem, run_seed, Limits::NONE).unwrap();
        assert_eq!((again.status, &again.answer), (race.finish.status, &race.finish.answer), "seed {seed}");
        assert!(again.status == Status::Insoluble || again.cost == race.finish.cost);
        proofs_in_parts += usize::from(seed % 2 == 1 && spec.to_string() == "exact");
    }
    assert!(proofs_in_parts > 0);
}

#[test]
fn members_that_never_end_neither_hold_up_a_race_nor_make_it_endless() {
    let mut cnf = Cnf::new(2);
    [[1, 2], [1, -2], [-1, 2], [-1, -2]].into_iter().for_each(|clause| cnf.push(clause));
    let (instance, control) = (Instance::Cnf(cnf), Control::default());
    let problem = Problem { instance: &instance, k: None };
    let race =
        |texts: &[&str], timeout| race_locally(problem, &plan(problem, &specs(texts), 2, 0), 1, timeout, &control);
    assert_eq!(race(&["walksat", "cdcl"], None).unwrap().unwrap().finish.status, Status::Insoluble);
    assert_eq!(race(&[], None).unwrap().unwrap().finish.status, Status::Insoluble);
    assert!(race(&["walksat"], None).unwrap_err().contains("--timeout"));
    assert!(race(&["exact"], None).unwrap_err().contains("does not take CNF"));
    assert_eq!(race(&["walksat"], Some(Duration::from_millis(5))).unwrap().unwrap().finish.reason, "timeout");
    control.cancel();
    assert!(race(&["walksat"], Some(Duration::from_secs(1000))).unwrap().is_none());
}
