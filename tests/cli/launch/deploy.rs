use super::free_port;
use crate::support::{Lab, Running, assert_mentions};
use std::process::Command;

const DEPLOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy");

/// The engines' validators know nothing of our options.
#[test]
fn the_deployed_commands_use_options_that_exist() {
    let lab = Lab::new();
    for (file, commands) in [
        ("kubernetes/coordinator.yaml", &["coordinator"][..]),
        ("kubernetes/workers.yaml", &["worker"]),
        ("systemd/phasesweep-coordinator.service", &["coordinator"]),
        ("systemd/phasesweep-worker.service", &["worker"]),
        ("compose.yaml", &["coordinator", "worker"]),
    ] {
        let help: String = commands.iter().map(|command| lab.ok(&format!("{command} --help"))).collect();
        let text = std::fs::read_to_string(format!("{DEPLOY}/{file}")).unwrap();
        let words = text.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split([' ', ',', '=']));
        let options: Vec<_> = words.filter(|word| word.starts_with("--") && *word != "---").collect();
        assert!(!options.is_empty(), "{file}");
        options.iter().for_each(|option| assert_mentions(&help, &[&format!(" {option} <")]));
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver, kubectl, docker-compose and systemd-analyze"]
fn every_engine_accepts_its_files() {
    let mut validate = Command::new(format!("{DEPLOY}/validate"));
    let report = Running::new(validate.env("API_SERVER_PORT", free_port().to_string())).wait().exits(0).stdout;
    assert_mentions(&report, &["kubernetes: valid", "compose: valid", "systemd: valid"]);
}
