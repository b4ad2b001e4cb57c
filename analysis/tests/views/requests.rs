//! Keys, conditions and options.

use crate::*;
use analysis::views::VIEWS;
use serde_json::json;

const MIXED: &str = "
    problem = [
        { label = 'd', family = 'dnf', k = 2, pos = 8, neg = 8, vars = [9, 10, 100], instances = 3 },
        { label = 's', family = 'sat', vars = 20, ratio = [4, 4.25], instances = 3 },
    ]
    solver = [
        { name = 'partition', order = ['given', 'random'], timeout = '1500ms', problems = ['d'] },
        { name = 'walksat', noise = [0.1, 0.25], cutoff = 1e6 },
    ]";

fn mixed() -> Results {
    play(MIXED, |run| run.ends(Status::Soluble, 10 * u64::from(run.key.instance)))
}

#[test]
fn rows_start_with_their_keys() {
    let table = ask(&mixed(), "runs").unwrap();
    let keys = "family k pos neg vars disjoint width ratio solver order noise cutoff timeout revision instance run";
    assert!(table.columns.join(" ").starts_with(keys), "{:?}", table.columns);
    let expected = json!({"family": "sat", "k": null, "ratio": 4.25, "solver": "walksat:noise=0.25", "noise": 0.25});
    assert_has(rows(&mixed(), "cells").last().unwrap(), expected);
}

#[test]
fn conditions_read_as_users_type_them() {
    let results = mixed();
    for (conditions, count) in [
        ("", 16),
        ("VARS=1e2", 4),
        ("vars=9 vars=10.0", 8),
        ("vars>9 vars<=20", 8),
        ("ratio=4", 2),
        ("ratio!=4", 14),
        ("cutoff=1_000_000", 10),
        ("cutoff=none", 6),
        ("timeout=1.5s", 6),
        ("timeout=1500ms", 6),
        ("solver=partition", 3),
        ("solver=Partition:order=given", 3),
        ("solver=walksat", 10),
        ("solver=walksat:noise=.250", 5),
        ("solver!=walksat", 6),
        ("family=SAT disjoint=false", 0),
        ("cost_mean=10 p_soluble>0.5", 6),
    ] {
        assert_eq!(rows(&results, &format!("cells {conditions}")).len(), count, "{conditions}");
    }
    assert_eq!(rows(&results, "runs status=soluble instance=2 cost=20 family=sat").len(), 4);
    assert!(notes(&results, "cells vars=11").contains("no row"));
}

#[test]
fn a_wrong_request_is_refused_with_the_remedy() {
    for (line, remedy) in [
        ("cels", "did you mean `cells`"),
        ("cells vras=9", "did you mean `vars`"),
        ("tail verdct=heavy", "did you mean `verdict`"),
        ("cells vars", "KEY=VALUE"),
        ("cells vars>many", "no number"),
        ("cells solver=walkast", "did you mean `walksat`"),
        ("critical along:ration", "did you mean `ratio`"),
        ("cells along:vars", "critical"),
        ("rtd by:run", "`instance`"),
    ] {
        let Err(QueryError::Invalid(message)) = ask(&mixed(), line) else { panic!("`{line}` is taken") };
        assert!(message.contains(remedy), "{message}");
    }
}

#[test]
fn every_view_takes_any_campaign_at_any_stage() {
    for seed in 0..40 {
        let campaign = format!("seed = {seed}\n{}", MIXED.replace("cutoff = 1e6", "runs = 12"));
        let results = play(&campaign, |mut run| {
            let (status, cost) = (Status::ALL[run.rng.below(1 + seed % 4)], run.rng.bits() >> (63 - seed));
            (seed % 5 > 0 && run.rng.chance(1.0 - (seed % 2) as f64 / 10.0)).then(|| run.ends(status, cost / 2))?
        });
        for view in VIEWS {
            let option = view
                .option
                .filter(|_| seed % 3 == 0)
                .map_or("", |name| if name == "by" { "by:instance" } else { "along:k" });
            let mut names = ask(&results, &format!("{} {option}", view.name)).unwrap().columns;
            names.sort();
            assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{}: {names:?}", view.name);
        }
    }
}

#[test]
fn older_revisions_show_only_when_asked() {
    let new: Definition =
        "problem = { family = 'dnf', k = 2, pos = 8, neg = 8, vars = 9, instances = 3 }".parse().unwrap();
    let mut old = new.clone();
    old.grids[0].variants[0].revision = "old".into();
    let both = old.extended(&new).unwrap().unwrap();
    let mut writer = campaign::block::BlockWriter::default();
    (0..2).for_each(|grid| writer.push(both.row(grid, 0, 0), &Outcome::new(RunKey::default(), Status::Soluble, 1)));
    let results = Results::read(both.into(), Box::new(vec![writer.take()])).unwrap();
    assert_ne!(row(&results, "cells")["revision"], "old");
    assert_eq!((rows(&results, "cells all").len(), rows(&results, "cells revision=old").len()), (2, 1));
}
