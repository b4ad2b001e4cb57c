//! A campaign on the client's side: only here are its `paths` expanded and its files read.

use super::{Session, chunks_of};
use anyhow::Context;
use campaign::builtin::Builtin;
use campaign::{ContentId, Contents, Definition, File, content};
use problems::formats::{self, ReadOptions, Source};
use problems::text::quote;
use problems::{Instance, Kind};
use proto::CampaignsClient;
use proto::v1::{self, CampaignStatus, Matches, SubmitRequest, Submitted};
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tonic::{Response, Status};

const MOST_FILES: usize = 100_000;
/// How each file was read is told only for so many, since a folder of files tends to repeat itself.
const MOST_NOTES: usize = 10;

/// Encoded instances that a coordinator may ask for.
#[derive(Clone, Default)]
pub struct Uploads(BTreeMap<ContentId, Arc<[u8]>>);

impl Uploads {
    pub fn add(&mut self, name: &str, instance: &Instance) -> File {
        let bytes = content::encode(instance);
        let file = File { name: name.into(), content: ContentId::of(&bytes) };
        self.0.insert(file.content, bytes.into());
        file
    }

    /// Sends a request, and again after uploading what the coordinator lacks for it.
    pub fn submit(
        &self,
        session: &Session,
        mut request: impl AsyncFnMut(CampaignsClient) -> Result<Response<Submitted>, Status>,
    ) -> anyhow::Result<CampaignStatus> {
        // A delete between an upload and the request can take an instance away again.
        for _ in 0..4 {
            let Submitted { missing_contents, status } = session.call(&mut request)?.into_inner();
            if let Some(status) = status {
                return Ok(status);
            }
            for bytes in missing_contents.iter().filter_map(|hash| self.0.get(&ContentId(hash[..].try_into().ok()?))) {
                session.call(async |mut client| client.upload(chunks_of(Cursor::new(bytes.clone()))).await)?;
            }
        }
        anyhow::bail!("the coordinator keeps asking for files that it has been sent; check its store with `verify`")
    }
}

impl Contents for Uploads {
    fn instance(&self, content: ContentId) -> Result<Arc<Instance>, String> {
        let instance = self.0.get(&content).and_then(|bytes| content::decode(bytes).ok());
        instance.map(Arc::new).ok_or_else(|| format!("no file has the content {content}"))
    }
}

/// A campaign that has been read and checked.
pub struct CampaignFile {
    pub definition: Definition,
    pub uploads: Uploads,
    request: SubmitRequest,
}

impl CampaignFile {
    /// Reads the file at `campaign`, or else the built-in campaign of that name.
    pub fn load(campaign: &Path) -> anyhow::Result<Self> {
        let name = campaign.display().to_string();
        if name == "-" || campaign.exists() && !campaign.is_dir() {
            let source = Source::open(campaign)?;
            return Self::parse(&source.name, source.text()?, campaign.parent().unwrap_or(Path::new("")));
        }
        match Builtin::named(&name) {
            Ok(builtin) => Self::parse(&name, builtin.text, Path::new("")),
            Err(_) if campaign.extension().is_some() => anyhow::bail!("{name}: there is no such file"),
            Err(why) => Err(anyhow::Error::msg(why)).context(format!("there is no file {}", quote(&name))),
        }
    }

    /// Reads the campaign in `text`, whose `paths` start from `folder`.
    pub fn parse(file: &str, text: &str, folder: &Path) -> anyhow::Result<Self> {
        let (mut uploads, mut matches, mut notes) = (Uploads::default(), Vec::new(), Vec::new());
        let definition = campaign::file::parse(file, text, &mut |pattern, options| {
            let files = expand(folder, pattern, options, &mut uploads, &mut notes)?;
            matches.push(Matches { files: files.iter().map(|(kind, file)| v1::File::new(*kind, file)).collect() });
            Ok(files)
        })?;
        crate::output::print_notes(&notes[..notes.len().min(MOST_NOTES)]);
        let request = SubmitRequest { text: text.into(), file: file.into(), matches, priority: None };
        Ok(Self { definition, uploads, request })
    }

    pub fn submit(&self, session: &Session, priority: Option<i32>) -> anyhow::Result<CampaignStatus> {
        self.uploads
            .submit(session, async |mut client| client.submit(SubmitRequest { priority, ..self.request.clone() }).await)
    }
}

fn expand(
    folder: &Path,
    pattern: &str,
    options: &ReadOptions,
    uploads: &mut Uploads,
    notes: &mut Vec<String>,
) -> Result<Vec<(Kind, File)>, String> {
    // A file's own name may hold `[` or `*`.
    let paths = if folder.join(pattern).is_file() { vec![folder.join(pattern)] } else { matching(folder, pattern)? };
    let base = if Path::new(pattern).is_relative() { folder } else { Path::new("") };
    let read = |path: &PathBuf| {
        let loaded = formats::read(path, options).map_err(|error| error.to_string())?;
        let name = name_within(base, path);
        let naming_it = |note: &String| if note.contains(&name) { note.clone() } else { format!("{name}: {note}") };
        notes.extend(loaded.notes.iter().map(naming_it));
        Ok((loaded.instance.kind(), uploads.add(name.trim_start_matches("./"), &loaded.instance)))
    };
    paths.iter().map(read).collect()
}

/// `path` from `folder` on. A glob drops the `./` with which a folder may start.
fn name_within(folder: &Path, path: &Path) -> String {
    let name = path.strip_prefix(folder.strip_prefix(".").unwrap_or(folder)).or(path.strip_prefix(folder));
    name.unwrap_or(path).to_string_lossy().into()
}

fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|error| format!("this is no pattern: {}", error.msg))?;
    let files = found.filter(|path| !path.as_ref().is_ok_and(|path| path.is_dir())).take(MOST_FILES + 1);
    let files: Vec<_> = files.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    match files.len() {
        0 => Err(format!("no file matches {}; paths start from the campaign file's folder", quote(pattern))),
        1..=MOST_FILES => Ok(files),
        _ => Err(format!("{} matches more than 100,000 files; split the campaign", quote(pattern))),
    }
}
