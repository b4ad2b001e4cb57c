//! Reports and the dashboard.

mod browser;
mod dashboard;
mod rendering;
mod report;

use crate::support::Lab;

/// A name that must stay text wherever it is shown. It also serves as a file's name.
const MARKUP: &str = r#"=1+1 <img src=x onerror=alert(1)> "q" 'a' &amp;"#;

/// A small campaign of each shape, with the titles of the figures that it calls for.
const SHAPES: [(&str, &str, &[&str]); 7] = [
    (
        "law",
        "problem = [{ family = 'dnf', k = 2, pos = [5, 6, 7], neg = [6, 12, 24], vars = 'critical', precision = 0.05 }]",
        &[
            "Solubility and cost against variables",
            "Spread and time against variables",
            "The crossing against positive examples",
            "The width of the transition against positive examples",
            "The law",
            "Residuals of the law",
            "The collapse",
            "The collapse with an exponent",
        ],
    ),
    (
        "map",
        "[[problem]]\nfamily = 'dnf'\nk = 2\npos = 5\nneg = { from = 2, to = 16, step = 2 }\nvars = { from = 2, to = 20 }\ninstances = 40",
        &["Solubility over variables and negative examples", "Cost over variables and negative examples"],
    ),
    (
        "noise",
        "problem = [{ family = 'sat', vars = 20, ratio = 4, instances = 12 }]\n\
         solver = [{ name = ['walksat', 'novelty'], noise = [0.1, 0.3, 0.5, 0.7], runs = 4, cutoff = 60 }]",
        &["Success and cost against noise", "Cactus plot"],
    ),
    (
        "tails",
        "problem = [{ family = 'dnf', k = 3, pos = 12, neg = 12, vars = [30, 40], only = 'soluble', instances = 1 }]\n\
         solver = [{ name = 'partition', order = 'random', runs = 400, cutoff = 2000 }]",
        &["Survival", "Hill plot", "Cost against cutoff", "Speed-up of a race", "Cost by cell"],
    ),
    (
        "learning",
        "problem = [{ family = 'target-dnf', terms = [2, 4], width = 3, vars = [6, 8, 10], instances = 4 }]\n\
         solver = [{ name = 'bshouty' }]",
        &["Queries and width against variables"],
    ),
    (
        "positions",
        "problem = [{ family = 'dnf', k = 3, pos = 9, neg = 9, vars = 12, only = 'soluble', instances = 4 }]\n\
         solver = [{ name = 'solution-positions' }]",
        &["Where the solutions lie"],
    ),
    ("lone", "problem = [{ family = 'dnf', k = 2, pos = 4, neg = 4, vars = 4, instances = 1 }]", &[]),
];

/// The text of a campaign file.
fn campaign(name: &str, body: &str) -> String {
    format!("name = {}\nseed = 11\n{body}\n", serde_json::json!(name))
}

/// Runs a campaign, and returns what `run` printed.
fn run(lab: &Lab, name: &str, body: &str) -> String {
    lab.write("campaign.toml", campaign(name, body));
    lab.ok("run campaign.toml")
}

/// Runs a campaign named [`MARKUP`] on a file of that name and another.
fn run_markup(lab: &Lab) {
    lab.write(&format!("{MARKUP}.cnf"), "p cnf 1 1\n1 0\n");
    lab.write("plain.cnf", "p cnf 1 2\n1 0\n-1 0\n");
    run(lab, MARKUP, "# </pre><script>alert(1)</script>\nproblem = [{ family = 'files', paths = ['*.cnf'] }]");
}

/// Runs a race named `duel` on an insoluble instance, which takes every part of the proof.
fn run_race(lab: &Lab) {
    lab.write("hard.pla", lab.ok("generate dnf pos=24 neg=24 vars=16"));
    lab.run("race hard.pla -k 4 --name duel --members 3 --store phasesweep-store").exits(20);
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap().into()
}
