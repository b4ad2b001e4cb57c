//! What users stored with a released version opens, whole, in this one.
//!
//! Each folder under `tests/fixtures` is of one version. It has a `store` without its secrets, and for each campaign in
//! that store an export and the `runs` view as that version printed it.

use crate::support::Lab;
use serde_json::Value;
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
