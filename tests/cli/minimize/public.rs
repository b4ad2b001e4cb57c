//! Public files with known minima.

use super::{minimize, strings, terms_and_bound};
use crate::support::{Lab, assert_mentions, public_data};

const MONKS: &str = "--target 1 --categorical all";

/// Minimizes each file, and applies its model to it.
fn check(folder: &str, cases: &[(&str, &str, u64)]) {
    let lab = Lab::new();
    for (file, options, terms) in cases {
        let file = public_data(&format!("{folder}/{file}"));
        let result = minimize(&lab, &format!("{file} {options} --timeout 170s -o model.json"));
        assert_eq!(terms_and_bound(&result), [*terms; 2], "{file} {options}");
        assert_mentions(
            &lab.run(&format!("predict model.json {file} --format csv")).exits(0).stderr,
            &["note: 0 errors"],
        );
    }
}

#[test]
#[ignore = "needs PHASESWEEP_DATA"]
fn tables_reach_their_minima() {
    check(
        "tables",
        &[
            ("tic-tac-toe.data", "", 8),
            ("tic-tac-toe.data", "--positive negative", 14),
            ("agaricus-lepiota.data", "--target 1 --positive p", 3),
            ("agaricus-lepiota.data", "--target 1 --positive e", 2),
            ("monks-1.train", MONKS, 4),
            ("monks-2.test", MONKS, 15),
            ("monks-2.train", MONKS, 14),
            ("monks-3.train", MONKS, 6),
            ("house-votes-84.data", "--target 1 --positive republican", 7),
            ("vote.arff", "--positive democrat", 8),
            ("kr-vs-kp.arff", "--positive nowin", 22),
            ("car.data", "--positive acc", 25),
            ("contact-lenses.arff", "--positive soft", 2),
            ("weather.nominal.arff", "", 3),
        ],
    );
}

#[test]
#[ignore = "needs PHASESWEEP_DATA"]
fn pla_files_reach_their_minima() {
    let single =
        [("Z9sym.pla", 84), ("t481.pla", 481), ("max46.pla", 46), ("mytest.pla", 2), ("iwls2020-ex41.train.pla", 63)];
    check("pla", &single.map(|(file, terms)| (file, "", terms)));
    let several =
        [("rd53", vec![5, 16, 10]), ("dekoder", vec![4, 3, 3, 5, 2, 4, 4]), ("inc", vec![6, 6, 10, 11, 3, 2, 1, 3, 2])];
    for (name, minima) in several {
        let result = minimize(&Lab::new(), &public_data(&format!("pla/{name}.pla")));
        assert_eq!(
            Vec::from_iter(result["outputs"].as_array().unwrap().iter().map(|output| &output["terms"])),
            Vec::from_iter(&minima)
        );
    }
}

#[test]
#[ignore = "needs PHASESWEEP_DATA"]
fn the_first_chess_endgames_are_proved() {
    let (lab, file) = (Lab::new(), public_data("tables/krkopt.data"));
    for (depth, terms) in [3, 4, 6, 6, 9].into_iter().enumerate() {
        assert_eq!(
            terms_and_bound(&minimize(&lab, &format!("{file} --chess {depth} --timeout 170s -o model.json"))),
            [terms; 2]
        );
    }
    let won = lab.rows(&format!("predict model.json {file}")).into_iter().filter(|row| row["positive"] == true);
    // The draws and the 432 quicker wins, which the model never saw, come first in the file.
    assert!(won.filter_map(|row| row["line"].as_u64()).filter(|&line| !(2797..=3228).contains(&line)).eq(3229..=3426));
}

#[test]
#[ignore = "needs PHASESWEEP_DATA"]
fn setosa_is_one_test_and_breast_cancer_contradicts_itself() {
    let lab = Lab::new();
    let result = minimize(&lab, &format!("{} --positive Iris-setosa", public_data("tables/iris.arff")));
    assert!(matches!(strings(&result["rules"])[..], ["petallength <= 1.9" | "petalwidth <= 0.6"]), "{result}");
    let refusal =
        lab.fails(&format!("minimize {} --positive recurrence-events", public_data("tables/breast-cancer.arff")));
    assert_mentions(&refusal, &["6 contradictions"]);
}
