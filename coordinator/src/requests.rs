//! What clients' requests do to the scheduler and the store. These run on the engine's thread.

use crate::engine::Engine;
use crate::record::{CampaignId, Record};
use crate::scheduler::{Event, RaceHistory};
use crate::store::StoreError;
use crate::store::transfer::Imported;
use campaign::{Definition, Progress};
use problems::text::{quote, unknown};
use proto::access::random_bytes;
use proto::v1::{Action, CampaignStatus, State, Submitted};
use std::collections::BTreeSet;
use std::sync::Arc;
use tonic::Status;

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Io(_) => Self::resource_exhausted(error.to_string()),
            StoreError::Damaged(_) => Self::data_loss(error.to_string()),
            StoreError::Refused(why) => Self::failed_precondition(why),
        }
    }
}

pub fn new_id() -> CampaignId {
    CampaignId::from_be_bytes(random_bytes())
}

/// The record of that name, or an error that suggests the nearest.
pub fn named<'a>(records: impl Iterator<Item = &'a Record>, name: &str) -> Result<Record, Status> {
    let records: Vec<_> = records.collect();
    let names = records.iter().map(|record| record.name.as_str());
    let found = records.iter().find(|record| record.name == name);
    found.map(|&record| record.clone()).ok_or_else(|| Status::not_found(unknown("campaign", name, names)))
}

pub fn name_taken(name: &str) -> Status {
    Status::already_exists(format!("the store already has {}; delete it first, or use another store", quote(name)))
}

impl Engine {
    pub fn record(&self, name: &str) -> Result<Record, Status> {
        named(self.scheduler.records(), name)
    }

    pub fn status(&self, name: &str) -> Result<CampaignStatus, Status> {
        Ok(self.scheduler.status(&self.record(name)?, self.now()))
    }

    /// Gives the scheduler a stored campaign.
    pub fn admit(&mut self, record: Record) -> Result<(), StoreError> {
        if record.state.has_ended() {
            self.scheduler.list(record);
            return Ok(());
        }
        self.reopen(record, None)
    }

    /// Starts a campaign anew from the store, which must have all its outcomes.
    fn reopen(&mut self, record: Record, extended: Option<Definition>) -> Result<(), StoreError> {
        let snapshot = self.store.snapshot(record.id)?;
        let definition = extended.map_or(snapshot.definition.clone(), Arc::new);
        let progress = snapshot.progress(definition).inspect_err(|error| self.store.note_damage(error))?;
        let effects = self.scheduler.open(record, progress, snapshot.race_history()?, self.now());
        self.perform(effects);
        Ok(())
    }

    /// Queues a campaign, which gets `id` if it is new.
    pub fn submit(
        &mut self,
        id: CampaignId,
        definition: Definition,
        priority: Option<i32>,
    ) -> Result<Submitted, Status> {
        let contents: BTreeSet<_> = definition.files().map(|file| file.content).collect();
        let missing = contents.into_iter().filter(|&content| !self.store.files.has_instance(content));
        let missing_contents: Vec<Vec<u8>> = missing.map(|content| content.0.into()).collect();
        if !missing_contents.is_empty() {
            return Ok(Submitted { missing_contents, status: None });
        }
        let name = definition.name.clone();
        if self.scheduler.records().any(|record| record.id == id) {
            // A client has repeated its request.
        } else if self.record(&name).is_ok() {
            self.submit_again(&definition, priority)?;
        } else {
            let record = Record { priority: priority.unwrap_or(0), ..Record::new(id, &definition, self.now()) };
            self.store.files.write_definition(record.id, &definition).map_err(StoreError::from)?;
            tracing::info!(campaign = name, "queued");
            let effects =
                self.scheduler.open(record, Progress::new(Arc::new(definition)), RaceHistory::default(), self.now());
            self.perform(effects);
        }
        Ok(Submitted { missing_contents, status: Some(self.status(&name)?) })
    }

    fn submit_again(&mut self, again: &Definition, priority: Option<i32>) -> Result<(), Status> {
        self.settle()?;
        let stored = self.record(&again.name)?;
        let definition = self.store.files.definition(stored.id)?;
        let extended = definition.extended(again).map_err(Status::failed_precondition)?;
        let state = if extended.is_none() && stored.state == State::Done { State::Done } else { State::Running };
        let record = Record { state, priority: priority.unwrap_or(stored.priority), ..stored.clone() };
        if let Some(extended) = &extended {
            // The state goes first: a campaign that is `done` would never look at its new rows.
            self.store.commit(vec![record.clone().into()])?;
            self.store.files.write_definition(record.id, extended).map_err(StoreError::from)?;
        }
        if extended.is_some() || record != stored {
            self.reopen(record, extended)?;
        }
        Ok(())
    }

    /// Performs `action`, and returns the campaign's id and status.
    pub fn control(&mut self, name: &str, action: Action) -> Result<(CampaignId, CampaignStatus), Status> {
        let Record { id, state, race, .. } = self.record(name)?;
        match action {
            Action::Unspecified => return Err(Status::invalid_argument("the request has no action")),
            Action::Pause | Action::Resume | Action::Retry if race.is_some() => {
                return Err(Status::failed_precondition(format!(
                    "{} is a race: cancel it, or start another",
                    quote(name)
                )));
            }
            Action::Pause => self.step(Event::Paused(id)),
            Action::Cancel => self.step(Event::Cancelled(id)),
            Action::Resume if matches!(state, State::Running | State::Done) => {}
            Action::Resume => {
                self.settle()?;
                self.reopen(Record { state: State::Running, ..self.record(name)? }, None)?;
            }
            Action::Retry => self.retry(name)?,
            Action::Delete => {
                self.step(Event::Cancelled(id));
                self.settle()?;
                let status = self.status(name)?;
                self.store.unlist(id)?;
                self.step(Event::Deleted(id));
                return Ok((id, status));
            }
        }
        Ok((id, self.status(name)?))
    }

    fn retry(&mut self, name: &str) -> Result<(), Status> {
        self.settle()?;
        let stored = self.record(name)?;
        if stored.failed > 0 {
            let state = if stored.state == State::Done { State::Running } else { stored.state };
            let record = Record { state, done: stored.done - stored.failed, failed: 0, ..stored };
            self.store.drop_failed(&record)?;
            self.reopen(record, None)?;
        }
        Ok(())
    }

    pub fn finish_import(&mut self, name: &str, imported: Imported) -> Result<CampaignStatus, Status> {
        if self.record(name).is_ok() {
            return Err(name_taken(name));
        }
        self.admit(imported.list(&self.store)?)?;
        self.status(name)
    }
}
