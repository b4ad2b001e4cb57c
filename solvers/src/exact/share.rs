//! The split of a search tree into parts that can be searched apart.
//!
//! The root spans the interval of all parts, and a node divides its interval among its branches in their order. A part
//! enters the nodes that overlap its own stretch, so the parts in turn make the moves of the undivided search.

/// The length of one part's stretch.
const PART: u64 = 1 << 32;

/// A node this narrow is not divided: it belongs to the part in which it starts.
const GRAIN: u64 = PART / 8;

/// A node's interval, as one part sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    part: u64,
    start: u64,
    /// Zero if the part owns all below the node.
    width: u64,
}

impl Share {
    /// All of a tree.
    pub const WHOLE: Self = Self { part: 0, start: 0, width: 0 };

    /// The root, for part `part` (from 0) of `parts`.
    pub fn new(part: usize, parts: usize) -> Self {
        if parts == 1 { Self::WHOLE } else { Self { part: part as u64, start: 0, width: parts as u64 * PART } }
    }

    /// The number of the part, from 0.
    pub fn part(self) -> u64 {
        self.part
    }

    /// At the root, the number of parts.
    pub fn parts(self) -> u64 {
        (self.width / PART).max(1)
    }

    /// The share of branch `branch` of `branches`, if the part has any.
    #[inline(always)]
    pub fn of_branch(self, branch: usize, branches: usize) -> Option<Self> {
        if self.width == 0 {
            return Some(self);
        }
        let (start, end) = (self.boundary(branch, branches, 0.85), self.boundary(branch + 1, branches, 0.85));
        if end - start <= GRAIN {
            return (start / PART == self.part).then_some(Self::WHOLE);
        }
        (start / PART..=end / PART).contains(&self.part).then_some(Self { start, width: end - start, ..self })
    }

    /// Whether the part owns that branch, of thousands of sets by falling size that are not divided any further.
    #[inline(always)]
    pub fn owns_branch(self, branch: usize, branches: usize) -> bool {
        self.width == 0 || self.boundary(branch, branches, 1.0 / 3.0) / PART == self.part
    }

    /// The smaller `exponent`, the more room early branches get. They hold more work: they have the largest sets, and
    /// each rules out its set for the later ones.
    fn boundary(self, branch: usize, branches: usize, exponent: f64) -> u64 {
        let fraction = libm::pow(branch as f64 / branches as f64, exponent);
        self.start + ((self.width as f64 * fraction) as u64).min(self.width - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves(share: Share, path: usize, depth: usize, reached: &mut Vec<usize>) {
        let branches = 1 + (path * 7 + depth) % 5;
        if depth == 6 {
            return reached.push(path);
        }
        for branch in 0..branches {
            share
                .of_branch(branch, branches)
                .into_iter()
                .for_each(|share| leaves(share, path * 5 + branch, depth + 1, reached));
        }
    }

    #[test]
    fn the_parts_in_turn_reach_every_leaf_in_order() {
        let mut whole = Vec::new();
        leaves(Share::WHOLE, 2, 0, &mut whole);
        for parts in [2, 3, 64, 1000] {
            let mut reached = Vec::new();
            (0..parts).for_each(|part| leaves(Share::new(part, parts), 2, 0, &mut reached));
            reached.dedup();
            assert_eq!(reached, whole, "{parts} parts");
        }
    }
}
