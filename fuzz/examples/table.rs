//! Separated values, ARFF and the chess table. The last byte chooses the options.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let Some((&choice, bytes)) = bytes.split_last() else { return Corpus::Reject };
    let loaded = fuzz::load("t.csv", bytes, &fuzz::table_options(choice));
    if loaded.as_ref().is_none_or(fuzz::check_examples) { Corpus::Keep } else { Corpus::Reject }
});
