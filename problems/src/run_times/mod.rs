//! Run times, or any other numbers, from a file in which some of them may have met a limit.
//!
//! ```
//! use problems::formats::{ReadOptions, Source};
//! use problems::run_times::{Options, RunTimes};
//!
//! let source = Source::from_reader("runs.csv", "time;status\n0,25;ok\n60;timeout\n".as_bytes())?;
//! let options = Options::default();
//! let times = RunTimes::read(&options.table(&source, &ReadOptions::default())?, &options, |_| true)?;
//! assert_eq!((times.observed, times.censored), (vec![0.25], vec![60.0]));
//! # Ok::<(), problems::formats::ReadError>(())
//! ```

mod column;
mod commas;
mod endings;
#[cfg(test)]
mod tests;

use crate::formats::{ReadError, ReadOptions, Source};
use crate::table::Table;
use crate::text::{counted, quote};
use endings::{Ending, Markers};

/// Which numbers of a table to take, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The column of numbers; by default the only one whose numbers vary.
    pub column: Option<&'a str>,
    /// The column that marks time-outs, as `NAME` or `NAME=VALUE`; by default an evident one.
    pub censored: Option<&'a str>,
    /// The limit of the runs: every number from it on is censored there.
    pub cutoff: Option<f64>,
    /// Whether the numbers must be whole.
    pub discrete: bool,
}

/// The numbers of a table, in its order.
#[derive(Debug, Default)]
pub struct RunTimes {
    /// Those of the runs that finished.
    pub observed: Vec<f64>,
    /// The limits that the other runs met.
    pub censored: Vec<f64>,
    /// How they were read, for the user.
    pub notes: Vec<String>,
}

impl Options<'_> {
    /// As [`Table::read`], except that a line such as `12,5` may be one number.
    pub fn table(&self, source: &Source, layout: &ReadOptions) -> Result<Table, ReadError> {
        let mut layout = ReadOptions { target: self.column.map(String::from), ..layout.clone() };
        if layout.delimiter.is_none() && commas::are_within_numbers(source, self, layout.decimal.is_some())? {
            layout.delimiter = Some("tab".into());
        }
        Table::read(source, &layout)
    }
}

impl RunTimes {
    /// Reads the rows of `table` that `is_chosen` accepts. There may be none.
    pub fn read(table: &Table, options: &Options, is_chosen: impl Fn(usize) -> bool) -> Result<Self, ReadError> {
        let markers = Markers::find(table, options.censored)?;
        let column = column::choose(table, options.column, markers.map(|markers| markers.column))?;
        let numbers = table.numbers(column)?;
        let endings = markers.map_or_else(|| Ok(vec![Ending::Finished; table.rows()]), |it| it.endings(table))?;
        let (name, penalty) = (quote(&table.columns[column].name), penalty(&table.columns[column].name));

        let (mut times, mut left_out) = (Self::default(), 0);
        for row in (0..table.rows()).filter(|&row| is_chosen(row)) {
            let (list, value) = match (endings[row], numbers[row], options.cutoff) {
                (Ending::Censored, number, None) if number.is_nan() => {
                    let message = format!("this time-out has no number in {name}; give the limit with `--cutoff`");
                    return Err(table.fault_in(row, message));
                }
                (Ending::Censored, number, None) => (&mut times.censored, number / penalty),
                (Ending::Censored, number, Some(cutoff)) => (&mut times.censored, number.min(cutoff)),
                (Ending::Finished, number, Some(cutoff)) if number >= cutoff => (&mut times.censored, cutoff),
                (Ending::Finished, number, _) if !number.is_nan() => (&mut times.observed, number),
                (Ending::Finished | Ending::Failed, ..) => {
                    left_out += 1;
                    continue;
                }
            };
            if options.discrete && value.fract() != 0.0 {
                return Err(table.fault_in(row, format!("{value} is no whole number; leave out `--discrete`")));
            }
            list.push(value);
        }

        let censored = counted(times.censored.len(), "row");
        let is_penalized = penalty > 1.0 && options.cutoff.is_none() && !times.censored.is_empty();
        let notes = [
            (table.columns.len() > 1 && options.column.is_none()).then(|| format!("the numbers are those of {name}")),
            (left_out > 0).then(|| format!("left out {} that failed or have no number", counted(left_out, "row"))),
            markers.map(|it| format!("{} marks {censored} as censored", quote(&table.columns[it.column].name))),
            is_penalized.then(|| {
                format!("{name} records a time-out as {penalty} times the limit; they are censored at the limit")
            }),
        ];
        times.notes.extend(notes.into_iter().flatten());
        Ok(times)
    }
}

/// The N of a column named PARN, which records a time-out as N times the limit; else 1.
fn penalty(name: &str) -> f64 {
    let digits =
        name.to_lowercase().strip_prefix("par").and_then(|rest| rest.trim_start_matches(['-', '_']).parse().ok());
    digits.filter(|&factor: &u32| factor > 0).map_or(1.0, f64::from)
}
