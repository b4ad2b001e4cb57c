//! A race on the cluster, from the side of the client that starts it.

use super::campaign_file::Uploads;
use super::{Session, follow};
use crate::programs::Programs;
use anyhow::Context;
use campaign::Definition;
use problems::check::check;
use problems::{Answer, Problem};
use proto::access::random_bytes;
use proto::v1::{self, Action, CampaignName, CampaignStatus, ControlRequest, RaceReply, RaceRequest, ShareRequest};
use solvers::race::{Plan, Race};
use solvers::{Board, Control, Finish, Spec, Status};
use std::path::Path;
use std::time::{Duration, Instant};

/// How long after its timeout a race is given up here, if the coordinator does not say that it has ended.
const OVERTIME: Duration = Duration::from_millis(700);
/// A race that waits for a worker says so after this long.
const SILENT_WAIT: Duration = Duration::from_secs(1);

pub struct ClusterRace<'a> {
    /// By default it is made from the file's name.
    pub name: Option<String>,
    pub file: &'a Path,
    /// Without `k`, examples are minimized.
    pub problem: Problem<'a>,
    pub plan: &'a Plan,
    pub timeout: Option<Duration>,
    /// Is kept in step with the members of a minimizing race, in both directions.
    pub board: Option<&'a Board>,
    /// The threads and programs of a store that nobody else serves, and that therefore has no workers.
    pub threads: usize,
    pub programs: &'a Programs,
}

impl Session {
    /// The threads of all connected workers, if there are any.
    pub fn cluster_threads(&self) -> anyhow::Result<Option<usize>> {
        Ok(self.worker_statuses()?.iter().map(|worker| worker.threads as usize).reduce(usize::saturating_add))
    }

    /// Runs a race to its end, or cancels it at `interrupt`. Returns its name and its checked result.
    pub fn race(&self, race: &ClusterRace, interrupt: &Control) -> anyhow::Result<(String, Race)> {
        let name = race.name.clone().unwrap_or_else(|| invent_name(race.file));
        let mut uploads = Uploads::default();
        let file = uploads.add(&race.file.to_string_lossy(), race.problem.instance);
        let definition = Definition::of_race(name.clone(), file, race.problem, race.plan, race.timeout);
        definition.check().map_err(anyhow::Error::msg)?;
        let request = RaceRequest { definition: definition.to_json(), token: u64::from_be_bytes(random_bytes()) };
        let status = uploads.submit(self, async |mut client| client.start_race(request.clone()).await)?;

        let worker = self.holds_store().then(|| self.start_worker(&name, race.threads, race.programs)).transpose()?;
        let watched = self.watch_race(race, status, interrupt);
        worker.map(|worker| self.stop_worker(worker)).transpose()?;
        let (status, reply) = watched?;
        Ok((name, conclude(race, &status, reply)?))
    }

    fn watch_race(
        &self,
        race: &ClusterRace,
        mut status: CampaignStatus,
        interrupt: &Control,
    ) -> anyhow::Result<(CampaignStatus, RaceReply)> {
        let (started, name, mut told) = (Instant::now(), status.name.clone(), false);
        let overdue = || race.timeout.is_some_and(|timeout| started.elapsed() > timeout + OVERTIME);
        let keep_waiting = || !interrupt.is_cancelled() && !overdue();
        while !status.state().has_ended() && keep_waiting() {
            race.board.iter().try_for_each(|board| self.exchange(race, board, &status, &keep_waiting))?;
            if !status.waiting.is_empty() && started.elapsed() > SILENT_WAIT && !std::mem::replace(&mut told, true) {
                eprintln!("{} is waiting: {}", follow::shell_word(&name), status.waiting);
            }
            status = self.await_status(&name, &keep_waiting)?;
        }
        if !status.state().has_ended() {
            let cancel = ControlRequest { name: name.clone(), action: Action::Cancel.into() };
            status = self.call(async |mut client| client.control(cancel.clone()).await)?.into_inner();
        }
        let reply = self.call(async |mut client| client.race_result(CampaignName { name: name.clone() }).await)?;
        race.board.iter().try_for_each(|board| take_news(race.problem, board, reply.get_ref()))?;
        Ok((status, reply.into_inner()))
    }

    /// Sends the race what only `board` knows, and fetches what only the race knows.
    fn exchange(
        &self,
        race: &ClusterRace,
        board: &Board,
        status: &CampaignStatus,
        keep_waiting: &dyn Fn() -> bool,
    ) -> anyhow::Result<()> {
        let here = (board.terms().map_or(u64::MAX, |terms| terms as u64), board.lower_bound() as u64);
        let (there, name) = ((status.terms.unwrap_or(u64::MAX), status.lower_bound), &status.name);
        if here.0 < there.0 || here.1 > there.1 {
            let formula = board.best().as_ref().map(v1::Answer::from);
            let share = ShareRequest { name: name.clone(), formula, lower_bound: here.1 };
            self.call_until_answered(keep_waiting, async |mut client| client.share(share.clone()).await)?;
        }
        if there.0 < here.0 || there.1 > here.1 {
            let request = CampaignName { name: name.clone() };
            let reply =
                self.call_until_answered(keep_waiting, async |mut client| client.race_result(request.clone()).await)?;
            take_news(race.problem, board, reply.get_ref())?;
        }
        Ok(())
    }
}

fn invent_name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem: String = stem.chars().filter(|char| char.is_alphanumeric() || "-_".contains(*char)).take(40).collect();
    format!("race-{stem}-{:08x}", u32::from_be_bytes(random_bytes()))
}

/// The answer in `reply`. It has crossed two other processes, so it is checked again.
fn checked_answer(problem: Problem, reply: &RaceReply) -> anyhow::Result<Option<Answer>> {
    let Some(answer) = &reply.answer else { return Ok(None) };
    let answer = answer.answer().context("a worker sent a malformed answer")?;
    check(problem, &answer).map_err(|fault| anyhow::anyhow!("a worker sent a wrong answer: {fault}"))?;
    Ok(Some(answer))
}

fn take_news(problem: Problem, board: &Board, reply: &RaceReply) -> anyhow::Result<()> {
    if let Some(Answer::Formula(formula)) = checked_answer(problem, reply)? {
        board.offer(&formula);
    }
    board.prove(reply.lower_bound as usize);
    Ok(())
}

fn conclude(race: &ClusterRace, ended: &CampaignStatus, reply: RaceReply) -> anyhow::Result<Race> {
    let answer = checked_answer(race.problem, &reply)?;
    let status = Status::ALL.into_iter().find(|status| status.name() == reply.status).unwrap_or(Status::Unknown);
    anyhow::ensure!(status != Status::Soluble || answer.is_some(), "the store has lost the race's answer");
    if reply.reason == Finish::EXHAUSTED && ended.runs_failed > 0 {
        let name = follow::shell_word(&ended.name);
        anyhow::bail!("members failed, and no other answered; `phasesweep query {name} runs` says why");
    }
    let winner = match reply.winner.and_then(|winner| race.plan.entries.get(winner as usize)) {
        Some(entry) => Some((entry.spec.clone(), entry.seed)),
        None => (status == Status::Insoluble).then(|| (Spec::default_for(race.problem.instance.kind()), 0)),
    };
    let time = Duration::try_from_secs_f64(reply.seconds).unwrap_or_default();
    let finish = Finish { status, reason: reply.reason.into(), cost: reply.cost, time, answer, measures: Vec::new() };
    Ok(Race { finish, winner })
}
