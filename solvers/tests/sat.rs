//! The SAT solvers against enumeration, on formulas and through the encoding.

mod support;

use problems::families::Family;
use problems::params::Params;
use problems::rng::Rng;
use problems::{Cnf, Instance, Problem};
use solvers::bounds::Bound;
use solvers::{Budget, Control, Finish, Limits, Runner, Status};
use std::time::Duration;

/// Each of these reaches every assignment, given time.
const LOCAL: [&str; 7] = [
    "gsat:noise=0.5",
    "gsat:tabu=2,restarts=luby",
    "walksat",
    "walksat:noise=adaptive",
    "walksat:noise=0,tabu=1,restarts=fixed",
    "novelty:walk=0.05",
    "probsat:restarts=geometric",
];

fn cutoff(steps: u64) -> Limits {
    Limits { cutoff: Some(steps), timeout: None }
}

fn instance(family: &str, cell: &str, index: u32) -> Instance {
    let family = Family::named(family).unwrap();
    family
        .generator(&Params::parse(family.name, family.parameters, cell.split(' ')).unwrap(), 0)
        .unwrap()
        .instance(index)
}

fn run(spec: &str, instance: &Instance, seed: u64, limits: Limits) -> Finish {
    Runner::new(&spec.parse().unwrap()).run(Problem { instance, k: Some(3) }, seed, limits).unwrap()
}

/// Clauses of any length, with repeated, opposite and unused literals.
fn untidy_formula(seed: u64) -> Cnf {
    let mut rng = Rng::new(seed);
    let vars = 1 + rng.below(10);
    let mut cnf = Cnf::new(vars);
    for _ in 0..rng.below(5 * vars) {
        let length = if rng.below(200) == 0 { 0 } else { 1 + rng.below(3) + rng.below(3) };
        cnf.push((0..length).map(|_| (1 + rng.below(vars) as i32) * if rng.coin() { 1 } else { -1 }));
    }
    cnf
}

