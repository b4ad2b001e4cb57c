//! What users stored with a released version opens, whole, in this one.
//!
//! Each folder under `tests/fixtures` is of one version. It has a `store` without its secrets, and for each campaign in
//! that store an export and the `runs` view as that version printed it.

use crate::support::Lab;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from).unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

#[test]
fn stores_and_exports_of_every_release_give_the_rows_that_they_gave_then() {
    for release in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap() {
        let lab = Lab::new();
        copy(&release.unwrap().path(), &lab.path(""));
        let campaigns = lab.rows("verify --store store");
        assert!(campaigns.len() >= 3);
        for name in campaigns.iter().map(|campaign| campaign["name"].as_str().unwrap()) {
            lab.ok(&format!("import {name}.export --store imported"));
            let expected: Vec<Value> = serde_json::from_str(&lab.read(&format!("{name}.json"))).unwrap();
            for store in ["store", "imported"] {
                let rows = lab.rows(&format!("query {name} runs --all-revisions --store {store}"));
                assert_eq!(rows.len(), expected.len());
                // A later version may add columns.
                for (row, expected) in rows.iter().zip(&expected) {
                    expected.as_object().unwrap().iter().for_each(|(column, value)| assert_eq!(&row[column], value));
                }
            }
        }
    }
}

#[test]
fn a_campaign_of_an_older_revision_is_shown_until_it_is_run_again_and_kept_afterwards() {
    let lab = Lab::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1.0/store"), &lab.path("phasesweep-store"));
    let rows = |options: &str| {
        let rows = lab.rows(&format!("query sweep --where solver=exact --where k=2 --where vars=10{options}"));
        rows.iter().map(|row| (row["revision"].clone(), row["soluble"].clone())).collect::<Vec<_>>()
    };
    let old = (json!("1+cadical-3.0.1"), json!(2));
    assert_eq!(rows(""), std::slice::from_ref(&old));
    let problem = "family = 'dnf', k = 2, pos = 6, neg = 6, vars = 10, instances = 3";
    lab.write("sweep.toml", format!("seed = 3\nproblem = {{ {problem} }}"));
    lab.ok("run sweep.toml");
    let [new] = rows("").try_into().unwrap();
    assert!(new.0 != old.0 && new.1 == old.1);
    assert_eq!(rows(" --all-revisions"), [old, new]);
}
