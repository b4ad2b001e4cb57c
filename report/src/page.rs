//! A page: sections as one HTML file.

use crate::section::{Block, Link, Section};
use askama::Template;
use std::collections::HashSet;

/// What a page may load: its own styles, and nothing else.
pub const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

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

    /// Every file that the page offers for saving: its name, which no other has, and its content.
    pub fn files(&self) -> Vec<(String, &[u8])> {
        let (mut files, mut taken) = (Vec::new(), HashSet::new());
        for downloads in self.sections.iter().flat_map(Section::downloads) {
            let Some(first) = downloads.first() else { continue };
            let numbered = (2..).map(|number| format!("{}-{number}", first.stem));
            let free = [first.stem.clone()].into_iter().chain(numbered).find(|stem| taken.insert(stem.clone()));
            let stem = free.expect("some number is free");
            files.extend(downloads.iter().map(|file| (format!("{stem}.{}", file.extension()), &*file.content)));
        }
        files
    }

    /// The sections that get a heading, with their numbers. One that has the page's own title needs none.
    fn headed(&self) -> Vec<(usize, &Section)> {
        (1..).zip(&self.sections).filter(|(_, section)| self.has_heading(section)).collect()
    }

    fn has_heading(&self, section: &Section) -> bool {
        !section.title.is_empty() && section.title != self.title
    }
}
