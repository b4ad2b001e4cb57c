//! Minimizing as a race of worker processes.

use super::{fits, minimize, nine_symmetric, noise, terms_and_bound};
use crate::support::{Lab, eventually};
use rustix::process::Signal;

#[test]
fn workers_share_their_formulas_and_bounds() {
    let (lab, pla) = (Lab::new(), noise(600));
    lab.write("9sym.pla", nine_symmetric());
    lab.write("noise.pla", &pla);
    let _coordinator = lab.start("coordinator --store s --listen 127.0.0.1:0");
    eventually("the coordinator listens", || lab.path("s/worker.access").exists().then_some(()));
    let _workers = [0, 1].map(|_| lab.start("worker --access s/worker.access --threads 1"));
    eventually("both workers are there", || (lab.rows("workers --access s/client.access").len() == 2).then_some(()));

    assert_eq!(terms_and_bound(&minimize(&lab, "9sym.pla --access s/client.access --timeout 1h")), [84, 84]);
    let race = lab.rows("status --store s").remove(0);
    let members = lab.rows(&format!("query {} runs --store s", race["name"]));
    assert_eq!(Vec::from_iter(members.iter().map(|member| &member["solver"])), ["term-bound", "regrow"]);

    let running = lab.start("minimize noise.pla --store s --timeout 1h --format json");
    eventually("a worker has an answer", || running.stderr().contains("so far").then_some(()));
    running.signal(Signal::INT);
    assert!(fits(&running.wait().exits(0).json(), &pla));
}

#[test]
fn a_store_without_workers_is_served_by_the_command_itself() {
    let (lab, pla) = (Lab::new(), noise(600));
    lab.write("noise.pla", &pla);
    for timeout in ["300ms", "0s"] {
        assert!(fits(&minimize(&lab, &format!("noise.pla --store s --threads 1 --timeout {timeout}")), &pla));
    }
}
