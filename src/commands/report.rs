//! `phasesweep report`.

use crate::cluster::{Session, Target};
use crate::output::say;
use anyhow::Context;
use report::{Page, Section, Source};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Writes a campaign's figures and tables as one HTML file that needs no network
///
/// The figures follow from the campaign's shape, and each can be saved as SVG with its data as CSV.
#[derive(clap::Args)]
pub struct Args {
    /// A finished or running campaign, or a race; several share the page
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE.html", default_value = "report.html")]
    output: PathBuf,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let page = page(&args.target.connect()?, &args.names)?;
    if args.output == Path::new("-") {
        io::stdout().write_all(page.html().as_bytes())?;
    } else {
        save(&page, &args.output)?;
        say(args.output.display())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes the report of one campaign.
pub fn write(session: &Session, name: &str, path: &Path) -> anyhow::Result<()> {
    save(&page(session, &[name.into()])?, path)
}

fn page(session: &Session, names: &[String]) -> anyhow::Result<Page> {
    let section = |name: &String| {
        let mut section = Section::new(name);
        add_campaign(section.status(&session.status(Some(name))?), session, name).map(|()| section)
    };
    let title = if let [name] = names { name.clone() } else { format!("{} campaigns", names.len()) };
    Ok(Page::new(&title, names.iter().map(section).collect::<Result<_, _>>()?))
}

/// Adds a campaign's figures and tables to a section.
pub fn add_campaign(section: &mut Section, session: &Session, name: &str) -> anyhow::Result<()> {
    let campaign = session.describe(name)?;
    let view = |request: &_| session.table(name, request).map_err(|error| format!("{error:#}"));
    let source = Source { definition: &campaign.definition, version: &campaign.version, view: &view };
    section.campaign(&source).map(|_| ()).map_err(anyhow::Error::msg)
}

/// Writes a page, and the folders that lead to it.
pub fn save(page: &Page, path: &Path) -> anyhow::Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, page.html()));
    written.with_context(|| format!("cannot write the report {}", path.display()))
}
