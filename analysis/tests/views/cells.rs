//! Statistics do not flatter.

use crate::*;
use Status::{Failed, Insoluble, Soluble, Unknown};
use serde_json::json;

fn cell(instances: u32, solver: &str) -> String {
    format!(
        "problem = {{ family = 'dnf', k = 2, pos = 8, neg = 8, vars = 9, instances = {instances} }}\nsolver = {solver}"
    )
}

#[test]
fn p_soluble_is_over_instances_and_not_runs() {
    // Only one of the ten runs finds each solution, and all ten refute the other instances.
    let results = play(&cell(100, "{ name = 'partition', order = 'random', runs = 10 }"), |run| match run.key {
        RunKey { instance: 30.., .. } => run.ends(Insoluble, 5),
        RunKey { run: number, .. } => run.ends(if number == 3 { Soluble } else { Unknown }, 5),
    });
    let counts = json!({"instances": 100, "runs": 1000, "soluble": 30, "insoluble": 700, "unknown": 270});
    assert_has(&row(&results, "cells"), counts);
    // The bounds are SciPy's `binomtest(30, 100).proportion_ci(method="wilson")`.
    assert_has(&row(&results, "cells"), json!({"p_soluble": 0.3, "p_low": 0.218949, "p_high": 0.395849}));
}

#[test]
fn p_soluble_comes_only_from_a_complete_solver() {
    for solver in ["{ name = 'formula-walksat' }", "{ name = 'partition', restarts = 'fixed' }"] {
        let cell = row(&play(&cell(50, solver), |run| run.ends(Soluble, 5)), "cells");
        assert_has(&cell, json!({"p_soluble": null, "p_low": null, "p_high": null, "success_rate": 1.0}));
    }
}

#[test]
fn undecided_and_failed_instances_count_against_each_bound_and_past_5_percent_hide_the_share() {
    let with_open = |open: u32| {
        let results = play(&cell(100, "{ name = 'exact' }"), |run| match run.key.instance {
            ..30 => run.ends(Soluble, 5),
            instance if instance < 30 + open => run.ends([Unknown, Failed][instance as usize % 2], 5),
            _ => run.ends(Insoluble, 5),
        });
        (row(&results, "cells"), notes(&results, "cells"))
    };
    // Wilson's lower bound for 30 of 100, and his upper bound for 35.
    assert_has(&with_open(5).0, json!({"p_soluble": 30.0 / 95.0, "p_low": 0.218949, "p_high": 0.447456}));
    assert_has(&with_open(6).0, json!({"p_soluble": null, "p_low": 0.218949}));
    assert!(with_open(6).1.contains("over 5%") && !with_open(5).1.contains("over 5%"));
}

#[test]
fn a_censored_mean_is_a_lower_bound_and_a_quantile_beyond_the_censoring_is_null() {
    let with_cutoff = |cutoff: u64| {
        let campaign = cell(100, &format!("{{ name = 'exact', cutoff = {cutoff} }}"));
        row(&play(&campaign, |run| run.ends(Soluble, u64::from(run.key.instance) + 1)), "cells")
    };
    let costs = json!({"cost_mean": 50.5, "cost_sd": 29.0115, "cost_median": 50.5, "cost_p90": 90.1, "cost_max": 100});
    assert_has(&with_cutoff(100), costs);
    assert_has(&with_cutoff(100), json!({"cost_is_lower_bound": false, "cost_mean_high": 56.2565, "par2": 50.5e-6}));
    let censored = json!({"cost_is_lower_bound": true, "cost_median": 50.5, "cost_p90": null, "cost_mean_high": null});
    assert_has(&with_cutoff(51), censored);
    assert_has(&with_cutoff(50), json!({"cost_median": null, "par2": null, "success_rate": 0.5}));
}

#[test]
fn quantiles_of_many_runs_are_exact() {
    for (least, spread) in [(0, 1000), (30_000, 6000), (1 << 40, 1 << 20)] {
        let mut costs = Vec::new();
        let results = play(&cell(70_000, "{ name = 'exact' }"), |mut run| {
            costs.push(least + run.rng.below(spread) as u64);
            run.ends(Soluble, costs[costs.len() - 1])
        });
        costs.sort_unstable();
        let cell = row(&results, "cells");
        assert_eq!(number(&cell, "cost_median"), (costs[34_999] + costs[35_000]) as f64 / 2.0);
        assert!((costs[62_999] as f64..=costs[63_000] as f64).contains(&number(&cell, "cost_p90")));
        assert!((number(&cell, "cost_sd") * 12f64.sqrt() / spread as f64 - 1.0).abs() < 0.01);
    }
}

#[test]
fn par2_charges_twice_the_timeout() {
    let results = play(&cell(4, "{ name = 'exact', timeout = '10s' }"), |run| {
        run.ends([Soluble, Insoluble, Unknown, Failed][run.key.instance as usize], 1_000_000)
    });
    assert_has(&row(&results, "cells"), json!({"par2": 10.5, "seconds_mean": 1.0, "timeout": 10.0}));
}

#[test]
fn runs_on_one_instance_do_not_narrow_the_intervals() {
    let results = play(&cell(10, "{ name = 'formula-walksat', runs = 100 }"), |run| {
        run.ends(if run.key.instance < 5 { Soluble } else { Unknown }, u64::from(run.key.instance))
    });
    assert_has(&row(&results, "cells"), json!({"success_rate_low": 0.236593, "cost_mean_low": 2.33415}));
}

