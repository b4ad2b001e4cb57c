//! Uniform random graphs with a fixed number of edges, reduced to examples.

use super::{Draw, Family, K, count, limit_examples, sample};
use crate::formats::dimacs::Graph;
use crate::params::{Domain, Parameter, Params, Preset};
use crate::reductions::coloring;
use crate::{Instance, Kind};

pub const FAMILY: Family = Family {
    name: "coloring",
    help: "a uniform random graph, reduced to examples so that terms are colors",
    kind: Kind::Examples,
    parameters: &[
        K,
        count("nodes", 1, 1 << 16, "the number of vertices"),
        Parameter {
            name: "degree",
            domain: Domain::Number(0.0, 65535.0),
            preset: Preset::Required,
            help: "the mean degree; the graph has nodes × degree / 2 edges, rounded",
        },
    ],
    k_shapes_instances: false,
    control: "degree",
    prepare,
};

fn prepare(cell: &Params) -> Result<Draw, String> {
    let (nodes, degree) = (cell.count("nodes"), cell.number("degree"));
    let (edges, pairs) = ((nodes as f64 * degree / 2.0).round() as usize, nodes * (nodes - 1) / 2);
    if edges > pairs {
        return Err(format!("{nodes} `nodes` allow a `degree` of {} at most, not {degree}; change one", nodes - 1));
    }
    limit_examples(nodes + edges, nodes)?;
    Ok(Box::new(move |rng| {
        let mut chosen = Vec::new();
        sample::distinct(rng, edges, pairs, &mut chosen);
        let graph = Graph { nodes, edges: chosen.into_iter().map(pair).collect() };
        Instance::Examples(coloring::reduce(&graph).expect("the size is checked"))
    }))
}

/// The pair with this place in (0, 1), (0, 2), (1, 2), (0, 3), …
fn pair(place: usize) -> (u32, u32) {
    let high = (8 * place + 1).isqrt().div_ceil(2);
    ((place - high * (high - 1) / 2) as u32, high as u32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_pair_has_one_place() {
        let pairs = (0..100).flat_map(|high| (0..high).map(move |low| (low, high)));
        assert!(pairs.eq((0..4950).map(super::pair)));
    }
}
