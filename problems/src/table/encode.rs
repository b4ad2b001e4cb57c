//! From the values of columns to bits.

use super::levels::{Levels, NO_RANK};
use crate::bits::{self, BitMatrix};
use crate::formats::{Attribute, Encoding};
use crate::text::{counted, grouped, quote};

/// The most rows times features.
const MOST_CELLS: u64 = 1 << 32;

/// An example for each row, from the `columns` with their `cuts` and `attributes`.
pub(super) fn encode(
    columns: &[&Levels],
    cuts: &[Vec<u32>],
    attributes: &[Attribute],
    rows: usize,
) -> Result<BitMatrix, String> {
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
        for ((levels, cuts), Attribute { encoding, .. }) in columns.iter().zip(cuts).zip(attributes) {
            let ones = match (levels, encoding) {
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
