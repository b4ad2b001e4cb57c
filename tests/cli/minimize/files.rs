//! Files in and files out.

use super::{WEATHER, minimize, predictions, terms_and_bound};
use crate::support::{Lab, assert_mentions};

const ADDER: &str = ".i 3\n.o 2\n.ilb a b c\n.ob sum carry\n001 10\n010 10\n100 10\n111 10\n11- 01\n1-1 01\n-11 01\n";

#[test]
fn a_table_saved_another_way_gives_the_same_rules() {
    let lab = Lab::new();
    let clean = WEATHER.replace("sunny", "ensoleillé").replace(",70,", ",70.5,");
    let european = clean.replace(',', ";").replace('.', ",").replace('\n', "\r\n\r\n");
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    lab.write("clean.csv", &clean);
    lab.write("european.csv", format!("\u{feff}Météo;;;\r\n{european};;;\r\n"));
    lab.write("wide.txt", utf16);
    let rules = |file| minimize(&lab, &format!("{file} --threads 3"))["rules"].clone();
    assert_mentions(&rules("clean.csv").to_string(), &["outlook = ensoleillé and humidity <= 70.5"]);
    assert_eq!([rules("european.csv"), rules("wide.txt")], [rules("clean.csv"), rules("clean.csv")]);
    lab.write("latin.csv", clean.chars().map(|char| char as u8).collect::<Vec<_>>());
    assert_mentions(&lab.fails("minimize latin.csv"), &["latin.csv:2", "UTF-8"]);
}

#[test]
fn contradictions_are_named_by_line_or_resolved() {
    let lab = Lab::new();
    lab.write("t.csv", "a,y\nu,yes\nu,yes\n\nu,no\nv,no\n");
    lab.write("t.pla", ".i 1\n.o 1\n.type fr\n1 1\n- 0\n");
    assert_mentions(&lab.fails("minimize t.csv"), &["lines 2, 3 against line 5", "--conflicts majority"]);
    assert_mentions(&lab.fails("minimize t.pla"), &["line 4 against line 5"]);
    assert_mentions(&lab.fails("minimize t.csv --conflicts keep"), &["both positive and negative"]);
    assert_eq!(minimize(&lab, "t.csv --conflicts majority")["terms"], 1);
    assert_eq!(minimize(&lab, "t.csv --conflicts drop")["terms"], 0);
}

#[test]
fn several_outputs_are_minimized_one_at_a_time() {
    let lab = Lab::new();
    lab.write("adder.pla", ADDER);
    let ended = lab.run("minimize adder.pla -o cover.pla --format json").exits(0);
    assert_mentions(&ended.stderr, &["2 outputs are minimized one at a time"]);
    assert_eq!([&ended.json(), &ended.json()["outputs"][1]].map(terms_and_bound), [[7, 7], [3, 3]]);
    for output in ["sum", "2"] {
        let points = |file| lab.ok(&format!("convert {file} --output {output} --to pla"));
        assert_eq!(points("cover.pla"), points("adder.pla"));
    }
    assert_eq!(minimize(&lab, "adder.pla --output carry")["terms"], 3);
    lab.ok("minimize adder.pla -o model.json");
    assert_eq!(predictions(&lab, "model.json adder.pla --output carry").concat(), "11110000");
}

#[test]
fn bad_requests_fail_before_the_search_and_lose_nothing() {
    let lab = Lab::new();
    lab.write("weather.csv", WEATHER);
    lab.write("wide.pla", format!(".i 60\n.o 1\n{} 1\n", "-".repeat(60)));
    lab.write("f.cnf", "p cnf 1 1\n1 0\n");
    lab.write("kept.json", "kept");
    let refusals = [
        ("weather.csv -o ./weather.csv", "the file to read"),
        ("weather.csv -o absent/model.json", "cannot write"),
        ("weather.csv --target outlook -o kept.json", "`overcast` (4), `rainy` (5), `sunny` (5)"),
        ("weather.csv --ignore windi", "did you mean `windy`?"),
        ("weather.csv --output 1", "does not apply to a table"),
        ("weather.csv --solver bshouty", "does not take examples"),
        ("wide.pla", "the limit is 24 inputs"),
        ("f.cnf", "use `solve`"),
    ];
    refusals.iter().for_each(|(line, cause)| assert_mentions(&lab.fails(&format!("minimize {line}")), &[cause]));
    assert_eq!([lab.read("weather.csv"), lab.read("kept.json")], [WEATHER, "kept"]);
}

#[test]
fn other_commands_read_tables_too() {
    let lab = Lab::new();
    lab.write("weather.csv", WEATHER);
    lab.write("bits.csv", lab.ok("convert weather.csv --to csv"));
    for file in ["weather.csv", "bits.csv"] {
        lab.run(&format!("solve {file} -k 3")).exits(10);
        lab.run(&format!("solve {file} -k 2")).exits(20);
    }
}
