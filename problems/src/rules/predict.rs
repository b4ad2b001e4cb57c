//! Applying rules to a table.

use super::{Condition, Model, RuleSet, Test};
use crate::Instance;
use crate::formats::pla::Pla;
use crate::formats::{Format, ReadError, ReadOptions, Source, position};
use crate::table::{Table, categories, chess, labels, same_class};
use crate::text::{counted, listed, quote, unknown};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// What a model says about each row of a table.
#[derive(Debug)]
pub struct Predictions<'a> {
    /// The rules that were applied.
    pub rules: &'a RuleSet,
    /// The table. Its notes say how it was read, and how the predictions compare with its classes if it has them.
    pub table: Table,
    /// For each row, the index of the first rule that it meets.
    pub met: Vec<Option<usize>>,
}

impl Model {
    /// Applies the rules for `options.output`, or the only ones, to a table or to the points of a PLA file.
    pub fn predict(&self, source: &Source, options: &ReadOptions) -> Result<Predictions<'_>, ReadError> {
        let rules = self.output(options.output.as_deref()).map_err(|why| ReadError::new(&source.name, why))?;
        let mut table = self.table(source, options, rules)?;
        let (mut columns, mut notes) = (FxHashMap::default(), Vec::new());
        for condition in rules.rules.iter().flat_map(|rule| &rule.conditions) {
            if let Entry::Vacant(vacant) = columns.entry(key(condition)) {
                vacant.insert(Cells::read(&table, condition, rules, &mut notes)?);
            }
        }
        let bind = |condition| (&columns[&key(condition)], &(condition as &Condition).test);
        let bound: Vec<Vec<_>> = rules.rules.iter().map(|rule| rule.conditions.iter().map(bind).collect()).collect();
        let first_met = |row| bound.iter().position(|tests| tests.iter().all(|(cells, test)| cells.passes(row, test)));
        let met: Vec<_> = (0..table.rows()).map(first_met).collect();
        notes.extend(agreement(&table, rules, &met));
        table.notes.extend(notes);
        Ok(Predictions { rules, table, met })
    }

    fn output(&self, wanted: Option<&str>) -> Result<&RuleSet, String> {
        let targets = self.outputs.iter().map(|rules| rules.target.as_str());
        match (wanted, self.outputs.as_slice()) {
            (None, [only]) => Ok(only),
            (None, all) => {
                Err(format!("the model has {} outputs; choose one with `--output`: {}", all.len(), listed(targets)))
            }
            (Some(wanted), all) => Ok(&all[position("output of the model", wanted, targets)?]),
        }
    }

    fn table(&self, source: &Source, options: &ReadOptions, rules: &RuleSet) -> Result<Table, ReadError> {
        if source.format() == Format::Pla {
            let pla = Pla::parse(source)?;
            let loaded = pla.load(pla.output((pla.outputs.len() > 1).then_some(&rules.target))?, None)?;
            let (Instance::Examples(examples), Some(origin)) = (&loaded.instance, &loaded.origin) else {
                unreachable!("a PLA file holds examples")
            };
            return Ok(Table::of_examples(&source.name, examples, origin));
        }
        let mut table = Table::read_expecting(source, options, &self.columns)?;
        if self.chess {
            return chess::attributes(&table);
        }
        // Without a header the columns are those of the model's own table, with or without its class.
        let lacks_class = table.columns.len() + 1 == self.columns.len();
        let names: Vec<&String> = self.columns.iter().filter(|name| !lacks_class || **name != rules.target).collect();
        if !table.has_header && names.len() != table.columns.len() {
            let (found, own) = (counted(table.columns.len(), "column"), self.columns.len());
            return Err(
                table.fault(format!("it has {found} and no header, but the model's table had {own}; add a header"))
            );
        }
        if !table.has_header {
            table.columns.iter_mut().zip(names).for_each(|(column, name)| column.name.clone_from(name));
        }
        Ok(table)
    }
}

