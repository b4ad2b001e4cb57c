//! What the cluster layers cost: `run` and worker processes beside a bare loop, and the coordinator beside its peers.

use crate::program::{Program, median, tiny_runs};
use campaign::{Definition, Executor, Progress};
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

const THREADS: usize = 2;
const BATCHES: u64 = 2000;
const REPEATS: usize = 3;
const TINY_RUNS: u64 = 4_000_000;

/// Figure 4.1 of Rückert's thesis: 16,384 cells of 100 instances.
const MANY_CELLS: &str = include_str!("../../../campaigns/thesis/fig-4-1.toml");
const HEAVY_TAILS: &str = "problem = { family = 'dnf', k = 4, pos = 24, neg = 24, vars = 100, instances = 1 }
                           solver = { name = 'partition', order = 'random', runs = 60, cutoff = 1e6 }";

pub fn measure(program: &Program, python: Option<&Path>) -> anyhow::Result<()> {
    let (coordinator, _workers) = program.cluster(THREADS)?;
    let mut cpu_a_run = Vec::new();
    for (label, text) in
        [("tiny", tiny_runs(TINY_RUNS).as_str()), ("many-cells", MANY_CELLS), ("heavy-tails", HEAVY_TAILS)]
    {
        let mut times = [const { Vec::new() }; 3];
        for repeat in 0..REPEATS {
            let name = format!("{label}-{repeat}");
            program.write(&format!("{name}.toml"), &text.replace("name = \"thesis/fig-4-1\"", ""))?;
            times[0].push(bare_loop(text.parse()?));
            times[1].push(program.time(&format!("run {name}.toml --threads {THREADS} --store {name}"))?.0);
            let cpu_before = coordinator.cpu_seconds();
            times[2].push(program.time(&format!("submit {name}.toml --wait"))?.0);
            cpu_a_run
                .extend((label == "tiny").then(|| (coordinator.cpu_seconds() - cpu_before) * 1e6 / TINY_RUNS as f64));
        }
        let [bare, run, workers] = times.map(median);
        let (of_bare, of_run) = (100.0 * bare / run, 100.0 * run / workers);
        println!(
            "{label}: bare loop {bare:.2} s; run {run:.2} s ({of_bare:.0}% of its speed); {THREADS} workers {workers:.2} s ({of_run:.0}% of run's)"
        );
    }
    let own = median(cpu_a_run);
    println!("coordinator CPU: {own:.3} µs a run, which is a function call");
    let printed = python.map(peers).transpose()?.unwrap_or_default();
    for (peer, micros) in printed.lines().filter_map(|line| line.split_once('\t')) {
        let micros: f64 = micros.parse()?;
        println!("{peer}: {micros:.0} µs a task, which it starts; {:.0} times as much", micros / own);
    }
    Ok(())
}

/// The wall seconds of a campaign's runs on plain threads, with nothing sent or stored.
fn bare_loop(definition: Definition) -> f64 {
    let (definition, mut batches, started) = (Arc::new(definition), Vec::new(), Instant::now());
    let rows = definition.grids[0].cell_count();
    Progress::new(definition.clone()).plan(|row, mut runs| {
        let size = (rows * runs.count() / BATCHES).max(1);
        batches.extend(std::iter::from_fn(|| Some((row, runs.take_first(size))).filter(|(_, runs)| !runs.is_empty())));
    });
    let batches = Mutex::new(batches);
    let next = || batches.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                let mut executor = Executor::new(definition.clone(), Arc::new(Vec::new()), Default::default(), None);
                while let Some((row, runs)) = next() {
                    runs.keys().for_each(|key| drop(black_box(executor.run(row, key))));
                }
            });
        }
    });
    started.elapsed().as_secs_f64()
}

/// Among other lines, one for each peer: its name, a tab, and its scheduler's CPU microseconds a task.
fn peers(python: &Path) -> anyhow::Result<String> {
    let output = Command::new(python).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/schedulers.py")).output()?;
    anyhow::ensure!(output.status.success(), "the peers failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
