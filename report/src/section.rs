//! A section of a page: figures, tables and text, within a limit on their size.

use crate::downloads::{self, Download, Kind};
use crate::latex;
use crate::listing::Listing;
use analysis::Table;
use analysis::output::{Format, Writer};
use std::collections::HashMap;
use std::io;

/// The bytes that a section's figures and data may take.
const SECTION_BYTES: usize = 4_500_000;
/// The bytes that one CSV file may take, so that it leaves room for the figures after it.
const CSV_BYTES: usize = 1_500_000;

/// A part of a page. Everything given to it is shown as text, never as markup; in paragraphs and notes, text
/// between backticks is set as code.
#[derive(Clone, Default)]
pub struct Section {
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
    bytes: usize,
    pub(crate) figures_left_out: usize,
    /// The style that each label of a series got first.
    pub(crate) styles: HashMap<String, usize>,
}

#[derive(Clone)]
pub(crate) enum Block {
    Heading(String),
    Text(String),
    Note(String),
    Facts(Vec<(&'static str, String)>),
    Figures(Vec<Figure>),
    Listing(Listing),
    Code(String),
    Progress(Vec<Progress>),
}

#[derive(Clone)]
pub(crate) struct Link {
    pub text: String,
    pub address: String,
}

#[derive(Clone)]
pub(crate) struct Figure {
    pub title: String,
    pub caption: String,
    pub svg: String,
    pub downloads: Vec<Download>,
}

/// How far a campaign is.
#[derive(Clone)]
pub(crate) struct Progress {
    pub link: Link,
    pub state: String,
    /// Unknown while the number of runs is.
    pub percent: Option<f64>,
    pub details: Vec<String>,
}

impl Section {
    /// A section with nothing in it yet.
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.blocks.push(Block::Text(text.into()));
        self
    }

    /// Adds a remark that stands out, such as why something is missing.
    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.blocks.push(Block::Note(text.into()));
        self
    }

    /// Adds a table with its notes. The first 200 rows are shown, and all can be saved as CSV. A table that is
    /// shown whole can be saved for LaTeX too. `X_low` and `X_high` are shown as one interval.
    pub fn table(&mut self, title: &str, table: &Table) -> &mut Self {
        let mut listing = Listing::new(title, table, self.csv(title, table));
        // Every view repeats what is true of the whole campaign.
        let is_given =
            |note: &String| self.blocks.iter().any(|block| matches!(block, Block::Note(given) if given == note));
        listing.notes.retain(|note| !is_given(note));
        self.bytes += listing.bytes();
        if listing.is_whole(table) && self.bytes < SECTION_BYTES {
            let tabular = self.download(title, Kind::Latex, latex::tabular(&listing).as_bytes());
            self.bytes += tabular.bytes();
            listing.downloads.push(tabular);
        }
        self.blocks.push(Block::Listing(listing));
        self
    }

    /// Starts a topic. One that stays empty is dropped.
    pub(crate) fn heading(&mut self, text: &str) {
        self.blocks.pop_if(|block| matches!(block, Block::Heading(_)));
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Adds a figure, which `draw` makes from its title, with the data that it shows.
    pub(crate) fn figure(&mut self, title: &str, caption: &str, data: &Table, draw: impl FnOnce(&str) -> String) {
        let svg = draw(title);
        let image = self.download(title, Kind::Svg, svg.as_bytes());
        let bytes = svg.len() + image.bytes();
        if self.bytes + bytes > SECTION_BYTES {
            self.figures_left_out += 1;
            return;
        }
        self.bytes += bytes;
        let csv = self.csv(title, data);
        let remark =
            if csv.is_some() { "" } else { " The data are too large for this page; phasesweep query prints them." };
        let downloads = [image].into_iter().chain(csv).collect();
        let figure = Figure { title: title.into(), caption: format!("{caption}{remark}"), svg, downloads };
        match self.blocks.last_mut() {
            Some(Block::Figures(figures)) => figures.push(figure),
            _ => self.blocks.push(Block::Figures(vec![figure])),
        }
    }

    /// The table as a file to save, if there is room for it.
    fn csv(&mut self, title: &str, table: &Table) -> Option<Download> {
        let mut room = vec![0; (SECTION_BYTES.saturating_sub(self.bytes) * 3 / 4).min(CSV_BYTES)];
        let mut file = io::Cursor::new(room.as_mut_slice());
        let mut writer = Writer::new(Format::Csv, &mut file);
        table.pour(&mut writer).and_then(|()| writer.finish()).ok()?;
        let length = file.position() as usize;
        let csv = self.download(title, Kind::Csv, &room[..length]);
        self.bytes += csv.bytes();
        Some(csv)
    }

    fn download(&self, title: &str, kind: Kind, content: &[u8]) -> Download {
        Download { stem: downloads::stem(&format!("{} {title}", self.title)), kind, content: content.into() }
    }

    /// The files of each figure and table.
    pub(crate) fn downloads(&self) -> Vec<&[Download]> {
        let mut all: Vec<&[Download]> = Vec::new();
        for block in &self.blocks {
            match block {
                Block::Figures(figures) => all.extend(figures.iter().map(|figure| &figure.downloads[..])),
                Block::Listing(listing) => all.push(&listing.downloads),
                _ => {}
            }
        }
        all
    }
}
