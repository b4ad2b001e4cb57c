//! The model of `predict`, then a zero byte, then the table to apply it to.

#![no_main]

use problems::formats::{Format, ReadOptions, Source};
use problems::rules::Model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = bytes.splitn(2, |&byte| byte == 0).map(|bytes| Source::from_reader("file", bytes));
    let (Some(Ok(model)), Some(Ok(table))) = (files.next(), files.next()) else { return };
    if table.format() == Format::Table
        && let Ok(model) = Model::parse(&model)
        && let Ok(predictions) = model.predict(&table, &ReadOptions::default())
    {
        assert_eq!(predictions.met.len(), predictions.table.rows());
    }
});
