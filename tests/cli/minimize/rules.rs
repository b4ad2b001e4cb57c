//! Rules say what the model does, in the table's words.

use super::{WEATHER, minimize, predictions, strings, terms_and_bound};
use crate::support::{Lab, assert_mentions};
use problems::rng::Rng;

#[test]
fn the_weather_takes_three_rules_in_its_own_words() {
    let lab = Lab::new();
    lab.write("weather.csv", WEATHER);
    let ended = lab.run("minimize weather.csv").exits(0);
    let rules = ["outlook = overcast", "and windy = false", "outlook = sunny and humidity <= 70"];
    assert_mentions(&ended.stdout, &rules);
    assert_mentions(&ended.stdout, &["play is yes if", "3 rules, proved to be the fewest"]);
    assert_mentions(&ended.stderr, &["separated by commas", "9 of 14 rows are positive", "`humidity`"]);
    let result = minimize(&lab, "weather.csv");
    assert_eq!((&result["optimal"], &result["rows"][2]), (&true.into(), &2.into()));
    assert_eq!(strings(&result["features"]).len(), strings(&result["cubes"])[0].len());
}

/// Reads a printed rule as a person would.
fn holds(rule: &str, names: &[&str], cells: &[&str]) -> bool {
    let test = |test: &str| {
        let (name, rest) = test.split_once(' ').unwrap();
        let cell = cells[names.iter().position(|own| *own == name).unwrap()];
        let (sign, value) = rest.strip_prefix("not ").unwrap_or(rest).split_once(' ').unwrap();
        let is_listed = value.trim_matches(['{', '}']).split(", ").any(|value| value == cell);
        match sign {
            "=" | "in" => is_listed != rest.starts_with("not "),
            "!=" => !is_listed,
            _ => cell.parse::<f64>().is_ok_and(|number| (number <= value.parse().unwrap()) == (sign == "<=")),
        }
    };
    let all = |tests: &str| tests.split(" and ").filter(|test| !["", "true"].contains(test)).all(test);
    let outside_and_inside = rule.split(['(', ')']).enumerate();
    outside_and_inside
        .into_iter()
        .all(|(index, part)| if index % 2 == 0 { all(part) } else { part.split(" or ").any(all) })
}

#[test]
fn printed_rules_predict_what_the_model_does_and_fit_their_table() {
    const NAMES: [&str; 4] = ["colour", "size", "weight", "flag"];
    let lab = Lab::new();
    for seed in 0..4 {
        let mut rng = Rng::new(seed);
        let mut table = |colours: &[&str], sizes: &[&str]| {
            let mut pick = |values: &[&str]| values[rng.below(values.len())].to_owned();
            let row = |_| [pick(colours), pick(sizes), pick(&["-1", "0.5", "7", "?"]), pick(&["0", "1"])].join(",");
            (0..60).map(row).collect::<std::collections::BTreeSet<_>>()
        };
        let seen = table(&["a", "b", "c", "d", "e", "?"], &["1", "2", "3", "4"]);
        let fresh = table(&["a", "b", "c", "unseen"], &["0", "1.5", "3", "9", "?"]);
        let classes: Vec<&str> = seen.iter().map(|_| if rng.coin() { "yes" } else { "no" }).collect();
        let labelled: String = seen.iter().zip(&classes).map(|(row, class)| format!("{row},{class}\n")).collect();
        lab.write("seen.csv", format!("{},y\n{labelled}", NAMES.join(",")));
        lab.write("fresh.csv", format!("{}\n{}", NAMES.join(","), Vec::from_iter(fresh.clone()).join("\n")));
        let result = minimize(&lab, "seen.csv -o model.json");
        assert_eq!(predictions(&lab, "model.json seen.csv"), classes);
        for (rows, file) in [(seen, "seen.csv"), (fresh, "fresh.csv")] {
            let rules = strings(&result["rules"]);
            let met = |row: &String| rules.iter().any(|rule| holds(rule, &NAMES, &Vec::from_iter(row.split(','))));
            let read: Vec<_> = rows.iter().map(|row| if met(row) { "yes" } else { "no" }).collect();
            assert_eq!(predictions(&lab, &format!("model.json {file}")), read, "{rules:#?}");
        }
    }
}

#[test]
fn one_class_gives_no_rule_or_one_that_always_holds() {
    let lab = Lab::new();
    for (class, rules, words) in [("no", vec![], "y is always no"), ("yes", vec!["true"], "1 rule, proved")] {
        lab.write("t.csv", format!("a,y\nu,{class}\nv,{class}\nu,{class}\n"));
        let result = minimize(&lab, "t.csv -o model.json");
        assert_eq!(terms_and_bound(&result), [rules.len() as u64; 2]);
        assert_eq!(strings(&result["rules"]), rules);
        assert_eq!(predictions(&lab, "model.json t.csv"), [class; 3]);
        assert_mentions(&lab.ok("minimize t.csv"), &[words]);
    }
}

#[test]
fn predict_finds_columns_by_name_and_says_what_it_does_with_the_unseen() {
    let lab = Lab::new();
    lab.write("weather.csv", WEATHER);
    lab.ok("minimize weather.csv -o model.json");
    assert_mentions(&lab.run("predict model.json weather.csv").exits(0).stderr, &["0 errors in 14 rows"]);
    lab.write("new.csv", "Windy;day;humidity;outlook\nfalse;Mo;69,5;sunny\ntrue;Tu;90;foggy\n");
    assert_eq!(predictions(&lab, "model.json new.csv"), ["yes", "no"]);
    assert_mentions(&lab.run("predict model.json new.csv").stderr, &["has not seen `foggy`", "fails `=`"]);
    lab.write("bare.csv", "rainy,80,false\nrainy,80,true\n");
    assert_eq!(predictions(&lab, "model.json bare.csv"), ["yes", "no"]);
    lab.write("short.csv", "outlook,windy\nsunny,true\n");
    assert_mentions(&lab.fails("predict model.json short.csv"), &["short.csv", "`humidity`"]);
    assert_mentions(&lab.fails("predict weather.csv weather.csv"), &["weather.csv:1", "no model"]);
}

#[test]
fn awkward_names_stay_text() {
    let lab = Lab::new();
    lab.write("t.csv", "=a b,y\n\"x, \x1b[2Jy\",1\nz,0\nw,0\nz,0\n");
    assert_mentions(&lab.ok("minimize t.csv -o cover.pla"), &[r#""=a b" = "x, \u001b[2Jy""#]);
    assert_mentions(&lab.read("cover.pla"), &[".ilb =a_b=w =a_b=x,__[2Jy =a_b=z\n"]);
    assert!(lab.ok("convert t.csv --to csv").starts_with("'=a b=w,"));
}
