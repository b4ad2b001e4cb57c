//! A campaign's summary for the terminal.

mod canvas;

use crate::plot::Point;
use crate::plot::scale::{Scale, Spacing};
use crate::points::pooled;
use crate::rows::{Row, Rows};
use crate::sweep::{self, Curve, Sweep, spread};
use crate::words::{axis_name, number, shorten};
use analysis::Table;
use canvas::{Canvas, MOST_CURVES, paint};
use unicode_width::UnicodeWidthStr;

const MOST_CHARTS: usize = 2;
const MOST_ROWS: usize = 16;
/// Odd, so that a row lies at the middle of the axis.
const HEIGHT: usize = 13;
/// The columns left of the vertical axis.
const GUTTER: usize = 8;

/// Draws the curves of the `cells` view and says where each crosses 0.5, which the `critical` view knows. Cells that
/// lie on no curve are listed. The text is at most `width` columns wide, given 40, and under 70 lines long.
pub fn curves(cells: &Table, critical: &Table, width: usize, color: bool) -> String {
    let width = width.clamp(40, 100);
    let (sweeps, loose) = sweep::sweeps(&Rows::of(cells));
    let critical = Rows::of(critical);
    let mut blocks: Vec<_> =
        sweeps.iter().take(MOST_CHARTS).map(|sweep| chart(sweep, &critical, width, color)).collect();
    if sweeps.len() > MOST_CHARTS {
        blocks.push(vec![format!("The report shows {} more.", sweeps.len() - MOST_CHARTS)]);
    }
    if !loose.is_empty() {
        blocks.push(listing(&loose, width));
    }
    blocks.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn chart(sweep: &Sweep<'_>, critical: &Rows<'_>, width: usize, color: bool) -> Vec<String> {
    let changes = |column: &&str| sweep.rows.distinct(column).len() > 1;
    let column = ["p_soluble", "success_rate"].into_iter().find(changes).unwrap_or("cost_mean");
    let rows = sweep.rows.filter(|row| row.number(column).is_some());
    if rows.is_empty() {
        return listing(&sweep.rows, width);
    }
    let all = sweep::curves(&rows, sweep.axis);
    let count = all.len();
    let curves = spread(all, MOST_CURVES);
    let shown = rows.joined(curves.iter().map(|curve| &curve.rows));
    let x = Scale::fit(&Spacing::Parameter, shown.numbers(sweep.axis), 0.0);
    let y =
        Scale::fit(if column == "cost_mean" { &Spacing::Amount } else { &Spacing::Share }, shown.numbers(column), 0.0);

    let mut canvas = Canvas::new(width - GUTTER - 2, HEIGHT);
    let mut legend = Vec::new();
    for ((index, curve), letter) in curves.iter().enumerate().zip('A'..) {
        let place = |point: Point| x.place(point.x).zip(y.place(point.y));
        let points: Vec<_> =
            pooled(&curve.rows, sweep.axis, sweep.axis, column).into_iter().filter_map(place).collect();
        points.windows(2).for_each(|pair| canvas.line(pair[0], pair[1], index));
        let crossing = curve.summary(critical).filter(|_| column == "p_soluble");
        let at_crossing = crossing.and_then(|row| x.place(row.number("critical")?)).map(|place| (place, 0.5));
        if let Some(place) = at_crossing.or(points.get(points.len() * (index + 1) / (curves.len() + 1)).copied()) {
            canvas.letter(place, letter, index);
        }
        legend.push((
            paint(letter, color.then_some(index)),
            &curve.label,
            finding(curve, sweep.axis, column, crossing),
        ));
    }

    let mut lines = vec![shorten(&format!("{}: {}", axis_name(column), shown.common()), width)];
    lines.extend(frame(&canvas, &x, &y, width, color));
    lines.push(format!("{:GUTTER$}{:^2$}", "", axis_name(sweep.axis), width - GUTTER).trim_end().into());
    let label_width = legend.iter().map(|(_, label, _)| label.width()).max().unwrap_or(0).min(width / 2);
    for (letter, label, finding) in legend {
        let label = if label_width == 0 { String::new() } else { pad(&shorten(label, label_width), label_width + 2) };
        if 5 + label.width() + finding.width() <= width {
            lines.push(format!("  {letter}  {label}{finding}"));
        } else {
            lines.extend([
                format!("  {letter}  {}", label.trim_end()),
                format!("     {}", shorten(&finding, width - 5)),
            ]);
        }
    }
    if count > curves.len() {
        lines.push(format!("  {} of {count} curves are drawn.", curves.len()));
    }
    lines
}

/// What a curve says, in a few words.
fn finding(curve: &Curve<'_>, axis: &str, column: &str, crossing: Option<Row<'_>>) -> String {
    if let Some((row, critical)) = crossing.and_then(|row| Some((row, row.number("critical")?))) {
        let interval =
            row.interval("critical").map(|(low, high)| format!(" (95%: {} to {})", number(low), number(high)));
        return format!("crosses 0.5 at {axis} = {}{}", number(critical), interval.unwrap_or_default());
    }
    let values = curve.rows.distinct(column);
    let (least, most) = (values[0], values[values.len() - 1]);
    if column == "p_soluble" {
        let side = if most < 0.5 {
            "stays below 0.5: "
        } else if least > 0.5 {
            "stays above 0.5: "
        } else {
            ""
        };
        return format!("{side}between {} and {}", number(least), number(most));
    }
    let peak = curve.rows.iter().find(|row| row.number(column) == Some(most));
    peak.map(|row| format!("highest at {axis} = {}: {}", row.shown(axis), row.shown(column))).unwrap_or_default()
}

/// The canvas inside its two axes.
fn frame(canvas: &Canvas, x: &Scale, y: &Scale, width: usize, color: bool) -> Vec<String> {
    let ticks = y.ticks(3);
    let side = |(row, line): (usize, String)| match ticks
        .iter()
        .find(|tick| ((1.0 - tick.place) * (HEIGHT - 1) as f64).round() as usize == row)
    {
        Some(tick) => format!("{:>1$} ┤{line}", tick.label, GUTTER - 1),
        None => format!("{:GUTTER$}│{line}", ""),
    };
    let mut lines: Vec<String> = canvas.lines(color).enumerate().map(side).collect();
    let mut rule = vec!['─'; width - GUTTER - 2];
    let mut labels = String::new();
    for tick in x.ticks(width / 12) {
        let column = (tick.place * (rule.len() - 1) as f64).round() as usize;
        let start = (GUTTER + 1 + column - tick.label.len() / 2).min(width - tick.label.len());
        if start > labels.len() {
            rule[column] = '┬';
            labels = pad(&labels, start) + &tick.label;
        }
    }
    lines.extend([format!("{:GUTTER$}└{}", "", String::from_iter(rule)), labels]);
    lines
}

/// The first rows, with as many of the main columns as fit.
fn listing(rows: &Rows<'_>, width: usize) -> Vec<String> {
    let keys = rows.varying(&[]);
    let first = || rows.iter().take(MOST_ROWS);
    let labels: Vec<_> = first().map(|row| shorten(&row.label(&keys), width / 2)).collect();
    let label_width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
    let mut lines: Vec<_> = [String::new()].iter().chain(&labels).map(|label| pad(label, label_width)).collect();
    let share = if rows.has("p_soluble") { "p_soluble" } else { "success_rate" };
    for column in [share, "cost_mean", "runs", "seconds_mean", "cost_median"] {
        let cells: Vec<String> = [column.into()].into_iter().chain(first().map(|row| row.shown(column))).collect();
        let cell_width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0) + 2;
        if lines[0].width() + cell_width <= width {
            lines.iter_mut().zip(cells).for_each(|(line, cell)| *line += &format!("{cell:>cell_width$}"));
        }
    }
    lines.splice(..0, Some(shorten(&rows.common(), width)).filter(|common| !common.is_empty()));
    if rows.len() > MOST_ROWS {
        lines.push(format!("… and {} more rows", number((rows.len() - MOST_ROWS) as f64)));
    }
    lines
}

fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{self, grid};

    #[test]
    fn each_curve_is_drawn_with_its_crossing() {
        let text = curves(&grid(&[20, 40], 1..=60), &samples::critical(&[20, 40]), 80, false);
        assert!(text.starts_with("P(soluble): dnf, k=2, exact\n"), "{text}");
        assert!(text.contains("A  neg=20  crosses 0.5 at vars = 20 (95%: 19.5 to 20.5)"), "{text}");
        let middle: Vec<char> = text.lines().find(|line| line.contains("0.5 ┤")).unwrap().chars().collect();
        let columns = ['A', 'B'].map(|letter| middle.iter().position(|&char| char == letter).unwrap() - GUTTER - 1);
        assert_eq!(columns, [19 * 70 / 59, 39 * 70 / 59], "{text}");
        assert!(!text.contains('\x1b'));
    }

    #[test]
    fn the_text_is_bounded_whatever_the_campaign() {
        let many: Vec<u32> = (1..=128).collect();
        for cells in [grid(&many, 1..=128), grid(&many, 5..=5), grid(&[3], 5..=5), grid(&[3, 4], 5..=6)] {
            for width in [40, 61, 80, 500] {
                let text = curves(&cells, &Table::default(), width, false);
                assert!((3..70).contains(&text.lines().count()), "{text}");
                assert!(text.lines().all(|line| line.width() <= width.min(100)), "{text}");
            }
        }
        assert_eq!(curves(&Table::default(), &Table::default(), 80, true), "");
    }
}
