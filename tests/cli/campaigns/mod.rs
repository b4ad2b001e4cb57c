//! Campaigns on one machine, and what the tests of clusters share with those.

mod reading;
mod running;
mod store;

use crate::support::{Lab, assert_mentions, eventually};
use serde_json::Value;

/// A campaign with screening, an adaptive search and a randomized solver; its grid grows with `size`.
pub fn mixed(name: &str, size: u32) -> String {
    let instances = 200 * size;
    format!(
        "name = '{name}'
         seed = 7
         problem = [
           {{ family = 'dnf', k = 3, pos = 14, neg = 14, vars = [10, 14, 18, 22], instances = {instances}, label = 'grid' }},
           {{ family = 'dnf', k = 3, pos = 12, neg = 12, vars = 13, instances = 20, only = 'soluble', label = 'grid' }},
           {{ family = 'dnf', k = 2, pos = 8, neg = 20, vars = 'critical', precision = 0.03 }},
         ]
         solver = [
           {{ name = 'exact' }},
           {{ name = 'partition', order = 'random', runs = 2, cutoff = 1000, problems = 'grid' }},
         ]"
    )
}

/// A campaign of runs that take a few microseconds.
pub fn quick(name: &str, instances: u64) -> String {
    format!(
        "name = '{name}'\nproblem = {{ family = 'dnf', k = 3, pos = 10, neg = 10, vars = 10, instances = {instances} }}"
    )
}

/// A campaign of runs that do not end.
pub fn endless(name: &str, instances: u64) -> String {
    let problem = format!("family = 'dnf', k = 9, pos = 200, neg = 200, vars = 150, instances = {instances}");
    format!("name = '{name}'\nproblem = {{ {problem} }}\nsolver = {{ name = 'partition' }}")
}

impl Lab {
    /// The `runs` view without `seconds`. `campaign` is a name, and perhaps where to find it.
    pub fn runs(&self, campaign: &str) -> Vec<String> {
        let text = self.ok(&format!("query {campaign} runs --format csv"));
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        let seconds = rows[0].iter().position(|column| column == "seconds").unwrap();
        let kept = |row: &csv::StringRecord| {
            row.iter()
                .enumerate()
                .filter(|(place, _)| *place != seconds)
                .map(|(_, text)| text)
                .collect::<Vec<_>>()
                .join(",")
        };
        rows.iter().map(kept).collect()
    }

    /// The runs that `file` gives when nothing disturbs it.
    pub fn undisturbed(&self, file: &str, name: &str) -> Vec<String> {
        self.ok(&format!("run {file} --store undisturbed"));
        self.runs(&format!("{name} --store undisturbed"))
    }

    /// Writes `c.toml` and `programs.toml`: nine runs, of which one kills the process that starts it.
    pub fn write_deadly_campaign(&self) {
        self.write("programs.toml", "[deadly]\ncommand = 'sh deadly.sh {file}'");
        // The script's parent is the supervisor, whose parent is the worker.
        let kill = "kill -9 $(cut -d' ' -f4 /proc/$PPID/stat)";
        self.write("deadly.sh", format!("grep -q '^p cnf 1 4' \"$1\" && {kill}; echo 's UNSATISFIABLE'; exit 20"));
        (1..=9)
            .for_each(|n| self.write(&format!("{n}.cnf"), format!("p cnf 1 {}\n-1 0\n{}", n + 1, "1 0\n".repeat(n))));
        self.write(
            "c.toml",
            "problem = { family = 'files', paths = '*.cnf' }\nsolver = { name = 'external:program=deadly' }",
        );
    }

    #[track_caller]
    pub fn assert_only_the_deadly_run_failed(&self) {
        let failed = self.rows("query c runs --where status!=insoluble");
        assert_eq!((failed.len(), &failed[0]["file"]), (1, &"3.cnf".into()));
        assert_mentions(failed[0]["reason"].as_str().unwrap(), &["crashed its process 3 times"]);
    }

    /// The status of a campaign, as soon as it has one that `is_awaited`.
    #[track_caller]
    pub fn status_when(&self, campaign: &str, is_awaited: impl Fn(&Value) -> bool) -> Value {
        eventually("the campaign has the awaited status", || {
            let ended = self.run(&format!("status {campaign} --format json"));
            (ended.code == Some(0)).then(|| ended.json()[0].clone()).filter(&is_awaited)
        })
    }

    pub fn status(&self, campaign: &str) -> Value {
        self.rows(&format!("status {campaign}")).remove(0)
    }
}

pub fn runs_done(status: &Value) -> u64 {
    status["runs_done"].as_u64().unwrap()
}

/// Compares without printing thousands of rows.
#[track_caller]
pub fn assert_same_runs(found: &[String], expected: &[String]) {
    assert_eq!(found.iter().zip(expected).find(|(found, expected)| found != expected), None);
    assert_eq!(found.len(), expected.len());
    assert!(expected.len() > 1);
}
