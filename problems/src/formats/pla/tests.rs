use super::*;
use crate::formats::{Conflicts, Origin, ReadOptions, Source};
use crate::rng::Rng;
use crate::{Examples, Instance};
use std::io::Write;

fn source(text: impl AsRef<[u8]>) -> Source {
    Source::from_reader("f.pla", text.as_ref()).unwrap()
}

fn load(text: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Examples, String> {
    match source(text).load(options).map_err(|error| error.to_string())?.instance {
        Instance::Examples(examples) => Ok(examples),
        other => panic!("{other:?}"),
    }
}

/// The positive and the negative points, with the first input as the lowest bit.
fn points(text: impl AsRef<[u8]>) -> [Vec<u64>; 2] {
    let examples = load(text, &ReadOptions::default()).unwrap();
    [examples.positives.words().into(), examples.negatives.words().into()]
}

#[test]
fn each_type_gives_the_same_cubes_its_own_meaning() {
    let typed = |sets: &str| points(format!(".i 2\n.o 1\n{sets}\n00 1\n10 0\n01 -\n"));
    assert_eq!(typed(".type f"), [vec![0], vec![1, 2, 3]]);
    assert_eq!(typed(""), [vec![0], vec![1, 3]]);
    assert_eq!(typed(".type fr"), [vec![0], vec![1]]);
    assert_eq!(typed(".type fdr"), [vec![0], vec![1]]);
    assert_eq!(typed(".type r"), [vec![0, 2, 3], vec![1]]);
    assert_eq!(typed(".type dr"), [vec![0, 3], vec![1]]);
}

#[test]
fn a_dont_care_overrides_the_on_set() {
    assert_eq!(points(".i 2\n.o 1\n1- 1\n11 -\n"), [vec![1], vec![0, 2]]);
    let free: String = (0..128).map(|point| format!("{point:07b}1 -\n")).collect();
    let [on, off] = points(format!(".i 8\n.o 1\n.type fdr\n1------- 1\n0------- 0\n{free}"));
    assert!(on.into_iter().eq((1..128).step_by(2)) && off.into_iter().eq((0..128).step_by(2)));
}

#[test]
fn cubes_that_do_not_bear_out_the_counts_get_a_note() {
    let notes = |cubes: &str| Pla::parse(&source(format!(".i 3\n.o 1\n{cubes}"))).unwrap().notes;
    assert!(["1 1\n0 1\n", "11 01\n"].iter().all(|cubes| notes(cubes)[0].contains("the cube in line 3")));
    assert!(notes("110 1\n1101\n1 1 0 1\n|110|1|\n").is_empty());
}

#[test]
fn other_spellings_give_the_same_points() {
    let clean = ".i 3\n.o 1\n1-0 1\n011 1\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(clean.as_bytes()).unwrap();
    let spellings = [
        b"My function\n\n.I 3\n.O 1 # one\n1 2 0|4# first\n011\n1\n000 ~\n.END\n".to_vec(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b".i 3\n.o 1\n.ilb a \\\n b\nc\n.ob\nf\n1-0 1\n011 1\n.e\x1a".to_vec(),
        gzip.finish().unwrap(),
    ];
    spellings.iter().for_each(|text| assert_eq!(points(text), points(clean)));
}

#[test]
fn wide_cubes_expand_to_the_points_that_they_cover() {
    let text = ".i 9\n.o 1\n1-0--1-0- 1\n--1-----1 1\n";
    let formula = Pla::parse(&source(text)).unwrap().on_set(0).unwrap();
    let (on, off): (Vec<u64>, Vec<u64>) = (0..512).partition(|&point| formula.covers(&[point]));
    assert_eq!(points(text), [on, off]);
}

#[test]
fn written_examples_come_back_the_same() {
    let mut rng = Rng::new(3);
    for vars in [0, 1, 64, 130] {
        let mut matrix = |rows| BitMatrix::from_words(rows, vars, || rng.bits());
        let examples = Examples { positives: matrix(5), negatives: matrix(7) };
        let mut text = Vec::new();
        write_examples(&mut text, &examples, None).unwrap();
        assert_eq!(load(text, &ReadOptions::default()), Ok(examples));
    }
}

#[test]
fn any_names_that_are_written_can_be_read() {
    let names = ["\\", "a b", "#c", "K\u{fffd}ln"].map(String::from);
    let mut text = Vec::new();
    write_examples(&mut text, &Examples::new(4), Some(&Origin::of_bits(&names, "y"))).unwrap();
    assert_eq!(Pla::parse(&source(text)).unwrap().inputs, ["_", "a_b", "_c", "K\u{fffd}ln"]);
    assert!(load(b".i 1\n.o 1\n.ilb K\xf6ln\n", &ReadOptions::default()).unwrap_err().contains("f.pla:3: a name"));
}

#[test]
fn faults_are_named_with_their_line() {
    let wide = "-".repeat(40);
    let faults = [
        (".i 2\n.o 1\n0 1\n11 1\n", "f.pla:4: the cube in line 3 has 2 symbols"),
        (".i 2\n.o 1\n0a 1\n", "f.pla:3: `a` cannot stand for an input"),
        (".i 2\n.o 1\n.ilb a\n", "f.pla:3: 1 name for 2"),
        (".i 2\n.o 1\n.p 2\n00 1\n", "cut short"),
        (".i 2\n.o 2\n.ob p q\n", "choose one with `--output`: `p`, `q`"),
        (".mv 3 2 4\n", "f.pla:1: `.mv` is not supported"),
        (".i 1\n.o 1\n.e\n1 1\n", "f.pla:4: the file goes on"),
        (".i 2\n.o 1\n.e\nx1 1\n", "f.pla:4: the file goes on"),
        (".i 2\n.o 1\n.ilb a\n11 1\n", "f.pla:3: 1 name for 2"),
        (".i 25\n.o 1\n", "the limit is 24 inputs"),
        (&format!(".i 40\n.o 1\n.type fr\n{wide} 1\n"), "f.pla:4: with this cube of 40 free inputs"),
    ];
    for (text, expected) in faults {
        let message = load(text, &ReadOptions::default()).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn contradictions_are_kept_unless_told_otherwise() {
    let text = ".i 1\n.o 1\n.type fr\n1 1\n1 1\n- 0\n";
    let with = |conflicts| {
        let examples = load(text, &ReadOptions { conflicts, ..ReadOptions::default() })?;
        Ok::<_, String>([examples.positives.rows(), examples.negatives.rows()])
    };
    assert_eq!(with(None), Ok([2, 2]));
    assert_eq!(with(Some(Conflicts::Majority)), Ok([2, 1]));
    assert_eq!(with(Some(Conflicts::Drop)), Ok([0, 1]));
    assert!(with(Some(Conflicts::Error)).unwrap_err().contains("lines 4, 5 against line 6"));
}
