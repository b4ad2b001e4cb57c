//! The file in which a machine's owner lists the programs that may run there.

use problems::text::{quote, unknown};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use toml::Spanned;

pub(super) const FILE: &str = "{file}";
pub(super) const SEED: &str = "{seed}";
pub(super) const OUTPUT: &str = "{output}";

static LIST: OnceLock<List> = OnceLock::new();

pub(super) struct List {
    programs: BTreeMap<String, Program>,
    /// The folder of the file, in which its commands run.
    pub folder: PathBuf,
    pub supervisor: Vec<OsString>,
}

pub(super) struct Program {
    /// The command line, with its placeholders.
    pub words: Vec<String>,
    pub memory_mib: u64,
    /// The start of the line on which the program prints its own count of steps.
    pub steps: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `command`, under a heading such as [kissat]")]
struct Entry {
    command: Spanned<CommandLine>,
    memory_mib: Option<u64>,
    steps: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`command` is a string, or a list of strings")]
enum CommandLine {
    Text(String),
    Words(Vec<String>),
}

/// Loads the list of programs, once for the process.
///
/// `supervisor` is a command line that calls [`supervise`](super::supervise) on one more argument.
pub fn install(file: &Path, supervisor: Vec<OsString>) -> Result<(), String> {
    let name = file.display();
    let unreadable = |error| format!("{name}: cannot read the list of programs: {error}");
    let bytes = problems::formats::Source::open(file).map_err(|error| error.to_string())?.bytes;
    let text = String::from_utf8_lossy(&bytes);
    let folder = std::path::absolute(file).map_err(unreadable)?.with_file_name("");
    let programs = parse(&text, &folder).map_err(|(offset, why)| {
        format!("{name}:{}: {why}", 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    })?;
    LIST.set(List { programs, folder, supervisor }).map_err(|_| "a list of programs is loaded already".into())
}

/// The names of the listed programs.
pub fn listed() -> Vec<String> {
    LIST.get().map_or_else(Vec::new, |list| list.programs.keys().cloned().collect())
}

pub(super) fn find(name: &str) -> Result<(&'static List, &'static Program), String> {
    let list =
        LIST.get().ok_or_else(|| format!("list {} in a file of programs, and give `--programs FILE`", quote(name)))?;
    let names = list.programs.keys().map(String::as_str);
    Ok((list, list.programs.get(name).ok_or_else(|| unknown("program", name, names))?))
}

/// A fault comes with its place in `text`.
fn parse(text: &str, folder: &Path) -> Result<BTreeMap<String, Program>, (usize, String)> {
    const DEFAULT_MEMORY_MIB: u64 = 8192;
    let entries: BTreeMap<String, Entry> =
        toml::from_str(text).map_err(|error| (error.span().map_or(0, |span| span.start), error.message().into()))?;
    let program = |(name, Entry { command, memory_mib, steps }): (String, Entry)| {
        let offset = command.span().start;
        let words = super::PROGRAM.parse(&name).and_then(|_| command.into_inner().words(folder));
        let memory_mib = memory_mib.unwrap_or(DEFAULT_MEMORY_MIB);
        Ok((name, Program { words: words.map_err(|why| (offset, why))?, memory_mib, steps }))
    };
    entries.into_iter().map(program).collect()
}

impl CommandLine {
    fn words(self, folder: &Path) -> Result<Vec<String>, String> {
        let words = match self {
            Self::Text(text) => shlex::split(&text).ok_or("the command has a quote that is never closed; close it")?,
            Self::Words(words) => words,
        };
        let program = words.first().ok_or("the command is empty; write a program and its arguments")?;
        if !is_runnable(program, folder) {
            return Err(format!("{} is no executable file; give its path, or add its folder to PATH", quote(program)));
        }
        let is_misspelled = |name: &&str| {
            let is_word = name.len() > 2 && name[1..name.len() - 1].bytes().all(|byte| byte.is_ascii_alphabetic());
            is_word && ![FILE, SEED, OUTPUT].contains(name)
        };
        // `${name}` belongs to a shell that the command starts.
        let mut braced = words.iter().flat_map(|word| {
            let starts = word.match_indices('{').map(|(at, _)| at).filter(|&at| !word[..at].ends_with('$'));
            starts.filter_map(|at| Some(&word[at..=at + word[at..].find('}')?]))
        });
        match braced.find(is_misspelled) {
            Some(name) => Err(unknown("placeholder", name, [FILE, SEED, OUTPUT])),
            None => Ok(words),
        }
    }
}

/// A worker must not offer a program whose every run would fail.
fn is_runnable(program: &str, folder: &Path) -> bool {
    let is_executable = |place: PathBuf| {
        let file = folder.join(place).join(program).metadata();
        file.is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    if program.contains('/') {
        return is_executable(PathBuf::new());
    }
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(is_executable)
}
