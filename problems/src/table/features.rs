//! From a table to examples.

use super::levels::{Levels, NO_RANK, Stated};
use super::{Table, chess, classes, thresholds};
use crate::bits::{self, BitMatrix};
use crate::formats::{Attribute, Conflicts, Encoding, Loaded, Origin, ReadError, ReadOptions, Rows, Source};
use crate::text::{counted, grouped, listed, quote};
use rayon::prelude::*;

/// The most rows times features.
const MOST_CELLS: u64 = 1 << 32;

pub(crate) fn load(source: Source, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let mut table = Table::read(&source, options)?;
    drop(source);
    if let Some(depth) = options.chess {
        table = chess::endgame(&table, depth)?;
    }
    let ignored = positions(&table, &options.ignore)?;
    let last = (0..table.columns.len()).rfind(|column| !ignored.contains(column)).unwrap_or(0);
    let target = options.target.as_ref().map_or(Ok(last), |target| table.position(target))?;
    let inputs: Vec<usize> = (0..table.columns.len()).filter(|it| *it != target && !ignored.contains(it)).collect();
    if inputs.is_empty() {
        return Err(table.fault("there is no column besides the class; if its cells are not split, pass `--delimiter`"));
    }
    let classes::Classes { positive, negative, of_row } = classes::split(&table, target, options.positive.as_deref())?;
    let mut notes = std::mem::take(&mut table.notes);
    if let Some(first) = of_row.iter().position(Option::is_none) {
        let unlabelled = counted(of_row.iter().filter(|class| class.is_none()).count(), "row");
        notes.push(format!("left out {unlabelled} without a class, the first in line {}", table.lines[first]));
        table.retain(&of_row.iter().map(Option::is_some).collect::<Vec<_>>());
    }
    let classes: Vec<bool> = of_row.into_iter().flatten().collect();
    let (rows, positives) = (counted(classes.len(), "row"), classes.iter().filter(|&&class| class).count());
    let (columns, target) = (table.names().map(String::from).collect(), table.columns[target].name.clone());
    notes.push(format!(
        "{} of {rows} are positive: {} is {}",
        grouped(positives as u64),
        quote(&target),
        quote(&positive)
    ));
    let inputs = without_ids(read_inputs(&table, &inputs, options)?, &mut notes);
    let Table { file, lines, .. } = table;
    let (cuts, thinned) = thresholds::choose(&inputs.iter().map(|input| &input.levels).collect::<Vec<_>>(), &classes);
    let attributes: Vec<Attribute> = inputs.iter().zip(&cuts).map(|(input, cuts)| input.attribute(cuts)).collect();
    notes.extend(describe(&attributes, thinned).into_iter().chain(attributes.iter().filter_map(look_alikes)));
    let bits = encode(&inputs, &cuts, &attributes, classes.len()).map_err(|message| ReadError::new(&file, message))?;
    let origin =
        Origin { attributes, columns, target, positive, negative, order: Vec::new(), chess: options.chess, thinned };
    let ids = notes.iter().find(|note| note.contains(ID_REMEDY)).map(|note| format!("\nnote: {note}"));
    let loaded =
        Rows { bits, classes, lines }.load(&file, options.conflicts.unwrap_or(Conflicts::Error), origin, notes);
    loaded.map_err(|error| ReadError { message: error.message + &ids.unwrap_or_default(), ..error })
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
}

fn read_inputs(table: &Table, columns: &[usize], options: &ReadOptions) -> Result<Vec<Input>, ReadError> {
    let mut stated = vec![Stated::Nothing; table.columns.len()];
    positions(table, &options.categorical)?.into_iter().for_each(|column| stated[column] = Stated::Categories);
    positions(table, &options.numeric)?.into_iter().for_each(|column| stated[column] = Stated::Numbers);
    let singled_out = !options.categorical.iter().chain(&options.numeric).any(|entry| entry == "all");
    let read = |&column: &usize| {
        let levels = Levels::of(table, column, stated[column])?;
        let suspect = (stated[column] == Stated::Nothing || !singled_out) && levels.differ_in_every_row();
        Ok(Input { name: table.columns[column].name.clone(), levels, suspect })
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

fn encode(inputs: &[Input], cuts: &[Vec<u32>], attributes: &[Attribute], rows: usize) -> Result<BitMatrix, String> {
    let vars: usize = attributes.iter().map(|attribute| attribute.encoding.vars()).sum();
    if let Some(widest) =
        attributes.iter().max_by_key(|it| it.encoding.vars()).filter(|_| rows as u64 * vars as u64 > MOST_CELLS)
    {
        return Err(format!(
            "{} of {} pass the limit of 2^{} in all; column {} alone gives {}, so `--ignore` it or group its values",
            counted(rows, "row"),
            counted(vars, "feature"),
            MOST_CELLS.ilog2(),
            quote(&widest.name),
            grouped(widest.encoding.vars() as u64)
        ));
    }
    let mut matrix = BitMatrix::zeros(rows, vars);
    for row in 0..rows {
        let (example, mut first) = (matrix.row_mut(row), 0);
        for ((input, cuts), Attribute { encoding, .. }) in inputs.iter().zip(cuts).zip(attributes) {
            let ones = match (&input.levels, encoding) {
                (Levels::Categories(_, codes), _) => codes[row] as usize..codes[row] as usize + 1,
                (Levels::Numbers(values, ranks), Encoding::Bit) => 0..values[ranks[row] as usize] as usize,
                (Levels::Numbers(_, ranks), _) if ranks[row] == NO_RANK => 2 * cuts.len()..2 * cuts.len() + 1,
                (Levels::Numbers(_, ranks), _) => {
                    let below = cuts.partition_point(|&cut| cut < ranks[row]);
                    below..encoding.vars().min(cuts.len() + below)
                }
            };
            let (start, end) = (first + ones.start, first + ones.end);
            for (index, word) in example[..bits::words_for(end)].iter_mut().enumerate().skip(start / 64) {
                *word |= bits::word_mask(end, index) & !bits::word_mask(start, index);
            }
            first += encoding.vars();
        }
    }
    Ok(matrix)
}
