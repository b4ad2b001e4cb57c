//! `phasesweep report`.

use crate::cluster::{Session, Target};
use crate::output::{Output, say};
use anyhow::Context;
use report::{Page, Section, Source};
use serde_json::json;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Writes a campaign's figures and tables as one HTML file that needs no network
///
/// The figures follow from the campaign's shape, and each can be saved as SVG with its data as CSV.
#[derive(clap::Args)]
#[command(after_help = "Example: phasesweep report quickstart -o quickstart.html --files figures")]
pub struct Args {
    /// A finished or running campaign, or a race; several share the page
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE.html", default_value = "report.html", value_parser = parse_page)]
    output: PathBuf,
    /// Also write each figure as SVG, each table as LaTeX, and the data of both as CSV into this folder
    #[arg(long, value_name = "DIR")]
    files: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    printing: Output,
}

/// HTML under such a name would open nowhere.
fn parse_page(name: &str) -> Result<PathBuf, &'static str> {
    let is_other = ["/", ".svg", ".pdf", ".png", ".csv", ".tex"].iter().any(|end| name.to_lowercase().ends_with(end));
    if is_other {
        Err("a report is one HTML file; `--files DIR` writes its figures and tables")
    } else {
        Ok(name.into())
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let page = page(&args.target.connect()?, &args.names)?;
    let files = args.files.as_deref().map_or(Ok(Vec::new()), |folder| save_files(&page, folder))?;
    if args.output == Path::new("-") {
        io::stdout().write_all(page.html().as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    save(&page, &args.output)?;
    let report = args.output.display().to_string();
    if args.printing.is_for_people() {
        [report].iter().chain(&files).try_for_each(say)?;
    } else {
        args.printing.record(&[("report", json!(report)), ("files", json!(files))])?;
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
    write_file(path, page.html().as_bytes())
}

/// Writes the files that a page offers, and gives their paths.
fn save_files(page: &Page, folder: &Path) -> anyhow::Result<Vec<String>> {
    let save = |(name, content): (String, &[u8])| {
        let path = folder.join(name);
        write_file(&path, content).map(|()| path.display().to_string())
    };
    page.files().into_iter().map(save).collect()
}

fn write_file(path: &Path, content: &[u8]) -> anyhow::Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.with_context(|| format!("cannot write {}", path.display()))
}
