//! DIMACS graphs: what is read is a simple graph.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use problems::formats::ReadOptions;

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let Some(loaded) = fuzz::load("g.col", bytes, &ReadOptions::default()) else { return Corpus::Keep };
    let Some(graph) = &loaded.graph else { return Corpus::Reject };
    assert!(graph.edges.is_sorted_by(|a, b| a < b));
    assert!(graph.edges.iter().all(|&(u, v)| u < v && (v as usize) < graph.nodes));
    if fuzz::check_examples(&loaded) { Corpus::Keep } else { Corpus::Reject }
});
