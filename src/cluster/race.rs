//! A race on the cluster, from the side of the client that starts it.

use super::campaign_file::Uploads;
use super::own_worker::{Assignment, OwnWorker};
use super::{Session, Target};
use crate::options::Threads;
use crate::programs::Programs;
use analysis::output::shell_word;
use anyhow::Context;
use campaign::Definition;
use problems::check::check;
use problems::{Answer, Problem};
use proto::access::random_bytes;
use proto::v1::{self, Action, CampaignName, CampaignStatus, ControlRequest, RaceReply, RaceRequest, ShareRequest};
use solvers::race::{Plan, Race};
use solvers::{Board, Control, Finish, Spec, Standing, Status};
use std::path::Path;
use std::time::{Duration, Instant};

/// How long after its timeout a race is given up here, if the coordinator does not say that it has ended.
const OVERTIME: Duration = Duration::from_millis(700);
/// A race that waits for a worker says so after this long.
const SILENT_WAIT: Duration = Duration::from_secs(1);

/// Where a race takes place: on this machine's threads, unless a store or a coordinator is named.
#[derive(clap::Args)]
#[command(
    mut_arg("store", |arg| arg.help("Race on the workers of this store, and keep the race [default: $PHASESWEEP_STORE]")),
    mut_arg("access", |arg| arg.help("The same, through a coordinator's access file [default: $PHASESWEEP_ACCESS]"))
)]
pub struct Venue {
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    pub programs: Programs,
}

impl Venue {
    pub fn is_cluster(&self) -> bool {
        self.target.is_given()
    }

    pub fn connect(&self) -> anyhow::Result<Session> {
        self.target.connect_or_create()
    }
}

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
    /// Its threads work for a store that nobody else serves, and that therefore has no workers.
    pub venue: &'a Venue,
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

        let Venue { threads, programs, .. } = race.venue;
        let assignment = Assignment { campaign: &name, threads: threads.count(), programs };
        let worker = self.holds_store().then(|| OwnWorker::inside(self, assignment)).transpose()?;
        let watched = self.watch_race(race, status, interrupt);
        if let Some(worker) = worker {
            worker.stop(self)?;
        }
        let (status, reply) = watched?;
        if reply.reason == Finish::EXHAUSTED && status.runs_failed > 0 {
            let query = format!("query {} runs{}", shell_word(&name), self.flag());
            anyhow::bail!("members failed, and no other answered; `phasesweep {query}` says why");
        }
        Ok((name, conclude(race, reply)?))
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
            if let Some(board) = race.board {
                self.exchange(race, board, &status, &keep_waiting)?;
            }
            if !status.waiting.is_empty() && started.elapsed() > SILENT_WAIT && !std::mem::replace(&mut told, true) {
                eprintln!("{} is waiting: {}", shell_word(&name), status.waiting);
            }
            status = self.await_status(&name, &keep_waiting)?;
        }
        if !status.state().has_ended() {
            let cancel = ControlRequest { name: name.clone(), action: Action::Cancel.into() };
            status = self.call(async |mut client| client.control(cancel.clone()).await)?.into_inner();
        }
        let reply = self.call(async |mut client| client.race_result(CampaignName { name: name.clone() }).await)?;
        if let Some(board) = race.board {
            take_news(race.problem, board, reply.get_ref())?;
        }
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
        let (here, name) = (board.standing(), &status.name);
        let there =
            Standing { terms: status.terms.map(|terms| terms as usize), lower_bound: status.lower_bound as usize };
        if here.is_news_to(there) {
            let formula = board.best().as_ref().map(v1::Answer::from);
            let share = ShareRequest { name: name.clone(), formula, lower_bound: here.lower_bound as u64 };
            self.call_until_answered(keep_waiting, async |mut client| client.share(share.clone()).await)?;
        }
        if there.is_news_to(here) {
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

fn conclude(race: &ClusterRace, reply: RaceReply) -> anyhow::Result<Race> {
    let answer = checked_answer(race.problem, &reply)?;
    let status = Status::ALL.into_iter().find(|status| status.name() == reply.status).unwrap_or(Status::Unknown);
    anyhow::ensure!(status != Status::Soluble || answer.is_some(), "the store has lost the race's answer");
    let winner = match reply.winner.and_then(|winner| race.plan.entries.get(winner as usize)) {
        Some(entry) => Some((entry.spec.clone(), entry.seed)),
        None => (status == Status::Insoluble).then(|| (Spec::default_for(race.problem.instance.kind()), 0)),
    };
    let time = Duration::try_from_secs_f64(reply.seconds).unwrap_or_default();
    let finish = Finish { cost: reply.cost, time, answer, ..Finish::new(status, reply.reason) };
    Ok(Race { finish, winner })
}
