//! `minimize` and `predict`.

mod cluster;
mod files;
mod public;
mod rules;
mod searches;

use crate::support::Lab;
use problems::rng::Rng;
use serde_json::Value;

/// Play tennis, from Quinlan's "Induction of decision trees".
const WEATHER: &str = "outlook,humidity,windy,play\nsunny,85,false,no\nsunny,90,true,no\novercast,86,false,yes\n\
    rainy,96,false,yes\nrainy,80,false,yes\nrainy,70,true,no\novercast,65,true,yes\nsunny,95,false,no\n\
    sunny,70,false,yes\nrainy,80,false,yes\nsunny,70,true,yes\novercast,90,true,yes\novercast,75,false,yes\n\
    rainy,91,true,no\n";

#[track_caller]
fn minimize(lab: &Lab, arguments: &str) -> Value {
    lab.run(&format!("minimize {arguments} --format json")).exits(0).json()
}

fn terms_and_bound(result: &Value) -> [u64; 2] {
    ["terms", "lower_bound"].map(|key| result[key].as_u64().unwrap())
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

fn predictions(lab: &Lab, arguments: &str) -> Vec<String> {
    lab.rows(&format!("predict {arguments}")).iter().map(|row| row["prediction"].as_str().unwrap().into()).collect()
}

/// Random bits with random classes, which take many terms and have no quick proof.
fn noise(rows: usize) -> String {
    let mut rng = Rng::new(1);
    let row = |_| format!("{:048b} {}\n", rng.bits() >> 16, rng.below(2));
    format!(".i 48\n.o 1\n.type fr\n{}", (0..rows).map(row).collect::<String>())
}

/// True when three to six of nine inputs are 1. It needs 84 terms.
fn nine_symmetric() -> String {
    let on_set = (0..512u32).filter(|point| (3..=6).contains(&point.count_ones()));
    format!(".i 9\n.o 1\n{}", on_set.map(|point| format!("{point:09b} 1\n")).collect::<String>())
}

/// Whether the cubes of `result` give each row of a PLA file of points its class.
fn fits(result: &Value, pla: &str) -> bool {
    let cubes = strings(&result["cubes"]);
    let covers = |cube: &str, point: &str| cube.chars().zip(point.chars()).all(|(a, b)| a == '-' || a == b);
    let mut rows = pla.lines().filter(|line| !line.starts_with('.')).filter_map(|line| line.split_once(' '));
    rows.all(|(point, class)| cubes.iter().any(|cube| covers(cube, point)) == (class == "1"))
}
