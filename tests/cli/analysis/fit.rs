use super::number;
use crate::support::{Lab, assert_mentions, public_data};
use problems::rng::Rng;
use serde_json::{Value, json};

fn fit(lab: &Lab, arguments: &str) -> Value {
    lab.run(&format!("fit {arguments} --format json")).exits(0).json()
}

/// Run times with a tail index of 0.7, a fifth of them past the limit of 100.
fn times() -> Vec<f64> {
    let mut rng = Rng::new(0);
    (0..1000).map(|_| (1e4 * (1.0 - rng.unit()).powf(-1.0 / 0.7)).round() / 1e3).collect()
}

fn table(header: &str, finished: impl Fn(f64) -> String, timed_out: &str) -> String {
    let line = |time: f64| if time < 100.0 { finished(time) } else { timed_out.into() };
    [header.into()].into_iter().chain(times().into_iter().map(line)).collect::<Vec<_>>().join("\n")
}

#[test]
fn time_outs_are_censored_however_they_are_marked() {
    let lab = Lab::new();
    lab.write("plain.txt", table("", |time| time.to_string(), "100"));
    let expected = fit(&lab, "plain.txt --cutoff 100");
    assert!((number(&expected, "tail_index_low")..number(&expected, "tail_index_high")).contains(&0.7));
    assert_eq!(expected["n_censored"], times().iter().filter(|&&time| time >= 100.0).count());

    let arff = "@relation r\n@attribute repetition numeric\n@attribute PAR10 numeric\n@attribute runstatus {ok , timeout}\n@data";
    let forms = [
        (table("t,end", |time| format!("{time},fine"), "100,TO"), "--column t --censored end=to"),
        (table("t,late", |time| format!("{time},0"), "100,1"), "--censored late"),
        (table("t,solved", |time| format!("{time},TRUE"), "100,FALSE"), "--censored solved=0"),
        (table("t;censored", |time| format!("{time};no").replace('.', ","), "100;yes"), ""),
        (table("t,status", |time| format!("{time},soluble"), ",unknown\n3,failed"), "--cutoff 100"),
        (table("t,by,status", |time| format!("{time},2,ok\n7,3,ok"), "100,2,memout"), "--column 1 --where by=2.0"),
        (table("", |time| format!("{time:.3}").replace('.', ","), "100,000"), "--cutoff 100 --decimal COMMA"),
        (table(arff, |time| format!("1,{time},ok"), "1,1000,timeout"), ""),
    ];
    for (text, options) in forms {
        lab.write("times.csv", &text);
        assert_eq!(fit(&lab, &format!("times.csv {options}")), expected, "{text:.100}");
    }
}

#[test]
fn without_an_estimate_it_gives_the_reason() {
    let lab = Lab::new();
    lab.write("late.txt", "5000\n".repeat(200));
    let late = fit(&lab, "late.txt --cutoff 5000");
    assert_eq!([&late["alpha"], &late["verdict"]], [&Value::Null, &json!("not-enough-data")]);
    assert_mentions(&lab.ok("fit late.txt --cutoff 5000"), &["every value is censored"]);
    lab.write("one.txt", "7\n");
    assert_eq!(fit(&lab, "one.txt")["verdict"], "not-enough-data");
}

#[test]
fn what_is_unclear_is_refused_with_the_remedy() {
    let lab = Lab::new();
    lab.write("runs.csv", "time,steps,end\n1.5,10,fine\n2.5,20,late\n,30,late\n");
    lab.write("total.csv", "time,status\n1.5,ok\n9,timeout\n10.5,\n");
    lab.write("dirty.csv", "name,time\na,1.5\nb,#DIV/0!\nc,2.5\n");
    lab.write("typo.txt", "1\n2\n3O\n4\n");
    for (arguments, parts) in [
        ("runs.csv", &["--column", "`time`, `steps`"][..]),
        ("runs.csv --column tiem", &["did you mean `time`"]),
        ("runs.csv --column time --discrete", &["runs.csv:2", "no whole number"]),
        ("runs.csv --column steps --censored end", &["runs.csv:2", "end=VALUE"]),
        ("runs.csv --column steps --censored end=lat", &["did you mean `late`"]),
        ("runs.csv --column time --censored end=late", &["runs.csv:4", "--cutoff"]),
        ("runs.csv --column steps --where end=never", &["no row"]),
        ("total.csv", &["total.csv:4", "status=VALUE"]),
        ("dirty.csv", &["dirty.csv:3", "`#DIV/0!`"]),
        ("typo.txt", &["typo.txt:3", "`3O`"]),
    ] {
        assert_mentions(&lab.fails(&format!("fit {arguments}")), parts);
    }
}

#[test]
#[ignore = "needs the public data"]
fn the_data_of_clauset_shalizi_and_newman_give_their_fits() {
    for (arguments, xmin, alpha, n_tail, ks) in [
        ("words.txt --discrete", 7, 1.9527, 2958, 0.0083),
        ("terrorism.txt --discrete", 12, 2.3699, 547, 0.0177),
        ("blackouts.txt", 230_000, 2.2726, 59, 0.0607),
        ("cities.txt", 52_457, 2.3700, 580, 0.0188),
        ("flares.txt", 323, 1.7884, 1711, 0.0083),
        ("surnames.txt", 111_919, 2.4932, 239, 0.0408),
        ("fires.txt", 6324, 2.1636, 521, 0.0357),
    ] {
        let found = fit(&Lab::new(), &public_data(&format!("tails/{arguments}")));
        assert_eq!([&found["xmin"], &found["n_tail"]], [xmin, n_tail], "{arguments}");
        assert!((number(&found, "alpha") - alpha).abs() < 1e-4 && (number(&found, "ks") - ks).abs() < 1e-4, "{found}");
        // The paper rejects a pure power law for the fires alone.
        assert_eq!(number(&found, "p") < 0.1, arguments == "fires.txt", "{found}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn the_time_outs_of_aslib_are_censored() {
    for (scenario, options, counts) in [
        ("SAT11-RAND", "--column runtime --censored runstatus=timeout", [5400, 2565]),
        ("MIP-2016", "--column PAR10 --censored runstatus", [1090, 218]),
        ("MIP-2016", "--where algorithm=Gurobi", [218, 8]),
    ] {
        let file = public_data(&format!("tails/aslib-{scenario}-algorithm_runs.arff"));
        let found = fit(&Lab::new(), &format!("{file} {options}"));
        assert_eq!([&found["n"], &found["n_censored"]], counts, "{found}");
    }
}
