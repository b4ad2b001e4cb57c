//! The file that `-o` names.

use super::Minimum;
use anyhow::{Context, bail};
use problems::formats::pla;
use problems::rules::Model;
use std::path::Path;

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write it", path.display())
}

/// Fails now what would otherwise fail after the search, or destroy its input.
pub fn check_destination(path: &Path, input: &Path) -> anyhow::Result<()> {
    if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|input| input == path)) {
        bail!("{}: that is the file to read; give `-o` another name", path.display());
    }
    let is_new = path.symlink_metadata().is_err();
    std::fs::File::options().append(true).create(true).open(path).with_context(|| cannot_write(path))?;
    if is_new {
        std::fs::remove_file(path)?;
    }
    Ok(())
}

pub fn save(path: &Path, minima: &[Minimum]) -> anyhow::Result<()> {
    let (origin, mut text) = (&minima[0].origin, Vec::new());
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pla")) {
        let outputs: Vec<_> = minima.iter().map(|minimum| (minimum.origin.target.as_str(), &minimum.formula)).collect();
        pla::write_cover(&mut text, &origin.features(), &outputs)?;
    } else {
        let model = Model::new(origin, minima.iter().map(|minimum| minimum.rules.clone()).collect());
        text = (serde_json::to_string_pretty(&model)? + "\n").into();
    }
    std::fs::write(path, text).with_context(|| cannot_write(path))
}
