//! Decision lists of one width as nested differences: the learner with total recall of Helmbold, Sloan and Warmuth,
//! "Learning Nested Differences of Intersection-Closed Concept Classes".
//!
//! Level 0 says true, level 1 false, and so on in turn. A point belongs to the first level in which a term covers it,
//! and each level holds every term that covers no example of a later one. So terms only ever leave a level, and
//! examples only ever move on. No term leaves the level that it has in a list that fits all examples.
//!
//! Only terms of the full width are kept, since a narrower one is in a level just when all its extensions are.

use super::Hypothesis;
use super::pruning::Columns;
use super::terms::{self, Covering, Few, Layout};
use crate::{Budget, Stop};
use problems::Term;
use problems::bits::{self, BitMatrix};
use problems::decision_list::DecisionList;

/// The memory for all levels together. It is fixed, so that a run ends the same way on every machine.
const MOST_MEBIBYTES: f64 = 2048.0;

/// A width is refused at once unless this many sets of its terms fit.
const LEAST_SETS: usize = 4;

/// An example in its level, with terms of that level that covered it when it was last looked at.
struct Placed {
    example: usize,
    witness: Few,
}

/// The nested difference of least depth that fits the examples so far.
pub struct Nested {
    vars: usize,
    width: usize,
    layout: Layout,
    covering: Covering,
    /// The terms of each level. Each set holds the one before, and the last holds every term.
    sets: Vec<Vec<u64>>,
    /// The examples of each level.
    placed: Vec<Vec<Placed>>,
    examples: BitMatrix,
}

fn label_of(level: usize) -> bool {
    level.is_multiple_of(2)
}

impl Nested {
    /// The list that is true everywhere.
    pub fn new(vars: usize, width: usize) -> Result<Self, Stop> {
        limit_memory(vars, width, LEAST_SETS, terms::count(vars, width) / 64.0)?;
        let layout = Layout::new(vars, width);
        let (covering, sets) = (Covering::new(&layout), vec![layout.all()]);
        Ok(Self { vars, width, layout, covering, sets, placed: vec![Vec::new()], examples: BitMatrix::zeros(0, vars) })
    }

    /// The literals in each of its terms.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The most mistakes that can lead to its depth: each takes a term out of a level other than the last.
    pub fn mistake_bound(&self) -> u64 {
        terms::count(self.vars, self.width) as u64 * (self.sets.len() - 1) as u64
    }

