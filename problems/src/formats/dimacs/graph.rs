//! The edges of a DIMACS graph file.

use super::{Fault, Header, Line, is, is_comment, lines, number};
use crate::text::{counted, grouped};

/// The lines that say how a graph was made: its dimension, a vertex's coordinates, a generator's parameter.
const DESCRIPTORS: [&str; 3] = ["d", "v", "x"];

/// An undirected graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// The number of vertices.
    pub nodes: usize,
    /// The edges, between vertices numbered from 0.
    pub edges: Vec<(u32, u32)>,
}

/// An `e` line.
pub(super) struct Edge {
    ends: [u64; 2],
    has_weight: bool,
}

impl Edge {
    pub fn read(line: Line) -> Option<Self> {
        let mut words = line.words().take_while(|word| !is_comment(word[0]));
        words.next().filter(|kind| is(kind, "e"))?;
        let ends = [number(words.next()?)?, number(words.next()?)?];
        let is_weight = |word| str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
        let has_weight = words.next().map_or(Some(false), |word| is_weight(word).then_some(true))?;
        words.all(is_weight).then_some(Self { ends, has_weight })
    }
}

pub(super) fn read(text: &[u8], header: Option<Header>, notes: &mut Vec<String>) -> Result<Graph, Fault> {
    let most = header.map_or(u64::MAX, |header| header.size).min(u32::MAX.into());
    let (mut edges, mut weighted) = (Vec::new(), false);
    for line in lines(text).skip(header.iter().len()) {
        let is_of = |kind| line.words().next().is_some_and(|first| is(first, kind));
        if let Some(Edge { ends: [u, v], has_weight }) = Edge::read(line) {
            edges.push((vertex(line, u.min(v), most)?, vertex(line, u.max(v), most)?));
            weighted |= has_weight;
        } else if is_of("n") {
            weighted = true;
        } else if !DESCRIPTORS.into_iter().any(is_of) {
            return Err(line.fault("is no edge; write `e VERTEX VERTEX`, and start a comment with `c`"));
        }
    }
    let listed = edges.len();
    edges.sort_unstable();
    edges.dedup();
    // Public files count their lines, their distinct edges, or both directions of each.
    if let Some(header) = header.filter(|header| ![listed, edges.len()].contains(&(header.items as usize))) {
        if header.items != 2 * edges.len() as u64 {
            return Err(header.miscount(listed, "edge"));
        }
        let held = counted(edges.len(), "edge");
        notes.push(format!("the `p` line declares twice the {held} of the file; check that it is not cut short"));
    }
    let last_vertex = edges.iter().map(|&(_, v)| v as usize + 1).max().unwrap_or(0);
    let loops = edges.extract_if(.., |(u, v)| u == v).count();
    if loops > 0 {
        notes.push(format!("dropped {}, which no coloring allows", counted(loops, "self-loop")));
    }
    if weighted {
        notes.push("ignored the graph's weights".into());
    }
    Ok(Graph { nodes: header.map_or(last_vertex, |header| header.size as usize), edges })
}

fn vertex(line: Line, number: u64, most: u64) -> Result<u32, Fault> {
    if (1..=most).contains(&number) {
        return Ok(number as u32 - 1);
    }
    Err(line.fault(&format!("names a vertex outside 1 to {}; correct it or the `p` line", grouped(most))))
}

#[cfg(test)]
mod tests {
    use super::super::{parse, recognizes};
    use super::*;

    #[test]
    fn every_layout_reads_as_the_clean_one() {
        for text in [
            "p edge 3 2\ne 1 2\ne 2 3\n",
            "c a path\r\nP COL 3 4 2\r\nE 1 2\r\nE 2 1\r\n\r\nE 3 2\r\nE 2 3",
            "p edge 3 4\ne 1 2\ne 2 3\n",
            "p edge 3 3\nn 1 5\ne 1 2 7\ne 2 2\ne 2 3\n",
            "c no header\ne 2 3\ne 1 2\n",
            "e 2 3 0.5\ne 1 2 7 # heavy\n",
            "p clq 3 2\nd 2 L2\nv 1 0.5 0.5\nx seed 7\ne 1 2\ne 2 3\n",
        ] {
            assert!(recognizes(text.as_bytes()), "{text:?}");
            let graph = parse("g", text.as_bytes()).unwrap().graph;
            assert_eq!(graph, Some(Graph { nodes: 3, edges: vec![(0, 1), (1, 2)] }), "{text:?}");
        }
    }

    #[test]
    fn each_fault_is_named_with_its_line() {
        for (text, expected) in [
            ("p edge 3 1\ne 0 1\n", "g:2: `e 0 1` names a vertex outside 1 to 3"),
            ("p edge 3 1\ne 1 4\n", "g:2: `e 1 4` names a vertex outside 1 to 3"),
            ("p edge 3 1\ne 1\n", "g:2: `e 1` is no edge"),
            ("p edge 3 1\ne 1 2 e 2 3\n", "g:2: `e 1 2 e 2 3` is no edge"),
            ("p td 3 1\n1 2\n", "g:1: `p td 3 1` declares a format that is not read here"),
            ("p edge 3 3\ne 1 2\n", "g:1: the `p` line declares 3 edges, but the file holds 1"),
            ("p edge 99999999999999999999999 1\ne 1 2\n", "the limit is 1024 MiB"),
        ] {
            let error = parse("g", text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(expected), "{text:?}: {error}");
        }
    }

    #[test]
    fn half_of_the_declared_edges_are_read_with_a_note() {
        assert!(parse("g", b"p edge 4 4\ne 1 2\ne 2 3\n").unwrap().notes[0].contains("twice the 2 edges"));
    }

    #[test]
    fn tables_are_not_taken_for_graphs() {
        for text in ["", "color,class\ncyan,1\n", "e 1 0\np 0 1\n", "p x s n\ne x s y\n"] {
            assert!(!recognizes(text.as_bytes()), "{text:?}");
        }
    }
}
