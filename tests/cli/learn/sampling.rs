use super::{Rules, generate, learn};
use crate::support::{Lab, assert_mentions};
use problems::rng::Rng;

#[test]
fn a_target_is_learned_to_its_accuracy_from_uniform_points() {
    let lab = Lab::new();
    let target = generate(&lab, "terms=10 width=6 vars=16");
    let [rough, exact] = ["target.pla --epsilon 0.1 --delta 0.01", "target.pla"].map(|line| learn(&lab, line));
    let errors = Rules::of_result(&rough).differences(&target, 0..1 << 16);
    assert!((1..6553).contains(&errors), "{errors}");
    assert!(rough["samples"].as_u64().unwrap() > rough["queries"].as_u64().unwrap() && exact["samples"].is_null());
}

#[test]
fn a_table_is_learned_to_its_accuracy_from_its_rows() {
    let (lab, mut rng) = (Lab::new(), Rng::new(0));
    let points: Vec<_> = (0..2000).map(|_| rng.bits() % 256).collect();
    let class = |point: u64| point & 0b11 == 0b01 || point & 0b1_1100 == 0b1_0100;
    let row = |&point: &u64| {
        let cells: String = (0..8).map(|var| format!("{},", point >> var & 1)).collect();
        format!("{cells}{}\n", if class(point) { "yes" } else { "no" })
    };
    lab.write("table.csv", format!("a,b,c,d,e,f,g,h,class\n{}", points.iter().map(row).collect::<String>()));
    let result = learn(&lab, "table.csv --epsilon 0.02 --delta 0.01");
    let list = Rules::of_result(&result).function();
    assert!(points.iter().filter(|&&point| list(point) != class(point)).count() <= 40);
    assert_eq!(result["features"][7], "h");
    assert_mentions(&lab.ok("learn table.csv --epsilon 0.02"), &["then yes", "error at most 0.02", "0.05"]);
}
