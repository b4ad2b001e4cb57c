//! The edges of a DIMACS graph file.

use super::{Fault, Header, Line, is, lines, number};
use crate::text::grouped;

/// An undirected graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// The number of vertices.
    pub nodes: usize,
    /// The edges, between vertices numbered from 0.
    pub edges: Vec<(u32, u32)>,
}

pub(super) fn read(text: &[u8], header: Option<Header>, notes: &mut Vec<String>) -> Result<Graph, Fault> {
    let most = header.map_or(u64::MAX, |header| header.size).min(u32::MAX.into());
    let (mut edges, mut weighted) = (Vec::new(), false);
    for line in lines(text).skip(header.iter().len()) {
        let mut words = line.words();
        match (words.next(), words.next().and_then(number), words.next().and_then(number)) {
            (Some(kind), Some(u), Some(v)) if is(kind, "e") => {
                edges.push((vertex(line, u.min(v), most)?, vertex(line, u.max(v), most)?));
                weighted |= words.next().is_some_and(|word| !super::is_comment(word[0]));
            }
            (Some(kind), Some(_), _) if is(kind, "n") => weighted = true,
            _ => return Err(line.fault("is no edge; write `e VERTEX VERTEX`, and start a comment with `c`")),
        }
    }
    let listed = edges.len();
    edges.sort_unstable();
    edges.dedup();
    // Public files count their lines, their distinct edges, or both directions of each.
    let counts = [listed, edges.len(), 2 * edges.len()];
    if let Some(header) = header.filter(|header| !counts.contains(&(header.items as usize))) {
        return Err(header.miscount(listed, "edges"));
    }
    let last_vertex = edges.iter().map(|&(_, v)| v as usize + 1).max().unwrap_or(0);
    let loops = edges.extract_if(.., |(u, v)| u == v).count();
    if loops > 0 {
        notes.push(format!("dropped {loops} self-loop{}, which no coloring allows", if loops > 1 { "s" } else { "" }));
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
            ("p edge 3 3\ne 1 2\n", "g:1: the `p` line declares 3 edges, but the file holds 1"),
            ("p edge 99999999999999999999999 1\ne 1 2\n", "the limit is 1024 MiB"),
        ] {
            let error = parse("g", text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(expected), "{text:?}: {error}");
        }
    }

    #[test]
    fn tables_are_not_taken_for_graphs() {
        for text in ["", "color,class\ncyan,1\n", "e 1 0\np 0 1\n", "p x s n\ne x s y\n"] {
            assert!(!recognizes(text.as_bytes()), "{text:?}");
        }
    }
}
