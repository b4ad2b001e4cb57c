//! A solver with the values of its parameters.

use crate::{Solver, restarts};
use problems::Kind;
use problems::params::Params;
use problems::rng::{mix, mix_text};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A `SPEC` such as `partition:order=random,restarts=luby`. It prints in its shortest form.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Spec {
    solver: &'static Solver,
    params: Params,
    identity: u64,
}

impl Spec {
    /// `solver` with values for [`Solver::all_parameters`].
    pub fn new(solver: &'static Solver, mut params: Params) -> Result<Self, String> {
        if solver.randomized {
            restarts::normalize(&mut params);
        }
        (solver.normalize)(&mut params)?;
        let identity = mix_text(mix_text(0, solver.name), &params.canonical(|_, _| true));
        Ok(Self { solver, params, identity })
    }

    /// The solver that is used when none is named.
    pub fn default_for(kind: Kind) -> Self {
        let name = match kind {
            Kind::Examples => "exact",
            Kind::Cnf => "cdcl",
            Kind::Target => "bshouty",
        };
        name.parse().expect("the default solvers exist")
    }

    /// The solver.
    pub fn solver(&self) -> &'static Solver {
        self.solver
    }

    /// Its parameters, with the defaults filled in.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// Whether it decides every instance, given time.
    pub fn is_complete(&self) -> bool {
        (self.solver.complete)(&self.params) && !self.params.is("restarts", "fixed")
    }

    /// Says why it cannot run on such a problem, if it cannot.
    pub fn admits(&self, kind: Kind, has_k: bool) -> Result<(), String> {
        let name = self.solver.name;
        if !self.solver.takes.contains(&kind) {
            return Err(format!("`{name}` does not take {kind}; `{}` does", Self::default_for(kind)));
        }
        if kind == Kind::Examples && self.solver.needs_k && !has_k {
            return Err(format!("`{name}` needs `k`, the most terms allowed"));
        }
        Ok(())
    }

    /// The seed of a campaign's run number `run` on the instance with this identity.
    #[inline]
    pub fn seed(&self, instance_identity: u64, run: u32) -> u64 {
        mix(mix(instance_identity, self.identity), run.into())
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity && self.solver.name == other.solver.name && self.params == other.params
    }
}

impl Eq for Spec {}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, assignments) = text.split_once(':').unwrap_or((text, ""));
        let solver = Solver::named(name)?;
        let assignments = assignments.split(',').filter(|assignment| !assignment.trim().is_empty());
        Self::new(solver, Params::parse(solver.name, &solver.all_parameters(), assignments)?)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let declared = self.solver.all_parameters();
        let changed = self.params.canonical(|name, value| {
            declared.iter().any(|parameter| parameter.name == name && parameter.default() != *value)
        });
        write!(out, "{}{}{changed}", self.solver.name, if changed.is_empty() { "" } else { ":" })
    }
}

impl TryFrom<String> for Spec {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Spec> for String {
    fn from(spec: Spec) -> Self {
        spec.to_string()
    }
}
