//! The curves of one sweep, drawn in characters, with what each of them says.

use super::canvas::{Canvas, MOST_CURVES, paint};
use super::pad;
use crate::plot::Point;
use crate::plot::scale::{Scale, Spacing};
use crate::points::pooled;
use crate::rows::{Row, Rows};
use crate::sweep::{Curve, Sweep, curves, spread};
use crate::words::{axis_name, number, shorten};
use unicode_width::UnicodeWidthStr;

/// Odd, so that a row lies at the middle of the axis.
const HEIGHT: usize = 13;
/// The columns left of the vertical axis.
pub const GUTTER: usize = 8;

/// A curve's entry in the legend.
struct Entry<'a> {
    letter: String,
    label: &'a str,
    finding: String,
}

/// The lines of the chart, unless the sweep has no number to draw.
pub fn draw(sweep: &Sweep<'_>, critical: &Rows<'_>, width: usize, color: bool) -> Option<Vec<String>> {
    let column = Some(sweep.rows.share_column()).filter(|share| sweep.rows.changes(share)).unwrap_or("cost_mean");
    let rows = Some(sweep.rows.filter(|row| row.number(column).is_some())).filter(|rows| !rows.is_empty())?;
    let all = curves(&rows, sweep.axis);
    let count = all.len();
    let curves = spread(all, MOST_CURVES);
    let shown = rows.joined(curves.iter().map(|curve| &curve.rows));
    let x = Scale::fit(&Spacing::Parameter, shown.numbers(sweep.axis), 0.0);
    let spacing = if column == "cost_mean" { Spacing::Amount } else { Spacing::Share };
    let y = Scale::fit(&spacing, shown.numbers(column), 0.0);

    let mut canvas = Canvas::new(width - GUTTER - 2, HEIGHT);
    let mut entries = Vec::new();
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
        let finding = finding(curve, sweep.axis, column, crossing);
        entries.push(Entry { letter: paint(letter, color.then_some(index)), label: &curve.label, finding });
    }

    let mut lines = vec![shorten(&format!("{}: {}", axis_name(column), shown.common()), width)];
    lines.extend(frame(&canvas, &x, &y, width, color));
    lines.push(format!("{:GUTTER$}{:^2$}", "", axis_name(sweep.axis), width - GUTTER).trim_end().into());
    lines.extend(legend(&entries, width));
    if count > curves.len() {
        lines.push(format!("  {} of {count} curves are drawn.", curves.len()));
    }
    Some(lines)
}

fn legend(entries: &[Entry<'_>], width: usize) -> Vec<String> {
    let label_width = entries.iter().map(|entry| entry.label.width()).max().unwrap_or(0).min(width / 2);
    let mut lines = Vec::new();
    for Entry { letter, label, finding } in entries {
        let label = if label_width == 0 { String::new() } else { pad(&shorten(label, label_width), label_width + 2) };
        if 5 + label.width() + finding.width() <= width {
            lines.push(format!("  {letter}  {label}{finding}"));
        } else {
            lines.push(format!("  {letter}  {}", label.trim_end()));
            lines.push(format!("     {}", shorten(finding, width - 5)));
        }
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
