//! Heat maps, for a grid with two long axes.

use super::titled;
use crate::Section;
use crate::plot::{HeatMap, Ramp};
use crate::rows::Rows;
use crate::sweep::{Sweep, spread};
use crate::words::axis_name;

/// With fewer values of a second parameter, a curve for each is easier to read.
const FEWEST_VALUES: usize = 7;
/// A map has about as many points on a screen.
const MOST_VALUES: usize = 160;
const MOST_MAPS: usize = 4;
/// The contour takes in one more neighbour on each side for so many values of an axis.
const VALUES_PER_NEIGHBOUR: usize = 40;

/// The longest other axis of a sweep, if the two make a grid that is mostly filled.
pub fn second_axis<'a>(sweep: &Sweep<'a>) -> Option<&'a str> {
    let count = |axis: &str| sweep.rows.distinct(axis).len();
    let axis = sweep.rows.varying(&[sweep.axis]).into_iter().max_by_key(|axis| count(axis))?;
    let maps = sweep.rows.groups(&sweep.rows.varying(&[sweep.axis, axis])).len();
    let is_filled = 2 * sweep.rows.len() >= count(sweep.axis) * count(axis) * maps;
    (count(axis).min(count(sweep.axis)) >= FEWEST_VALUES && is_filled).then_some(axis)
}

pub fn draw(section: &mut Section, sweep: &Sweep<'_>, second: &str) {
    let keys = sweep.rows.varying(&[sweep.axis, second]);
    let all = sweep.rows.groups(&keys);
    section.figures_left_out += 2 * all.len().saturating_sub(MOST_MAPS);
    for rows in spread(all, MOST_MAPS) {
        let axes = [sweep.axis, second];
        let [xs, ys] = axes.map(|axis| spread(rows.distinct(axis), MOST_VALUES));
        let share = rows.share_column();
        let shares = layer(&rows, axes, [&xs, &ys], share);
        let costs = layer(&rows, axes, [&xs, &ys], "cost_mean");
        let smooth = smoothed(&shares);
        let subject = if share == "p_soluble" { "Solubility" } else { "Success" };
        for (subject, column, ramp, values) in
            [(subject, share, Ramp::Share, &shares), ("Cost", "cost_mean", Ramp::Amount, &costs)]
        {
            let mut caption = format!("The black line is where {} is 0.5.", axis_name(share));
            if xs.len().max(ys.len()) >= VALUES_PER_NEIGHBOUR {
                caption += " It follows the mean of neighbouring cells.";
            }
            if values.iter().flatten().any(Option::is_none) {
                caption += " Gray cells have no value.";
            }
            if ramp == Ramp::Amount && rows.iter().any(|row| row.is_bound(column)) {
                caption += " Where a limit cut runs short, the cost is a lower bound.";
            }
            if xs.len().max(ys.len()) == MOST_VALUES {
                caption += &format!(" At most {MOST_VALUES} evenly spread values of each axis are drawn.");
            }
            let names = [sweep.axis, second, column].map(axis_name);
            let title = titled(&format!("{subject} over {} and {}", names[0], names[1]), &rows.label(&keys));
            let map = HeatMap { names, xs: &xs, ys: &ys, ramp, values, shares: &smooth };
            let caption = format!("{caption} {}", super::setting(&rows));
            section.figure(&title, &caption, &rows.select(&[second, sweep.axis, column]), |title| map.svg(title));
        }
    }
}

/// The values of a column at the points of a grid.
fn layer(rows: &Rows<'_>, axes: [&str; 2], grid: [&[f64]; 2], column: &str) -> Vec<Vec<Option<f64>>> {
    let mut values = vec![vec![None; grid[0].len()]; grid[1].len()];
    for row in rows.iter() {
        let place = |side: usize| {
            let value = row.number(axes[side])?;
            grid[side].binary_search_by(|known| known.total_cmp(&value)).ok()
        };
        if let (Some(x), Some(y)) = (place(0), place(1)) {
            values[y][x] = row.number(column);
        }
    }
    values
}

/// The mean of each value and its neighbours: on a fine grid, the noise of single cells would fray the contour.
fn smoothed(values: &[Vec<Option<f64>>]) -> Vec<Vec<Option<f64>>> {
    // As many neighbours on one side as on the other, or the mean would drift at the edges.
    let around = |place: usize, count: usize| {
        let reach = (count / VALUES_PER_NEIGHBOUR).min(place).min(count - 1 - place);
        place - reach..=place + reach
    };
    let mean = |x: usize, y: usize| {
        let near = values[around(y, values.len())].iter().flat_map(|row| &row[around(x, row.len())]).flatten();
        let (sum, count) = near.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        values[y][x].map(|_| sum / count)
    };
    (0..values.len()).map(|y| (0..values[y].len()).map(|x| mean(x, y)).collect()).collect()
}
