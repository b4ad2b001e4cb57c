//! The `FILE` argument of commands that read an instance.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use problems::formats::{self, Conflicts, Decimal, Loaded, ReadOptions};
use std::path::PathBuf;

const HEADING: &str = "Reading the file";

#[derive(clap::Args)]
pub struct Input {
    /// A table, a PLA file, a DIMACS formula or a DIMACS graph, also as .gz or .xz; `-` is standard input
    pub file: PathBuf,
    /// The column to explain: a name, or a number from 1 [default: the last]
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    target: Option<String>,
    /// The class of the positive examples [default: 1, yes, true or positive]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, help_heading = HEADING)]
    positive: Option<String>,
    /// Leave out a column; repeat it, or list several with commas
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    ignore: Vec<String>,
    /// Take a column's values as categories, even if they are numbers; `all` for every column
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    categorical: Vec<String>,
    /// Take a column as measurements, even if it looks like row numbers
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    numeric: Vec<String>,
    #[command(flatten)]
    layout: Layout,
    /// Turn the UCI king-rook-king table into the thesis's 144 features; the positives are won in DEPTH moves
    #[arg(long, value_name = "DEPTH", help_heading = HEADING)]
    chess: Option<u8>,
    /// The output of a PLA file that has several: a name, or a number from 1
    #[arg(long = "output", value_name = "NAME", help_heading = HEADING)]
    pla_output: Option<String>,
    /// What to do about equal rows of both classes
    #[arg(long, value_name = "POLICY", ignore_case = true, value_parser = conflicts_parser(), help_heading = HEADING)]
    conflicts: Option<Conflicts>,
}

/// How a table's text falls into columns.
#[derive(clap::Args)]
pub struct Layout {
    /// The first row names the columns [default: judged by its content]
    #[arg(long, conflicts_with = "no_header", help_heading = HEADING)]
    header: bool,
    /// The first row is data
    #[arg(long, help_heading = HEADING)]
    no_header: bool,
    /// What separates the cells: one character, `tab` or `space` [default: judged by the content]
    #[arg(long, value_name = "CHARACTER", help_heading = HEADING)]
    delimiter: Option<String>,
    /// The decimal mark, where `1,200` or `1.200` leaves it open [default: judged by the other numbers]
    #[arg(long, value_name = "MARK", ignore_case = true, value_parser = decimal_parser(), help_heading = HEADING)]
    decimal: Option<Decimal>,
}

fn conflicts_parser() -> impl TypedValueParser<Value = Conflicts> {
    PossibleValuesParser::new(["error", "majority", "drop", "keep"]).try_map(|name| name.parse::<Conflicts>())
}

fn decimal_parser() -> impl TypedValueParser<Value = Decimal> {
    let marks = [PossibleValue::new("point").alias("."), PossibleValue::new("comma").alias(",")];
    let is_point = |mark: &str| mark == "." || mark.eq_ignore_ascii_case("point");
    PossibleValuesParser::new(marks).map(move |mark| if is_point(&mark) { Decimal::Point } else { Decimal::Comma })
}

impl Layout {
    pub fn options(&self) -> ReadOptions {
        let (header, no_header, delimiter) = (self.header, self.no_header, self.delimiter.clone());
        ReadOptions { header, no_header, delimiter, decimal: self.decimal, ..ReadOptions::default() }
    }
}

impl Input {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            target: self.target.clone(),
            positive: self.positive.clone(),
            ignore: self.ignore.clone(),
            categorical: self.categorical.clone(),
            numeric: self.numeric.clone(),
            chess: self.chess,
            output: self.pla_output.clone(),
            conflicts: self.conflicts,
            ..self.layout.options()
        }
    }

    /// Reads the file and tells the user how.
    pub fn load(&self) -> anyhow::Result<Loaded> {
        let loaded = formats::read(&self.file, &self.options())?;
        crate::output::print_notes(&loaded.notes);
        Ok(loaded)
    }
}
