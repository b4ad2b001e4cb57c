//! Campaign files: what is read comes back from the form in which it is stored.

#![no_main]

use campaign::{ContentId, Definition, File};
use libfuzzer_sys::{Corpus, fuzz_target};
use problems::Kind;
use problems::formats::Source;

/// A larger campaign is still read, but not kept: its mutants would take all the time.
const MOST_KEPT_ROWS: u64 = 2000;

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let Ok(source) = Source::from_reader("c.toml", bytes) else { return Corpus::Keep };
    let Ok(text) = source.text() else { return Corpus::Keep };
    let mut expand = |path: &str, _: &_| {
        let kind = if path.ends_with("cnf") { Kind::Cnf } else { Kind::Examples };
        Ok(vec![(kind, File { name: path.into(), content: ContentId([0; 32]) })])
    };
    let Ok(definition) = campaign::file::parse(&source.name, text, &mut expand) else { return Corpus::Keep };
    if definition.grids.iter().map(|grid| grid.cell_count() * grid.variants.len() as u64).sum::<u64>() > MOST_KEPT_ROWS
    {
        return Corpus::Reject;
    }
    assert_eq!(Definition::from_json(&definition.to_json()), Ok(definition));
    Corpus::Keep
});
