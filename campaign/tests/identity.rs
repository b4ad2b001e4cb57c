//! A result depends on its identity alone, and planners want the same runs however a campaign has grown.

use campaign::{Cell, Definition, Outcome, Results, RunKey, content};
use problems::families::FAMILIES;
use problems::params::Params;
use solvers::Status;
use std::sync::Arc;

fn definition(problem: &str, solver: &str) -> Definition {
    format!("problem = {{ family = 'dnf', pos = 8, neg = 8, {problem} }}\nsolver = {{ {solver} }}").parse().unwrap()
}

/// Every run in the order of the views, without its time.
fn runs(definition: Definition) -> Vec<(Cell, String, Outcome)> {
    let (results, mut runs): (Results, _) = (campaign::memory::run(definition, Arc::new(Vec::new())), Vec::new());
    for row in results.rows() {
        let (cell, spec) = (results.definition().cell(row.id), results.definition().variant(row.id).spec.to_string());
        results
            .outcomes(row, |outcome| runs.push((cell.clone(), spec.clone(), Outcome { nanos: 0, ..outcome.clone() })))
            .unwrap();
    }
    runs
}

const RANDOM_ORDER: &str = "name = 'partition', order = 'random'";

#[test]
fn instances_and_streams_are_pinned() {
    let costs: Vec<_> = runs(definition("k = 3, vars = 12, instances = 3", &format!("{RANDOM_ORDER}, runs = 2")))
        .into_iter()
        .map(|(.., outcome)| outcome.cost)
        .collect();
    assert_eq!(costs, [35, 10, 7, 41, 73, 37]);
}

#[test]
fn a_campaign_that_grew_has_the_rows_of_one_that_was_sent_whole() {
    let whole = definition(
        "k = [2, 3], vars = { from = 6, to = 12, step = 2 }, instances = 9",
        &format!("{RANDOM_ORDER}, runs = 3"),
    );
    let first = definition("k = 3, vars = [8, 12], instances = 5", RANDOM_ORDER);
    let grown = first.extended(&whole).unwrap().unwrap();
    assert_eq!(grown.extended(&first), Ok(None));
    assert_eq!(runs(grown), runs(whole));
}

#[test]
fn a_higher_cutoff_extends_the_same_search() {
    let [low, high] =
        [20, 100_000].map(|cutoff| runs(definition("k = 3, vars = 12", &format!("{RANDOM_ORDER}, cutoff = {cutoff}"))));
    assert!(low.iter().any(|(.., outcome)| outcome.status == Status::Unknown));
    assert!(low.iter().any(|(.., outcome)| outcome.status == Status::Soluble));
    assert!(low.iter().zip(&high).all(|((.., low), (.., high))| low.cost == high.cost.min(20)));
}

#[test]
fn screening_keeps_the_first_soluble_instances_and_looks_at_no_more() {
    let plain = runs(definition("k = 2, vars = 14, instances = 200", "name = 'exact'"));
    let soluble: Vec<RunKey> =
        plain.iter().filter(|run| run.2.status == Status::Soluble).map(|run| run.2.key).take(10).collect();
    let screened = runs(definition("k = 2, vars = 14, instances = 10, only = 'soluble'", RANDOM_ORDER));
    let (kept, screening): (Vec<_>, Vec<_>) = screened.into_iter().partition(|(cell, ..)| cell.only_soluble);
    assert_eq!(kept.iter().map(|run| run.2.key).collect::<Vec<_>>(), soluble);
    assert!(screening.len() > 10);
    assert_eq!(screening, plain[..=soluble[9].instance as usize]);

    let hopeless =
        runs(definition("k = 1, vars = 3, instances = 5, only = 'soluble', max_screened = 30", RANDOM_ORDER));
    assert_eq!(hopeless.len(), 30);
}

#[test]
fn a_new_revision_starts_new_rows_and_the_old_ones_want_nothing_more() {
    let mut old = definition("k = 2, vars = 9, instances = 4", "name = 'exact'");
    let new = old.clone();
    old.grids[0].variants[0].revision = "0".into();
    let results = campaign::memory::run(old.extended(&new).unwrap().unwrap(), Arc::new(Vec::new()));
    let grids: Vec<_> = results.rows().iter().map(|row| (row.id.grid(), row.runs_done)).collect();
    assert_eq!(grids, [(1, 4)]);
}

#[test]
fn instances_come_back_from_their_encoding_and_cut_ones_are_refused() {
    let cells =
        [("dnf", "pos=3 neg=4 vars=70"), ("sat", "vars=200 clauses=9"), ("target-dnf", "terms=3 width=2 vars=65")];
    for (name, cell) in cells {
        let family = FAMILIES.iter().find(|family| family.name == name).unwrap();
        let cell = Params::parse(name, family.parameters, cell.split(' ')).unwrap();
        let instance = family.generator(&cell, 0).unwrap().instance(0);
        let bytes = content::encode(&instance);
        assert_eq!(content::decode(&bytes), Ok(instance));
        assert!((0..bytes.len()).all(|length| content::decode(&bytes[..length]).is_err()));
    }
}
