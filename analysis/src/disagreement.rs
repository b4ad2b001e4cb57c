//! Instances that one run found soluble and another insoluble.

use campaign::{Definition, Results, Row, RowId, Unreadable};
use problems::text::quote;
use rayon::prelude::*;
use solvers::Status;

/// An instance with two answers. Solutions are checked, so it is the claim that there is none that is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disagreement {
    /// The number of the instance in its cell.
    pub instance: u32,
    /// A row with a solution for it.
    pub soluble: RowId,
    /// A row that calls it insoluble.
    pub insoluble: RowId,
}

impl Disagreement {
    /// The cell, the instance and the two solvers, for a message.
    pub fn describe(&self, definition: &Definition) -> String {
        let cell = definition.cell(self.soluble);
        let origin = cell.file.map_or(cell.family.into(), |file| quote(&file.name));
        let [soluble, insoluble] = [self.soluble, self.insoluble].map(|row| &definition.variant(row).spec);
        let (instance, parameters) = (self.instance, cell.params.canonical(|_, _| true));
        format!("`{soluble}` solved instance {instance} of {origin} {parameters}, which `{insoluble}` calls insoluble")
    }
}

/// Every instance with two answers, in the order of the rows.
pub fn disagreements(results: &Results) -> Result<Vec<Disagreement>, Unreadable> {
    let definition = results.definition();
    let repeats_runs = definition.grids.iter().any(|grid| grid.runs > 1);
    if !repeats_runs && matches!(&definition.grids[..], [grid] if grid.variants.len() == 1) {
        return Ok(Vec::new());
    }
    let may_refute = |row: &Row| {
        let spec = &definition.variant(row.id).spec;
        (spec.solver().complete)(spec.params())
    };
    let cells = results.rows().par_chunk_by(|a, b| same_cell(definition, a.id, b.id));
    let cells = cells.filter(|rows| (rows.len() > 1 || repeats_runs) && rows.iter().any(may_refute));
    let found: Vec<Vec<Disagreement>> = cells.map(|rows| within_cell(results, rows)).collect::<Result<_, _>>()?;
    Ok(found.concat())
}

/// Whether two rows number the same instances under the same `k`, screened or not.
pub(crate) fn same_cell(definition: &Definition, a: RowId, b: RowId) -> bool {
    if a.grid() == b.grid() {
        return definition.locate(a).1 == definition.locate(b).1;
    }
    let (a, b) = (definition.cell(a), definition.cell(b));
    (a.family, a.file, a.params) == (b.family, b.file, b.params)
}

fn within_cell(results: &Results, rows: &[Row]) -> Result<Vec<Disagreement>, Unreadable> {
    // For each row and each 64 instances, a bit for the soluble ones and one for the insoluble ones.
    let mut answers: Vec<Vec<[u64; 2]>> = vec![Vec::new(); rows.len()];
    for (row, words) in rows.iter().zip(&mut answers) {
        results.outcomes(row, |outcome| {
            let (word, bit) = (outcome.key.instance as usize / 64, outcome.key.instance % 64);
            words.resize(words.len().max(word + 1), [0; 2]);
            words[word][usize::from(outcome.status == Status::Insoluble)] |=
                u64::from(outcome.status.is_decided()) << bit;
        })?;
    }
    let mut found = Vec::new();
    for word in 0..answers.iter().map(Vec::len).max().unwrap_or(0) {
        let said = |answer: usize| answers.iter().map(move |words| words.get(word).map_or(0, |word| word[answer]));
        let [soluble, insoluble] = [0, 1].map(|answer| said(answer).fold(0, |all, own| all | own));
        for bit in (0..64).filter(|bit| (soluble & insoluble) >> bit & 1 == 1) {
            let first = |answer| rows[said(answer).take_while(|own| own >> bit & 1 == 0).count()].id;
            found.push(Disagreement { instance: word as u32 * 64 + bit, soluble: first(0), insoluble: first(1) });
        }
    }
    Ok(found)
}
