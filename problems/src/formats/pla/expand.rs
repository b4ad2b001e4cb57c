//! From the cubes of one output to examples.

use super::Pla;
use crate::formats::{Conflicts, Loaded, Origin, ReadError, Rows};
use crate::text::{counted, grouped};
use crate::{Examples, Instance, bits, coverage};

/// A PLA file stands for at most 2 to this power of examples, beyond those that it lists one by one.
pub const MOST_FREE_INPUTS: usize = 24;

impl Pla {
    /// The points of the on-set and the off-set of an output. A don't-care is in neither.
    pub fn load(&self, output: usize, conflicts: Option<Conflicts>) -> Result<Loaded, ReadError> {
        let (origin, notes) = (Origin::of_bits(&self.inputs, &self.outputs[output]), self.notes.clone());
        if self.sets.contains('f') && self.sets.contains('r') {
            return self.listed_points(output)?.load(&self.file, conflicts.unwrap_or(Conflicts::Keep), origin, notes);
        }
        let instance = Instance::Examples(self.all_points(output)?);
        let unlisted = if self.sets.contains('f') { "negative" } else { "positive" };
        let reading = format!("in a PLA of type {}, every point that is not listed is {unlisted}", self.sets);
        Ok(Loaded { instance, graph: None, origin: Some(origin), notes: [notes, vec![reading]].concat() })
    }

    /// The examples of a file that lists one class and leaves the rest to the other.
    fn all_points(&self, output: usize) -> Result<Examples, ReadError> {
        let inputs = self.inputs.len();
        if inputs > MOST_FREE_INPUTS {
            let message = format!(
                "a PLA of type {} stands for all 2^{inputs} points, and the limit is {MOST_FREE_INPUTS} inputs; \
                 if unlisted points are free, add `.type fr`",
                self.sets
            );
            return Err(ReadError::new(&self.file, message));
        }
        let lists_positives = self.sets.contains('f');
        let listed = self.truth_table(if lists_positives { 'f' } else { 'r' }, output);
        let free = self.truth_table('d', output);
        let mut examples = Examples::new(inputs);
        for point in (0..1 << inputs).filter(|&point| !bits::get(&free, point)) {
            examples.push(&[point as u64][..inputs.min(1)], bits::get(&listed, point) == lists_positives);
        }
        Ok(examples)
    }

    /// A bit for each point, set if a cube of `set` holds it.
    fn truth_table(&self, set: char, output: usize) -> Vec<u64> {
        let mut table = vec![0; bits::words_for(1 << self.inputs.len())];
        for cube in self.cubes_in(set, output) {
            let [care, values] = [&self.care, &self.values].map(|part| part.row(cube).first().copied().unwrap_or(0));
            // The six lowest inputs choose a bit, the others a word.
            let word = (0..64).filter(|bit| (bit ^ values) & care & 63 == 0).fold(0, |word, bit| word | 1 << bit);
            let free = !(care >> 6) & (table.len() as u64 - 1);
            for chosen in std::iter::successors(Some(free), |&subset| subset.checked_sub(1).map(|next| next & free)) {
                table[(values >> 6 | chosen) as usize] |= word;
            }
        }
        table
    }

    /// The examples of a file that lists both classes, in its order and with its repeats.
    fn listed_points(&self, output: usize) -> Result<Rows, ReadError> {
        let mut cubes: Vec<_> = self.cubes_in('f', output).map(|cube| (cube, true)).collect();
        cubes.extend(self.cubes_in('r', output).map(|cube| (cube, false)));
        cubes.sort();
        self.refuse_long_expansion(cubes.iter().map(|&(cube, _)| cube))?;
        let mut rows = Rows::new(self.inputs.len());
        let every_input = bits::full(self.inputs.len());
        for (cube, class) in cubes {
            let free: Vec<u64> = every_input.iter().zip(self.care.row(cube)).map(|(all, care)| all & !care).collect();
            let free: Vec<usize> = bits::ones(&free).collect();
            let mut point = self.values.row(cube).to_vec();
            for choice in 0..1usize << free.len() {
                free.iter().enumerate().for_each(|(bit, &input)| bits::put(&mut point, input, choice >> bit & 1 == 1));
                rows.push(&point, class, self.lines[cube]);
            }
        }
        let dont_cares = self.formula('d', output);
        Ok(if dont_cares.terms.is_empty() { rows } else { rows.without(&coverage::covered(&dont_cares, &rows.bits)) })
    }

    fn refuse_long_expansion(&self, cubes: impl Iterator<Item = usize>) -> Result<(), ReadError> {
        let limit = (1 << MOST_FREE_INPUTS) / self.care.stride().max(1) as u64;
        let mut added = 0;
        for cube in cubes {
            let free = self.inputs.len() - bits::count(self.care.row(cube));
            added += (1u64 << free.min(MOST_FREE_INPUTS + 1)) - 1;
            if added > limit {
                let message = format!(
                    "with this cube of {}, the file expands past the limit of {} examples; list fewer points",
                    counted(free, "free input"),
                    grouped(limit)
                );
                return Err(ReadError::at(&self.file, self.lines[cube] as usize, message));
            }
        }
        Ok(())
    }
}
