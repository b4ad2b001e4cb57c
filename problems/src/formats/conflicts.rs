//! Rows that contradict each other.

use super::{Conflicts, Loaded, Origin, ReadError};
use crate::bits::BitMatrix;
use crate::text::counted;
use crate::{Examples, Instance};
use rustc_hash::FxHashMap;

/// How many contradictions an error spells out, and how many lines of each.
const MOST_LISTED: usize = 10;

/// For each distinct example, its numbers of negative and of positive rows.
type Votes<'a> = FxHashMap<&'a [u64], [u32; 2]>;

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
        let mixed = if policy == Conflicts::Keep { Votes::default() } else { self.contradictions() };
        if policy == Conflicts::Error && !mixed.is_empty() {
            return Err(self.refusal(file, &mixed));
        }
        let is_kept = |&row: &usize| {
            let wins = |[negatives, positives]: &[u32; 2]| self.classes[row] == (positives > negatives);
            mixed.get(self.bits.row(row)).is_none_or(|votes| policy == Conflicts::Majority && wins(votes))
        };
        let mut examples = Examples::new(self.bits.columns());
        for row in (0..self.classes.len()).filter(is_kept) {
            examples.push(self.bits.row(row), self.classes[row]);
            origin.order.push(self.classes[row]);
        }
        if !mixed.is_empty() {
            let dropped = counted(self.classes.len() - origin.order.len(), "row");
            let which = if policy == Conflicts::Majority { " outvoted" } else { "" };
            notes.push(format!("left out {dropped}{which} in {}", counted(mixed.len(), "contradiction")));
        }
        Ok(Loaded { instance: Instance::Examples(examples), graph: None, origin: Some(origin), notes })
    }

    /// The examples that are in both classes.
    fn contradictions(&self) -> Votes<'_> {
        let mut votes = Votes::default();
        for (bits, &class) in self.bits.iter().zip(&self.classes) {
            votes.entry(bits).or_default()[usize::from(class)] += 1;
        }
        votes.retain(|_, votes| !votes.contains(&0));
        votes
    }

    /// The rows of each of the first few contradictions.
    fn first_groups(&self, mixed: &Votes) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (row, bits) in self.bits.iter().enumerate() {
            match groups.iter().position(|group| self.bits.row(group[0]) == bits) {
                Some(group) => groups[group].push(row),
                None if groups.len() < MOST_LISTED && mixed.contains_key(bits) => groups.push(vec![row]),
                None => {}
            }
        }
        groups
    }

    fn refusal(&self, file: &str, mixed: &Votes) -> ReadError {
        let groups = self.first_groups(mixed);
        let lines = |group: &[usize], class: bool| {
            let lines = group.iter().filter(|&&row| self.classes[row] == class).map(|&row| self.lines[row].to_string());
            let lines: Vec<_> = lines.take(MOST_LISTED).collect();
            format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, lines.join(", "))
        };
        let describe = |group: &Vec<usize>| format!("\n  {} against {}", lines(group, true), lines(group, false));
        let listed: String = groups.iter().map(describe).collect();
        let message = format!(
            "no rules fit, because rows that are otherwise equal are both positive and negative ({}):{listed}{}\n\
             correct them, or go on with `--conflicts majority` or `--conflicts drop`",
            counted(mixed.len(), "contradiction"),
            if mixed.len() > MOST_LISTED { "\n  …" } else { "" },
        );
        ReadError::at(file, self.lines[groups[0][0]] as usize, message)
    }
}
