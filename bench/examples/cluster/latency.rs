//! How soon things happen: a tiny campaign, a cancel, and a race on a busy cluster.

use crate::program::{ENDLESS, Program, median, tiny_runs, until};
use proto::Connection;
use proto::access::Role;
use proto::v1::{Action, ControlRequest};
use std::time::Duration;

const REPEATS: usize = 15;

fn report(what: &str, measure: impl FnMut(usize) -> anyhow::Result<f64>) -> anyhow::Result<()> {
    let seconds: Vec<f64> = (0..REPEATS).map(measure).collect::<Result<_, _>>()?;
    let longest = seconds.iter().copied().fold(0.0, f64::max);
    println!("{what}: {:.1} ms, at most {:.1} ms", 1e3 * median(seconds), 1e3 * longest);
    Ok(())
}

pub fn measure(program: &Program) -> anyhow::Result<()> {
    program.write("one.toml", &tiny_runs(1))?;
    report("`run` of one run in a new store, start to exit", |repeat| {
        Ok(program.time(&format!("run one.toml --store {repeat}"))?.0)
    })?;

    let (_coordinator, workers) = program.cluster(2)?;
    let busy = || workers.iter().map(|worker| worker.solver_threads()).sum::<usize>();
    program.write("endless.toml", ENDLESS)?;
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let connection = runtime.block_on(Connection::open(&program.access(Role::Client)?))?;
    report("a cancel, until every thread has stopped", |_| {
        program.output("submit endless.toml")?;
        until(|| busy() == workers.len());
        std::thread::sleep(Duration::from_millis(20));
        let (mut client, cancel) =
            (connection.campaigns(), ControlRequest { name: "endless".into(), action: Action::Cancel.into() });
        let call = runtime.spawn(async move { client.control(cancel).await });
        let seconds = until(|| busy() == 0);
        runtime.block_on(call)??;
        Ok(seconds)
    })?;

    program.output("submit endless.toml")?;
    program.write("easy.pla", &program.output("generate dnf pos=20 neg=20 vars=20")?)?;
    let race = |name: &str| {
        format!("race easy.pla -k 2 --solver exact --solver formula-walksat --store phasesweep-store --name {name}")
    };
    report("`race` of an easy instance on a busy cluster, start to exit", |repeat| {
        let started = std::time::Instant::now();
        program.output(&race(&repeat.to_string()))?;
        Ok(started.elapsed().as_secs_f64())
    })?;
    report("from its answer until the loser has reported its stop", |repeat| {
        let members: Vec<serde_json::Value> =
            serde_json::from_str(&program.output(&format!("query {repeat} runs --format json"))?)?;
        let ends: Vec<f64> = members.iter().filter_map(|member| member["ended_seconds"].as_f64()).collect();
        anyhow::ensure!(ends.len() == 2, "the race has not listed both members");
        Ok((ends[0] - ends[1]).abs())
    })
}
