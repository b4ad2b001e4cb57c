//! Campaign files: what they mean, and how they are refused.

use campaign::{Definition, Progress};
use problems::rng::Rng;
use std::sync::Arc;

const PROBLEM: &str = "[[problem]]\nfamily = 'dnf'\nk = 2\npos = 5\nneg = 5\n";

fn refusal(text: &str) -> String {
    text.parse::<Definition>().unwrap_err().to_string()
}

/// The values that `column` takes in the rows of a campaign, in order.
fn values(text: &str, column: &str) -> String {
    let (definition, mut values) = (Arc::new(text.parse::<Definition>().unwrap()), Vec::new());
    Progress::new(definition.clone()).plan(|row, _| {
        let (cell, variant) = (definition.cell(row), definition.variant(row));
        values.push(match column {
            "cutoff" => format!("{:?}", variant.limits.cutoff),
            "solver" => variant.spec.to_string(),
            _ => cell.params.get(column).to_string(),
        });
    });
    values.join(" ")
}

#[test]
fn lists_and_ranges_make_sorted_axes_with_both_ends() {
    let vars = |axis| values(&format!("{PROBLEM}vars = {axis}"), "vars");
    assert_eq!(vars("{ from = 8, to = 20, step = 4 }"), "8 12 16 20");
    assert_eq!(vars("{ from = 8, to = 10 }"), "8 9 10");
    assert_eq!(vars("{ from = 10, to = 1e3, factor = 10 }"), "10 100 1000");
    assert_eq!(vars("[30, '1_0', { from = 9, to = 11 }, 0x10]"), "9 10 11 16 30");
    let ratios = "[problem]\nfamily = 'sat'\nvars = 9\nratio = { from = 4.1, to = 4.4, step = 0.1 }";
    assert_eq!(values(ratios, "ratio"), "4.1 4.2 4.3 4.4");
}

#[test]
fn only_incomplete_solvers_get_a_default_cutoff() {
    let cutoffs = |solver| values(&format!("{PROBLEM}vars = 5\n[[solver]]\n{solver}"), "cutoff");
    assert_eq!(cutoffs("name = 'partition'"), "None");
    assert_eq!(cutoffs("name = 'partition:restarts=fixed'"), "Some(100000)");
    assert_eq!(cutoffs("name = 'formula-walksat'\ncutoff = ['none', 1e3]"), "None Some(1000)");
}

#[test]
fn a_solver_keeps_to_its_labels_and_other_problems_get_the_default() {
    let text =
        format!("{PROBLEM}vars = 5\nlabel = 'a'\n{PROBLEM}vars = 6\n[[solver]]\nname = 'partition'\nproblems = 'a'");
    assert_eq!(values(&text, "solver"), "partition exact");
}

#[test]
fn letter_case_and_line_ends_change_nothing() {
    let clean = format!("{PROBLEM}vars = 5\n[[solver]]\nname = 'partition'\norder = 'random'\n");
    let grids = |text: &str| text.parse::<Definition>().unwrap().grids;
    assert_eq!(grids(&clean.to_uppercase().replace('\n', "\r\n")), grids(&clean));
}

#[test]
fn each_fault_is_named_with_its_line_and_its_remedy() {
    let cases = [
        ("vars = 5\ninstnaces = 9", ":7: unknown `dnf` key `instnaces`; did you mean `instances`?"),
        ("vars = 5\n[[solver]]\nname = 'exakt'", ":8: unknown solver `exakt`; did you mean `exact`?"),
        (
            "vars = 5\n[[solver]]\nname = 'walksat'\nnoize = 0.1",
            ":9: unknown `walksat` key `noize`; did you mean `noise`?",
        ),
        ("vars = 5\n[[solvers]]", ":7: unknown key `solvers`; did you mean `solver`?"),
        ("vars = { from = 1, to = 9, stepp = 2 }", "did you mean `step`?"),
        ("", ":1: `dnf` needs `vars`"),
        ("vars = 0", ":6: `vars` cannot be `0`"),
        ("vars = []", "empty list"),
        ("vars = 5\ninstances = 0", ":7: `instances` cannot be `0`"),
        ("vars = 5\n[[solver]]\nname = 'exact'\nruns = 0", ":9: `runs` cannot be `0`"),
        ("vars = { from = 9, to = 1 }", "is empty"),
        ("vars = { from = 1, to = 9, step = 0 }", "above 0"),
        ("vars = 5\nVARS = 6", "given twice"),
        ("vars = 'critical'\ninstances = 9", "max_instances"),
        ("vars = 'critical'\n[[solver]]\nname = 'walksat'", "needs a complete solver"),
        ("vars = 5\nprecision = 0.1", "goes with"),
        ("vars = 5\n[[solver]]\nname = 'exact'\ntimeout = 30", "no duration"),
        ("vars = 5\n[[solver]]\nname = 'exact'\nproblems = ['b']", "unknown label"),
        ("vars = 5\n[[solver]]\nname = 'bshouty'", "does not take examples"),
        ("vars = [2, 9]\ndisjoint = true", "in the cell"),
        ("vars = = 5", ":6: "),
        ("vars = 5\ninstances = 1.000", ":7: `instances` cannot be `1.000`"),
        ("vars = { from = 1, to = 9000, step = 1.000 }", "`1.000` is no count"),
        ("vars = 5\ninstances = 1,000", "no commas"),
        ("vars = “critical”", "straight quotation marks"),
        ("vars\u{a0}= 5", "the unseen character `\\u{a0}`"),
        ("vars = 5\n[[solver]]\nname = 'walksat'\ncutoff = []", ":9: `cutoff` is an empty list"),
        ("vars = 5\n[[solver]]\nname = 'walksat:noise=0.1,noise=0.2'", "given twice"),
        ("vars = 5\n[[problem]]\nfamily = 'files'\npaths = \"data\\new\"", ":9: write `/` in a path"),
        ("vars = 5\n[[problem]]\nfamily = 'files'\npaths = \"C:\\Users\"", "write `/` in a path"),
    ];
    for (rest, expected) in cases {
        let refusal = refusal(&format!("{PROBLEM}{rest}"));
        assert!(refusal.contains(expected), "{rest}\n{refusal}");
    }
    assert!(refusal("name = 'empty'").contains("no [[problem]]"));
}

