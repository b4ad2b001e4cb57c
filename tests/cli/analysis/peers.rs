//! What other tools make of the views.

use crate::support::{Lab, Running};
use analysis::views::VIEWS;
use std::process::Command;

const CAMPAIGN: &str = r#"
    [[problem]]
    label = "grid"
    family = "dnf"
    k = 2
    pos = [6, 7, 8]
    neg = [8, 16, 32]
    vars = { from = 4, to = 48, step = 2 }
    instances = 100

    [[problem]]
    label = "file"
    family = "files"
    paths = "=1+1*.pla"
    k = 3

    [[solver]]
    name = "exact"
    problems = ["grid"]

    [[solver]]
    name = "partition"
    problems = ["file"]
    order = "random"
    runs = 1000
    cutoff = 4000
"#;

/// A folder with every view as CSV and as JSON.
fn exported() -> Lab {
    let lab = Lab::new();
    lab.write("=1+1, \"a\" #'.pla", lab.ok("generate dnf pos=14 neg=14 vars=70"));
    lab.write("all.toml", CAMPAIGN);
    lab.ok("run all.toml");
    for (view, format) in VIEWS.iter().flat_map(|view| [(view.name, "csv"), (view.name, "json")]) {
        let only = if ["rtd", "tail", "hill"].contains(&view) { "--where family=files" } else { "" };
        lab.write(&format!("{view}.{format}"), lab.ok(&format!("query all {view} {only} --format {format}")));
    }
    lab
}

#[test]
#[ignore = "needs Python with pandas and SciPy"]
fn pandas_loads_every_view_and_scipy_agrees_with_it() {
    let lab = exported();
    Running::new(Command::new("python3").args(["-c", include_str!("peers.py")]).current_dir(lab.path("")))
        .wait()
        .exits(0);
}

#[test]
#[ignore = "needs R"]
fn r_loads_every_view() {
    let lab = exported();
    for view in VIEWS.iter().map(|view| view.name) {
        let script = format!("t <- read.csv('{view}.csv'); cat(dim(t), sum(sapply(t, is.numeric)))");
        let printed =
            Running::new(Command::new("Rscript").args(["-e", &script]).current_dir(lab.path(""))).wait().exits(0);
        let rows: Vec<serde_json::Map<_, _>> = serde_json::from_str(&lab.read(&format!("{view}.json"))).unwrap();
        // R also takes a revision for a number, if all revisions in the column look like one.
        let is_numeric = |name: &&String| {
            let mut known = rows.iter().map(|row| &row[*name]).filter(|value| !value.is_null()).peekable();
            known.peek().is_some() && known.all(|value| value.is_number() || value == "1")
        };
        assert_eq!(
            printed.stdout,
            format!("{} {} {}", rows.len(), rows[0].len(), rows[0].keys().filter(is_numeric).count())
        );
    }
}