#[test]
fn formulas_get_the_status_that_enumeration_gives() {
    let mut runners = LOCAL.map(|spec| Runner::new(&spec.parse().unwrap()));
    let mut seen = [0; 2];
    for seed in 0..300 {
        let cnf = untidy_formula(seed);
        let holds = |point: u32, literal: i32| (point >> (literal.abs() - 1) & 1 == 1) == (literal > 0);
        let is_model = |point| cnf.clauses().all(|clause| clause.iter().any(|&literal| holds(point, literal)));
        let soluble = (0..1 << cnf.vars).any(is_model);
        seen[usize::from(soluble)] += 1;
        let instance = Instance::Cnf(cnf);
        let expected = |otherwise| if soluble { Status::Soluble } else { otherwise };
        for spec in ["cdcl", "cdcl:order=given", "cdcl:restarts=luby,restart_steps=1"] {
            assert_eq!(run(spec, &instance, seed, Limits::NONE).status, expected(Status::Insoluble), "{spec} {seed}");
        }
        for runner in &mut runners {
            let finish = runner.run(Problem { instance: &instance, k: None }, seed, cutoff(2000)).unwrap();
            assert_eq!(finish.status, expected(Status::Unknown), "{} {seed}", runner.spec());
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn the_encoding_and_the_bounds_agree_with_enumeration() {
    let mut bounds_met = [0; 3];
    for seed in 0..250 {
        let examples = support::small(seed);
        let fewest = support::fewest_terms(&examples);
        for k in 0..6 {
            let soluble = fewest.is_some_and(|fewest| fewest <= k);
            let expected = |otherwise| if soluble { Status::Soluble } else { otherwise };
            let status =
                |spec| support::solve(spec, &examples, k, seed, cutoff(if soluble { 1 << 20 } else { 2000 })).status;
            assert_eq!(status("cdcl"), expected(Status::Insoluble), "seed {seed}, k {k}");
            assert_eq!(status("cdcl:symmetry=broken"), expected(Status::Insoluble), "seed {seed}, k {k}");
            assert_eq!(status("walksat"), expected(Status::Unknown), "seed {seed}, k {k}");
            let Some(bound) = Bound::find(&examples, k) else { continue };
            let finish = bound.finish(&examples, k, &mut Budget::new(Limits::NONE, Control::default()));
            assert_eq!(finish.status, expected(Status::Insoluble), "seed {seed}, k {k}");
            bounds_met[match bound {
                Bound::Contradiction(..) => 0,
                Bound::Positives(_) => 1,
                Bound::Variables(_) => 2,
            }] += 1;
        }
    }
    assert!(bounds_met.iter().all(|&count| count > 0), "{bounds_met:?}");
}

#[test]
fn costs_are_pinned() {
    let (formula, examples) = (instance("sat", "vars=100 ratio=4", 0), instance("dnf", "pos=10 neg=10 vars=14", 0));
    let costs = |spec| [&formula, &examples].map(|instance| run(spec, instance, 1, cutoff(100_000)).cost);
    let found =
        ["gsat:noise=0.5", "gsat:tabu=10", "walksat", "walksat:tabu=2", "novelty", "probsat", "cdcl"].map(costs);
    assert_eq!(
        found,
        [[3551, 511], [100_000, 1782], [177, 289], [368, 390], [2230, 7011], [382, 412], [279, 93]],
        "a solver whose costs change needs a new revision"
    );
}

#[test]
fn a_run_depends_on_its_seed_and_on_nothing_before_it() {
    let (first, second) = (instance("dnf", "pos=9 neg=9 vars=20", 0), instance("sat", "vars=100 ratio=4", 0));
    for spec in LOCAL.into_iter().chain(["cdcl"]) {
        let mut runner = Runner::new(&spec.parse().unwrap());
        let mut costs = Vec::new();
        for seed in 0..6 {
            runner.run(Problem { instance: &first, k: Some(3) }, seed, cutoff(500));
            let used = runner.run(Problem { instance: &second, k: None }, seed, cutoff(1 << 20)).unwrap();
            let fresh = run(spec, &second, seed, cutoff(1 << 20));
            assert_eq!((used.cost, used.answer), (fresh.cost, fresh.answer), "{spec}");
            costs.push(used.cost);
        }
        costs.dedup();
        assert!(costs.len() >= 5, "{spec}: {costs:?}");
    }
}

#[test]
fn a_higher_cutoff_extends_the_same_search() {
    for (spec, ratio) in [("cdcl", "ratio=4"), ("cdcl", "ratio=5"), ("probsat", "ratio=4")] {
        let formula = instance("sat", &format!("vars=100 {ratio}"), 0);
        let whole = run(spec, &formula, 3, Limits::NONE);
        let [enough, short] = [whole.cost, whole.cost - 1].map(|steps| run(spec, &formula, 3, cutoff(steps)));
        assert_eq!((enough.status, enough.cost), (whole.status, whole.cost));
        assert_eq!((short.status, &*short.reason, short.cost), (Status::Unknown, "cutoff", whole.cost - 1));
    }
}

#[test]
fn a_timeout_ends_a_hopeless_run_and_keeps_its_cost() {
    let hopeless = instance("sat", "vars=600 ratio=5", 0);
    for spec in ["cdcl", "walksat"] {
        let finish = run(spec, &hopeless, 0, Limits { cutoff: None, timeout: Some(Duration::from_millis(50)) });
        assert_eq!((finish.status, &*finish.reason), (Status::Unknown, "timeout"));
        assert!(finish.cost > 0, "{spec}");
    }
}

#[test]
fn random_3_sat_with_100_variables_crosses_between_4_2_and_4_4() {
    let soluble_of_400 = |cell| {
        let is_soluble =
            |&index: &u32| run("cdcl", &instance("sat", cell, index), 0, Limits::NONE).status == Status::Soluble;
        (0..400).filter(is_soluble).count()
    };
    assert!(soluble_of_400("vars=100 ratio=4.2") > 200);
    assert!(soluble_of_400("vars=100 ratio=4.4") < 200);
}
