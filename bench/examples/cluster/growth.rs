//! Every command and view on a job and on ten times that job.

use crate::program::Program;
use analysis::views::VIEWS;
use anyhow::Result;
use std::path::Path;

/// Growth beyond this is marked. It leaves room for noise and for the logarithm of a sort.
const MOST_GROWTH: f64 = 15.0;

/// Commands whose job grows with `N`, which stands for the size in them and in the campaign.
struct Group {
    name: &'static str,
    size: u64,
    campaign: Option<&'static str>,
    commands: &'static [&'static str],
}

const GROUPS: &[Group] = &[
    Group {
        name: "examples",
        size: 30_000,
        campaign: None,
        commands: &[
            "generate dnf pos=N neg=N vars=200 > N.uniform.pla",
            "generate planted-dnf k=4 vars=40 width=4 examples=N > N.pla",
            "convert N.uniform.pla --to pla",
            "convert N.pla --to csv > N.csv",
            "convert N.csv --to pla",
            "convert N.pla --to cnf -k 4",
            "convert N.pla --to k-cnf -k 4",
            "solve N.uniform.pla -k 4",
            "solve N.pla -k 3",
            "solve N.pla -k 4",
            "solve N.pla -k 4 --solver partition --cutoff 1000",
            "solve N.pla -k 4 --solver partition-by-term --cutoff 1000",
            "solve N.pla -k 4 --solver formula-refined --cutoff 1000",
            "solve N.pla -k 4 --solver formula-gsat --cutoff 100",
            "solve N.pla -k 4 --solver formula-walksat --cutoff 100",
            "solve N.pla -k 4 --solver formula-walksat-cached --cutoff 100",
            "solve N.pla --solver pfoil",
            "race N.pla -k 4",
            "minimize N.csv -o N.json",
            "predict N.json N.csv --format csv",
            "learn N.pla --epsilon 0.05",
        ],
    },
    Group {
        name: "variables of examples",
        size: 3000,
        campaign: None,
        commands: &[
            "generate dnf pos=30 neg=100 vars=N > N.pla",
            "convert N.pla --to csv > N.csv",
            "convert N.csv --to cnf -k 4",
            "solve N.pla -k 4",
            "solve N.pla -k 4 --solver partition --cutoff 1000",
            "solve N.pla -k 4 --solver partition-gsat --cutoff 100",
            "solve N.pla -k 4 --solver formula-gsat --cutoff 100",
            "solve N.pla -k 4 --solver formula-walksat --cutoff 100",
            "solve N.pla -k 4 --solver formula-walksat-cached --cutoff 100",
            "solve N.csv --solver pfoil",
        ],
    },
    Group {
        name: "variables of a formula",
        size: 200_000,
        campaign: None,
        commands: &[
            "generate sat vars=N ratio=2 > N.cnf",
            "convert N.cnf --to cnf",
            "solve N.cnf",
            "solve N.cnf --solver gsat:noise=0.5 --cutoff N",
            "solve N.cnf --solver walksat --cutoff N",
            "solve N.cnf --solver novelty --cutoff N",
            "solve N.cnf --solver probsat --cutoff N",
            "race N.cnf",
        ],
    },
    Group {
        name: "instances",
        size: 3000,
        campaign: Some(
            "problem = { family = 'dnf', k = 2, pos = [6, 7, 8], neg = [8, 16], vars = [4, 8, 12, 18, 26, 40], \
             instances = N }\nsolver = [{ name = 'exact' }, { name = 'partition' }]",
        ),
        commands: &["query N runs --format csv > N.csv", "fit N.csv --column cost --discrete"],
    },
    Group {
        name: "cells",
        size: 20,
        campaign: Some(
            "problem = { family = 'dnf', k = 2, pos = [6, 7, 8], neg = { from = 1, to = N }, \
             vars = { from = 2, to = 60, step = 3 }, instances = 50 }",
        ),
        commands: &[],
    },
    Group {
        name: "runs",
        size: 20_000,
        campaign: Some(
            "problem = { family = 'dnf', k = 3, pos = 10, neg = 10, vars = 16, instances = 4 }\n\
             solver = { name = 'partition', order = 'random', runs = N }",
        ),
        commands: &[],
    },
];

/// What is done with each campaign after its views.
const AFTER_VIEWS: &[&str] = &[
    "query N runs --format json",
    "query N runs",
    "status",
    "run N.toml",
    "report N -o N.html",
    "export N -o N.export",
    "import N.export --store N.copy",
    "verify --store N.copy",
    "delete N --yes --store N.copy",
];

pub fn measure(path: &Path, only: &str) -> Result<()> {
    let mut marked = 0;
    for group in GROUPS.iter().filter(|group| group.name.contains(only)) {
        println!("\nN = {} and {} {}", group.size, 10 * group.size, group.name);
        let program = Program::new(path)?;
        let mut lines = Vec::new();
        if let Some(campaign) = group.campaign {
            for size in [group.size, 10 * group.size] {
                program.write(&format!("{size}.toml"), &campaign.replace('N', &size.to_string()))?;
            }
            lines.push("run N.toml".to_owned());
            lines.extend(VIEWS.iter().map(|view| format!("query N {} --format csv", view.name)));
            lines.extend(AFTER_VIEWS.iter().map(|&line| line.to_owned()));
        }
        lines.extend(group.commands.iter().map(|&line| line.to_owned()));
        marked += lines.iter().filter(|line| compare(&program, line, group.size, "")).count();

        // A command serves its own store over gRPC too, but a coordinator has it open already.
        let _coordinator = group.campaign.map(|_| program.cluster(0)).transpose()?;
        let served = lines.iter().filter(|line| line.starts_with("query N") && !line.contains('>'));
        marked += served.filter(|line| compare(&program, line, group.size, " (coordinator)")).count();
    }
    println!("\n{marked} commands grow more than {MOST_GROWTH} times");
    Ok(())
}

/// Prints both times and memories, and says whether either grows too fast.
fn compare(program: &Program, line: &str, size: u64, remark: &str) -> bool {
    let [Ok(small), Ok(large)] = [size, 10 * size].map(|size| program.time(&line.replace('N', &size.to_string())))
    else {
        println!("  refused: {line}{remark}");
        return false;
    };
    // A process that ends at once is gone before its memory can be read.
    let (time, memory) = (large.0 / small.0, large.1 / small.1.max(4.0));
    let is_marked = time.max(memory) > MOST_GROWTH;
    println!(
        "{} {:7.3} s {:7.3} s {time:5.1}× {:5.0} MiB {:5.0} MiB  {line}{remark}",
        if is_marked { '!' } else { ' ' },
        small.0,
        large.0,
        small.1,
        large.1
    );
    is_marked
}
