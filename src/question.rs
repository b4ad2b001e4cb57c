//! What `solve` and `race` are asked: a file and, for examples, the most terms.

use crate::input::Input;
use problems::formats::Loaded;
use problems::text::parse_count;
use problems::{Kind, Problem};
use solvers::Spec;

#[derive(clap::Args)]
pub struct Question {
    #[command(flatten)]
    pub input: Input,
    /// The most terms allowed; for a graph, the most colors
    #[arg(short, value_parser = parse_count)]
    k: Option<u64>,
}

impl Question {
    /// The problem that the `loaded` file poses, if it is one for `spec`.
    pub fn problem<'a>(&self, loaded: &'a Loaded, spec: &Spec) -> anyhow::Result<Problem<'a>> {
        self.admit(loaded.instance.kind(), spec).map_err(|why| self.refusal(why))?;
        Ok(Problem { instance: &loaded.instance, k: self.k.map(|k| k as usize) })
    }

    fn admit(&self, kind: Kind, spec: &Spec) -> Result<(), String> {
        spec.admits(kind, true)?;
        if kind == Kind::Cnf && self.k.is_some() {
            return Err("a CNF formula has no terms to limit; leave out `-k`".into());
        }
        spec.admits(kind, self.k.is_some()).map_err(|why| format!("{why}; give `-k K`, or let `minimize` find it"))
    }

    /// An error that names the file.
    pub fn refusal(&self, why: String) -> anyhow::Error {
        anyhow::anyhow!("{}: {why}", self.input.file.display())
    }
}
