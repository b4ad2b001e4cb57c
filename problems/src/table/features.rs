//! From a table to examples.

use super::classes::{self, Classes};
use super::encode::encode;
use super::levels::{Levels, NO_RANK, Stated};
use super::numbers::{is_missing, is_number};
use super::{Declared, Table, chess, thresholds};
use crate::formats::{Attribute, Conflicts, Encoding, Loaded, Origin, ReadError, ReadOptions, Rows, Source};
use crate::text::{counted, grouped, listed, quote};
use rayon::prelude::*;
use std::collections::BTreeSet;

pub(crate) fn load(source: Source, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let mut table = Table::read(&source, options)?;
    drop(source);
    if let Some(depth) = options.chess {
        table = chess::endgame(&table, depth)?;
    }
    let (target, inputs) = roles(&table, options)?;
    let split = classes::split(&table, target, options.positive.as_deref())?;
    let classes = keep_labelled(&mut table, target, &split);
    let (columns, target) = (table.names().map(String::from).collect(), table.columns[target].name.clone());
    let inputs = read_inputs(&table, &inputs, options)?;
    let Table { file, lines, mut notes, .. } = table;
    let inputs = without_ids(inputs, &mut notes);
    let levels: Vec<&Levels> = inputs.iter().map(|input| &input.levels).collect();
    let (cuts, thinned) = thresholds::choose(&levels, &classes);
    let attributes: Vec<Attribute> = inputs.iter().zip(&cuts).map(|(input, cuts)| input.attribute(cuts)).collect();
    notes.extend(describe(&attributes, thinned).into_iter().chain(attributes.iter().filter_map(look_alikes)));
    notes.extend(inputs.iter().filter_map(Input::words_among_numbers));
    let bits = encode(&levels, &cuts, &attributes, classes.len()).map_err(|message| ReadError::new(&file, message))?;
    let Classes { positive, negative, .. } = split;
    let origin =
        Origin { attributes, columns, target, positive, negative, order: Vec::new(), chess: options.chess, thinned };
    let ids = notes.iter().find(|note| note.contains(ID_REMEDY)).map(|note| format!("\nnote: {note}"));
    let loaded =
        Rows { bits, classes, lines }.load(&file, options.conflicts.unwrap_or(Conflicts::Error), origin, notes);
    loaded.map_err(|error| ReadError { message: error.message + &ids.unwrap_or_default(), ..error })
}

/// The column of the class, and those that may explain it.
fn roles(table: &Table, options: &ReadOptions) -> Result<(usize, Vec<usize>), ReadError> {
    let ignored = BTreeSet::from_iter(positions(table, &options.ignore)?);
    let mut inputs: Vec<usize> = (0..table.columns.len()).filter(|column| !ignored.contains(column)).collect();
    let last = inputs.last().copied().unwrap_or(0);
    let target = options.target.as_ref().map_or(Ok(last), |target| table.position(target))?;
    inputs.retain(|&column| column != target);
    if inputs.is_empty() {
        return Err(table.fault("there is no column besides the class; if its cells are not split, pass `--delimiter`"));
    }
    Ok((target, inputs))
}

/// Leaves out the rows without a class, and gives the classes of the others.
fn keep_labelled(table: &mut Table, target: usize, split: &Classes) -> Vec<bool> {
    let classes: Vec<bool> = split.of_row.iter().flatten().copied().collect();
    if let Some(first) = split.of_row.iter().position(Option::is_none) {
        let unlabelled = counted(table.rows() - classes.len(), "row");
        table.notes.push(format!("left out {unlabelled} without a class, the first in line {}", table.lines[first]));
        table.retain(&Vec::from_iter(split.of_row.iter().map(Option::is_some)));
    }
    let (positives, rows) = (classes.iter().filter(|&&class| class).count(), counted(classes.len(), "row"));
    let (target, positive) = (quote(&table.columns[target].name), quote(&split.positive));
    table.notes.push(format!("{} of {rows} are positive: {target} is {positive}", grouped(positives as u64)));
    if !split.others.is_empty() {
        table.notes.push(format!("the negatives are {}", listed(split.others.iter().map(String::as_str))));
    }
    classes
}

/// The columns that `wanted` names. An entry may list several with commas, or be `all`.
fn positions(table: &Table, wanted: &[String]) -> Result<Vec<usize>, ReadError> {
    let each = wanted.iter().map(|entry| match table.position(entry) {
        Ok(column) => Ok(vec![column]),
        Err(_) if entry == "all" => Ok((0..table.columns.len()).collect()),
        Err(_) => entry.split(',').map(|part| table.position(part)).collect(),
    });
    Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
}

