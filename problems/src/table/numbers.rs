//! Numbers as people write them.

use super::Table;
use crate::formats::ReadError;
use crate::text::quote;

/// The rows in which other columns are searched for the table's decimal mark.
const SAMPLE_ROWS: usize = 1000;

/// Whether `cell` stands for a missing number: it is empty, `?`, `NA`, `NaN` or the like.
pub fn is_missing(cell: &str) -> bool {
    ["", "?", "-", ".", "na", "n/a", "#n/a", "nan", "null", "none"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub(super) fn is_number(cell: &str) -> bool {
    any_number(cell).is_some()
}

/// The value of a number that stands alone.
pub(super) fn any_number(cell: &str) -> Option<f64> {
    parse(cell, '.').or_else(|| parse(cell, ','))
}

/// Reads a finite number with the decimal `mark`, and perhaps groups of thousands, a currency or a percent sign.
fn parse(cell: &str, mark: char) -> Option<f64> {
    let plain = if mark == '.' { cell.parse().ok() } else { None };
    let number: f64 = plain.or_else(|| {
        let bare = cell.trim_matches(|char: char| "$€£%".contains(char) || char.is_whitespace());
        let digits = bare.trim_start_matches(['-', '−', '+']);
        let sign = bare[..bare.len() - digits.len()].replace('−', "-");
        let (whole, fraction) = digits.trim_start_matches(['$', '€', '£']).split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
        let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        let well_grouped = groups.len() == 1 || leads && groups[1..].iter().all(|group| group.len() == 3);
        let point = if fraction.is_empty() { "" } else { "." };
        well_grouped.then(|| [&sign, &groups.concat(), point, fraction].concat().parse().ok())?
    })?;
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}

impl Table {
    /// The numbers of a column, with decimal points or decimal commas. NaN stands for a missing one.
    pub fn numbers(&self, column: usize) -> Result<Vec<f64>, ReadError> {
        let (name, cells) = (quote(&self.columns[column].name), self.columns[column].cells());
        let read = |mark| -> Result<Vec<f64>, usize> {
            let number = |(row, cell)| parse(cell, mark).or_else(|| is_missing(cell).then_some(f64::NAN)).ok_or(row);
            cells.clone().enumerate().map(number).collect()
        };
        let fault = |row, what: &str| {
            self.fault_in(row, format!("{} in column {name} {what}", quote(self.columns[column].cell(row))))
        };
        let with_points = match read('.') {
            Ok(numbers) if !self.columns[column].text.contains(['.', ',']) => return Ok(numbers),
            Ok(numbers) => numbers,
            Err(first) => {
                return read(',').map_err(|second| fault(first.max(second), "is not a number like the others"));
            }
        };
        let Ok(with_commas) = read(',') else { return Ok(with_points) };
        match (self.decimal_mark(), cells.clone().position(|cell| cell.contains(','))) {
            (Some(','), _) => Ok(with_commas),
            (Some(_), _) | (None, None) => Ok(with_points),
            (None, Some(row)) => {
                Err(fault(row, "may hold a decimal comma or thousands; write decimal points and no groups"))
            }
        }
    }

    /// The decimal mark, if some cells can only be read with one and none only with the other.
    fn decimal_mark(&self) -> Option<char> {
        let needed = |mark, other| {
            let mut cells = self.columns.iter().flat_map(|column| column.cells().take(SAMPLE_ROWS));
            cells.any(|cell| cell.contains(mark) && parse(cell, mark).is_some() && parse(cell, other).is_none())
        };
        match (needed('.', ','), needed(',', '.')) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            _ => None,
        }
    }
}
