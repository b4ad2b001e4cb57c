//! The campaigns of the simulation, and made-up outcomes that depend on a run's identity alone.

use campaign::{Definition, Outcome, Results, RowId, RunKey};
use problems::rng::{Rng, mix};
use solvers::Status;

pub fn outcome(definition: &Definition, row: RowId, key: RunKey) -> Outcome {
    let vars = definition.cell(row).params.count("vars") as u64;
    let mut instance = Rng::new(mix(vars, key.instance.into()));
    let status = match instance.below(100) as u64 {
        0 => Status::Failed,
        draw if draw < 5 * vars => Status::Soluble,
        _ => Status::Insoluble,
    };
    let cost = mix(instance.bits(), key.run.into()) % 1000;
    // Heavy-tailed, from 2 ms to 2 s.
    Outcome { nanos: 2_000_000_000 / (1 + cost), ..Outcome::new(key, status, cost) }
}

pub fn definition(name: &str, problem: &str, runs: u32) -> Definition {
    let problem = format!("family = 'dnf', k = 2, pos = 5, neg = 5, {problem}");
    format!("name = '{name}'\nproblem = {{ {problem} }}\nsolver = {{ name = 'partition', runs = {runs} }}")
        .parse()
        .unwrap()
}

pub fn all_outcomes(results: &Results) -> Vec<(RowId, Outcome)> {
    let mut all = Vec::new();
    for row in results.rows() {
        results.outcomes(row, |outcome| all.push((row.id, outcome.clone()))).unwrap();
    }
    all
}

/// What is submitted, in this order, and what each campaign must hold in the end.
pub struct Scenario {
    /// A campaign's id with its definition, which extends any earlier one of that id.
    pub submissions: Vec<(u64, Definition)>,
    pub expected: Vec<(u64, Vec<(RowId, Outcome)>)>,
}

impl Scenario {
    fn new(campaigns: &[&[(&str, u32)]]) -> Self {
        let mut scenario = Self { submissions: Vec::new(), expected: Vec::new() };
        for (id, files) in (0..).zip(campaigns) {
            let mut whole: Option<Definition> = None;
            for (problem, runs) in *files {
                let sent = definition(&format!("campaign {id}"), problem, *runs);
                let union = whole.take().map_or(sent.clone(), |earlier| earlier.extended(&sent).unwrap().unwrap());
                scenario.submissions.push((id, whole.insert(union).clone()));
            }
            let whole = whole.unwrap();
            let undisturbed = campaign::memory::play(whole.clone(), |row, key| Some(outcome(&whole, row, key)));
            scenario.expected.push((id, all_outcomes(&undisturbed)));
        }
        scenario
    }

    pub fn small() -> Vec<Self> {
        let grid = ("vars = [4, 8, 12], instances = 20", 1);
        vec![
            Self::new(&[&[grid]]),
            Self::new(&[&[grid, ("vars = [8, 16], instances = 24", 2)], &[("vars = 9, instances = 1", 40)]]),
            Self::new(&[&[("vars = [3, 9], instances = 8, only = 'soluble'", 2), grid]]),
            Self::new(&[&[("vars = 'critical', max_instances = 120", 1)], &[("vars = 9, instances = 1", 1)]]),
            Self::new(&[&[("vars = 9, instances = 1", 1)]]),
        ]
    }

    pub fn large() -> Self {
        Self::new(&[&[("vars = { from = 1, to = 40 }, instances = 600", 1)]])
    }
}
