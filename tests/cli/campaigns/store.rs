//! A store's life: export and import, damage, and a full disk.

use super::{assert_same_runs, mixed, quick, runs_done};
use crate::support::{Lab, PROGRAM, Running, assert_mentions};
use std::fs;
use std::process::Command;

const DATABASE: &str = "phasesweep-store/db/db";

#[test]
fn an_export_moves_a_campaign_with_its_files_and_can_be_extended_there() {
    let lab = Lab::new();
    lab.write("f.cnf", lab.ok("generate sat vars=30 ratio=3"));
    lab.write("c.toml", mixed("c", 1));
    lab.write("f.toml", "problem = { family = 'files', paths = '*.cnf' }\nsolver = { name = 'walksat', runs = 5 }");
    for name in ["c", "f"] {
        lab.ok(&format!("run {name}.toml"));
        lab.ok(&format!("export {name} -o {name}.export"));
        lab.ok(&format!("import {name}.export --store other"));
        let view = format!("query {name} runs --format csv");
        assert!(lab.ok(&view) == lab.ok(&format!("{view} --store other")));
        assert_mentions(&lab.fails(&format!("import {name}.export --store other")), &["already has"]);
    }
    lab.ok("verify --store other");
    lab.ok("replay f --run 3 --store other");
    lab.write("c.toml", mixed("c", 2));
    assert_eq!(lab.run("run c.toml --store other --format json").exits(0).json()["runs_new"], 4 * 200 * 3);
}

#[test]
fn a_folder_with_a_database_of_its_own_is_not_made_a_store() {
    let lab = Lab::new();
    fs::create_dir(lab.path("db")).unwrap();
    lab.write("c.toml", quick("c", 5));
    assert_mentions(&lab.fails("run c.toml --store ."), &["no store", "`db`"]);
    assert!(!lab.path("format").exists());
}

#[test]
fn a_cut_or_altered_export_is_refused_and_leaves_nothing_behind() {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 5000));
    lab.ok("run c.toml");
    lab.ok("export c -o c.export");
    let whole = fs::read(lab.path("c.export")).unwrap();
    let mut altered = whole.clone();
    altered[whole.len() / 2] ^= 1;
    let newer = [b"phasesweep export 2\n", &whole[20..]].concat();
    let cases = [
        (&whole[..whole.len() - 33], "cut short"),
        (&altered, "damaged"),
        (b"name = 1", "no export"),
        (&newer, "upgrade"),
    ];
    for (bytes, complaint) in cases {
        lab.write("bad.export", bytes);
        assert_mentions(&lab.fails("import bad.export --store other"), &["bad.export", complaint]);
    }
    assert!(lab.rows("status --store other").is_empty());
    assert_eq!(fs::read_dir(lab.path("other/campaigns")).unwrap().count(), 0);
}

#[test]
fn delete_needs_consent_and_frees_the_name_and_the_files() {
    let lab = Lab::new();
    lab.write("f.cnf", "p cnf 1 1\n1 0\n");
    let instances = || fs::read_dir(lab.path("phasesweep-store/instances")).unwrap().count();
    for name in ["a", "b"] {
        lab.write(&format!("{name}.toml"), "problem = { family = 'files', paths = 'f.cnf' }");
        lab.ok(&format!("run {name}.toml"));
    }
    assert_mentions(&lab.fails("delete a"), &["--yes"]);
    lab.ok("delete a --yes");
    assert_eq!((lab.rows("status").len(), instances()), (1, 1));
    lab.ok("delete b --yes");
    assert_eq!(instances(), 0);
    lab.write("a.toml", format!("seed = 5\n{}", quick("a", 3)));
    lab.ok("run a.toml");
    assert_eq!(lab.rows("query a runs").len(), 3);
}

/// Damages the database of a finished campaign, and returns how many of its runs were salvaged.
fn survive(damage: impl Fn(&mut Vec<u8>, &[usize])) -> u64 {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 40_000));
    lab.ok("run c.toml");
    let expected = lab.runs("c");
    let mut bytes = fs::read(lab.path(DATABASE)).unwrap();
    let packs: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PSWPo")).collect();
    damage(&mut bytes, &packs);
    lab.write(DATABASE, bytes);

    let complaint = lab.fails("verify");
    assert_mentions(&complaint, &["damaged", "salvaged"]);
    assert!(!complaint.contains("panicked"), "{complaint}");
    let salvaged = runs_done(&lab.status("c"));
    assert_eq!(lab.run("run c.toml --format json").exits(0).json()["runs_new"], 40_000 - salvaged);
    assert_same_runs(&lab.runs("c"), &expected);
    lab.ok("verify");
    salvaged
}

#[test]
fn a_cut_tail_is_named_and_only_the_lost_runs_are_computed_again() {
    let salvaged = survive(|bytes, packs| bytes.truncate(packs[1]));
    assert!((1..40_000).contains(&salvaged), "{salvaged}");
}

#[test]
fn zeros_in_the_database_are_named_and_the_rest_is_salvaged() {
    let salvaged = survive(|bytes, packs| {
        // sled may hold stale copies of a pack, and zeros in those alone would be no damage.
        let header = bytes[packs[packs.len() / 2]..][..17].to_vec();
        let copies: Vec<_> = packs.iter().filter(|&&at| bytes[at..].starts_with(&header)).collect();
        copies.into_iter().for_each(|&at| bytes[at..].iter_mut().take(8192).for_each(|byte| *byte = 0));
    });
    assert!((30_000..40_000).contains(&salvaged), "{salvaged}");
}

#[test]
fn a_database_that_is_all_gone_is_computed_again() {
    assert_eq!(survive(|bytes, _| bytes.fill(0x5a)), 0);
}

#[test]
fn a_full_disk_ends_the_run_with_its_cause_and_the_store_opens_later() {
    let lab = Lab::new();
    lab.write("c.toml", quick("c", 300_000));
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 1500 && exec \"$0\" run c.toml", PROGRAM]).current_dir(lab.path(""));
    assert_mentions(&Running::new(&mut limited).wait().exits(1).stderr, &["if it is full"]);
    lab.ok("verify");
    assert!(runs_done(&lab.status("c")) < 300_000);
    lab.ok("run c.toml");
    assert_eq!(lab.rows("query c")[0]["runs"], 300_000);
}
