//! What `cargo install` needs of the repository.

use serde_json::{Value, json};
use std::process::Command;

/// With more, `cargo install --git URL` refuses to choose.
#[test]
fn only_the_program_is_a_binary() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version", "1"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let targets = packages.iter().flat_map(|package| package["targets"].as_array().unwrap());
    let binaries: Vec<_> = targets.filter(|target| target["kind"] == json!(["bin"])).map(|it| &it["name"]).collect();
    assert_eq!(binaries, ["phasesweep"]);
}
