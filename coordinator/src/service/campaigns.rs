//! The service that clients call.

use super::pipe::{Stream, blocking, chunk, stream_in, stream_out};
use super::{Service, query};
use crate::requests::{name_taken, named, new_id};
use crate::scheduler::Event;
use crate::store::StoreError;
use crate::store::transfer::{self, Import};
use campaign::Definition;
use proto::v1::campaigns_server::Campaigns;
use proto::v1::{self, Action, CampaignName, CampaignStatus, Chunk, Empty, QueryChunk, Submitted};
use std::time::Duration;
use tonic::{Request, Response, Status, Streaming};

type Answer<T> = Result<Response<T>, Status>;

/// A longer `wait_ms` is cut to this.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[tonic::async_trait]
impl Campaigns for Service {
    type DownloadStream = Stream<Chunk>;
    type QueryStream = Stream<QueryChunk>;
    type ExportStream = Stream<Chunk>;

    async fn submit(&self, request: Request<v1::SubmitRequest>) -> Answer<Submitted> {
        let v1::SubmitRequest { text, file, matches, priority } = request.into_inner();
        let parse = move || {
            let mut matches = matches.into_iter();
            let mut expand = |_: &str, _: &_| {
                let files = matches.next().and_then(|matches| matches.files.iter().map(v1::File::file).collect());
                files.ok_or_else(|| "only a client reads `paths`, and this one sent no files for it".to_owned())
            };
            let file = format!("{file:.300}");
            campaign::file::parse(&file, &text, &mut expand)
                .map_err(|error| Status::invalid_argument(error.to_string()))
        };
        let definition = blocking(parse).await?;
        self.engine.call(move |engine| engine.submit(new_id(), definition, priority)).await.map(Response::new)
    }

    async fn start_race(&self, request: Request<v1::RaceRequest>) -> Answer<Submitted> {
        let definition = Definition::from_json(&request.get_ref().definition).map_err(Status::invalid_argument)?;
        if definition.race().is_none() {
            return Err(Status::invalid_argument("this is no race; Submit takes campaigns"));
        }
        let id = request.get_ref().token;
        self.engine.call(move |engine| engine.submit(id, definition, None)).await.map(Response::new)
    }

    async fn upload(&self, request: Request<Streaming<Chunk>>) -> Answer<Empty> {
        let (store, input) = (self.store.clone(), stream_in(request.into_inner()));
        blocking(move || Ok(store.files.write_instance(input)?)).await.map(|()| Response::new(Empty {}))
    }

    async fn download(&self, request: Request<v1::ContentRequest>) -> Answer<Stream<Chunk>> {
        self.send_instance(request.get_ref())
    }

    async fn status(&self, request: Request<v1::StatusRequest>) -> Answer<v1::StatusReply> {
        let v1::StatusRequest { name, wait_ms } = request.into_inner();
        let campaigns = match name {
            Some(name) => vec![self.await_news(name, Duration::from_millis(wait_ms.into()).min(LONGEST_WAIT)).await?],
            None => {
                let mut all: Vec<_> = self
                    .engine
                    .call(|engine| {
                        Ok(engine.scheduler.records().map(|it| engine.scheduler.status(it, engine.now())).collect())
                    })
                    .await?;
                all.sort_by(|a, b| a.name.cmp(&b.name));
                all
            }
        };
        Ok(Response::new(v1::StatusReply { campaigns }))
    }

    async fn list_workers(&self, _: Request<Empty>) -> Answer<v1::WorkerList> {
        let workers = self.engine.call(|engine| Ok(engine.scheduler.workers(engine.now()))).await?;
        Ok(Response::new(v1::WorkerList { workers }))
    }

    async fn control(&self, request: Request<v1::ControlRequest>) -> Answer<CampaignStatus> {
        let (action, name) = (request.get_ref().action(), request.into_inner().name);
        let (id, status) = self.engine.call(move |engine| engine.control(&name, action)).await?;
        tracing::info!(campaign = status.name, ?action, "controlled");
        if action == Action::Delete {
            let store = self.store.clone();
            blocking(move || Ok(store.purge(id)?)).await?;
        }
        Ok(Response::new(status))
    }

    async fn query(&self, request: Request<v1::QueryRequest>) -> Answer<Stream<QueryChunk>> {
        let (request, snapshot) = (request.get_ref().clone(), self.snapshot(&request.get_ref().name).await?);
        let (recent, wrap) = (self.recent.clone(), |text| QueryChunk { text, notes: Vec::new() });
        Ok(stream_out(wrap, move |out| query::write(&*recent.results(snapshot)?, request, out)))
    }

    async fn find_run(&self, request: Request<v1::RunRequest>) -> Answer<v1::StoredRun> {
        let snapshot = self.snapshot(&request.get_ref().name).await?;
        let recent = self.recent.clone();
        blocking(move || query::find_run(&*recent.results(snapshot)?, request.get_ref())).await.map(Response::new)
    }

