//! After every move, each kept score must equal the one that is recomputed example by example.

use super::gsat::PartitionGsat;
use super::state::Moving;
use crate::Spec;
use crate::complete::lgg;
use crate::local::driver::{MoveRule, State};
use crate::local::examples_of_each_shape;
use crate::local::lanes::{BARRED, LANES};
use crate::simd::dispatch;
use problems::rng::Rng;
use problems::{Examples, Formula};

const K: usize = 4;

fn solver(spec: &str) -> PartitionGsat {
    PartitionGsat::new(spec.parse::<Spec>().unwrap().params())
}

fn begin(solver: &mut PartitionGsat, examples: &Examples, attempt: u64, rng: &mut Rng) {
    solver.begin(examples, K, attempt, rng);
    dispatch!(simd => solver.state.start(simd));
}

/// Makes one step, and returns the positive that moved.
fn step(solver: &mut PartitionGsat, step: u64, rng: &mut Rng) -> Option<usize> {
    dispatch!(simd => {
        let mut state = Moving(simd, &mut solver.state);
        solver.rule.pick(&state, step, rng).inspect(|&transfer| state.apply(transfer, step)).map(|(positive, _)| positive)
    })
}

fn covered_negatives(examples: &Examples, part_of: &[usize]) -> Vec<usize> {
    let part = |part| (0..part_of.len()).filter(|&positive| part_of[positive] == part).collect::<Vec<_>>();
    let formula =
        Formula { vars: examples.vars(), terms: (0..K).filter_map(|index| lgg(examples, &part(index))).collect() };
    (0..examples.negatives.rows()).filter(|&negative| formula.covers(examples.negatives.row(negative))).collect()
}

fn check_scores(solver: &mut PartitionGsat, examples: &Examples, weights: &[u64]) {
    let part_of = solver.state.part_of.clone();
    assert_eq!(solver.state.errors, covered_negatives(examples, &part_of).len());
    dispatch!(simd => solver.rule.score(simd, &solver.state, 1));
    let lanes = solver.state.blocks() * LANES;
    for (lane, &score) in solver.rule.scores.blocks.as_flattened().iter().enumerate() {
        let (positive, part) = (lane % lanes, lane / lanes);
        let expected = part_of.get(positive).filter(|&&own| own != part).map_or(BARRED, |_| {
            let mut moved = part_of.clone();
            moved[positive] = part;
            covered_negatives(examples, &moved).iter().map(|&negative| weights[negative]).sum()
        });
        assert_eq!(score, expected, "positive {positive} to part {part}");
    }
}

#[test]
fn kept_scores_equal_recomputed_ones_after_every_move_and_every_weighting() {
    let (mut rng, mut solver) = (Rng::new(0), solver("partition-gsat:noise=0.5,weighting=true"));
    for examples in examples_of_each_shape(&mut rng) {
        let mut weights = vec![1; examples.negatives.rows()];
        for attempt in 0..5 {
            begin(&mut solver, &examples, attempt, &mut rng);
            for number in 1..15 {
                check_scores(&mut solver, &examples, &weights);
                step(&mut solver, number, &mut rng);
            }
            covered_negatives(&examples, &solver.state.part_of).iter().for_each(|&negative| weights[negative] += 1);
        }
    }
}

#[test]
fn averaging_keeps_what_the_best_of_the_last_two_tries_agree_on() {
    let (mut rng, mut solver) = (Rng::new(0), solver("partition-gsat:averaging=true"));
    let [_, examples, ..] = examples_of_each_shape(&mut rng);
    let (mut bests, mut kept) = (Vec::<Vec<usize>>::new(), 0);
    for attempt in 0..6 {
        begin(&mut solver, &examples, attempt, &mut rng);
        if let [.., earlier, last] = &bests[..] {
            for positive in (0..last.len()).filter(|&positive| earlier[positive] == last[positive]) {
                assert_eq!(solver.state.part_of[positive], last[positive]);
                kept += 1;
            }
        }
        let mut visited = vec![solver.state.part_of.clone()];
        for number in 1..10 {
            step(&mut solver, number, &mut rng);
            visited.push(solver.state.part_of.clone());
        }
        bests.extend(visited.into_iter().min_by_key(|part_of| covered_negatives(&examples, part_of).len()));
    }
    assert!(kept > 20, "{kept}");
}

#[test]
fn a_positive_that_moved_stays_for_its_tenure() {
    let (mut rng, mut solver) = (Rng::new(0), solver("partition-gsat:noise=0,tabu=5"));
    let [examples, ..] = examples_of_each_shape(&mut rng);
    begin(&mut solver, &examples, 0, &mut rng);
    let moved: Vec<_> = (1..200).map(|number| step(&mut solver, number, &mut rng).unwrap()).collect();
    assert!(moved.windows(6).all(|window| !window[..5].contains(&window[5])), "{moved:?}");
}
