//! A seeded simulation of whole clusters around the real scheduler, with every kind of fault.
//!
//! `PHASESWEEP_SEEDS` sets the number of seeds.

mod campaigns;
mod model_worker;
mod policies;
mod world;

use campaigns::Scenario;
use rayon::prelude::*;
use world::{Faults, World};

#[test]
fn any_faults_leave_the_rows_of_an_undisturbed_run() {
    let seeds = std::env::var("PHASESWEEP_SEEDS").map_or(150, |seeds| seeds.parse().unwrap());
    let scenarios = Scenario::small();
    let played = (0..seeds).into_par_iter().map(|seed: u64| {
        let mut world = World::new(seed, 1 + seed as usize % 7, Faults::FREQUENT);
        world.play(&scenarios[seed as usize % scenarios.len()]).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        world.injected
    });
    let injected = played.reduce(Default::default, |a, b| std::array::from_fn(|kind| a[kind] + b[kind]));
    assert!(injected.iter().all(|&count| count > seeds / 4), "each kind of fault must occur: {injected:?}");
}

#[test]
fn ten_thousand_workers_finish_a_campaign_under_faults() {
    let mut world = World::new(0, 10_000, Faults::RARE);
    world.play(&Scenario::large()).unwrap();
    assert!(world.workers.iter().filter(|worker| worker.runs_executed > 0).count() > 9000);
}

#[test]
fn the_checks_notice_an_acknowledgement_that_comes_before_its_commit() {
    let scenario = &Scenario::small()[0];
    let fault = World::new(0, 3, Faults { hasty_acknowledgements: true, ..Faults::FREQUENT }).play(scenario);
    assert!(fault.unwrap_err().contains("acknowledged, but not stored"));
}
