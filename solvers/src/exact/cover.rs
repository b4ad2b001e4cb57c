//! Set cover over all maximal sets, under a Lagrangian bound: the method for many small terms.
//!
//! Give each positive a weight, and call a set's weight above one its excess. Any cover has at least as many sets as
//! the total weight less all excesses, and more by what its sets lack of weight one. Subgradient steps raise that
//! bound, which then ends the node or rules out most sets. Weights are whole numbers, so the bound is exact.

use super::keep;
use super::lanes::Set;
use super::pace::{Halt, Pace};
use super::share::Share;
use problems::bits;
use std::cmp::Reverse;
use std::ops::Range;

/// The weight one.
const ONE: i64 = 1 << 20;

/// The search, with buffers that serve many runs.
#[derive(Default)]
pub struct Cover<const N: usize> {
    sets: Vec<Set<N>>,
    /// The members of all sets, one set after the other.
    members: Vec<u16>,
    /// The sets that each open node may still use.
    stack: Vec<Usable>,
    /// The branches of each open node.
    branches: Vec<Usable>,
    /// Which sets an earlier branch has tried.
    tried: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Usable {
    set: u32,
    first_member: u32,
    size: u32,
    weight: u32,
}

struct Node<const N: usize> {
    rest: Set<N>,
    terms: usize,
    usable: Range<usize>,
    share: Share,
}

/// A number for each positive.
type PerPositive<T, const N: usize> = [[T; 64]; N];

impl<const N: usize> Cover<N> {
    /// Whether `pace.k` of `sets` cover `rest`, as far as `share` can tell. If so, they are added to `chosen`.
    pub fn solve(
        &mut self,
        sets: impl Iterator<Item = Set<N>>,
        rest: Set<N>,
        share: Share,
        chosen: &mut Vec<Set<N>>,
        pace: &mut Pace,
    ) -> Result<bool, Halt> {
        self.sets.clear();
        self.members.clear();
        self.stack.clear();
        self.branches.clear();
        let mut weights = [[ONE as u32; 64]; N];
        for set in sets {
            let (size, first_member) = (set.size() as u32, self.members.len() as u32);
            self.stack.push(Usable { set: self.sets.len() as u32, first_member, size, weight: 0 });
            self.sets.push(set);
            for positive in bits::ones(&set.0) {
                self.members.push(positive as u16);
                let weight = &mut weights.as_flattened_mut()[positive];
                *weight = (ONE as u32 / size).min(*weight);
            }
        }
        self.tried.clear();
        self.tried.resize(self.sets.len(), false);
        self.search(Node { rest, terms: pace.k, usable: 0..self.sets.len(), share }, weights, chosen, pace)
    }

    fn search(
        &mut self,
        mut node: Node<N>,
        mut weights: PerPositive<u32, N>,
        chosen: &mut Vec<Set<N>>,
        pace: &mut Pace,
    ) -> Result<bool, Halt> {
        if node.rest == Set::EMPTY || node.terms == 0 {
            return Ok(node.rest == Set::EMPTY);
        }
        self.inherit(&mut node);
        for (positive, weight) in weights.as_flattened_mut().iter_mut().enumerate() {
            *weight *= u32::from(bits::get(&node.rest.0, positive));
        }
        if !self.raise_bound(&mut node, &mut weights, pace)? {
            return Ok(false);
        }
        let branches = self.push_branches(&node, &weights);
        pace.spend(4 + node.usable.len() / 2 + branches.len() * branches.len() / 32)?;
        for at in branches.clone() {
            let index = self.branches[at].set as usize;
            self.tried[index] = true;
            let Some(share) = node.share.of_branch(at - branches.start, branches.len()) else { continue };
            let (rest, usable) = (node.rest.without(self.sets[index]), node.usable.clone());
            if self.search(Node { rest, terms: node.terms - 1, usable, share }, weights, chosen, pace)? {
                chosen.push(self.sets[index]);
                return Ok(true);
            }
        }
        self.branches.drain(branches).for_each(|branch| self.tried[branch.set as usize] = false);
        Ok(false)
    }

    /// Gives the node its own copy of the sets that are still of use.
    fn inherit(&mut self, node: &mut Node<N>) {
        let start = node.usable.end;
        self.stack.truncate(start);
        self.stack.extend_from_within(node.usable.clone());
        node.usable = start..self.stack.len();
        let useful = |set: usize| !self.tried[set] & (self.sets[set].and(node.rest) != Set::EMPTY);
        node.usable.end = start + keep(&mut self.stack[start..], |usable| useful(usable.set as usize));
    }

