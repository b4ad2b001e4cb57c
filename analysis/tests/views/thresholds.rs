//! Crossings, the law and the collapse.

use crate::*;
use analysis::stats::law::{Law, Measured};
use campaign::crossing::numeric::normal_cdf;
use serde_json::json;

/// Table 4.1 of the thesis for two terms.
const LAW: [f64; 3] = [3.6995, 0.080602, 0.49471];

fn law([a, b, c]: [f64; 3], pos: f64, neg: f64) -> f64 {
    (a * neg.log2()).powf(b * pos + c)
}

/// A `dnf` campaign whose crossings follow [`LAW`], and whose cost peaks there.
fn lawful(axes: &str) -> Results {
    play(&format!("problem = {{ family = 'dnf', k = 2, {axes} }}"), |mut run| {
        let distance = (run.number("vars") / law(LAW, run.number("pos"), run.number("neg"))).ln();
        run.soluble_with(normal_cdf(distance / 0.2), (1000.0 / (1.0 + distance.abs())) as u64)
    })
}

#[test]
fn a_curve_has_its_crossing_width_and_peak() {
    let results = lawful("pos = 10, neg = [20, 60], vars = { from = 5, to = 120, step = 5 }, instances = 1000");
    let curve = row(&results, "critical neg=60");
    assert!(covers(&curve, "critical", law(LAW, 10.0, 60.0)) && curve.get("vars").is_none(), "{curve}");
    assert!((number(&curve, "transition_width") / (55.2 * 2.0 * (0.2 * 1.2816f64).sinh()) - 1.0).abs() < 0.04);
    assert_has(&curve, json!({"along": "vars", "rising": true, "cost_peak": 55, "instances": 24_000, "reason": null}));
    // With `vars` fixed, what is left to vary is `neg`, and more negatives make instances insoluble.
    assert_has(&row(&results, "critical vars=50"), json!({"along": "neg", "rising": false, "vars": 50}));
    assert_eq!(rows(&results, "critical along:neg").len(), 24);
}

#[test]
fn a_curve_that_never_crosses_has_no_critical() {
    let curve = row(&lawful("pos = 10, neg = 60, vars = [30, 40, 50], instances = 500"), "critical");
    assert_has(&curve, json!({"critical": null, "critical_low": null, "critical_high": null}));
    assert!(curve["reason"].as_str().unwrap().contains("does not cross"));
}

#[test]
fn an_adaptive_curve_shows_the_interval_that_its_search_stopped_on() {
    for curve in rows(&lawful("pos = [8, 12], neg = [20, 60], vars = 'critical', precision = 0.02"), "critical") {
        let [at, low, high] = ["critical", "critical_low", "critical_high"].map(|name| number(&curve, name));
        assert!((0.017..=0.02).contains(&((at - low).max(high - at) / at)) && curve["reason"].is_null(), "{curve}");
    }
    let starved = row(&lawful("pos = 8, neg = 20, vars = 'critical', max_instances = 500"), "critical");
    assert!(starved["instances"] == 500 && starved["reason"].as_str().unwrap().contains("max_instances"));
}

fn design() -> impl Iterator<Item = (f64, f64)> {
    [10.0, 12.0, 14.0, 16.0].into_iter().flat_map(|pos| [20.0, 60.0, 120.0].map(|neg| (pos, neg)))
}

#[test]
fn exact_data_give_back_their_law() {
    for truth in [LAW, [1.3927, 0.026572, 0.85334], [0.6, 0.3, -0.5], [40.0, 0.005, 1.4]] {
        let measured = design().map(|(pos, neg)| Measured { pos, neg, critical: law(truth, pos, neg), error: 0.005 });
        let fitted = Law::fit(&measured.collect::<Vec<_>>()).unwrap().parameters;
        assert!(fitted.iter().zip(truth).all(|(own, truth)| (own.value / truth - 1.0).abs() < 1e-6), "{fitted:?}");
    }
}

#[test]
fn the_intervals_of_the_law_cover_it() {
    let mut rng = Rng::new(0);
    let mut covered = 0;
    for _ in 0..40 {
        // Uniform errors of 2% that the crossings' own intervals do not admit to.
        let mut scattered =
            |(pos, neg)| Measured { pos, neg, critical: law(LAW, pos, neg) * (0.98 + 0.04 * rng.unit()), error: 0.005 };
        let fitted = Law::fit(&design().map(&mut scattered).collect::<Vec<_>>()).unwrap().parameters;
        covered += fitted.iter().zip(LAW).filter(|(own, truth)| (own.low..own.high).contains(truth)).count();
    }
    assert!((105..120).contains(&covered), "{covered} of 120");
}

#[test]
fn the_law_is_fitted_to_searched_crossings_or_says_what_is_missing() {
    let results = lawful("pos = [8, 10, 12], neg = [20, 40, 80], vars = 'critical'");
    let fitted = row(&results, "law");
    assert!(["a", "b", "c"].into_iter().zip(LAW).all(|(name, truth)| covers(&fitted, name, truth)), "{fitted}");
    assert!(
        number(&fitted, "fit_error") < number(&fitted, "holdout_error") && number(&fitted, "holdout_error") < 0.015
    );
    let residuals = rows(&results, "residuals");
    assert!(residuals.len() == 9 && residuals.iter().all(|row| number(row, "residual").abs() < 0.015));
    for (condition, lacking, present) in [("pos=10", "`pos`", "`neg`"), ("neg=20", "`neg`", "`pos`")] {
        let unfit = row(&results, &format!("law {condition}"));
        let reason = unfit["reason"].as_str().unwrap();
        assert!(unfit["a"].is_null() && reason.contains(lacking) && !reason.contains(present), "{unfit}");
    }
}

#[test]
fn scaling_finds_the_exponent_that_collapses_the_curves() {
    let campaign = "problem = { family = 'sat', vars = [25, 50, 100, 200], ratio = { from = 3, to = 6, step = 0.05 }, instances = 400 }";
    let results = play(campaign, |mut run| {
        let scaled =
            (run.number("ratio") / (4.25 + 5.0 / run.number("vars")) - 1.0) * run.number("vars").powf(1.0 / 1.5);
        run.soluble_with(1.0 / (1.0 + (1.2 * scaled).exp()), 1)
    });
    let group = row(&results, "scaling");
    assert_has(&group, json!({"along": "ratio", "size": "vars", "curves": 4, "reason": null}));
    assert!(covers(&group, "nu", 1.5) && number(&group, "nu_high") < 1.65, "{group}");
    assert!(number(&group, "quality_scaled") < 1.5 && number(&group, "quality_plain") > 10.0, "{group}");
    let points = rows(&results, "collapse");
    let error =
        |point: &Json| (number(point, "p_scaled") - 1.0 / (1.0 + (1.2 * number(point, "alpha_scaled")).exp())).abs();
    assert!(group["points"] == points.len() && points.iter().all(|point| error(point) < 0.05));
    assert!(row(&results, "scaling vars=50")["reason"].as_str().unwrap().contains("two or more curves"));
}

#[test]
fn curves_that_grow_with_their_crossing_need_no_exponent() {
    let group = row(&lawful("pos = [10, 12, 14], neg = [20, 80], vars = 'critical'"), "scaling");
    assert!(covers(&group, "exponent", 0.0) && number(&group, "quality_plain") < 1.5, "{group}");
    assert_has(&group, json!({"size": "critical", "nu_low": null, "nu_high": null}));
}
