//! The thesis's campaigns and `run thesis`, on the experiments that take a second or two.

use crate::support::{Lab, Running, assert_mentions, public_data};
use serde_json::Value;

const REPORT: &str = "phasesweep-store/reports/thesis.html";

fn verdicts<'a>(rows: &'a [Value], campaign: &str) -> Vec<&'a str> {
    let own = rows.iter().filter(|row| row["campaign"] == campaign);
    own.map(|row| row["verdict"].as_str().unwrap()).collect()
}

#[test]
fn every_experiment_is_a_campaign_that_a_user_could_have_written() {
    let lab = Lab::new();
    lab.write("krkopt.data", "a,1,b,3,c,2,draw\nc,1,a,3,a,1,zero\nc,1,c,3,a,2,one\nc,2,a,1,a,2,five\n");
    let figures = ["3-1", "3-2", "3-3", "4-1", "4-2", "4-3", "4-4", "4-5", "5-1"].map(|number| format!("fig-{number}"));
    let tables = ["3-1", "3-2", "4-1"].map(String::from).into_iter().chain((1..=8).map(|number| format!("5-{number}")));
    for name in tables.map(|number| format!("table-{number}")).chain(figures).chain(["kamath".into()]) {
        lab.write("copy.toml", lab.ok(&format!("examples thesis/{name}")));
        assert_mentions(&lab.ok("submit copy.toml --dry-run"), &[&format!("thesis/{name}")]);
    }
}

#[test]
fn the_report_has_the_printed_figures_beside_ours_and_a_second_run_computes_nothing() {
    let lab = Lab::new();
    let rows = lab.rows("run 'thesis/fig-3-2*'");
    assert_eq!(verdicts(&rows, "thesis/fig-3-2"), ["agrees"]);
    assert!(rows[0]["ours"].as_f64() > rows[0]["printed"].as_f64());
    assert_mentions(&lab.read(REPORT), &["Figure 3.2", "Printed and ours", "thousandth", "<svg"]);

    let again = lab.run("run 'thesis/fig-3-2*'").exits(0);
    assert_mentions(&again.stderr, &["thesis/fig-3-2: 0 new runs"]);
    assert_mentions(&again.stdout, &["agrees", "unexplained", "Report: ", "thesis.html"]);
}

#[test]
fn the_chess_table_says_what_it_needs() {
    let lab = Lab::new();
    let ended = lab.run("run 'thesis/*-5-8' --format json").exits(0);
    assert_mentions(&ended.stderr, &["thesis/table-5-8 is left out", "krkopt.data", "UCI"]);
    assert_eq!(verdicts(ended.json().as_array().unwrap(), "thesis/table-5-8"), ["not_run"; 12]);
    assert_mentions(&lab.read(REPORT), &["there is no krkopt.data"]);
    assert_mentions(&lab.fails("run thesis/table-5-8"), &["krkopt.data", "UCI"]);

    lab.write("krkopt.data", "a,1,b,3,c,2,draw\nz,1,b,3,c,2,draw\n");
    assert_mentions(&lab.fails("run thesis"), &["krkopt.data:2"]);
}

#[test]
#[ignore = "needs public data"]
fn the_chess_table_needs_no_more_terms_than_the_thesis() {
    let lab = Lab::new();
    lab.write("krkopt.data", std::fs::read(public_data("tables/krkopt.data")).unwrap());
    let rows = lab.rows("run 'thesis/*-5-8'");
    assert_eq!(rows.len(), 12);
    assert!(rows.iter().all(|row| row["ours"].as_f64().unwrap() <= row["printed"].as_f64().unwrap()), "{rows:#?}");
    assert_eq!(verdicts(&rows, "thesis/table-5-8")[..2], ["agrees", "explained"]);
    assert_mentions(&lab.read(REPORT), &["PFOIL needs fewer terms"]);
}

#[test]
fn success_rates_on_the_first_two_test_sets_are_near_the_printed_ones() {
    let lab = Lab::new();
    for (size, vars, cutoff, printed) in [(10, 10, 100, [0.712, 0.963]), (20, 42, 1000, [0.676, 0.729])] {
        let problem =
            format!("{{ family = 'dnf', k = 3, pos = {size}, neg = {size}, vars = {vars}, only = 'soluble' }}");
        let solver = format!("{{ name = ['formula-walksat', 'partition-gsat'], runs = 10, cutoff = {cutoff} }}");
        lab.write("rates.toml", format!("problem = {problem}\nsolver = {solver}"));
        lab.ok("run rates.toml");
        let rows = lab.rows(&format!("query rates --where vars={vars}"));
        assert_eq!(rows.len(), 2);
        for (row, printed) in rows.iter().zip(printed) {
            assert!((row["success_rate"].as_f64().unwrap() - printed).abs() < 0.125, "{row}");
            assert_eq!(row["insoluble"], 0);
        }
    }
}

#[test]
fn costs_are_the_same_on_every_code_path() {
    let lab = Lab::new();
    lab.write("narrow.pla", lab.ok("generate dnf pos=20 neg=20 vars=90"));
    lab.write("wide.pla", lab.ok("generate planted-dnf k=3 vars=70 width=3 examples=600"));
    for solver in ["formula-gsat", "partition-gsat", "formula-walksat", "formula-walksat-cached", "pfoil"] {
        for file in ["narrow.pla", "wide.pla"] {
            let on = |path: &str| {
                let mut command =
                    lab.command(&format!("solve {file} -k 3 --solver {solver} --cutoff 3000 --format json"));
                let result = Running::new(command.env("PHASESWEEP_SIMD", path)).wait().json();
                (result["cost"].as_u64().unwrap(), result["cubes"].clone())
            };
            assert_eq!(on("scalar"), on(""), "{solver} on {file}");
        }
    }
}
