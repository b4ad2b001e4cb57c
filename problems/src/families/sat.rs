//! Uniform random k-SAT: independent clauses, each of different variables with fair signs.

use super::{Draw, Family, count, sample};
use crate::params::{Domain, Parameter, Params, Preset};
use crate::text::grouped;
use crate::{Cnf, Instance, Kind};

pub const FAMILY: Family = Family {
    name: "sat",
    help: "uniform random k-SAT",
    kind: Kind::Cnf,
    parameters: &[
        Parameter { preset: Preset::Default("3"), ..count("width", 1, 1 << 20, "the literals in each clause") },
        count("vars", 1, Cnf::MOST_VARS as u64, "the number of variables"),
        Parameter {
            name: "ratio",
            domain: Domain::Number(0.0, 1e9),
            preset: Preset::Absent,
            help: "the clauses for each variable; their number is rounded",
        },
        Parameter {
            preset: Preset::Absent,
            ..count("clauses", 0, 1 << 40, "the number of clauses, instead of `ratio`")
        },
    ],
    k_shapes_instances: false,
    control: "ratio",
    prepare,
};

fn prepare(cell: &Params) -> Result<Draw, String> {
    let (width, vars) = (cell.count("width"), cell.count("vars"));
    let clauses = match (cell.get("ratio").number(), cell.get("clauses").count()) {
        (Some(ratio), None) => (ratio * vars as f64).round() as usize,
        (None, Some(clauses)) => clauses as usize,
        (None, None) => return Err("`sat` needs `ratio` or `clauses`; give one of them".into()),
        (Some(_), Some(_)) => return Err("`sat` takes `ratio` or `clauses`, not both; keep one".into()),
    };
    sample::limit_width(width, vars)?;
    if clauses.saturating_mul(width) > Cnf::MOST_BUILT {
        let [clauses, most] = [clauses, Cnf::MOST_BUILT].map(|count| grouped(count as u64));
        return Err(format!("{clauses} clauses of width {width} pass the limit of {most} literals; ask for fewer"));
    }
    Ok(Box::new(move |rng| {
        let mut cnf = Cnf { vars, literals: Vec::with_capacity(clauses * width), ends: Vec::with_capacity(clauses) };
        let mut chosen = Vec::new();
        for _ in 0..clauses {
            sample::distinct(rng, width, vars, &mut chosen);
            cnf.push(chosen.iter().map(|&var| (var as i32 + 1) * if rng.coin() { 1 } else { -1 }));
        }
        Instance::Cnf(cnf)
    }))
}
