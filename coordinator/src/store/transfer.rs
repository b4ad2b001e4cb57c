//! The export format: a line that names it, then frames numbered from 0.
//!
//! The frames are the definition, the record, a race's answer, the instances, the packs of outcomes, and an end.

use super::frame::{Frame, Key, kind};
use super::intake::Intake;
use super::{Snapshot, Store, StoreError};
use crate::record::{CampaignId, Record};
use campaign::{Definition, content};
use problems::text::quote;
use prost::Message;
use proto::v1::Answer;
use std::collections::BTreeSet;
use std::io::{self, BufRead, Read, Write};

const SIGNATURE: &str = "phasesweep export ";
const VERSION: &str = "1";

pub fn export(store: &Store, snapshot: &Snapshot, out: &mut impl Write) -> Result<(), StoreError> {
    writeln!(out, "{SIGNATURE}{VERSION}")?;
    let mut number = 0;
    let mut write = |kind, payload: &[u8]| {
        number += 1;
        out.write_all(&Frame { key: Key::new(kind, 0, number - 1), commit: 0, payload }.encode())
    };
    write(kind::DEFINITION, &snapshot.definition.to_json())?;
    write(kind::RECORD, &serde_json::to_vec(&snapshot.record).map_err(io::Error::from)?)?;
    if let Some(answer) = store.files.answer(snapshot.record.id)? {
        write(kind::ANSWER, &answer.encode_to_vec())?;
    }
    for content in snapshot.definition.files().map(|file| file.content).collect::<BTreeSet<_>>() {
        let mut file = store.files.open_instance(content)?;
        loop {
            let mut piece = Vec::new();
            (&mut file).take(proto::CHUNK_BYTES as u64).read_to_end(&mut piece)?;
            write(kind::INSTANCE, &piece)?;
            if piece.is_empty() {
                break;
            }
        }
    }
    for key in snapshot.keys() {
        write(key.kind, &snapshot.read(key)?)?;
    }
    Ok(write(kind::END, &[])?)
}

/// An export file that is being read.
pub struct Import<R> {
    input: R,
    buffer: Vec<u8>,
    frames_read: u32,
}

/// A campaign whose data is all stored, but which is not listed yet.
pub struct Imported {
    intake: Intake,
    record: Record,
}

impl Imported {
    pub fn list(self, store: &Store) -> Result<Record, StoreError> {
        self.intake.list(store, self.record)
    }
}

fn broken() -> StoreError {
    StoreError::Refused("the export is damaged or cut short; export the campaign again".into())
}

impl<R: BufRead> Import<R> {
    /// Reads as far as the definition.
    pub fn start(mut input: R) -> Result<(Self, Definition), StoreError> {
        let mut line = Vec::new();
        (&mut input).take(64).read_until(b'\n', &mut line)?;
        match String::from_utf8_lossy(&line).trim_end().strip_prefix(SIGNATURE) {
            Some(VERSION) => {}
            Some(other) => {
                let why = format!("the export has format {}, and this version reads {VERSION}; upgrade", quote(other));
                return Err(StoreError::Refused(why));
            }
            None => return Err(StoreError::Refused("this is no export; `phasesweep export` writes one".into())),
        }
        let mut import = Self { input, buffer: Vec::new(), frames_read: 0 };
        let (kind::DEFINITION, json) = import.next_frame()? else { return Err(broken()) };
        let definition = Definition::from_json(json).map_err(StoreError::Refused)?;
        Ok((import, definition))
    }

    fn next_frame(&mut self) -> Result<(u8, &[u8]), StoreError> {
        let frame = Frame::read(&mut self.input, &mut self.buffer).map_err(|_| broken())?;
        let frame = frame.filter(|frame| frame.key.number == self.frames_read).ok_or_else(broken)?;
        self.frames_read += 1;
        Ok((frame.key.kind, frame.payload))
    }

    /// Stores the rest under `id`. After an error, [`Store::purge`] removes what was written.
    pub fn store(mut self, store: &Store, id: CampaignId, definition: Definition) -> Result<Imported, StoreError> {
        let (kind::RECORD, json) = self.next_frame()? else { return Err(broken()) };
        let record: Record = serde_json::from_slice(json).map_err(|_| broken())?;
        store.files.write_definition(id, &definition)?;
        let (mut intake, mut instance) = (Intake::new(id, definition), Vec::new());
        loop {
            match self.next_frame()? {
                (kind::ANSWER, bytes) => store.files.write_answer(id, &Answer::decode(bytes).map_err(|_| broken())?)?,
                (kind::INSTANCE, []) => store.files.write_instance(&std::mem::take(&mut instance)[..])?,
                (kind::INSTANCE, piece) if (instance.len() as u64) < content::MOST_BYTES => instance.extend(piece),
                (kind @ (kind::SOUND | kind::FAILED), pack) if intake.add(store, kind, pack)? => {}
                (kind::END, _) => break,
                _ => return Err(broken()),
            }
        }
        let definition = intake.definition();
        let whole = definition.files().all(|file| store.files.has_instance(file.content))
            && definition.race().is_some() == record.race.is_some();
        if whole { Ok(Imported { intake, record }) } else { Err(broken()) }
    }
}