#[test]
fn a_half_finished_campaign_counts_only_its_unbroken_prefix() {
    // The quick runs have finished everywhere, and the slow ones only up to instance 1,000.
    let finish = |mut run: Asked, is_there: fn(u32, u64) -> bool| {
        let cost = (10.0 / (1.0 - run.rng.unit()).powf(1.5)) as u64;
        is_there(run.key.instance, cost).then(|| run.ends(if cost > 30 { Insoluble } else { Soluble }, cost))?
    };
    let solver = "{ name = 'exact' }";
    let half = play(&cell(4000, solver), |run| {
        finish(run, |instance, cost| instance < 1000 || (instance > 1000 && cost < 30))
    });
    let prefix = play(&cell(1000, solver), |run| finish(run, |_, _| true));
    for view in ["cells", "rtd", "tail", "hill", "compare", "cactus"] {
        assert_eq!(rows(&half, view), rows(&prefix, view), "{view}");
        assert!(notes(&half, view).contains("not finished") && !notes(&prefix, view).contains("not finished"));
    }
    assert!(rows(&half, "runs").len() > 2000);
}

#[test]
fn screening_gives_the_share_and_names_its_shortfall() {
    let campaign = "solver = { name = 'formula-walksat' }
        problem = { family = 'dnf', k = 2, pos = 8, neg = 8, vars = [5, 9], instances = 10, only = 'soluble', max_screened = 40 }";
    let results = play(campaign, |run| {
        let is_soluble =
            run.solver() != "exact" || run.key.instance % if run.number("vars") == 5.0 { 10 } else { 2 } == 1;
        run.ends(if is_soluble { Soluble } else { Insoluble }, 1)
    });
    assert_has(
        &row(&results, "cells vars=5"),
        json!({"instances": 4, "screened": 40, "shortfall": 6, "p_soluble": 0.1}),
    );
    assert_has(&row(&results, "cells vars=9"), json!({"instances": 10, "shortfall": 0, "p_soluble": 0.5}));
    assert!(notes(&results, "cells").contains("max_screened"));
    assert_eq!((rows(&results, "runs").len(), rows(&results, "runs only=screening vars=5").len()), (14, 40));
}

#[test]
fn solvers_that_disagree_are_named_in_every_view() {
    let campaign = cell(200, "[{ name = 'exact' }, { name = 'formula-walksat' }]");
    let results = play(&campaign, |run| match (run.solver(), run.key.instance) {
        ("exact", 77 | 130 | 131) => run.ends(Insoluble, 1),
        (_, 130) => run.ends(Unknown, 1),
        _ => run.ends(Soluble, 1),
    });
    let found = analysis::disagreements(&results).unwrap();
    assert_eq!(found.iter().map(|found| found.instance).collect::<Vec<_>>(), [77, 131]);
    for view in analysis::views::VIEWS {
        assert!(notes(&results, view.name).contains("`formula-walksat` solved instance 77"), "{}", view.name);
    }
}

#[test]
fn the_virtual_best_takes_the_best_solver_on_each_instance() {
    let campaign = cell(4, "[{ name = 'exact', timeout = '10s' }, { name = 'partition', timeout = '10s' }]");
    let results = play(&campaign, |run| {
        let seconds = if run.solver() == "exact" { [1, 5, 10, 10] } else { [2, 3, 4, 10] }[run.key.instance as usize];
        run.ends(if seconds < 10 { Soluble } else { Unknown }, seconds * 1_000_000)
    });
    let standings = rows(&results, "compare");
    assert_has(&standings[0], json!({"solver": "exact", "solved": 2, "par2": 11.5, "wins": 1}));
    assert_has(&standings[1], json!({"solver": "partition", "solved": 3, "par2": 7.25, "wins": 2}));
    assert_has(&standings[2], json!({"solver": "virtual best", "solved": 3, "par2": 7.0, "wins": 3}));
    let cactus = rows(&results, "cactus").split_off(5);
    assert_eq!(cactus.iter().map(|point| number(point, "seconds")).collect::<Vec<_>>(), [1.0, 3.0, 4.0]);
}

#[test]
fn a_row_that_is_read_in_stretches_gives_the_figures_of_the_whole() {
    const INSTANCES: u32 = 600_000;
    // Costs rise with the instance, so the stretches differ. The two runs of an instance are alike.
    let results = play(&cell(INSTANCES, "{ name = 'partition', order = 'random', runs = 2 }"), |run| {
        run.ends(if run.key.instance % 4 == 0 { Soluble } else { Insoluble }, 1000 + u64::from(run.key.instance))
    });
    let (count, cell) = (f64::from(INSTANCES), row(&results, "cells"));
    let (mean, deviation) = (1000.0 + (count - 1.0) / 2.0, count / 12f64.sqrt());
    let counts = json!({"instances": INSTANCES, "soluble": INSTANCES / 2, "p_soluble": 0.25, "cost_sd": deviation});
    assert_has(&cell, counts);
    assert_eq!(["cost_mean", "cost_median", "cost_max"].map(|name| number(&cell, name)), [mean, mean, 999.0 + count]);
    let reach = number(&cell, "cost_mean_high") - mean;
    assert!((reach / (1.96 * deviation / count.sqrt()) - 1.0).abs() < 1e-3, "{reach}");
    assert_eq!(rows(&results, "compare")[0]["solved"], INSTANCES);
    assert_eq!(rows(&results, "cactus").last().unwrap()["solved"], INSTANCES);
}
