//! The manual: its `sh` blocks work as written, and its links lead somewhere.

use crate::support::{Lab, PROGRAM, Running};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.into(), root.join("docs")].into_iter().flat_map(|folder: PathBuf| fs::read_dir(folder).unwrap());
    let pages = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// A page's blocks run one after the other, in one empty folder.
#[test]
fn every_sh_block_runs() {
    let path = format!("{}:{}", Path::new(PROGRAM).with_file_name("").display(), std::env::var("PATH").unwrap());
    let mut blocks_run = 0;
    for (page, text) in pages() {
        let blocks: Vec<_> = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
        let (lab, mut shell) = (Lab::new(), Command::new("bash"));
        shell.args(["-e", "-x", "-c", &blocks.concat()]).current_dir(lab.path("")).stdin(Stdio::null());
        shell.env("PATH", &path).env_remove("PHASESWEEP_STORE").env_remove("PHASESWEEP_ACCESS");
        let ended = Running::new(&mut shell).wait();
        assert_eq!(ended.code, Some(0), "{}:\n{}", page.display(), ended.stderr);
        blocks_run += blocks.len();
    }
    assert!(blocks_run > 10);
}

#[test]
fn every_relative_link_leads_to_a_file() {
    for (page, text) in pages() {
        let prose = text.split("```").step_by(2).flat_map(|prose| prose.split('`').step_by(2)).collect::<String>();
        let targets = prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{} links to {target}", page.display());
        }
    }
}

/// A command without a doc comment would show that of one of its option groups.
#[test]
fn every_command_says_what_it_does() {
    let help = Lab::new().ok("--help");
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let verbs: Vec<_> =
        commands.filter(|line| !line.starts_with("   ")).map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    assert!(verbs.len() > 30 && verbs.iter().all(|verb| verb.ends_with('s') || *verb == "Print"), "{verbs:?}");
}
