//! What a store keeps beside its database: definitions, the answers of races, and instances.
//!
//! Every outcome depends on them, so they are plain files that damage to the database cannot reach.

use super::StoreError;
use super::frame::{Frame, Key, kind};
use crate::record::CampaignId;
use campaign::{ContentId, Definition, content};
use prost::Message;
use proto::access::write_private;
use proto::v1::Answer;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Files {
    campaigns: PathBuf,
    instances: PathBuf,
}

impl Files {
    pub fn open(store: &Path) -> io::Result<Self> {
        let files = Self { campaigns: store.join("campaigns"), instances: store.join("instances") };
        fs::create_dir_all(&files.campaigns).and(fs::create_dir_all(&files.instances)).map(|()| files)
    }

    fn path(&self, kind: u8, id: CampaignId) -> PathBuf {
        self.campaigns.join(format!("{id:016x}.{}", if kind == kind::ANSWER { "answer" } else { "definition" }))
    }

    fn write(&self, kind: u8, id: CampaignId, payload: &[u8]) -> io::Result<()> {
        write_private(&self.path(kind, id), &Frame { key: Key::new(kind, id, 0), commit: 0, payload }.encode())
    }

    fn read(&self, kind: u8, id: CampaignId) -> Result<Option<Vec<u8>>, StoreError> {
        let path = self.path(kind, id);
        let Some(bytes) = present(fs::read(&path))? else { return Ok(None) };
        let frame =
            Frame::decode(&bytes).ok_or(StoreError::Damaged(format!("{} fails its checksum", path.display())))?;
        Ok(Some(frame.payload.to_vec()))
    }

    /// The campaigns that have a definition.
    pub fn campaigns(&self) -> io::Result<Vec<CampaignId>> {
        let id = |name: &str| CampaignId::from_str_radix(name.strip_suffix(".definition")?, 16).ok();
        Ok(fs::read_dir(&self.campaigns)?.flatten().filter_map(|entry| id(entry.file_name().to_str()?)).collect())
    }

    pub fn write_definition(&self, id: CampaignId, definition: &Definition) -> io::Result<()> {
        self.write(kind::DEFINITION, id, &definition.to_json())
    }

    pub fn definition(&self, id: CampaignId) -> Result<Definition, StoreError> {
        let json = self.read(kind::DEFINITION, id)?;
        let json =
            json.ok_or_else(|| StoreError::Damaged(format!("{} is gone", self.path(kind::DEFINITION, id).display())))?;
        Definition::from_json(&json)
            .map_err(|why| StoreError::Refused(format!("this version cannot read a campaign: {why}")))
    }

    pub fn write_answer(&self, id: CampaignId, answer: &Answer) -> io::Result<()> {
        self.write(kind::ANSWER, id, &answer.encode_to_vec())
    }

    pub fn answer(&self, id: CampaignId) -> Result<Option<Answer>, StoreError> {
        Ok(self.read(kind::ANSWER, id)?.and_then(|bytes| Answer::decode(&bytes[..]).ok()))
    }

    pub fn remove_answer(&self, id: CampaignId) -> io::Result<()> {
        present(fs::remove_file(self.path(kind::ANSWER, id))).map(drop)
    }

    pub fn remove_campaign(&self, id: CampaignId) -> io::Result<()> {
        self.remove_answer(id)?;
        present(fs::remove_file(self.path(kind::DEFINITION, id))).map(drop)
    }

    fn instance_path(&self, content: ContentId) -> PathBuf {
        self.instances.join(content.0.map(|byte| format!("{byte:02x}")).concat())
    }

    pub fn has_instance(&self, content: ContentId) -> bool {
        self.instance_path(content).exists()
    }

    pub fn open_instance(&self, content: ContentId) -> Result<File, StoreError> {
        let missing =
            || StoreError::Refused(format!("the store lacks the instance {content}; submit its campaign again"));
        present(File::open(self.instance_path(content)))?.ok_or_else(missing)
    }

    /// Stores an encoded instance under its hash.
    pub fn write_instance(&self, input: impl Read) -> Result<(), StoreError> {
        let mut bytes = Vec::new();
        input.take(content::MOST_BYTES).read_to_end(&mut bytes)?;
        content::decode(&bytes)
            .map_err(|_| StoreError::Refused("this is no encoded instance of up to 2 GiB".into()))?;
        Ok(write_private(&self.instance_path(ContentId::of(&bytes)), &bytes)?)
    }

    pub fn check_instance(&self, content: ContentId) -> Result<(), StoreError> {
        match present(fs::read(self.instance_path(content)))? {
            Some(bytes) if ContentId::of(&bytes) == content => Ok(()),
            _ => Err(StoreError::Damaged(format!(
                "the instance {content} is gone or altered; submit its campaign again"
            ))),
        }
    }

    pub fn remove_instance(&self, content: ContentId) -> io::Result<()> {
        present(fs::remove_file(self.instance_path(content))).map(drop)
    }
}

/// Turns the error of a file that does not exist into `None`.
pub fn present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
