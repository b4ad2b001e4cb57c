//! What the scheduler does when nothing goes wrong: shares, priorities, idle threads and unwanted outcomes.

use crate::campaigns::{definition, outcome};
use crate::world::{Faults, World};
use campaign::block::BlockWriter;
use campaign::{RowId, RunKey};
use coordinator::scheduler::Event;
use proto::v1::{Outcomes, Report};

const ENDLESS: &str = "vars = { from = 1, to = 30 }, instances = 100000";

fn play(world: &mut World, rounds: usize) {
    (0..rounds).for_each(|_| world.round().unwrap());
}

fn done(world: &World, id: u64) -> u64 {
    world.scheduler.records().find(|record| record.id == id).unwrap().done
}

#[test]
fn equal_priorities_share_the_threads_and_a_higher_one_takes_them_all() {
    let mut world = World::new(0, 3, Faults::NONE);
    world.submit(0, &definition("first", ENDLESS, 1), 0).unwrap();
    play(&mut world, 100);
    let head_start = done(&world, 0);
    world.submit(1, &definition("second", ENDLESS, 1), 0).unwrap();
    play(&mut world, 600);
    let share = done(&world, 1) as f64 / (done(&world, 0) - head_start) as f64;
    assert!((0.8..1.25).contains(&share), "{share}");

    world.submit(2, &definition("urgent", ENDLESS, 1), 1).unwrap();
    play(&mut world, 100);
    let others = done(&world, 0) + done(&world, 1);
    play(&mut world, 100);
    assert_eq!(done(&world, 0) + done(&world, 1), others);
    assert!(done(&world, 2) > 1000);
}

#[test]
fn cells_advance_together() {
    let mut world = World::new(0, 3, Faults::NONE);
    world.submit(0, &definition("wide", ENDLESS, 1), 0).unwrap();
    while world.disk[&0].record.done < 1500 {
        world.round().unwrap();
    }
    let rows: std::collections::HashSet<_> = world.disk[&0].runs.iter().map(|(row, _)| row).collect();
    assert_eq!(rows.len(), 30);
}

#[test]
fn no_thread_stays_idle_while_a_run_has_not_started() {
    let mut world = World::new(0, 6, Faults::NONE);
    world.submit(0, &definition("tails", "vars = [5, 6, 7], instances = 1500", 1), 0).unwrap();
    let mut wasted_rounds = 0;
    while done(&world, 0) < 4500 {
        world.round().unwrap();
        let idle = world.workers.iter().any(|worker| worker.tasks.len() < worker.threads);
        let tasks = || world.workers.iter().flat_map(|worker| worker.tasks.iter().map(move |task| (worker, task)));
        let unstarted = tasks().any(|(worker, task)| task.unstarted() > 0 || worker.tasks.len() > worker.threads);
        wasted_rounds = if idle && unstarted { wasted_rounds + 1 } else { 0 };
        assert!(wasted_rounds < 10, "a recall takes three rounds of messages");
    }
}

#[test]
fn outcomes_count_once_in_any_order_and_only_if_a_campaign_asked_for_them() {
    let (mut world, campaign) = (World::new(0, 1, Faults::NONE), definition("asked", "vars = 5, instances = 10", 1));
    world.submit(0, &campaign, 0).unwrap();
    world.scheduler.step(world.now, Event::Joined(7, Box::default()));
    let mut offer = |id, row, instances: std::ops::Range<u32>, run| {
        let mut blocks = BlockWriter::default();
        instances.for_each(|instance| blocks.push(RowId(row), &outcome(&campaign, RowId(0), RunKey { instance, run })));
        let outcomes = vec![Outcomes { campaign: id, blocks: blocks.take().into(), answer: None }];
        world.scheduler.step(world.now, Event::Reported(7, Report { sequence: 1, outcomes, ..Report::default() }));
        done(&world, 0)
    };
    assert_eq!([offer(0, 0, 6..9, 0), offer(0, 0, 6..9, 0), offer(0, 0, 2..7, 0)], [3, 3, 7]);
    let unasked = [offer(1, 0, 0..2, 0), offer(0, 1, 0..2, 0), offer(0, 1 << 40, 0..2, 0), offer(0, 0, 0..2, 1)];
    assert_eq!(unasked, [7; 4]);
    assert_eq!(offer(0, 0, 9..50, 0), 8);
}

#[test]
fn malformed_outcomes_are_not_acknowledged_and_cost_the_worker_its_connection() {
    let mut world = World::new(0, 1, Faults::NONE);
    world.submit(0, &definition("asked", "vars = 5, instances = 10", 1), 0).unwrap();
    world.scheduler.step(world.now, Event::Joined(7, Box::default()));
    let outcomes = vec![Outcomes { campaign: 0, blocks: vec![0xff; 40].into(), answer: None }];
    let effects =
        world.scheduler.step(world.now, Event::Reported(7, Report { sequence: 1, outcomes, ..Report::default() }));
    assert_eq!(effects.dismissed.len(), 1);
    assert!(world.scheduler.take_commit().acknowledgements.is_empty());
}
