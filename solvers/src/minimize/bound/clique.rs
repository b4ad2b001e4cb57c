//! Positives of which no two fit in one term need a term each.

use crate::minimize::goal::Goal;
use crate::minimize::killers::Killers;
use crate::minimize::lines::{Line, intersect};
use crate::minimize::space::Space;
use crate::{Run, Stop};
use problems::bits;

/// How many moves a positive that has left the clique stays out.
const TABU_MOVES: u64 = 8;
/// The moves, for each candidate, after which a search without progress ends.
const PATIENCE: u64 = 8;

/// Replaces `best` by larger cliques among `candidates`, which start with it. A tabu search adds a positive where it
/// can, and otherwise swaps one in.
pub fn improve(goal: &Goal, candidates: &[u32], best: &mut Vec<u32>, run: &mut Run) -> Result<(), Stop> {
    let mut clique = Clique::new(goal.workspace.space(), candidates);
    let mut start = 0..best.len().min(candidates.len());
    let (mut moves, mut last_progress) = (0, 0);
    while !goal.is_settled() && moves < last_progress + PATIENCE * candidates.len() as u64 {
        moves += 1;
        let newcomer = start.next().unwrap_or_else(|| clique.choose(moves, run));
        clique.admit(newcomer, moves);
        if clique.members.len() > best.len() {
            *best = clique.members.iter().map(|&member| candidates[member]).collect();
            goal.board.prove(best.len());
            last_progress = moves;
        } else if start.is_empty() {
            // Growth is free, so that a clique of hundreds needs no long turn.
            run.budget.spend_many(1 + std::mem::take(&mut clique.tests))?;
        }
        clique.tests = 0;
        run.budget.poll()?;
    }
    Ok(())
}

struct Clique<'a> {
    space: &'a Space,
    candidates: &'a [u32],
    killers: Killers<'a>,
    members: Vec<usize>,
    /// For each candidate, the others with which it fits in a term; empty until it is needed.
    partners: Vec<Vec<u64>>,
    /// For each candidate, how many members are its partners.
    clashes: Vec<u32>,
    /// The move from which each candidate may join. A member never may.
    free_from: Vec<u64>,
    tests: u64,
}

impl<'a> Clique<'a> {
    fn new(space: &'a Space, candidates: &'a [u32]) -> Self {
        let count = candidates.len();
        let (partners, clashes, free_from) = (vec![Vec::new(); count], vec![0; count], vec![0; count]);
        Self {
            space,
            candidates,
            killers: Killers::new(space),
            members: Vec::new(),
            partners,
            clashes,
            free_from,
            tests: 0,
        }
    }

    /// One of the candidates that push out the fewest members.
    fn choose(&self, now: u64, run: &mut Run) -> usize {
        let key = |index: usize| if self.free_from[index] <= now { self.clashes[index] } else { u32::MAX };
        let least = (0..self.candidates.len()).map(key).min();
        let tied: Vec<usize> = (0..self.candidates.len()).filter(|&index| Some(key(index)) == least).collect();
        tied[run.rng.below(tied.len())]
    }

    /// Adds `newcomer`, and removes its partners.
    fn admit(&mut self, newcomer: usize, now: u64) {
        if self.partners[newcomer].is_empty() {
            self.partners[newcomer] = self.find_partners(newcomer);
        }
        for member in self.members.extract_if(.., |member| bits::get(&self.partners[newcomer], *member)) {
            bits::ones(&self.partners[member]).for_each(|other| self.clashes[other] -= 1);
            self.free_from[member] = now + TABU_MOVES;
        }
        bits::ones(&self.partners[newcomer]).for_each(|other| self.clashes[other] += 1);
        self.free_from[newcomer] = u64::MAX;
        self.members.push(newcomer);
    }

    fn find_partners(&mut self, index: usize) -> Vec<u64> {
        let (positives, own) = (&self.space.positives, self.candidates[index]);
        let mut partners = vec![0; bits::words_for(self.candidates.len())];
        let mut pair = vec![Line::EMPTY; self.space.width];
        for (other, &positive) in self.candidates.iter().enumerate() {
            let fits = if self.partners[other].is_empty() {
                self.tests += 1;
                pair.copy_from_slice(positives.row(own));
                intersect(&mut pair, positives.row(positive));
                self.killers.counterexample(&pair, positive).is_none()
            } else {
                bits::get(&self.partners[other], index)
            };
            bits::put(&mut partners, other, fits);
        }
        partners
    }
}
