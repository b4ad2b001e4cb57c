//! A campaign's summary for the terminal.

mod canvas;
mod chart;

use crate::rows::Rows;
use crate::sweep::{self, Sweep};
use crate::words::{number, shorten};
use analysis::Table;
use unicode_width::UnicodeWidthStr;

const MOST_CHARTS: usize = 2;
const MOST_ROWS: usize = 16;

/// Draws the curves of the `cells` view and says where each crosses 0.5, which the `critical` view knows. Cells that
/// lie on no curve are listed. The text is at most `width` columns wide, given 40, and under 70 lines long.
pub fn curves(cells: &Table, critical: &Table, width: usize, color: bool) -> String {
    let width = width.clamp(40, 100);
    let (sweeps, loose) = sweep::sweeps(&Rows::of(cells));
    let critical = Rows::of(critical);
    let block =
        |sweep: &Sweep<'_>| chart::draw(sweep, &critical, width, color).unwrap_or_else(|| listing(&sweep.rows, width));
    let mut blocks: Vec<_> = sweeps.iter().take(MOST_CHARTS).map(block).collect();
    if sweeps.len() > MOST_CHARTS {
        blocks.push(vec![format!("The report shows {} more.", sweeps.len() - MOST_CHARTS)]);
    }
    if !loose.is_empty() {
        blocks.push(listing(&loose, width));
    }
    blocks.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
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
        let columns =
            ['A', 'B'].map(|letter| middle.iter().position(|&char| char == letter).unwrap() - chart::GUTTER - 1);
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
