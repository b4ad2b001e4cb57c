//! Chooses a part of a grid that is too large to draw, so that a report's time and memory stay bounded.

use crate::sweep::spread;
use campaign::{Definition, Mode};
use problems::Value;
use std::collections::{BTreeMap, BTreeSet};

const MOST_ROWS: f64 = 40_000.0;
/// No figure shows more values of one axis.
const MOST_VALUES: usize = 400;

/// The conditions that keep evenly spread values of the longest axes; none for a grid of an ordinary size.
pub fn filters(definition: &Definition) -> Vec<String> {
    let grids = || definition.grids.iter().filter(|grid| !matches!(grid.mode, Mode::Critical { .. }));
    let mut rows: f64 = grids().map(|grid| grid.cell_count() as f64 * grid.variants.len() as f64).sum();
    if rows <= MOST_ROWS {
        return Vec::new();
    }
    let mut axes: BTreeMap<&str, BTreeSet<Value>> = BTreeMap::new();
    for grid in grids() {
        for (parameter, axis) in grid.cells.origin.parameters().iter().zip(&grid.cells.axes) {
            axes.entry(parameter.name).or_default().extend((0..axis.count()).map(|place| axis.value(place)));
        }
    }
    let mut kept: BTreeMap<&str, usize> = axes.iter().map(|(&name, values)| (name, values.len())).collect();
    while let Some(count) =
        kept.values_mut().max().filter(|count| **count > 2 && (rows > MOST_ROWS || **count > MOST_VALUES))
    {
        let fewer = *count * 9 / 10;
        rows *= fewer as f64 / *count as f64;
        *count = fewer;
    }
    let thinned = axes.into_iter().filter(|(name, values)| kept[name] < values.len());
    let conditions = |(name, values): (&str, BTreeSet<Value>)| {
        // An empty value keeps the rows of families that have no such parameter.
        let values = spread(Vec::from_iter(values), kept[name]).into_iter().chain([Value::Null]);
        values.map(|value| format!("{name}={value}")).collect::<Vec<_>>()
    };
    thinned.flat_map(conditions).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(neg: u32, vars: u32) -> [usize; 2] {
        let text = format!(
            "name = 'grid'\n[[problem]]\nfamily = 'dnf'\nk = 2\npos = 5\ninstances = 1\n\
             neg = {{ from = 1, to = {neg} }}\nvars = {{ from = 1, to = {vars} }}"
        );
        let filters = filters(&campaign::file::parse("grid.toml", &text, &mut |_, _| Ok(Vec::new())).unwrap());
        ["neg=", "vars="].map(|key| filters.iter().filter(|filter| filter.starts_with(key) && *filter != key).count())
    }

    #[test]
    fn only_the_long_axes_of_a_large_grid_are_thinned() {
        assert_eq!(kept(128, 128), [0, 0]);
        let [neg, vars] = kept(1000, 1000);
        assert!((30_000..=40_000).contains(&(neg * vars)), "{neg} by {vars}");
        assert!(matches!(kept(10, 10_000), [0, 300..=400]));
    }
}
