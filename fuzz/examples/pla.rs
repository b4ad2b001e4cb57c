//! PLA files. The last byte also chooses what to do about contradictions.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use problems::formats::ReadOptions;

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let conflicts = bytes.last().and_then(|&choice| fuzz::table_options(choice).conflicts);
    let options = ReadOptions { output: Some("1".into()), conflicts, ..ReadOptions::default() };
    let loaded = fuzz::load("f.pla", bytes, &options);
    if loaded.as_ref().is_none_or(fuzz::check_examples) { Corpus::Keep } else { Corpus::Reject }
});
