//! The points that rows make.

use crate::plot::Point;
use crate::rows::{Row, Rows};
use campaign::crossing::numeric::wilson;

/// A share of fewer instances is mostly noise.
const FEWEST_INSTANCES: f64 = 60.0;
/// A cell with fewer instances joins even a large neighbour.
const PROBE: f64 = 15.0;
/// The greatest ratio of two values of an axis that are pooled.
const WIDEST_POOL: f64 = 1.3;

/// The value of a column as a point over `x`, with its interval.
pub fn point(row: Row<'_>, x: f64, column: &str) -> Option<Point> {
    Some(Point { x, y: row.number(column)?, interval: row.interval(column), is_bound: row.is_bound(column) })
}

pub fn points(rows: &Rows<'_>, x: &str, y: &str) -> Vec<Point> {
    rows.iter().filter_map(|row| point(row, row.number(x)?, y)).collect()
}

/// Whether some cells were merely probed, as an adaptive search does on its way to the crossing.
pub fn has_probes(cells: &Rows<'_>) -> bool {
    let counts = cells.distinct("instances");
    counts.len() > 2 && counts[0] < PROBE && counts[counts.len() - 1] >= FEWEST_INSTANCES && cells.has("p_soluble")
}

/// The points of one curve, rising along `x`. Probes that are neighbours along the column `along` make one point.
pub fn pooled(curve: &Rows<'_>, along: &str, x: &str, y: &str) -> Vec<Point> {
    let weighed = |row: Row<'_>| {
        Some((row.number(along)?, row.number("instances").unwrap_or(1.0), point(row, row.number(x)?, y)?))
    };
    let mut cells: Vec<_> = curve.iter().filter_map(weighed).collect();
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    if has_probes(curve) {
        cells.dedup_by(|(place, added, next), (start, count, pool)| {
            let are_few = count.max(*added) < FEWEST_INSTANCES || count.min(*added) < PROBE;
            let joins = are_few && *place <= *start * WIDEST_POOL;
            if joins {
                *count += *added;
                let mean = |old: f64, new: f64| old + (new - old) * *added / *count;
                let height = mean(pool.y, next.y);
                let interval = (y == "p_soluble").then(|| wilson(height * *count, *count));
                *pool =
                    Point { x: mean(pool.x, next.x), y: height, interval, is_bound: pool.is_bound || next.is_bound };
            }
            joins
        });
    }
    cells.into_iter().map(|(.., point)| point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use analysis::Table;

    #[test]
    fn only_neighbouring_probes_are_pooled() {
        let mut table = Table::new(["vars", "instances", "p_soluble"]);
        let cells = [(4, 12, 0.0), (20, 3, 0.0), (24, 9, 1.0), (30, 900, 0.5), (31, 90, 1.0)];
        table.rows = cells.map(|(vars, count, p)| vec![vars.into(), count.into(), p.into()]).into();
        let points = pooled(&Rows::of(&table), "vars", "vars", "p_soluble");
        let places: Vec<_> = points.iter().map(|point| (point.x, point.y)).collect();
        assert_eq!(places, [(4.0, 0.0), (23.0, 0.75), (30.0, 0.5), (31.0, 1.0)]);
        assert_eq!(points[1].interval, Some(wilson(9.0, 12.0)));
    }
}
