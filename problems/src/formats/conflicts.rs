//! Rows that contradict each other.

use super::{Conflicts, Loaded, Origin, ReadError};
use crate::bits::BitMatrix;
use crate::text::counted;
use crate::{Examples, Instance};
use rustc_hash::FxHashMap;

/// How many contradictions an error spells out, and how many lines of each.
const MOST_LISTED: usize = 10;

/// Examples in the order of their file.
pub(crate) struct Rows {
    pub bits: BitMatrix,
    pub classes: Vec<bool>,
    pub lines: Vec<u32>,
}

impl Rows {
    pub fn new(vars: usize) -> Self {
        Self { bits: BitMatrix::zeros(0, vars), classes: Vec::new(), lines: Vec::new() }
    }

    pub fn push(&mut self, example: &[u64], class: bool, line: u32) {
        self.bits.push(example);
        self.classes.push(class);
        self.lines.push(line);
    }

    /// The rows that are not `marked`.
    pub fn without(&self, marked: &[bool]) -> Self {
        let mut kept = Self::new(self.bits.columns());
        for row in (0..marked.len()).filter(|&row| !marked[row]) {
            kept.push(self.bits.row(row), self.classes[row], self.lines[row]);
        }
        kept
    }

    /// The examples that are left once contradictions are dealt with.
    pub fn load(
        &self,
        file: &str,
        policy: Conflicts,
        mut origin: Origin,
        mut notes: Vec<String>,
    ) -> Result<Loaded, ReadError> {
        let groups = if policy == Conflicts::Keep { Vec::new() } else { self.contradictions() };
        if policy == Conflicts::Error && !groups.is_empty() {
            return Err(self.refusal(file, &groups));
        }
        let mut kept = vec![true; self.classes.len()];
        for group in &groups {
            let majority = 2 * group.iter().filter(|&&row| self.classes[row]).count() > group.len();
            group.iter().for_each(|&row| kept[row] = policy == Conflicts::Majority && self.classes[row] == majority);
        }
        if !groups.is_empty() {
            let dropped = counted(kept.iter().filter(|&&kept| !kept).count(), "row");
            let which = if policy == Conflicts::Majority { " outvoted" } else { "" };
            notes.push(format!("left out {dropped}{which} in {}", counted(groups.len(), "contradiction")));
        }
        let mut examples = Examples::new(self.bits.columns());
        for row in (0..kept.len()).filter(|&row| kept[row]) {
            examples.push(self.bits.row(row), self.classes[row]);
            origin.order.push(self.classes[row]);
        }
        Ok(Loaded { instance: Instance::Examples(examples), graph: None, origin: Some(origin), notes })
    }

    /// The groups of equal rows that hold both classes, by their first row.
    fn contradictions(&self) -> Vec<Vec<usize>> {
        let rows = || self.bits.iter().zip(&self.classes);
        let mut seen: FxHashMap<&[u64], [bool; 2]> = FxHashMap::default();
        rows().for_each(|(bits, &class)| seen.entry(bits).or_default()[usize::from(class)] = true);
        let mixed = seen.into_iter().filter(|(_, classes)| *classes == [true; 2]);
        let mut groups: FxHashMap<&[u64], Vec<usize>> = mixed.map(|(bits, _)| (bits, Vec::new())).collect();
        for (row, bits) in self.bits.iter().enumerate() {
            groups.get_mut(bits).into_iter().for_each(|group| group.push(row));
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_unstable();
        groups
    }

    fn refusal(&self, file: &str, groups: &[Vec<usize>]) -> ReadError {
        let lines = |group: &[usize], class: bool| {
            let lines = group.iter().filter(|&&row| self.classes[row] == class).map(|&row| self.lines[row].to_string());
            let lines: Vec<_> = lines.take(MOST_LISTED).collect();
            format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, lines.join(", "))
        };
        let describe = |group: &Vec<usize>| format!("\n  {} against {}", lines(group, true), lines(group, false));
        let listed: String = groups.iter().take(MOST_LISTED).map(describe).collect();
        let message = format!(
            "no rules fit, because rows that are otherwise equal are both positive and negative ({}):{listed}{}\n\
             correct them, or go on with `--conflicts majority` or `--conflicts drop`",
            counted(groups.len(), "contradiction"),
            if groups.len() > MOST_LISTED { "\n  …" } else { "" },
        );
        ReadError::at(file, self.lines[groups[0][0]] as usize, message)
    }
}
