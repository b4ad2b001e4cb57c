//! The comparison as tables, and as parts of a page.

use super::comparison::{Pair, Verdict};
use analysis::Table;
use campaign::builtin::Builtin;
use problems::Value;
use report::Section;

/// A figure or table of the thesis.
pub struct Experiment<'a> {
    pub builtin: &'static Builtin,
    pub pairs: Vec<Pair<'a>>,
}

impl Experiment<'_> {
    /// The start of its part of the report. Each explanation stands once, below the table.
    pub fn section(&self) -> Section {
        let mut table = Table::new(Pair::COLUMNS.into_iter().chain(["note"]));
        let mut reasons = Vec::new();
        for pair in &self.pairs {
            reasons.extend(pair.explanation().filter(|why| !reasons.contains(why)));
            let note = reasons.iter().position(|&why| Some(why) == pair.explanation());
            table
                .rows
                .push([pair.row(), vec![note.map_or(String::new(), |note| format!("({})", note + 1)).into()]].concat());
        }
        table.notes = (1..).zip(reasons).map(|(number, why)| format!("({number}) {why}")).collect();
        let summary = self.builtin.summary();
        let mut section = Section::new(summary.split(':').next().unwrap_or(summary));
        section.text(format!("{summary}. The campaign is {}.", self.builtin.name)).table("Printed and ours", &table);
        section
    }
}

/// The first part of the report.
pub fn overview(experiments: &[Experiment]) -> Section {
    let mut section = Section::new("Overview");
    section.text(
        "The experiments of Ulrich Rückert, \"Machine Learning in the Phase Transition Framework\" (2002), on new \
         instances. A printed value agrees with ours if it is within the 99% interval of the difference between two \
         samples like ours, or, where the thesis states a bound, if ours is on the same side. The intervals that the \
         tables show are our own, at 95%.",
    );
    section.table("Printed values by verdict", &counts(experiments));
    section
}

/// A row for each campaign, with the number of its printed values that have each verdict.
pub fn counts(experiments: &[Experiment]) -> Table {
    let mut table = Table::new(["campaign"].into_iter().chain(Verdict::ALL.map(Verdict::name)));
    for Experiment { builtin, pairs } in experiments {
        let counts = Verdict::ALL.map(|verdict| pairs.iter().filter(|pair| pair.verdict() == verdict).count().into());
        table.rows.push([Value::from(builtin.name)].into_iter().chain(counts).collect());
    }
    table
}

/// A row for each printed value.
pub fn pairs(experiments: &[Experiment]) -> Table {
    let mut table = Table::new([&["campaign"], &Pair::COLUMNS[..], &["explanation"]].concat());
    for Experiment { builtin, pairs } in experiments {
        let row = |pair: &Pair| [vec![builtin.name.into()], pair.row(), vec![pair.explanation().into()]].concat();
        table.rows.extend(pairs.iter().map(row));
    }
    table
}