    /// Takes in an example, and says whether any list of this width still fits. If none does, it is of no further use.
    pub fn add(&mut self, point: &[u64], label: bool, budget: &mut Budget) -> Result<bool, Stop> {
        budget.poll()?;
        let (first, example) = (self.level_of(point), self.examples.rows());
        self.examples.push(point);
        let wrong = label_of(first) != label;
        if wrong {
            self.shut_out(first)?;
        }
        let mut unsettled = first..self.place(example, first + usize::from(wrong))?;
        while let Some(level) = unsettled.next() {
            let set = &self.sets[level];
            let bare: Vec<_> = self.placed[level].extract_if(.., |placed| !placed.witness.meets(set)).collect();
            for Placed { example, .. } in bare {
                budget.poll()?;
                self.covering.aim(&self.layout, self.examples.row(example));
                unsettled.end = unsettled.end.max(self.place(example, level)?);
            }
            // Past an empty level, each term that covers an example also covers one of the other label.
            if level > 0 && self.placed[level].is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Aims at `point`, and finds the first level that covers it.
    fn level_of(&mut self, point: &[u64]) -> usize {
        self.covering.aim(&self.layout, point);
        self.sets[..self.sets.len() - 1].partition_point(|set| self.covering.find(set).is_none())
    }

    /// Puts the example aimed at into the first level of its label, from `level` on, that covers it.
    fn place(&mut self, example: usize, mut level: usize) -> Result<usize, Stop> {
        loop {
            if let Some(witness) = self.covering.find(&self.sets[level]) {
                self.placed[level].push(Placed { example, witness });
                return Ok(level);
            }
            self.shut_out(level + 1)?;
            level += 2;
        }
    }

    /// Takes the terms that cover the point aimed at out of `level`.
    fn shut_out(&mut self, level: usize) -> Result<(), Stop> {
        if level + 1 == self.sets.len() {
            limit_memory(self.vars, self.width, level + 2, self.layout.words() as f64)?;
            self.sets.push(self.sets[level].clone());
            self.placed.push(Vec::new());
        }
        self.covering.remove_from(&mut self.sets[level]);
        Ok(())
    }

    /// Appends rules that cover what the terms new in `level` do, with every literal dropped that is not needed.
    fn append_rules(&self, level: usize, later: &Later, rules: &mut Rules, budget: &mut Budget) -> Result<(), Stop> {
        let (mut term, mut shortened) = (Term::empty(self.vars), Vec::<Term>::new());
        for (word, &members) in self.sets[level].iter().enumerate().filter(|&(_, &members)| members != 0) {
            budget.poll()?;
            let earlier = level.checked_sub(1).map_or(0, |earlier| self.sets[earlier][word]);
            for bit in bits::ones_of_word(members & !earlier) {
                self.layout.decode(word, bit, &mut term);
                if let Some(found) = shortened.iter().position(|rule| is_part_of(rule, &term)) {
                    // The next terms are much like this one.
                    shortened.swap(found, found / 2);
                    continue;
                }
                later.shorten(&mut term, level);
                if term.width() < self.width {
                    shortened.push(term.clone());
                }
                rules.push((term.clone(), label_of(level)));
            }
        }
        Ok(())
    }
}

type Rules = Vec<(Term, bool)>;

impl Hypothesis for Nested {
    fn value(&mut self, point: &[u64]) -> bool {
        label_of(self.level_of(point))
    }

    fn list(&self, budget: &mut Budget) -> Result<DecisionList, Stop> {
        let (last, later, mut rules) = (self.sets.len() - 1, Later::of(self), Vec::new());
        (0..last).try_for_each(|level| self.append_rules(level, &later, &mut rules, budget))?;
        Ok(DecisionList::new(self.vars, rules, label_of(last)))
    }
}

/// Whether every literal of `part` is in `term`.
fn is_part_of(part: &Term, term: &Term) -> bool {
    part.care.iter().zip(&term.care).all(|(part, whole)| part & !whole == 0) && part.covers(&term.values)
}

/// The examples by falling level, so that those after any level come first.
struct Later {
    columns: Columns,
    /// For each level, the number of examples after it.
    counts: Vec<usize>,
}

impl Later {
    fn of(nested: &Nested) -> Self {
        let (mut rows, mut counts) = (Vec::new(), vec![0; nested.placed.len()]);
        for (level, placed) in nested.placed.iter().enumerate().rev() {
            counts[level] = rows.len();
            rows.extend(placed.iter().map(|placed| nested.examples.row(placed.example)));
        }
        Self { columns: Columns::of(nested.vars, rows.into_iter()), counts }
    }

    /// Drops each literal without which `term` still covers no example after `level`.
    fn shorten(&self, term: &mut Term, level: usize) {
        let count = self.counts[level];
        let mut literals: Vec<_> = term.literals().collect();
        for index in (0..literals.len()).rev() {
            let dropped = literals.swap_remove(index);
            if (0..bits::words_for(count)).any(|word| self.columns.covered(&literals, count, word) != 0) {
                literals.push(dropped);
            } else {
                term.set(dropped.0, None);
            }
        }
    }
}

fn limit_memory(vars: usize, width: usize, sets: usize, words: f64) -> Result<(), Stop> {
    let mebibytes = words * sets as f64 / f64::from(1 << 17);
    if mebibytes < MOST_MEBIBYTES {
        return Ok(());
    }
    let (terms, needed) = (figure(terms::count(vars, width)), figure(mebibytes));
    let need = format!("width {width} over {vars} variables has {terms} terms, and {sets} levels take {needed} MiB");
    Err(Stop::Failed(
        format!("{need}; the limit is {MOST_MEBIBYTES} MiB, so use a lower width or fewer variables").into(),
    ))
}

fn figure(number: f64) -> String {
    if number < 1e15 { problems::text::grouped(number.ceil() as u64) } else { format!("{:.1e}", number.min(f64::MAX)) }
}
