//! An order of examples that keeps similar ones together, so that a term reaches into few blocks.

use super::blocks::by_variable;
use super::lines::Line;
use crate::simd::dispatch;
use problems::bits::{self, BitMatrix};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The rows that choose a direction, and the rounds in which it is improved.
const SAMPLE: usize = 256;
const ROUNDS: usize = 6;
/// The steps in which a direction weighs a variable, either way.
const LEVELS: i32 = 3;

/// The distinct rows of `examples`. They are halved again and again along the direction in which they differ most.
pub fn clustered(examples: &BitMatrix) -> Vec<u32> {
    let mut seen = FxHashSet::with_capacity_and_hasher(examples.rows(), FxBuildHasher);
    let distinct = (0..examples.rows() as u32).filter(|&row| seen.insert(examples.row(row as usize)));
    let mut keyed: Vec<(i32, u32)> = distinct.map(|row| (0, row)).collect();
    let mut open = vec![&mut keyed[..]];
    while let Some(rows) = open.pop() {
        if rows.len() > Line::BITS {
            dispatch!(_ => {
                let direction = Direction::widest(examples, rows);
                for (key, row) in &mut *rows {
                    *key = direction.project(examples.row(*row as usize));
                }
            });
            let half = rows.len().div_ceil(Line::BITS) / 2 * Line::BITS;
            rows.select_nth_unstable(half);
            open.extend(<[_; 2]>::from(rows.split_at_mut(half)));
        }
    }
    // What selection leaves open is settled here, so that the order is the same with every release of Rust.
    keyed.chunks_mut(Line::BITS).for_each(|block| block.sort_unstable());
    keyed.into_iter().map(|(_, row)| row).collect()
}

/// For each level, the variables that count for a row and those that count against it.
struct Direction(Vec<[Vec<u64>; 2]>);

impl Direction {
    /// Two-means clustering on a sample.
    #[inline(always)]
    fn widest(examples: &BitMatrix, rows: &[(i32, u32)]) -> Self {
        let mut sample: Vec<u32> = rows.iter().map(|&(_, row)| row).collect();
        sample.select_nth_unstable_by_key(SAMPLE, |&row| (row.wrapping_mul(0x9e37_79b9), row));
        sample.truncate(SAMPLE);
        sample.sort_unstable();
        let mut direction = Self(Vec::new());
        for _ in 0..ROUNDS {
            let mut lead = vec![0; examples.columns()];
            for (index, rows) in sample.chunks(64).enumerate() {
                let sign = if index < SAMPLE / 128 { -1 } else { 1 };
                for (lead, set) in lead.iter_mut().zip(by_variable(examples, rows.iter().copied())) {
                    *lead += sign * set.count_ones() as i32;
                }
            }
            direction = Self::of(&lead);
            sample.sort_by_cached_key(|&row| direction.project(examples.row(row as usize)));
        }
        direction
    }

    fn of(weights: &[i32]) -> Self {
        let heaviest = weights.iter().map(|weight| weight.abs()).max().unwrap_or(0);
        let reaching = |level: i32, sign: i32| {
            let mut set = vec![0; bits::words_for(weights.len())];
            let reaches = |weight: i32| 2 * LEVELS * sign * weight > (2 * level + 1) * heaviest;
            weights.iter().enumerate().for_each(|(var, &weight)| bits::put(&mut set, var, reaches(weight)));
            set
        };
        Self((0..LEVELS).map(|level| [reaching(level, 1), reaching(level, -1)]).collect())
    }

    #[inline(always)]
    fn project(&self, example: &[u64]) -> i32 {
        let mut sum = 0;
        for [plus, minus] in &self.0 {
            for ((word, plus), minus) in example.iter().zip(plus).zip(minus) {
                sum += (word & plus).count_ones() as i32 - (word & minus).count_ones() as i32;
            }
        }
        sum
    }
}