    async fn describe(&self, request: Request<CampaignName>) -> Answer<v1::Description> {
        let definition = self.snapshot(&request.get_ref().name).await?.definition.to_json();
        Ok(Response::new(v1::Description { definition, version: proto::VERSION.into() }))
    }

    async fn disagreements(&self, request: Request<CampaignName>) -> Answer<v1::Remarks> {
        let snapshot = self.snapshot(&request.get_ref().name).await?;
        let recent = self.recent.clone();
        blocking(move || query::disagreements(&recent, snapshot))
            .await
            .map(|remarks| Response::new(v1::Remarks { remarks }))
    }

    async fn race_result(&self, request: Request<CampaignName>) -> Answer<v1::RaceReply> {
        let name = request.into_inner().name;
        let (record, now) = self.engine.call(move |engine| Ok((engine.record(&name)?, engine.now()))).await?;
        let race = record.race.ok_or_else(|| Status::failed_precondition("this campaign is no race"))?;
        let store = self.store.clone();
        let answer = blocking(move || Ok(store.files.answer(record.id)?)).await?;
        let verdict = race.verdict.as_ref();
        Ok(Response::new(v1::RaceReply {
            status: verdict.map_or(solvers::Status::Unknown.name(), |verdict| &verdict.status).into(),
            winner: verdict.and_then(|verdict| verdict.winner),
            cost: verdict.map_or(0, |verdict| verdict.cost),
            seconds: verdict.map_or(now.saturating_sub(race.started), |verdict| verdict.after).as_secs_f64(),
            reason: verdict.map(|verdict| verdict.reason.clone()).unwrap_or_default(),
            answer,
            lower_bound: race.lower_bound,
        }))
    }

    async fn share(&self, request: Request<v1::ShareRequest>) -> Answer<Empty> {
        let v1::ShareRequest { name, formula, lower_bound } = request.into_inner();
        let share = self.engine.call(move |engine| {
            engine.step(Event::Shared(v1::News { campaign: engine.record(&name)?.id, formula, lower_bound }));
            Ok(Empty {})
        });
        share.await.map(Response::new)
    }

    async fn export(&self, request: Request<CampaignName>) -> Answer<Stream<Chunk>> {
        let (store, snapshot) = (self.store.clone(), self.snapshot(&request.get_ref().name).await?);
        Ok(stream_out(chunk, move |out| Ok(transfer::export(&store, &snapshot, out)?)))
    }

    async fn import(&self, request: Request<Streaming<Chunk>>) -> Answer<CampaignStatus> {
        let (store, input, id) = (self.store.clone(), stream_in(request.into_inner()), new_id());
        let read = move || {
            let (import, definition) = Import::start(input)?;
            let name = definition.name.clone();
            if named(store.records().iter(), &name).is_ok() {
                return Err(name_taken(&name));
            }
            Ok((name, import.store(&store, id, definition)?))
        };
        let listed = match blocking(read).await {
            Ok((name, imported)) => self.engine.call(move |engine| engine.finish_import(&name, imported)).await,
            Err(status) => Err(status),
        };
        let store = self.store.clone();
        if !store.records().iter().any(|record| record.id == id) {
            blocking(move || Ok(store.purge(id)?)).await?;
        }
        listed.map(Response::new)
    }

    async fn verify(&self, _: Request<Empty>) -> Answer<v1::Verification> {
        let store = self.store.clone();
        let verify = move || {
            let mut campaigns = Vec::new();
            for record in store.records() {
                let damage = match store.snapshot(record.id).and_then(|snapshot| snapshot.verify()) {
                    Err(StoreError::Damaged(damage)) => damage,
                    checked => checked.map(|()| String::new())?,
                };
                campaigns.push(v1::Checked { name: record.name, runs: record.done, damage });
            }
            campaigns.sort_by(|a, b| a.name.cmp(&b.name));
            Ok(v1::Verification { campaigns, salvaged: store.salvaged.clone() })
        };
        blocking(verify).await.map(Response::new)
    }
}

impl Service {
    /// A campaign's status, once it has ended, its race has news, or `patience` has passed.
    async fn await_news(&self, name: String, patience: Duration) -> Result<CampaignStatus, Status> {
        let (mut news, deadline) = (self.engine.news.clone(), tokio::time::Instant::now() + patience);
        let (mut first, mut waited_enough) = (None, patience.is_zero());
        loop {
            news.mark_unchanged();
            let name = name.clone();
            let status = self.engine.call(move |engine| engine.status(&name)).await?;
            let bounds = (status.terms, status.lower_bound);
            if waited_enough || status.state().has_ended() || *first.get_or_insert(bounds) != bounds {
                return Ok(status);
            }
            waited_enough = !matches!(tokio::time::timeout_at(deadline, news.changed()).await, Ok(Ok(())));
        }
    }
}
