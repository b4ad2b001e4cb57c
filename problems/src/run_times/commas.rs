//! Whether `12,5` is one number or two cells.

use super::Options;
use crate::formats::{ReadError, Source};
use crate::table::{is_missing, is_number};
use crate::text::quote;

const SAMPLE_LINES: usize = 1000;

/// Whether the file has commas and yet one number a line. `mark_is_stated` if the user has named the decimal mark.
pub(super) fn are_within_numbers(source: &Source, options: &Options, mark_is_stated: bool) -> Result<bool, ReadError> {
    let text = source.text()?;
    if !text.contains(',') || options.censored.is_some() || options.column == Some("2") {
        return Ok(false);
    }
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !is_missing(line));
    let is_one_number = |line: &str| !line.contains([' ', '\t']) && !line.ends_with(',') && is_number(line);
    let Some(headings) = lines.clone().take(SAMPLE_LINES).position(|(line, _)| is_one_number(line)) else {
        return Ok(false);
    };
    let heading = lines.clone().take(headings).last().map(|(line, _)| line);
    let data = lines.skip(headings).filter(|(line, _)| !line.starts_with('#'));
    let sample = || data.clone().take(SAMPLE_LINES).map(|(line, _)| line);
    // A few faulty lines are left for the reader to name.
    if 10 * sample().filter(|line| !is_one_number(line)).count() > sample().count() {
        return Ok(false);
    }
    let Some((example, number)) = data.clone().find(|(line, _)| line.contains(',')) else { return Ok(true) };
    let commas = |line: &str| line.matches(',').count();
    let is_padded =
        |line: &str| line.split(',').skip(1).any(|part| part.starts_with('0') && part.len() > 1 && !part.contains('.'));
    if mark_is_stated {
        Ok(true)
    } else if heading.is_some_and(|heading| heading.contains(',')) {
        Ok(false)
    } else if heading.is_some_and(|heading| !heading.starts_with('#'))
        || sample().any(is_padded)
        || data.clone().any(|(line, _)| commas(line) != commas(example))
    {
        Ok(true)
    } else if options.column.is_some() {
        Ok(false)
    } else {
        let remedy = "pass `--decimal comma` or `--decimal point` for a number, or choose a cell with `--column`";
        Err(ReadError::at(
            &source.name,
            number,
            format!("{} may be one number or several cells; {remedy}", quote(example)),
        ))
    }
}
