//! Berkeley PLA files, as Espresso's manual page defines them.

mod expand;
mod parse;
#[cfg(test)]
mod tests;
mod write;

pub use expand::MOST_FREE_INPUTS;
pub use write::{write_cover, write_examples};

use super::{ReadError, position};
use crate::bits::BitMatrix;
use crate::text::listed;
use crate::{Formula, Term};

/// A PLA file with its cubes as they were written.
#[derive(Debug)]
pub struct Pla {
    /// The names of the inputs; `x1`, `x2`, … if the file has none.
    pub inputs: Vec<String>,
    /// The names of the outputs; `y`, or `y1`, `y2`, …, if the file has none.
    pub outputs: Vec<String>,
    /// What was odd about the file, for the user.
    pub notes: Vec<String>,
    file: String,
    /// The sets that the file lists: `f` is the on-set, `d` the don't-care set and `r` the off-set.
    sets: &'static str,
    care: BitMatrix,
    values: BitMatrix,
    /// For each cube and output, the letter of the set that its symbol stands for.
    marks: Vec<u8>,
    lines: Vec<u32>,
}

/// Whether a PLA's keyword starts one of the first lines of `text`.
pub(super) fn recognizes(text: &[u8]) -> bool {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty() && !line.starts_with(b"#")).take(10).any(|line| {
        let word = line.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        [".i", ".o", ".mv", ".type"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword.as_bytes()))
    })
}

impl Pla {
    /// The index of the output that `wanted` names or numbers from 1. A file with one output needs none.
    pub fn output(&self, wanted: Option<&str>) -> Result<usize, ReadError> {
        let names = self.outputs.iter().map(String::as_str);
        let found = match wanted {
            Some(wanted) => position("output", wanted, names),
            None if names.len() == 1 => Ok(0),
            None => Err(format!("it has {} outputs; choose one with `--output`: {}", names.len(), listed(names))),
        };
        found.map_err(|message| ReadError::new(&self.file, message))
    }

    /// The cubes of the on-set of an output, unexpanded, so that any number of inputs will do.
    pub fn on_set(&self, output: usize) -> Result<Formula, ReadError> {
        if !self.sets.contains('f') {
            return Err(ReadError::new(&self.file, format!("`.type {}` lists no on-set; write `.type f`", self.sets)));
        }
        Ok(self.formula('f', output))
    }

    /// Whether the file lists an off-set, so that the points outside its on-set need not be false.
    pub fn lists_off_set(&self) -> bool {
        self.sets.contains('r')
    }

    fn formula(&self, set: char, output: usize) -> Formula {
        let term = |cube| Term { care: self.care.row(cube).into(), values: self.values.row(cube).into() };
        Formula { vars: self.inputs.len(), terms: self.cubes_in(set, output).map(term).collect() }
    }

    /// The cubes that put points of `output` in a set, if the file's type lists that set.
    fn cubes_in(&self, set: char, output: usize) -> impl Iterator<Item = usize> {
        let cubes = if self.sets.contains(set) { self.lines.len() } else { 0 };
        (0..cubes).filter(move |cube| self.marks[cube * self.outputs.len() + output] == set as u8)
    }
}