#[test]
fn a_grid_past_the_limit_is_refused_before_it_is_walked() {
    let grid = |to| {
        format!(
            "problem = {{ family = 'dnf', k = 2, pos = {{ from = 1, to = {to} }}, neg = {{ from = 1, to = {to} }}, vars = {{ from = 1, to = {to} }} }}"
        )
    };
    assert!(refusal(&grid(159)).contains("4,019,679 rows"));
    assert!(refusal(&grid(1_000_000)).contains("the limit is 4,000,000"));
}

#[test]
fn ranges_are_not_spelled_out_past_the_limit() {
    let many = format!("{PROBLEM}vars = [1, {{ from = 1, to = 1e6 }}]\n").repeat(1000);
    let fine = "problem = { family = 'sat', vars = 9, ratio = { from = 1e-320, to = 9, factor = 2 } }";
    assert!([&many, fine].iter().all(|text| refusal(text).contains("spell out more than 4,000,000 values")));
}

#[test]
fn an_extension_counts_the_rows_that_it_repeats_once() {
    let read = |last: u32| {
        let text = format!(
            "{PROBLEM}vars = {{ from = 1, to = {last} }}\n[[solver]]\nname = 'exact'\ncutoff = {{ from = 1, to = 1000 }}"
        );
        text.parse::<Definition>().unwrap()
    };
    assert_eq!(read(3000).extended(&read(3001)).unwrap().unwrap().grids.len(), 2);
    assert!(read(3001).extended(&read(3000)).unwrap_err().contains("6,001,000 rows"));
}

#[test]
fn the_schema_lists_the_reading_options() {
    let schema = campaign::file::schema().to_string();
    assert!(problems::formats::ReadOptions::KEYS.iter().all(|key| schema.contains(&format!("\"{key}\""))));
}

#[test]
fn an_error_that_quotes_a_huge_value_is_short() {
    assert!(refusal(&format!("{PROBLEM}vars = '{}'", "9é".repeat(300_000))).len() < 600);
    assert!(refusal(&format!("{PROBLEM}vars = {}", "[".repeat(100_000))).len() < 600);
}

#[test]
fn every_built_in_campaign_is_valid_and_named_as_it_is_listed() {
    for builtin in campaign::builtin::BUILTINS {
        let file = campaign::File { name: "file".into(), content: campaign::ContentId([0; 32]) };
        let mut expand = |_: &str, _: &_| Ok(vec![(problems::Kind::Examples, file.clone())]);
        let definition = campaign::file::parse("builtin", builtin.text, &mut expand).unwrap();
        assert_eq!(definition.name, builtin.name);
        assert_eq!(Definition::from_json(&definition.to_json()), Ok(definition));
    }
}

/// `PHASESWEEP_SEEDS` sets the number of files.
#[test]
fn mutated_files_are_read_or_refused_without_a_panic() {
    let original = format!(
        "seed = 1\n{PROBLEM}vars = [3, {{ from = 4, to = 9, step = 2 }}]\nonly = 'soluble'\n[[solver]]\nname = 'walksat:tabu=1'\nnoise = {{ from = 0.1, to = 0.4, factor = 2 }}\ncutoff = 1e3\ntimeout = '1s'"
    );
    let scraps = [
        "",
        "0",
        "-1",
        "1e308",
        "nan",
        "inf",
        "1e-12",
        "'critical'",
        "[]",
        "{}",
        "é",
        "\n",
        "=",
        "99999999999999999999",
        "true",
    ];
    let words: Vec<&str> = original.split_inclusive([' ', '\n', ',']).collect();
    let seeds = std::env::var("PHASESWEEP_SEEDS").map_or(3000, |seeds| seeds.parse().unwrap());
    let accepted = (0..seeds).filter(|&seed| {
        let (mut rng, mut mutated) = (Rng::new(seed), words.iter().map(|word| word.to_string()).collect::<Vec<_>>());
        for _ in 0..=rng.below(3) {
            let word = &mut mutated[rng.below(words.len())];
            let scrap = if rng.coin() { scraps[rng.below(scraps.len())] } else { words[rng.below(words.len())] };
            word.replace_range(..word.trim_end_matches([' ', '\n', ',']).len(), scrap);
        }
        mutated.concat().parse::<Definition>().is_ok()
    });
    assert!((1..seeds as usize / 2).contains(&accepted.count()));
}
