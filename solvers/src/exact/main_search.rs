//! Fits an instance to the main search, whose sets have a fixed number of words.

use super::columns::Columns;
use super::lanes::Word;
use super::largest::LargestFirst;
use super::pace::{Halt, Pace};
use super::share::Share;
use super::{drop_needless_literals, lgg_formula};
use crate::simd::dispatch;
use problems::Formula;
use problems::bits::{self, BitMatrix};

/// The most positives that the main search takes at once.
const MOST_POSITIVES: usize = 256;

/// Of more positives it takes this many at first, and a quarter as many more in each round.
const FIRST_SAMPLE: usize = 128;

/// The main search for each size of set.
#[derive(Default)]
pub struct MainSearch {
    positives: Columns,
    up_to_32: LargestFirst<u32, 1>,
    up_to_64: LargestFirst<u64, 1>,
    up_to_128: LargestFirst<u64, 2>,
    up_to_256: LargestFirst<u64, 4>,
}

impl MainSearch {
    /// A solution in `share`, if there is one. Of too many positives it solves a sample, to which it adds what each
    /// formula misses.
    pub fn solve(&mut self, share: Share, pace: &mut Pace) -> Result<Option<Formula>, Halt> {
        let positives = &pace.examples.positives;
        if positives.rows() <= MOST_POSITIVES {
            return self.solve_few(positives, share, pace);
        }
        let mut sample = BitMatrix::zeros(0, positives.columns());
        let mut missed: Vec<_> = positives.iter().collect();
        while sample.rows() < MOST_POSITIVES && pace.k < FIRST_SAMPLE {
            let wanted =
                (MOST_POSITIVES - sample.rows()).min(if sample.rows() == 0 { FIRST_SAMPLE } else { FIRST_SAMPLE / 4 });
            missed.iter().step_by(missed.len().div_ceil(wanted)).for_each(|positive| sample.push(positive));
            let formula = self.solve_few(&sample, Share::WHOLE, pace)?;
            let mut formula = formula.ok_or(Halt::INSOLUBLE)?;
            drop_needless_literals(&mut formula, pace.examples);
            pace.spend(positives.words().len() * pace.k / 8)?;
            missed = positives.iter().filter(|positive| !formula.covers(positive)).collect();
            if missed.is_empty() {
                return Ok(Some(formula));
            }
        }
        Err(Halt::GaveUp)
    }

    fn solve_few(&mut self, positives: &BitMatrix, share: Share, pace: &mut Pace) -> Result<Option<Formula>, Halt> {
        pace.spend(positives.columns() * positives.rows().div_ceil(64) / 4)?;
        self.positives.load(positives, pace.budget)?;
        match positives.rows() {
            ..=32 if pace.negatives.rows() <= 32 => cover(&mut self.up_to_32, positives, &self.positives, share, pace),
            ..=64 => cover(&mut self.up_to_64, positives, &self.positives, share, pace),
            65..=128 => cover(&mut self.up_to_128, positives, &self.positives, share, pace),
            _ => cover(&mut self.up_to_256, positives, &self.positives, share, pace),
        }
    }
}

fn cover<W: Word, const N: usize>(
    search: &mut LargestFirst<W, N>,
    positives: &BitMatrix,
    columns: &Columns,
    share: Share,
    pace: &mut Pace,
) -> Result<Option<Formula>, Halt> {
    let soluble = dispatch!(simd => search.solve(simd, positives, columns, share, pace))?;
    Ok(soluble.then(|| lgg_formula(positives, search.chosen.iter().map(|set| bits::ones(&set.0)))))
}
