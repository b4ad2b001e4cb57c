use super::{Rules, generate, learn};
use crate::support::{Lab, assert_mentions, public_data};
use problems::rng::Rng;

/// Random points, and as many again on and next to each cube, where two nearly equal functions would differ.
fn telling_points(lists: [&Rules; 2]) -> impl Iterator<Item = u64> {
    let mut rng = Rng::new(0);
    let cubes = lists.into_iter().flat_map(|rules| &rules.0).cycle().take(20_000);
    cubes.flat_map(move |(cube, _)| {
        let bit = |(var, symbol)| u64::from(if symbol == '-' { rng.coin() } else { symbol == '1' }) << var;
        let inside: u64 = cube.char_indices().map(bit).sum();
        [rng.bits(), inside, inside ^ 1 << rng.below(cube.len())]
    })
}

#[test]
fn every_learner_and_teacher_gives_an_equivalent_list() {
    let lab = Lab::new();
    let target = generate(&lab, "terms=3 width=3 vars=8");
    for solver in ["bshouty:", "decision-list:width=3,", "halving:width=3,"] {
        for teacher in ["random", "first", "unhelpful"] {
            let result = learn(&lab, &format!("target.pla --solver {solver}teacher={teacher}"));
            assert_eq!(Rules::of_result(&result).differences(&target, 0..256), 0, "{solver}{teacher}");
        }
    }
}

#[test]
fn targets_beyond_truth_tables_are_learned_the_same_way_for_the_same_seed() {
    let lab = Lab::new();
    for (cell, width) in
        [("terms=8 width=3 vars=40", 3), ("terms=12 width=5 vars=24", 5), ("terms=1 width=50 vars=60", 1)]
    {
        let target = generate(&lab, cell);
        let [result, again] = [1, 1].map(|seed| learn(&lab, &format!("target.pla --seed {seed}")));
        let list = Rules::of_result(&result);
        assert_eq!(list.differences(&target, telling_points([&list, &target])), 0, "{cell}");
        assert_eq!(list.width(), width, "{cell}");
        assert_eq!([&result["queries"], &result["decision_list"]], [&again["queries"], &again["decision_list"]]);
    }
}

#[test]
#[ignore = "needs public data"]
fn public_functions_are_learned_and_narrowed() {
    let lab = Lab::new();
    for name in ["9sym", "Z9sym", "xor5", "t481", "max46", "newtag", "newill", "iwls2020-ex41.train"] {
        let path = public_data(&format!("pla/{name}.pla"));
        let target = Rules::of_text(&std::fs::read_to_string(&path).unwrap());
        let points = 0..1 << target.0[0].0.len();
        let learned = Rules::of_result(&learn(&lab, &path));
        let narrowed = Rules::of_text(&lab.ok(&format!("convert {path} --to decision-list")));
        assert_eq!(learned.differences(&target, points.clone()) + narrowed.differences(&target, points), 0, "{name}");
        assert!(learned.width() <= narrowed.width(), "{name}");
    }
}

#[test]
fn convert_narrows_wide_terms_and_prints_the_width_beside_the_bound() {
    let lab = Lab::new();
    let target = generate(&lab, "terms=8 width=16 vars=24");
    let printed = lab.ok("convert target.pla --to decision-list");
    let list = Rules::of_text(&printed);
    assert!(list.width() <= 6);
    assert_mentions(&printed, &[&format!("width {} (bound 42)", list.width())]);
    assert_eq!(list.differences(&target, telling_points([&list, &target])), 0);
}

#[test]
fn people_see_the_names_of_their_file() {
    let lab = Lab::new();
    lab.write("door.pla", ".i 3\n.o 2\n.ilb key alarm rain\n.ob wet open\n--1 10\n10- 01\n.e\n");
    let printed = lab.ok("learn door.pla --output open --solver decision-list:width=2");
    assert!(printed.starts_with("if key and not alarm then 1\nelse 0\n\n2 rules of width 2"), "{printed}");
}

#[test]
fn a_file_that_lists_both_classes_leaves_the_other_points_free() {
    let lab = Lab::new();
    lab.write("rows.pla", ".i 4\n.o 1\n.type fr\n1100 1\n1011 1\n0110 0\n0001 0\n.e\n");
    for teacher in ["random", "first", "unhelpful"] {
        let list = Rules::of_result(&learn(&lab, &format!("rows.pla --solver bshouty:teacher={teacher}")));
        assert_eq!([0b0011, 0b1101, 0b0110, 0b1000].map(list.function()), [true, true, false, false]);
        assert_eq!(list.width(), 1);
    }
}