/// A column's name, and whether `condition` takes its cells as categories.
fn key(condition: &Condition) -> (&str, bool) {
    (&condition.column, matches!(condition.test, Test::In(_) | Test::NotIn(_)))
}

enum Cells {
    Categories(Vec<String>, Vec<u32>),
    Numbers(Vec<f64>),
}

impl Cells {
    fn read(table: &Table, condition: &Condition, rules: &RuleSet, notes: &mut Vec<String>) -> Result<Self, ReadError> {
        let (name, is_categorical) = key(condition);
        let exact = table.names().position(|own| own == name);
        let column = exact.or_else(|| table.names().position(|own| own.to_lowercase() == name.to_lowercase()));
        let absent = || {
            format!(
                "it lacks a column that the model tests: {}\nif its first row is data, pass `--no-header`",
                unknown("column", name, table.names())
            )
        };
        let column = column.ok_or_else(|| table.fault(absent()))?;
        let name = quote(name);
        if is_categorical {
            let (values, codes) = categories(&table.columns[column]);
            let seen = rules.seen.get(&condition.column).map_or(&[][..], Vec::as_slice);
            let seen: rustc_hash::FxHashSet<&String> = seen.iter().collect();
            let unseen: Vec<&str> = codes_in_use(&codes)
                .map(|code| &values[code])
                .filter(|it| !seen.contains(it))
                .map(String::as_str)
                .collect();
            if !unseen.is_empty() {
                let rule = "an unseen value fails `=` and `in`, and passes `!=` and `not in`";
                notes.push(format!("the model has not seen {} in column {name}; {rule}", listed(unseen)));
            }
            return Ok(Self::Categories(values, codes));
        }
        let numbers = table.numbers(column)?;
        let is_odd = |number: &&f64| {
            number.is_nan() || matches!(condition.test, Test::Equals(_)) && ![0.0, 1.0].contains(number)
        };
        if let odd @ 1.. = numbers.iter().filter(is_odd).count() {
            let rule = "a missing number passes only `= ?`, and an unseen one no `=`";
            notes.push(format!("column {name} is missing or unseen in {}; {rule}", counted(odd, "row")));
        }
        Ok(Self::Numbers(numbers))
    }

    fn passes(&self, row: usize, test: &Test) -> bool {
        match (self, test) {
            (Self::Categories(values, codes), Test::In(listed)) => listed.contains(&values[codes[row] as usize]),
            (Self::Categories(values, codes), Test::NotIn(listed)) => !listed.contains(&values[codes[row] as usize]),
            (Self::Numbers(numbers), Test::Equals(number)) => numbers[row] == *number,
            (Self::Numbers(numbers), Test::Missing(missing)) => numbers[row].is_nan() == *missing,
            (Self::Numbers(numbers), Test::Range { or_missing, .. }) if numbers[row].is_nan() => *or_missing,
            (Self::Numbers(numbers), Test::Range { above, at_most, .. }) => {
                above.is_none_or(|bound| numbers[row] > bound) && at_most.is_none_or(|bound| numbers[row] <= bound)
            }
            _ => unreachable!("the cells were read for such a test"),
        }
    }
}

fn codes_in_use(codes: &[u32]) -> impl Iterator<Item = usize> {
    std::collections::BTreeSet::from_iter(codes.iter().map(|&code| code as usize)).into_iter()
}

/// How the predictions compare with the table's own classes, if it has them.
fn agreement(table: &Table, rules: &RuleSet, met: &[Option<usize>]) -> Option<String> {
    let (values, codes) = categories(table.columns.iter().find(|column| column.name == rules.target)?);
    let is_positive: Vec<bool> = values.iter().map(|value| same_class(value, &rules.positive)).collect();
    let labels = labels(&values);
    let labelled = || codes.iter().zip(met).filter(|&(&code, _)| labels[code as usize].is_some());
    let errors = labelled().filter(|&(&code, met)| is_positive[code as usize] != met.is_some()).count();
    let (errors, rows) = (counted(errors, "error"), counted(labelled().count(), "row"));
    Some(format!("{errors} in {rows}, judged by column {}", quote(&rules.target)))
}
