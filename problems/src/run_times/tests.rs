use super::*;
use crate::formats::Decimal;

fn read_with(text: &str, options: Options, decimal: Option<Decimal>) -> Result<[Vec<f64>; 2], String> {
    let source = Source::from_reader("n", text.as_bytes()).unwrap();
    let table = options.table(&source, &ReadOptions { decimal, ..ReadOptions::default() });
    let times = table.and_then(|table| RunTimes::read(&table, &options, |_| true));
    times.map(|times| [times.observed, times.censored]).map_err(|error| error.to_string())
}

fn read(text: &str) -> Result<[Vec<f64>; 2], String> {
    read_with(text, Options::default(), None)
}

#[test]
fn other_ways_to_save_numbers_give_the_same() {
    for text in [
        "1200.5\n3.05\n7\n",
        "1200,5\n3,05\n7\n",
        "1200,50\n3,05\n7,00\n",
        "Zeit\n1.200,5\n3,05\n7,0\n",
        "1,200.5\n3.05\n7\n",
        "\"1,200.5\"\n3.05\n7\n",
        "1,2005E+03\n3,05E+00\n7,00E+00\n",
        "My runs\ntime, in s\n1200.5\n3.05\n#N/A\n7\n",
        ",time\n0,1200.5\n1,3.05\n2,7\n",
        ",0\n0,1200.5\n1,3.05\n2,7\n",
        "name,time\na,1200.5\nb,3.05\nc,7\nTotal,1210.55\nMean,403.5\n",
        "1200.5\ts\n3.05\ts\n7\ts\n",
    ] {
        assert_eq!(read(text), Ok([vec![1200.5, 3.05, 7.0], vec![]]), "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_until_an_option_settles_it() {
    for (text, decimal, expected) in [
        ("0,5\n0,25\n", Decimal::Comma, [0.5, 0.25]),
        ("1,200\n3,500\n", Decimal::Point, [1200.0, 3500.0]),
        ("950\n1,200\n", Decimal::Point, [950.0, 1200.0]),
        ("950\n1.200\n", Decimal::Comma, [950.0, 1200.0]),
        ("950\n1.200\n", Decimal::Point, [950.0, 1.2]),
    ] {
        assert!(read(text).unwrap_err().contains("`--decimal comma`"), "{text}");
        assert_eq!(read_with(text, Options::default(), Some(decimal)).unwrap()[0], expected);
    }
    let second = Options { column: Some("2"), ..Options::default() };
    assert_eq!(read_with("0,5\n0,25\n", second, None).unwrap()[0], [5.0, 25.0]);
    assert_eq!(read("1.200\n3.500\n").unwrap()[0], [1.2, 3.5]);
}

#[test]
fn a_faulty_number_is_taken_for_no_header_and_no_comment() {
    for cell in [">5000", "3O", "inf", "timeout", "#DIV/0!", "#NAME?", "#####", "３１"] {
        for (text, line) in [(format!("{cell}\n1\n2\n3\n"), 1), (format!("time\n{cell}\n1\n2\n3\n"), 2)] {
            assert!(read(&text).unwrap_err().starts_with(&format!("n:{line}: `{cell}`")), "{text}");
        }
    }
    assert!(read("5\tms\n7\tms\n3\ts\n").unwrap_err().starts_with("n:3: this number is in `s`"));
    assert!(read("1.5, 2.5, 3.5\n").unwrap_err().contains("one number a line"));
}

#[test]
fn evident_marks_of_time_outs_need_no_option() {
    for [name, finished, late] in [
        ["result", "SATISFIABLE", "UNKNOWN"],
        ["result", "SAT", "TO"],
        ["timed_out", "False", "True"],
        ["solved", "1", "0"],
    ] {
        let text = format!("time,{name}\n1.5,{finished}\n2,{finished}\n60,{late}\n");
        let named = Options { censored: Some(name), ..Options::default() };
        assert_eq!(read(&text), Ok([vec![1.5, 2.0], vec![60.0]]), "{text}");
        assert_eq!(read_with(&text, named, None), read(&text));
    }
    assert_eq!(read("timeout,time\n1,0.5\n1,0.25\n"), Ok([vec![0.5, 0.25], vec![]]));
}
