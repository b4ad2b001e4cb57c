//! The Python client of docs/python.md.

use crate::support::{Lab, Running, assert_mentions, eventually};
use std::process::Command;

#[test]
#[ignore = "needs Python with grpcio and grpcio-reflection"]
fn the_client_runs_a_campaign_and_prints_what_query_prints() {
    let lab = Lab::new();
    let _coordinator = lab.start("coordinator --listen 127.0.0.1:0 --store store");
    let ready = || ["client", "worker"].iter().all(|role| lab.path(&format!("store/{role}.access")).exists());
    eventually("the access files appear", || ready().then_some(()));
    let _worker = lab.start("worker --access store/worker.access --threads 1");
    let problem = "[[problem]]\nfamily = 'dnf'\nk = 2\npos = 8\nneg = 8\nvars = [4, 8]\n";
    lab.write("good.toml", format!("name = 'sweep'\n{problem}instances = 5000\n"));
    lab.write("bad.toml", format!("name = 'sweep'\n{problem}instnaces = 5\n"));
    let client = |arguments: [&str; 3]| {
        let mut python = Command::new("python3");
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/client.py")).args(arguments);
        Running::new(python.current_dir(lab.path("")).env("no_grpc_proxy", "127.0.0.1")).wait()
    };

    let printed = client(["store/client.access", "good.toml", "runs"]).exits(0).stdout;
    assert_eq!(printed.lines().count(), 10_001);
    assert!(printed == lab.ok("query sweep runs --store store --format csv"));
    assert_mentions(&client(["store/client.access", "bad.toml", "cells"]).exits(1).stderr, &["`instances`"]);
}
