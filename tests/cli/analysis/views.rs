use super::number;
use crate::support::Lab;

#[test]
fn real_crossings_follow_the_thesis_within_a_fiftieth_of_its_instances() {
    let lab = Lab::new();
    let problem = "family = 'dnf', k = 2, pos = [10, 12], neg = [60, 120], vars = 'critical', precision = 0.01";
    lab.write("law.toml", format!("problem = {{ {problem} }}"));
    lab.ok("run law.toml");
    let curves = lab.rows("query law critical");
    for curve in &curves {
        let table_4_1 = (3.6995 * number(curve, "neg").log2()).powf(0.080602 * number(curve, "pos") + 0.49471);
        assert!((number(curve, "critical") / table_4_1 - 1.0).abs() < 0.05, "{curve}");
        assert!(number(curve, "critical_high") <= 1.01 * number(curve, "critical"), "{curve}");
        assert!(number(curve, "instances") <= 384.0 * 1000.0 / 50.0, "{curve}");
    }
    assert_eq!(curves.len(), 4);
    assert!(number(&lab.rows("query law law")[0], "fit_error") < 0.02);
}

#[test]
fn predicted_restart_costs_overlap_the_measured_ones() {
    let lab = Lab::new();
    let campaign = |solver: &str| {
        let problem = "{ family = 'dnf', k = 3, pos = 14, neg = 14, vars = 70, instances = 1 }";
        lab.write(
            "orders.toml",
            format!("problem = {problem}\nsolver = {{ name = 'partition', runs = 1500, {solver} }}"),
        );
        lab.ok("run orders.toml");
    };
    campaign("order = 'random', cutoff = 1e5");
    let advice = lab.rows("query orders restarts").remove(0);
    campaign("restarts = ['luby', 'geometric']");
    campaign(&format!("restarts = 'fixed', restart_steps = {}, cutoff = 'none'", advice["best_cutoff"]));
    let policies = [
        ("best", advice["spec"].as_str().unwrap()),
        ("luby", "partition:restarts=luby"),
        ("geometric", "partition:restarts=geometric"),
    ];
    for (policy, spec) in policies {
        let measured = lab.rows(&format!("query orders cells --where solver={spec}")).remove(0);
        let [low, high] =
            ["low", "high"].map(|end| advice[format!("cost_{policy}_{end}")].as_f64().unwrap_or(f64::INFINITY));
        assert!(
            low <= number(&measured, "cost_mean_high") && number(&measured, "cost_mean_low") <= high,
            "{advice}\n{measured}"
        );
        assert!(number(&measured, "cost_mean") < number(&advice, "cost_none"));
    }
}

#[test]
fn fit_of_the_runs_is_the_tail_view() {
    let lab = Lab::new();
    let problem = "{ family = 'dnf', k = 3, pos = 12, neg = 12, vars = 40, instances = 1 }";
    lab.write(
        "t.toml",
        format!("problem = {problem}\nsolver = {{ name = 'partition', order = 'random', runs = 500, cutoff = 3000 }}"),
    );
    lab.ok("run t.toml");
    lab.write("runs.csv", lab.ok("query t runs --format csv"));
    let (view, fit) =
        (lab.rows("query t tail").remove(0), lab.run("fit runs.csv --column cost --discrete --format json").json());
    assert!(number(&fit, "n_censored") > 0.0 && number(&fit, "alpha") > 1.0, "{fit}");
    fit.as_object().unwrap().iter().for_each(|(column, value)| assert_eq!(&view[column], value, "{column}"));
}
