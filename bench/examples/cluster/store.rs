//! Big stores: their size, and the time and memory of the commands that read them.

use crate::program::Program;
use std::fs;
use std::path::Path;

const MILLION_CELLS: &str = "problem = { family = 'dnf', k = 1, instances = 1, \
                             pos = { from = 1, to = 100 }, neg = { from = 1, to = 100 }, vars = { from = 1, to = 100 } }";

pub fn measure(program: &Program, runs: u64) -> anyhow::Result<()> {
    let cells = "family = 'dnf', k = 3, pos = 10, neg = 10, vars = { from = 6, to = 15 }";
    let many_runs = format!("problem = {{ {cells}, instances = {} }}", runs / 10);
    for (name, text, runs) in [("many-runs", many_runs.as_str(), runs), ("many-cells", MILLION_CELLS, 1_000_000)] {
        program.write(&format!("{name}.toml"), text)?;
        let commands = [
            "run NAME.toml",
            "status",
            "query NAME --format csv",
            "query NAME runs --format csv",
            "report NAME -o page.html",
            "verify",
            "export NAME -o NAME.export",
        ];
        let commands = commands
            .map(|line| format!("{line} --store NAME"))
            .into_iter()
            .chain(["import NAME.export --store NAME-copy".into()]);
        for line in commands.map(|line| line.replace("NAME", name)) {
            let (seconds, memory) = program.time(&line)?;
            println!(
                "{line}: {seconds:.2} s, {:.1} million runs a second, {memory:.0} MiB",
                runs as f64 / seconds / 1e6
            );
        }
        println!("{name}: {:.1} bytes a run on disk", bytes(&program.file(name))? as f64 / runs as f64);
    }
    Ok(())
}

fn bytes(path: &Path) -> std::io::Result<u64> {
    if path.is_dir() {
        fs::read_dir(path)?.map(|entry| bytes(&entry?.path())).sum()
    } else {
        Ok(path.metadata()?.len())
    }
}
