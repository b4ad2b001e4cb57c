//! Graph coloring as k-term DNF learning (Kearns and Vazirani, "An Introduction to Computational Learning Theory").
//!
//! Each vertex is a variable. A term that covers the positives of two adjacent vertices also covers the negative of
//! their edge, so the terms of a consistent formula are the color classes.

use crate::bits;
use crate::families::limit_examples;
use crate::formats::dimacs::Graph;
use crate::{Examples, Formula};

/// A positive for each vertex, 0 there and 1 elsewhere, and a negative for each edge, 0 at both ends.
pub fn reduce(graph: &Graph) -> Result<Examples, String> {
    limit_examples(graph.nodes.saturating_add(graph.edges.len()), graph.nodes)?;
    let mut examples = Examples::new(graph.nodes);
    let mut row = bits::full(graph.nodes);
    let vertices = (0..graph.nodes as u32).map(|vertex| ([vertex; 2], true));
    for (zeros, positive) in vertices.chain(graph.edges.iter().map(|&edge| (edge.into(), false))) {
        zeros.iter().for_each(|&vertex| bits::put(&mut row, vertex as usize, false));
        examples.push(&row, positive);
        zeros.iter().for_each(|&vertex| bits::put(&mut row, vertex as usize, true));
    }
    Ok(examples)
}

/// The color of each vertex, from 1, under a formula that is consistent with the `examples` of a graph.
pub fn colors(examples: &Examples, formula: &Formula) -> Vec<usize> {
    let first_term = |vertex| formula.terms.iter().position(|term| term.covers(vertex));
    examples.positives.iter().map(|vertex| 1 + first_term(vertex).expect("the formula is consistent")).collect()
}
