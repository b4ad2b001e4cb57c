//! Numbers as people write them.

use super::{Column, Table};
use crate::formats::{Decimal, ReadError};
use crate::text::quote;

/// The rows in which other columns are searched for the table's decimal mark.
const SAMPLE_ROWS: usize = 1000;

/// Whether `cell` stands for a missing number: it is empty, `?`, `NA`, `NaN` or the like.
pub fn is_missing(cell: &str) -> bool {
    ["", "?", "-", ".", "na", "n/a", "#n/a", "nan", "null", "none"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether `cell` is `#N/A`, `#DIV/0!`, `#NAME?`, the `#####` of a narrow column, or the like.
pub(super) fn is_spreadsheet_error(cell: &str) -> bool {
    let Some(rest) = cell.strip_prefix('#') else { return false };
    let is_shouted = rest.ends_with(['!', '?']) && !rest.contains(|char: char| char == ' ' || char.is_lowercase());
    is_shouted || ["N/A", "NV", "####"].contains(&rest)
}

pub(crate) fn is_number(cell: &str) -> bool {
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
        let digits = digits.trim_start_matches(['$', '€', '£']);
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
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
        let column = &self.columns[column];
        let numbers = self.numbers_by_mark(column)?;
        let has_percent = |row: usize| column.cell(row).contains('%');
        let lacks_percent = |&row: &usize| numbers[row].abs() > 0.0 && !has_percent(row);
        match column.text.contains('%').then(|| (0..numbers.len()).find(lacks_percent)).flatten() {
            Some(row) => Err(self.fault_of_cell(column, row, "is no percentage like the others")),
            None => Ok(numbers),
        }
    }

    fn numbers_by_mark(&self, column: &Column) -> Result<Vec<f64>, ReadError> {
        let read = |mark| -> Result<Vec<f64>, usize> {
            let number = |(row, cell)| parse(cell, mark).or_else(|| is_missing(cell).then_some(f64::NAN)).ok_or(row);
            column.cells().enumerate().map(number).collect()
        };
        let with_points = match read('.') {
            Ok(numbers) if !column.text.contains(['.', ',']) => return Ok(numbers),
            Ok(numbers) => numbers,
            Err(first) => {
                let fault = |second| self.fault_of_cell(column, first.max(second), "is not a number like the others");
                return read(',').map_err(fault);
            }
        };
        let Ok(with_commas) = read(',') else { return Ok(with_points) };
        match (self.decimal.get_or_init(|| self.evident_mark()), self.doubtful_row(column)) {
            (Some(Decimal::Comma), _) => Ok(with_commas),
            (Some(Decimal::Point), _) | (None, None) => Ok(with_points),
            (None, Some(row)) => {
                let mark = if column.cell(row).contains(',') { "comma" } else { "point" };
                let remedy = "pass `--decimal point` or `--decimal comma`";
                Err(self.fault_of_cell(column, row, &format!("may hold a decimal {mark} or thousands; {remedy}")))
            }
        }
    }

    /// The decimal mark, if some cells can only be read with one and none only with the other.
    fn evident_mark(&self) -> Option<Decimal> {
        let needed = |mark, other| {
            let mut cells = self.columns.iter().flat_map(|column| column.cells().take(SAMPLE_ROWS));
            cells.any(|cell| cell.contains(mark) && parse(cell, mark).is_some() && parse(cell, other).is_none())
        };
        match (needed('.', ','), needed(',', '.')) {
            (true, false) => Some(Decimal::Point),
            (false, true) => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// In a column that can be read with either mark, a row that speaks against decimal points.
    ///
    /// Programs often print three decimals, so `1.200` does so only beside a `950` or between semicolons.
    fn doubtful_row(&self, column: &Column) -> Option<usize> {
        let with_comma = column.cells().position(|cell| cell.contains(','));
        let longest_whole =
            column.cells().filter(|cell| cell.bytes().all(|it| it.is_ascii_digit())).map(str::len).max();
        let with_point = column.cells().position(|cell| {
            let is_doubtful = match (longest_whole.unwrap_or(0), self.delimiter) {
                (4.., _) => false,
                (_, b';') => true,
                (0, _) => false,
                _ => cell.ends_with('0'),
            };
            is_doubtful && cell.contains('.') && parse(cell, '.') != parse(cell, ',')
        });
        with_comma.or(with_point)
    }

    fn fault_of_cell(&self, column: &Column, row: usize, what: &str) -> ReadError {
        self.fault_in(row, format!("{} in column {} {what}", quote(column.cell(row)), quote(&column.name)))
    }
}
