//! What the fuzz targets share. `docs/formats.md` says how to run them.

use problems::formats::{Conflicts, Decimal, Loaded, ReadOptions, Source, pla};
use problems::{Examples, Instance};

/// An input that stands for more bits than this is still read, but not kept: its mutants would take all the time.
const MOST_KEPT_BITS: usize = 1 << 18;

/// The instance in a file of this name and content, unless it is refused.
pub fn load(name: &str, bytes: &[u8], options: &ReadOptions) -> Option<Loaded> {
    Source::from_reader(name, bytes).ok()?.load(options).ok()
}

/// The options that the bits of `choice` stand for. A line feed stands for none, so plain files make good seeds.
pub fn table_options(choice: u8) -> ReadOptions {
    let bits = usize::from(choice ^ b'\n');
    let first_column = |wanted| Vec::from_iter((bits >> 5 == wanted).then(|| "1".to_owned()));
    ReadOptions {
        header: bits & 3 == 1,
        no_header: bits & 3 == 2,
        delimiter: (bits & 3 == 3).then(|| "space".into()),
        positive: (bits & 4 != 0).then(|| "a".into()),
        conflicts: [None, Some(Conflicts::Keep), Some(Conflicts::Majority), Some(Conflicts::Drop)][bits >> 3 & 3],
        target: first_column(1).pop(),
        ignore: first_column(2),
        categorical: first_column(3),
        numeric: first_column(4),
        chess: (bits >> 5 == 5).then_some(1),
        decimal: [Decimal::Point, Decimal::Comma].get((bits >> 5).wrapping_sub(6)).copied(),
        output: None,
    }
}

/// Checks that examples fit their origin and come back from a PLA file, and says whether they are worth keeping.
pub fn check_examples(loaded: &Loaded) -> bool {
    let Instance::Examples(examples) = &loaded.instance else { return false };
    if !is_small(examples) {
        return false;
    }
    assert!(loaded.origin.as_ref().is_none_or(|origin| origin.features().len() == examples.vars()));
    let mut text = Vec::new();
    pla::write_examples(&mut text, examples, loaded.origin.as_ref()).expect("it is written to memory");
    let again = load("again.pla", &text, &ReadOptions::default()).expect("what was written can be read");
    assert_eq!(again.instance, loaded.instance);
    true
}

fn is_small(examples: &Examples) -> bool {
    (examples.positives.rows() + examples.negatives.rows() + 64) * examples.vars().max(64) <= MOST_KEPT_BITS
}
