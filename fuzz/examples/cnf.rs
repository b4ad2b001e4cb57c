//! DIMACS formulas: what is read has only declared literals, and is the same when written and read again.

#![no_main]

use problems::Instance;
use problems::formats::{ReadOptions, dimacs};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |bytes: &[u8]| fuzz::load("f.cnf", bytes, &ReadOptions::default()).map(|loaded| loaded.instance);
    let Some(Instance::Cnf(cnf)) = read(bytes) else { return };
    assert!(cnf.literals.iter().all(|literal| (1..=cnf.vars).contains(&(literal.unsigned_abs() as usize))));
    let mut text = Vec::new();
    dimacs::write_cnf(&mut text, &cnf).unwrap();
    assert_eq!(read(&text), Some(Instance::Cnf(cnf)));
});
