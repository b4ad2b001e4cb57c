//! From a path to text, and from text to its format.

use super::pla::{self, Pla};
use super::{Loaded, ReadError, ReadOptions, dimacs};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// The most bytes of text in a file, after decompression.
pub const MOST_BYTES: u64 = 2 << 30;
const DOS_END_OF_FILE: u8 = 0x1a;

/// The content of a file, decompressed and decoded.
#[derive(Debug)]
pub struct Source {
    /// The file as the user named it.
    pub name: String,
    /// Its text. It is UTF-8 if the file was, or if it had a byte order mark.
    pub bytes: Vec<u8>,
}

/// The sorts of file that hold instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A DIMACS formula or graph.
    Dimacs,
    /// A Berkeley PLA.
    Pla,
    /// Separated values or ARFF.
    Table,
}

impl Source {
    /// Reads a file, plain or compressed by gzip or xz; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::from_reader("standard input", io::stdin().lock());
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| ReadError::new(&name, format!("cannot open it: {error}")))?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > MOST_BYTES) {
            return Err(too_large(&name));
        }
        Self::from_reader(&name, BufReader::with_capacity(1 << 16, file))
    }

    /// Reads what a file called `name` holds.
    pub fn from_reader(name: &str, mut input: impl BufRead) -> Result<Self, ReadError> {
        let unreadable = |error: io::Error| ReadError::new(name, format!("cannot read it: {error}"));
        let plain: Box<dyn Read> = match input.fill_buf().map_err(unreadable)? {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(input, true)),
            _ => Box::new(input),
        };
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain);
        let mut bytes = Vec::new();
        decoded.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(too_large(name));
        }
        if bytes.iter().take(1024).any(|&byte| byte == 0) {
            return Err(ReadError::new(name, "it is not text; unpack it, or save it as CSV in UTF-8"));
        }
        bytes.pop_if(|last| *last == DOS_END_OF_FILE);
        if memchr::memchr(b'\n', &bytes).is_none() {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(Self { name: name.into(), bytes })
    }

    /// The text, or the first line that is not UTF-8.
    pub fn text(&self) -> Result<&str, ReadError> {
        str::from_utf8(&self.bytes).map_err(|error| {
            let line = 1 + memchr::memchr_iter(b'\n', &self.bytes[..error.valid_up_to()]).count();
            let remedy = "save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")";
            ReadError::at(&self.name, line, format!("the text is not in the UTF-8 encoding; {remedy}"))
        })
    }

    /// Whether the name ends in one of `extensions`, before any `.gz` or `.xz`.
    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let name = self.name.to_lowercase();
        let plain = name.trim_end_matches(".gz").trim_end_matches(".xz");
        plain.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
    }

    /// The format, by the content or else by the name.
    pub fn format(&self) -> Format {
        if pla::recognizes(&self.bytes) {
            Format::Pla
        } else if self.has_extension(&["csv", "tsv", "arff", "data"]) {
            Format::Table
        } else if dimacs::recognizes(&self.bytes) || self.has_extension(&["cnf", "col", "dimacs"]) {
            Format::Dimacs
        } else if self.has_extension(&["pla"]) {
            Format::Pla
        } else {
            Format::Table
        }
    }

    /// The instance that it holds.
    pub fn load(self, options: &ReadOptions) -> Result<Loaded, ReadError> {
        self.admit(options)?;
        match self.format() {
            Format::Dimacs => dimacs::parse(&self.name, &self.bytes),
            Format::Pla => {
                let pla = Pla::parse(&self)?;
                pla.load(pla.output(options.output.as_deref())?, options.conflicts)
            }
            Format::Table => crate::table::load(self, options),
        }
    }

    /// Refuses options that mean nothing for the format, since the user expects something of them.
    pub fn admit(&self, options: &ReadOptions) -> Result<(), ReadError> {
        let (what, applies): (_, fn(&str) -> bool) = match self.format() {
            Format::Dimacs => ("a DIMACS file", |key| key == "conflicts"),
            Format::Pla => ("a PLA file", |key| ["output", "conflicts"].contains(&key)),
            Format::Table => ("a table", |key| key != "output"),
        };
        options.given().iter().find(|key| !applies(key)).map_or(Ok(()), |key| {
            let flag = key.replace('_', "-");
            Err(ReadError::new(&self.name, format!("`--{flag}` does not apply to {what}; leave it out")))
        })
    }
}

fn too_large(name: &str) -> ReadError {
    ReadError::new(name, format!("it holds more than {} GiB of text, which is the limit", MOST_BYTES >> 30))
}
