//! `learn`, `convert --to decision-list` and campaigns of learners. Results are checked here, point by point.

mod bad_input;
mod campaigns;
mod exact;
mod sampling;

use crate::support::Lab;
use serde_json::Value;

/// Cubes with labels; the first that covers a point decides.
struct Rules(Vec<(String, bool)>);

impl Rules {
    /// The lines of a PLA file or of a printed list that hold a cube and a label.
    fn of_text(text: &str) -> Self {
        let rows = text.lines().map(str::trim).filter(|line| line.starts_with(['0', '1', '-']));
        Self(
            rows.map(|row| row.split_once([' ', '|']).unwrap())
                .map(|(cube, y)| (cube.into(), y.trim() == "1"))
                .collect(),
        )
    }

    fn of_result(result: &Value) -> Self {
        let rules = result["decision_list"].as_array().unwrap().iter();
        Self(rules.map(|rule| (rule["cube"].as_str().unwrap().into(), rule["label"] == 1)).collect())
    }

    fn width(&self) -> usize {
        self.0.iter().map(|(cube, _)| cube.matches(['0', '1']).count()).max().unwrap()
    }

    fn function(&self) -> impl Fn(u64) -> bool + use<> {
        let mask = |cube: &str, symbols: &[char]| cube.match_indices(symbols).map(|(var, _)| 1u64 << var).sum::<u64>();
        let masks: Vec<_> = self.0.iter().map(|(cube, y)| (mask(cube, &['0', '1']), mask(cube, &['1']), *y)).collect();
        move |point| masks.iter().find(|(care, ones, _)| point & care == *ones).is_some_and(|rule| rule.2)
    }

    fn differences(&self, other: &Self, points: impl Iterator<Item = u64>) -> usize {
        let (ours, theirs) = (self.function(), other.function());
        points.filter(|&point| ours(point) != theirs(point)).count()
    }
}

/// Writes a random target to `target.pla`.
fn generate(lab: &Lab, cell: &str) -> Rules {
    lab.write("target.pla", lab.ok(&format!("generate target-dnf {cell}")));
    Rules::of_text(&lab.read("target.pla"))
}

#[track_caller]
fn learn(lab: &Lab, arguments: &str) -> Value {
    let result = lab.run(&format!("learn {arguments} --format json")).exits(0).json();
    assert!(result["queries"].as_u64().unwrap() <= result["query_bound"].as_u64().unwrap(), "{arguments}");
    assert_eq!(result["width"], Rules::of_result(&result).width());
    result
}
