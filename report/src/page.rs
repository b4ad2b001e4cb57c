//! A page: sections of figures, tables and text, as one HTML file.

use crate::listing::Listing;
use analysis::Table;
use analysis::output::{Format, Writer};
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::HashMap;
use std::io;

/// What a page may load: its own styles, and nothing else.
pub const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/// The bytes that a section's figures and data may take.
const SECTION_BYTES: usize = 4_500_000;
/// The bytes that one CSV file may take, so that it leaves room for the figures after it.
const CSV_BYTES: usize = 1_500_000;

/// One HTML page that needs no network and runs no script.
#[derive(Template)]
#[template(path = "page.html")]
pub struct Page {
    title: String,
    links: Vec<Link>,
    sections: Vec<Section>,
}

impl Page {
    /// A page with a list of its sections at the top, if more than one of them has a title.
    pub fn new(title: &str, sections: Vec<Section>) -> Self {
        Self { title: title.into(), links: Vec::new(), sections }
    }

    /// Adds a link to the bar at the top.
    pub fn link(mut self, text: &str, address: &str) -> Self {
        self.links.push(Link { text: text.into(), address: address.into() });
        self
    }

    /// The whole document.
    pub fn html(&self) -> String {
        self.to_string()
    }

    /// The sections that get a heading, with their numbers. One that has the page's own title needs none.
    fn headed(&self) -> Vec<(usize, &Section)> {
        (1..).zip(&self.sections).filter(|(_, section)| self.has_heading(section)).collect()
    }

    fn has_heading(&self, section: &Section) -> bool {
        !section.title.is_empty() && section.title != self.title
    }
}

/// A part of a page. Everything given to it is shown as text, never as markup; in paragraphs and notes, text
/// between backticks is set as code.
#[derive(Clone, Default)]
pub struct Section {
    title: String,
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
    title: String,
    caption: String,
    svg: String,
    /// Each one's text is its file name.
    downloads: Vec<Link>,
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

impl Link {
    fn format(&self) -> String {
        self.text.rsplit('.').next().unwrap_or_default().to_uppercase()
    }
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

    /// Adds a table with its notes. The first 200 rows are shown, and all can be saved as CSV. `X_low` and `X_high`
    /// are shown as one interval.
    pub fn table(&mut self, title: &str, table: &Table) -> &mut Self {
        let mut listing = Listing::new(title, table, self.csv(title, table));
        // Every view repeats what is true of the whole campaign.
        let is_given =
            |note: &String| self.blocks.iter().any(|block| matches!(block, Block::Note(given) if given == note));
        listing.notes.retain(|note| !is_given(note));
        self.bytes += listing.bytes();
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
        let image = self.download(title, "svg", "image/svg+xml", svg.as_bytes());
        let bytes = svg.len() + image.address.len();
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
    fn csv(&mut self, title: &str, table: &Table) -> Option<Link> {
        let mut room = vec![0; (SECTION_BYTES.saturating_sub(self.bytes) * 3 / 4).min(CSV_BYTES)];
        let mut file = io::Cursor::new(room.as_mut_slice());
        let mut writer = Writer::new(Format::Csv, &mut file);
        table.pour(&mut writer).and_then(|()| writer.finish()).ok()?;
        let length = file.position() as usize;
        let link = self.download(title, "csv", "text/csv", &room[..length]);
        self.bytes += link.address.len();
        Some(link)
    }

    fn download(&self, title: &str, extension: &str, media_type: &str, content: &[u8]) -> Link {
        let name = format!("{} {title}", self.title).to_lowercase();
        let parts: Vec<_> =
            name.split(|char: char| !char.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).collect();
        Link {
            text: format!("{:.100}.{extension}", parts.join("-")),
            address: format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(content)),
        }
    }
}
