//! Views: the tables that can be asked of a campaign. To add one, write its file and list it in [`VIEWS`].

mod cells;
mod compare;
mod critical;
mod curves;
mod filter;
mod keys;
mod law;
mod pick;
mod restarts;
mod rtd;
mod runs;
mod samples;
mod scaling;
mod scope;
mod summary;
mod tail;

use crate::{Sink, disagreements};
use campaign::{Results, Unreadable};
use filter::Out;
pub use filter::{Filters, RowTest};
pub use pick::pick_run;
use problems::Value;
use problems::text::{grouped, unknown};
use scope::Scope;
use std::io;

/// Every view.
pub const VIEWS: &[View] = &[
    runs::VIEW,
    cells::VIEW,
    critical::VIEW,
    law::VIEW,
    law::RESIDUALS,
    scaling::VIEW,
    scaling::COLLAPSE,
    rtd::VIEW,
    tail::VIEW,
    tail::HILL,
    restarts::VIEW,
    restarts::CUTOFFS,
    compare::VIEW,
    compare::CACTUS,
];

/// The declaration of a view.
pub struct View {
    /// Its name in `query`.
    pub name: &'static str,
    /// One line for users.
    pub help: &'static str,
    /// The option that it takes beside filters: `along` or `by`.
    pub option: Option<&'static str>,
    write: fn(&Scope, &mut Out) -> Result<(), QueryError>,
}

impl View {
    /// The view of that name. No name stands for `cells`.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let name = if name.is_empty() { cells::VIEW.name } else { name };
        let found = VIEWS.iter().find(|view| view.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| unknown("view", name, VIEWS.iter().map(|view| view.name)))
    }
}

/// What is asked of a campaign.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// The name of a view.
    pub view: String,
    /// Conditions such as `k=3` or `neg>=20`. Those on a row's keys also choose what a view is computed from.
    pub filters: Vec<String>,
    /// The parameter along which curves run.
    pub along: Option<String>,
    /// Whether a distribution is that of one `instance` or of a whole `cell`.
    pub by: Option<String>,
    /// Whether the rows of a solver's older revisions are shown too.
    pub all_revisions: bool,
}

impl Request {
    /// The whole of a view.
    pub fn of(view: &str) -> Self {
        Self { view: view.into(), ..Self::default() }
    }
}

/// Why a view was not written, or not to its end.
#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    /// The request is wrong. Nothing was written.
    #[error("{0}")]
    Invalid(String),
    /// The outcomes cannot be read.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    /// The sink failed.
    #[error(transparent)]
    Sink(#[from] io::Error),
}

impl From<String> for QueryError {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

/// Writes a view of `results` to `sink`.
pub fn query(results: &Results, request: &Request, sink: &mut dyn Sink) -> Result<(), QueryError> {
    let view = View::named(&request.view)?;
    for (option, given) in [("along", &request.along), ("by", &request.by)] {
        if given.is_some() && view.option != Some(option) {
            let takers: Vec<_> =
                VIEWS.iter().filter(|view| view.option == Some(option)).map(|view| view.name).collect();
            return Err(format!("`{}` takes no `--{option}`; these views do: {}", view.name, takers.join(", ")).into());
        }
    }
    let mut filters = Filters::parse(&request.filters)?;
    let scope = Scope::new(results, request, &mut filters)?;
    let mut out = Out::new(sink, filters, scope.keys.names());
    (view.write)(&scope, &mut out)?;
    if out.is_empty() && !request.filters.is_empty() {
        out.note("no row meets the conditions");
    }
    if view.name != runs::VIEW.name && scope.rows.iter().any(|row| row.first_missing.is_some()) {
        out.note("the campaign is not finished; each row counts only the runs before its first missing one");
    }
    let conflicts = disagreements(results)?;
    if let Some(first) = conflicts.first() {
        let (count, first) = (grouped(conflicts.len() as u64), first.describe(results.definition()));
        out.note(format!("SOLVERS DISAGREE on {count} instance(s), so one of them is wrong. The first: {first}"));
    }
    Ok(())
}

/// A column of a view whose rows are made from `T`s.
type Column<T> = (&'static str, fn(&T) -> Value);

/// The names of some keys, and then those of `columns`.
fn header<T>(keys: &[String], columns: &[Column<T>]) -> Vec<String> {
    keys.iter().cloned().chain(columns.iter().map(|(name, _)| name.to_string())).collect()
}

/// The values of some keys, and then those of `columns` for `item`.
fn line<T>(keys: &[Value], columns: &[Column<T>], item: &T) -> Vec<Value> {
    keys.iter().cloned().chain(columns.iter().map(|(_, value)| value(item))).collect()
}
