//! The numbers of `fit`. The last byte chooses the layout, and the one before it the other options.

#![no_main]

use problems::formats::Source;
use problems::run_times::{Options, RunTimes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [bytes @ .., choice, layout] = bytes else { return };
    let choice = usize::from(choice ^ b'\n');
    let options = Options {
        column: [None, Some("1"), Some("2"), Some("time")][choice & 3],
        censored: [None, Some("2"), Some("2=1"), Some("status=timeout")][choice >> 2 & 3],
        cutoff: (choice & 16 != 0).then_some(100.0),
        discrete: choice & 32 != 0,
    };
    let Ok(source) = Source::from_reader("numbers", bytes) else { return };
    let Ok(table) = options.table(&source, &fuzz::table_options(*layout)) else { return };
    let Ok(times) = RunTimes::read(&table, &options, |_| true) else { return };
    assert!(times.observed.len() + times.censored.len() <= table.rows());
    assert!(times.observed.iter().chain(&times.censored).all(|time| time.is_finite()));
});
