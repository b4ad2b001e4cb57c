//! The rows of a campaign that a view is computed from.

use super::filter::Filters;
use super::keys::{Keys, ONLY, REVISION, SOLVER};
use super::{QueryError, Request};
use campaign::{Definition, Results, Row, Unreadable, Variant};
use problems::params::split_assignment;
use rayon::prelude::*;
use solvers::Spec;

pub struct Scope<'a> {
    pub results: &'a Results,
    pub request: &'a Request,
    pub keys: Keys<'a>,
    /// In the order of a view's rows.
    pub rows: Vec<&'a Row>,
}

impl<'a> Scope<'a> {
    /// Chooses the rows by those of the `filters` that are on keys, and leaves the others.
    pub fn new(results: &'a Results, request: &'a Request, filters: &mut Filters) -> Result<Self, String> {
        let (definition, keys) = (results.definition(), Keys::new(results.definition()));
        for condition in filters.0.iter_mut().filter(|condition| condition.key == SOLVER) {
            condition.texts = specs_meant(definition, &condition.texts[0])?;
        }
        let (with_old, with_screening) = (request.all_revisions || filters.mention(REVISION), filters.mention(ONLY));
        let is_shown: Vec<Vec<bool>> = (definition.grids.iter())
            .map(|grid| grid.variants.iter().map(|variant| with_old || definition.is_newest(variant)).collect())
            .collect();
        let test = filters.take(keys.names());
        let is_chosen = |row: &&Row| {
            is_shown[row.id.grid()][definition.locate(row.id).2]
                && (with_screening || !keys.only_screens(row.id))
                && (test.is_empty() || {
                    let values = keys.values(row.id);
                    test.passes(|place| &values[place])
                })
        };
        let rows = results.rows().par_iter().filter(is_chosen).collect();
        Ok(Self { results, request, keys, rows })
    }

    pub fn definition(&self) -> &'a Definition {
        self.results.definition()
    }

    pub fn variant(&self, row: &Row) -> &'a Variant {
        self.definition().variant(row.id)
    }

    /// The measures that the campaign's solvers declare.
    pub fn measures(&self) -> Vec<&'a str> {
        let variants = self.definition().grids.iter().flat_map(|grid| &grid.variants);
        let mut names: Vec<&str> = variants.flat_map(|variant| &variant.measures).map(String::as_str).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The campaign's specs that `typed` stands for: itself if it is among them, else all of that solver with the
/// parameters that it spells out.
fn specs_meant(definition: &Definition, typed: &str) -> Result<Vec<String>, String> {
    let wanted: Spec = typed.parse()?;
    let specs = || definition.grids.iter().flat_map(|grid| &grid.variants).map(|variant| &variant.spec);
    if specs().any(|spec| *spec == wanted) {
        return Ok(vec![wanted.to_string()]);
    }
    let assignments = typed.split_once(':').into_iter().flat_map(|(_, rest)| rest.split(','));
    let spelled: Vec<_> = assignments.flat_map(split_assignment).map(|(key, _)| key.trim().to_lowercase()).collect();
    let is_meant = |spec: &&Spec| {
        spec.solver().name == wanted.solver().name
            && spelled.iter().all(|key| spec.params().get(key) == wanted.params().get(key))
    };
    Ok(specs().filter(is_meant).map(Spec::to_string).collect())
}

/// Computes on every core and consumes in order, holding the results of only `batch` items at a time.
pub fn in_order<I: Sync, T: Send>(
    items: &[I],
    batch: usize,
    compute: impl Fn(&I) -> Result<T, Unreadable> + Sync,
    mut consume: impl FnMut(&I, T) -> Result<(), QueryError>,
) -> Result<(), QueryError> {
    for items in items.chunks(batch) {
        let computed: Vec<_> = items.par_iter().map(&compute).collect();
        items.iter().zip(computed).try_for_each(|(item, computed)| consume(item, computed?))?;
    }
    Ok(())
}

/// Groups items by a key. The groups come in the order of their first items.
pub fn group_by<K: std::hash::Hash + Eq, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups = rustc_hash::FxHashMap::default();
    for (key, item) in items {
        let number = groups.len();
        groups.entry(key).or_insert((number, Vec::new())).1.push(item);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_unstable_by_key(|(_, (number, _))| *number);
    groups.into_iter().map(|(key, (_, items))| (key, items)).collect()
}
