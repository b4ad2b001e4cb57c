//! The files that a figure or a table can be saved as.

use base64::prelude::{BASE64_STANDARD, Engine};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Kind {
    Svg,
    Csv,
    Latex,
}

#[derive(Clone)]
pub struct Download {
    /// The file's name without its extension.
    pub stem: String,
    pub kind: Kind,
    pub content: Arc<[u8]>,
}

impl Download {
    pub fn extension(&self) -> &'static str {
        ["svg", "csv", "tex"][self.kind as usize]
    }

    /// The text of its link.
    pub fn label(&self) -> &'static str {
        ["SVG", "CSV", "LaTeX"][self.kind as usize]
    }

    /// The address of its link, which holds the whole file.
    pub fn address(&self) -> String {
        let media_type = ["image/svg+xml", "text/csv", "application/x-tex"][self.kind as usize];
        format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(&self.content))
    }

    /// About its size in a page.
    pub fn bytes(&self) -> usize {
        self.content.len() * 4 / 3
    }
}

/// The words of a title, as a name that is safe on any file system.
pub fn stem(title: &str) -> String {
    let title = title.to_lowercase();
    let words = title.split(|char: char| !char.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = format!("{:.100}", words.collect::<Vec<_>>().join("-"));
    if stem.is_empty() { "untitled".into() } else { stem }
}
