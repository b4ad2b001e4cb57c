//! Which runs a race is made of.

use crate::Spec;
use crate::exact::MOST_PARTS;
use problems::rng::mix;
use problems::{Kind, Problem};
use serde::{Deserialize, Serialize};

/// The parts of `exact` for each member that searches them. With more, each repeats the top of the search too often;
/// with fewer, members are idle while the last ones end.
const PARTS_PER_MEMBER: usize = 16;

/// The steps of the undivided `exact` that goes before its parts, and spares an easy instance from being split.
const UNDIVIDED_STEPS: u64 = 4_000_000;

/// The runs of a race. Threads take them in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The runs.
    pub entries: Vec<Entry>,
    /// How many must run at a time, also on fewer threads: some never end, and must not hold up the others.
    pub at_once: usize,
}

/// One run of a race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Its solver.
    pub spec: Spec,
    /// The seed to give to [`Runner::run`](crate::Runner::run).
    pub seed: u64,
    /// Its most steps.
    pub cutoff: Option<u64>,
    /// Whether it is one of the parts that together prove the instance insoluble.
    pub is_part: bool,
}

impl Plan {
    /// Says why this race cannot be run on `problem`, or might never end.
    pub fn check(&self, problem: Problem, has_timeout: bool) -> Result<(), String> {
        self.entries.iter().try_for_each(|entry| entry.spec.admits(problem.instance.kind(), problem.k.is_some()))?;
        if has_timeout || self.entries.iter().any(|entry| entry.spec.is_complete()) {
            return Ok(());
        }
        let complete = Spec::default_for(problem.instance.kind());
        Err(format!(
            "no member of this race is complete, so it may never end; give a `--timeout`, or add `--solver {complete}`"
        ))
    }
}

/// The race of `members` members, or of one for each spec if that is more. No specs stand for the default portfolio.
///
/// The specs take the places in turn. A randomized solver has a new seed in each; `exact` splits its search over its
/// places; any other solver would only repeat itself, and takes one.
pub fn plan(problem: Problem, specs: &[Spec], members: usize, seed: u64) -> Plan {
    let specs = if specs.is_empty() { default_portfolio(problem.instance.kind(), members) } else { specs.to_vec() };
    let exact = Spec::default_for(Kind::Examples);
    let repeats = specs.iter().filter(|spec| spec.solver().randomized || **spec == exact).map(shuffled).cycle();
    let places: Vec<_> = specs.iter().cloned().chain(repeats).take(members.max(specs.len())).collect();
    let (at_once, searchers) = (places.len(), places.iter().filter(|spec| **spec == exact).count());
    let others = places.into_iter().filter(|spec| searchers == 1 || *spec != exact);
    let entry = |spec| Entry { spec, seed: 0, cutoff: None, is_part: false };
    let mut entries: Vec<_> = others.map(entry).collect();
    if searchers > 1 {
        let parts = (searchers * PARTS_PER_MEMBER).min(MOST_PARTS);
        let part = |part| format!("exact:part={part},parts={parts}").parse().expect("the part exists");
        entries.push(Entry { cutoff: Some(UNDIVIDED_STEPS), ..entry(exact) });
        entries.extend((0..parts).map(|index| Entry { is_part: true, ..entry(part(index)) }));
    }
    for (entry, index) in entries.iter_mut().zip(0..) {
        entry.seed = mix(seed, index);
    }
    Plan { entries, at_once }
}

/// A spec for each of `members`.
fn default_portfolio(kind: Kind, members: usize) -> Vec<Spec> {
    let name = |place: usize| match (kind, place) {
        // `exact` is a portfolio in itself, and only its parts speed up a proof.
        (Kind::Examples, 3) => "cdcl",
        (Kind::Examples, 7) => "formula-walksat-cached",
        (Kind::Examples, _) => "exact",
        (Kind::Cnf, _) => ["cdcl", "probsat", "cdcl", "walksat"][place % 4],
        (Kind::Target, _) => "bshouty",
    };
    (0..members.max(1)).map(|place| name(place).parse().expect("the default solvers exist")).collect()
}

/// `spec` with an order that depends on its seed.
fn shuffled(spec: &Spec) -> Spec {
    let mut params = spec.params().clone();
    if params.is("order", "given") {
        params.set("order", "random");
    }
    Spec::new(spec.solver(), params).expect("any order is allowed")
}
