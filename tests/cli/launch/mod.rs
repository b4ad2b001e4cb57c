//! `launch` against a Slurm and an sshd that the tests start on loopback, and the files of deploy/.

mod commands;
mod deploy;
mod slurm;
mod ssh;

use crate::support::{Lab, Running, eventually};
use proto::access::Access;
use std::net::TcpListener;

/// A folder whose name means something to a shell. If a shell ever takes it as more than text, `injected` appears.
const STORE: &str = "it's a \"store\" $(touch injected) `touch injected`; *";

fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap().into()
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A coordinator on loopback with a campaign that waits for workers.
struct Waiting<'a> {
    lab: &'a Lab,
    /// The option that names its store.
    store: String,
    secret: String,
    _coordinator: Running,
}

impl<'a> Waiting<'a> {
    fn start(lab: &'a Lab) -> Self {
        let store = format!("--store {}", quoted(STORE));
        let coordinator = lab.start(&format!("coordinator --listen 127.0.0.1:0 {store}"));
        let path = lab.path(STORE).join("worker.access");
        let access = eventually("the access file appears", || Access::read(&path).ok());
        let problem = "[[problem]]\nfamily = 'dnf'\nk = 3\npos = 12\nneg = 20\nvars = [8, 16]\ninstances = 200\n";
        lab.write("sweep.toml", format!("name = 'sweep'\n{problem}"));
        lab.ok(&format!("submit sweep.toml {store}"));
        Self { lab, store, secret: access.secret.reveal().into(), _coordinator: coordinator }
    }

    /// Waits for the campaign, and compares it with a local run.
    fn assert_completes(&self) {
        self.lab.ok(&format!("wait sweep {}", self.store));
        self.lab.ok("run sweep.toml --store local");
        let [launched, local] = [&self.store, "--store local"].map(|store| {
            let runs = self.lab.rows(&format!("query sweep runs {store}"));
            runs.iter().map(|run| (run["status"].clone(), run["cost"].clone())).collect::<Vec<_>>()
        });
        assert!(launched.len() == 400 && launched == local);
        assert!(!self.lab.path("injected").exists());
    }

    fn workers(&self) -> Vec<serde_json::Value> {
        self.lab.rows(&format!("workers {}", self.store))
    }
}