/// A column that may explain the class.
struct Input {
    name: String,
    levels: Levels,
    /// Whether it differs in every row, and the user has not said what it holds.
    suspect: bool,
    /// Whether neither the user nor the file says what it holds.
    guessed: bool,
}

fn read_inputs(table: &Table, columns: &[usize], options: &ReadOptions) -> Result<Vec<Input>, ReadError> {
    let mut stated = vec![Stated::Nothing; table.columns.len()];
    positions(table, &options.categorical)?.into_iter().for_each(|column| stated[column] = Stated::Categories);
    positions(table, &options.numeric)?.into_iter().for_each(|column| stated[column] = Stated::Numbers);
    let singled_out = !options.categorical.iter().chain(&options.numeric).any(|entry| entry == "all");
    let read = |&column: &usize| {
        let levels = Levels::of(table, column, stated[column])?;
        let suspect = (stated[column] == Stated::Nothing || !singled_out) && levels.differ_in_every_row();
        let guessed = stated[column] == Stated::Nothing && table.columns[column].declared == Declared::Nothing;
        Ok(Input { name: table.columns[column].name.clone(), levels, suspect, guessed })
    };
    // In two steps, so that the error is that of the first column and not of the quickest thread.
    columns.par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

const ID_REMEDY: &str = "name it with `--categorical` or `--numeric` to use it";

fn without_ids(inputs: Vec<Input>, notes: &mut Vec<String>) -> Vec<Input> {
    let names = |inputs: &[Input]| listed(inputs.iter().filter(|it| it.suspect).map(|it| it.name.as_str()));
    let (ids, kept): (Vec<_>, Vec<_>) =
        inputs.into_iter().partition(|it| it.suspect && it.levels.look_like_ids(&it.name));
    if !ids.is_empty() {
        notes.push(format!("left out as an id, being different in every row: {}; {ID_REMEDY}", names(&ids)));
    }
    if kept.iter().any(|input| input.suspect) {
        notes
            .push(format!("taken as a measurement, though different in every row: {}; `--ignore` an id", names(&kept)));
    }
    kept
}

impl Input {
    fn attribute(&self, cuts: &[u32]) -> Attribute {
        let encoding = match &self.levels {
            Levels::Categories(values, _) => Encoding::Categories(values.clone()),
            Levels::Numbers(values, ranks) => match ranks.contains(&NO_RANK) {
                false if values.iter().all(|value| [0.0, 1.0].contains(value)) => Encoding::Bit,
                missing => {
                    Encoding::Thresholds { cuts: cuts.iter().map(|&cut| values[cut as usize]).collect(), missing }
                }
            },
        };
        Attribute { name: self.name.clone(), encoding }
    }

    /// Names the values for whose sake a column of mostly numbers is taken as categories.
    fn words_among_numbers(&self) -> Option<String> {
        let (Levels::Categories(values, _), true) = (&self.levels, self.guessed) else { return None };
        let known = values.iter().map(String::as_str).filter(|value| !is_missing(value));
        let (numbers, words): (Vec<_>, Vec<_>) = known.partition(|value| is_number(value));
        (numbers.len() >= words.len().max(2) && !words.is_empty()).then(|| {
            format!("the numbers in column {} count as categories, because of {}", quote(&self.name), listed(words))
        })
    }
}

fn describe(attributes: &[Attribute], thinned: bool) -> Vec<String> {
    let kind = |attribute: &Attribute| match attribute.encoding {
        Encoding::Categories(_) => 0,
        Encoding::Thresholds { .. } => 1,
        Encoding::Bit => 2,
    };
    let group = |(index, what): (usize, &str)| {
        let group: Vec<&Attribute> = attributes.iter().filter(|attribute| kind(attribute) == index).collect();
        let features = counted(group.iter().map(|attribute| attribute.encoding.vars()).sum(), "feature");
        let names = listed(group.iter().map(|attribute| attribute.name.as_str()));
        (!group.is_empty()).then(|| format!("{features} from {} of {what}: {names}", counted(group.len(), "column")))
    };
    let groups = ["categories", "numbers", "zeros and ones"].into_iter().enumerate().filter_map(group);
    groups.chain(thinned.then(|| "the numbers allow too many thresholds, so only some are used".into())).collect()
}

/// Names two categories that may be one value typed in two ways.
fn look_alikes(attribute: &Attribute) -> Option<String> {
    let Encoding::Categories(values) = &attribute.encoding else { return None };
    let mut by_spelling = rustc_hash::FxHashMap::default();
    values.iter().filter(|value| value.len() > 1).find_map(|value| {
        let other = by_spelling.insert(value.to_lowercase().trim_end_matches('.').to_owned(), value)?;
        let [column, other, value] = [&attribute.name, other, value].map(|text| quote(text));
        Some(format!("{other} and {value} in column {column} count as two values; if they are one, spell them alike"))
    })
}
