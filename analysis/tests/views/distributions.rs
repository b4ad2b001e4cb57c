//! Survival curves, tails and restarts.

use crate::*;
use serde_json::json;
use solvers::restarts::Schedule;

/// A campaign of random orders whose costs `draw` gives from the instance's number.
fn orders(seed: u64, instances: u32, solver: &str, draw: impl Fn(u32, &mut Rng) -> f64) -> Results {
    let problem = format!("{{ family = 'dnf', k = 2, pos = 8, neg = 8, vars = 9, instances = {instances} }}");
    let solver = format!("{{ name = 'partition', order = 'random', {solver} }}");
    play(&format!("seed = {seed}\nproblem = {problem}\nsolver = {solver}"), |mut run| {
        let cost = draw(run.key.instance, &mut run.rng).ceil().min(1e12);
        run.ends(Status::Soluble, cost as u64)
    })
}

fn exponential(rng: &mut Rng) -> f64 {
    -(1.0 - rng.unit()).ln()
}

/// At least 200 steps, with a tail index of 0.4.
fn heavy(_: u32, rng: &mut Rng) -> f64 {
    200.0 * (exponential(rng) / 0.4).exp()
}

/// The mean cost of really restarting on [`heavy`] costs.
fn simulated(schedule: Schedule) -> f64 {
    let (mut rng, mut spent) = (Rng::new(0), 0.0);
    for _ in 0..50_000 {
        let tries = (0..).map(|attempt| (heavy(0, &mut rng).ceil(), schedule.steps(attempt) as f64));
        tries.inspect(|(cost, limit)| spent += cost.min(*limit)).find(|(cost, limit)| cost <= limit);
    }
    spent / 50_000.0
}

#[test]
fn the_survival_curve_stays_above_zero_where_runs_are_censored() {
    let results = orders(0, 4, "cutoff = 25", |instance, _| 10.0 * f64::from(instance + 1));
    let curve = rows(&results, "rtd");
    assert_has(&curve[0], json!({"cost": 10, "survival": 0.75, "at_risk": 4, "by": "cell", "instance": null}));
    assert_has(&curve[2], json!({"cost": 25, "survival": 0.5, "censored": 2}));
}

#[test]
fn a_long_curve_is_thinned_and_keeps_its_shape() {
    let curve = rows(&orders(0, 1, "runs = 100_000", heavy), "rtd");
    assert!((300..=1200).contains(&curve.len()) && curve[curve.len() - 1]["survival"] == 0.0);
    let is_near = |point: &Json| (number(point, "survival") - (number(point, "cost") / 200.0).powf(-0.4)).abs() < 0.006;
    assert!(curve.iter().all(is_near));
}

#[test]
fn a_tail_that_pooling_makes_is_not_found_in_the_instances() {
    let results =
        orders(0, 60, "runs = 300", |instance, rng| 6000.0 / f64::from(instance + 1) * 10.0 * exponential(rng));
    assert_has(&row(&results, "tail"), json!({"by": "cell", "instances": 60, "n": 18_000, "verdict": "heavy"}));
    assert!(notes(&results, "tail").contains("--by instance"));
    let apart = rows(&results, "tail by:instance instance<10");
    assert!(apart.len() == 10 && apart.iter().all(|row| row["by"] == "instance" && row["verdict"] != "heavy"));
    // Restarts stay on their instance, so they gain nothing either.
    assert_has(&row(&results, "restarts"), json!({"spec": "partition:order=random", "instances": 60}));
}

#[test]
fn the_hill_plot_of_a_power_law_is_level() {
    let results = orders(1, 1, "runs = 5000, cutoff = 1e6", heavy);
    assert!(covers(&row(&results, "tail"), "tail_index", 0.4));
    let plot = rows(&results, "hill n_uncensored>500");
    assert!(plot.len() > 20 && plot.iter().all(|point| (number(point, "tail_index") - 0.4).abs() < 0.05));
}

#[test]
fn predicted_costs_cover_those_of_real_restarts() {
    let (luby, geometric) = (simulated(Schedule::Luby(100)), simulated(Schedule::Geometric(100, 2.0)));
    let fixed =
        |cutoff: f64| (200.0 + 200.0 / 0.6 * ((cutoff / 200.0).powf(0.6) - 1.0)) / (1.0 - (cutoff / 200.0).powf(-0.4));
    let (mut covered, mut optimism) = ([0; 3], 0.0);
    for seed in 0..100 {
        let advice = row(&orders(seed, 1, "runs = 500, cutoff = 1e7", heavy), "restarts");
        let best = fixed(number(&advice, "best_cutoff"));
        for (count, (name, truth)) in covered.iter_mut().zip([("best", best), ("luby", luby), ("geometric", geometric)])
        {
            *count += u32::from(covers(&advice, &format!("cost_{name}"), truth));
        }
        optimism += 1.0 - number(&advice, "cost_best") / best;
        assert_has(&advice, json!({"cost_none_is_lower_bound": true, "cost_none_high": null}));
        assert!(best < 1.2 * fixed(600.0), "{advice}");
    }
    assert!(
        covered.iter().all(|count| (88..100).contains(count)) && optimism / 100.0 < 0.015,
        "{covered:?} {optimism}"
    );
}

#[test]
fn the_advice_is_a_spec_and_the_cutoffs_show_why() {
    let results = orders(0, 1, "runs = 4000, cutoff = 1e7", heavy);
    let advice = row(&results, "restarts");
    let spec = format!("partition:order=random,restart_steps={},restarts=", advice["best_cutoff"]);
    assert_has(&advice, json!({"spec": format!("{spec}fixed"), "spec_complete": format!("{spec}luby")}));
    assert!(number(&advice, "cost_best_factor") <= number(&advice, "cost_geometric"));
    let costs: Vec<f64> = rows(&results, "cutoffs").iter().map(|point| number(point, "cost")).collect();
    let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
    assert!(
        costs.len() <= 100 && covers(&advice, "cost_best", least) && costs[0].min(costs[costs.len() - 1]) > 5.0 * least
    );
}

#[test]
fn without_memory_restarts_gain_nothing_and_a_race_gains_its_threads() {
    let advice = row(&orders(0, 1, "runs = 20_000", |_, rng| 1e6 * exponential(rng)), "restarts");
    assert!(covers(&advice, "cost_none", 1e6) && advice["spec"] == "partition:order=random", "{advice}");
    assert!(
        [2.0, 16.0].iter().all(|threads| (number(&advice, &format!("speedup_{threads}")) / threads - 1.0).abs() < 0.06)
    );
}

#[test]
fn restarts_are_not_predicted_from_runs_that_cannot_tell() {
    let cases = [
        (500, "runs = 1", "10 or more"),
        (1, "runs = 50, restarts = 'luby'", "already"),
        (1, "runs = 50, cutoff = 9", "no run ended"),
    ];
    for (instances, solver, why) in cases {
        let advice = row(&orders(0, instances, solver, heavy), "restarts");
        assert!(advice["cost_best"].is_null() && advice["reason"].as_str().unwrap().contains(why), "{advice}");
    }
}