    /// Improves `weights` and drops the sets that they rule out. Says whether the bound still allows a cover.
    fn raise_bound(
        &mut self,
        node: &mut Node<N>,
        weights: &mut PerPositive<u32, N>,
        pace: &mut Pace,
    ) -> Result<bool, Halt> {
        let rounds = match node.terms {
            terms if terms == pace.k => 60,
            ..3 => 0,
            _ => 12,
        };
        let (mut best, mut best_slack) = (*weights, i64::MAX);
        for round in 0..=rounds {
            if round == rounds {
                *weights = best;
            }
            pace.spend(4 * N + node.usable.len() / 4)?;
            let mut in_excess = [[0; 64]; N];
            let slack = node.terms as i64 * ONE - self.weigh(node.usable.clone(), weights, &mut in_excess);
            if slack < 0 {
                return Ok(false);
            }
            let kept = keep(&mut self.stack[node.usable.clone()], |set| ONE - i64::from(set.weight) <= slack);
            node.usable.end = node.usable.start + kept;
            if slack < best_slack {
                (best, best_slack) = (*weights, slack);
            }
            if round < rounds {
                follow_subgradient(weights.as_flattened_mut(), in_excess.as_flattened(), &node.rest.0, slack);
            }
        }
        Ok(true)
    }

    /// Weighs the sets, counts for each positive the sets with an excess that hold it, and returns the bound.
    fn weigh(
        &mut self,
        usable: Range<usize>,
        weights: &PerPositive<u32, N>,
        in_excess: &mut PerPositive<u32, N>,
    ) -> i64 {
        let (weights, in_excess) = (weights.as_flattened(), in_excess.as_flattened_mut());
        let mut bound = weights.iter().map(|&weight| i64::from(weight)).sum();
        for set in &mut self.stack[usable] {
            let members = &self.members[set.first_member as usize..][..set.size as usize];
            set.weight = members.iter().map(|&member| weights[usize::from(member) % (64 * N)]).sum();
            if i64::from(set.weight) > ONE {
                bound -= i64::from(set.weight) - ONE;
                members.iter().for_each(|&member| in_excess[usize::from(member) % (64 * N)] += 1);
            }
        }
        bound
    }

    /// Lists the maximal ones among the sets that hold the scarcest positive, heaviest first.
    fn push_branches(&mut self, node: &Node<N>, weights: &PerPositive<u32, N>) -> Range<usize> {
        let (usable, start) = (&self.stack[node.usable.clone()], self.branches.len());
        let mut counts = [[0; 64]; N];
        for set in usable {
            let members = &self.members[set.first_member as usize..][..set.size as usize];
            members.iter().for_each(|&member| counts.as_flattened_mut()[usize::from(member)] += 1);
        }
        let scarcity = |&positive: &usize| (counts.as_flattened()[positive], Reverse(weights.as_flattened()[positive]));
        let scarcest = bits::ones(&node.rest.0).min_by_key(scarcity).expect("some positive is left");
        let cut = |set: &Usable| self.sets[set.set as usize].and(node.rest);
        self.branches.extend(usable.iter().filter(|set| bits::get(&cut(set).0, scarcest)));
        self.branches[start..].sort_unstable_by_key(|set| (Reverse((set.weight, cut(set).size())), set.set));
        let mut end = start;
        for at in start..self.branches.len() {
            let branch = self.branches[at];
            if !self.branches[start..end].iter().any(|earlier| cut(&branch).is_within(cut(earlier))) {
                self.branches[end] = branch;
                end += 1;
            }
        }
        self.branches.truncate(end);
        start..end
    }
}

/// Polyak's step towards a bound just above the number of terms: a positive gains weight if no set with an excess
/// holds it, and loses weight if several do.
fn follow_subgradient(weights: &mut [u32], in_excess: &[u32], rest: &[u64], slack: i64) {
    let slope = |positive: usize| 1 - i64::from(in_excess[positive]);
    let movable = bits::ones(rest).filter(|&positive| weights[positive] > 0 || slope(positive) > 0);
    let step = (slack + ONE / 10) / movable.map(|positive| slope(positive).pow(2)).sum::<i64>().max(1);
    for positive in bits::ones(rest) {
        weights[positive] = (i64::from(weights[positive]) + step * slope(positive)).clamp(0, ONE) as u32;
    }
}
