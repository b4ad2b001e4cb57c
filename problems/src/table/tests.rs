use super::*;
use crate::formats::{Loaded, Origin, pla};
use crate::rng::Rng;
use crate::{Examples, Instance};

const CLEAN: &str = "colour,größe,ripe\nred,1.5,yes\ngreen,1.5,no\nred,0.25,no\nblue,1200.5,yes\ngreen,0.25,no\n";

fn load_with(text: &str, options: serde_json::Value) -> Result<Loaded, String> {
    let source = Source::from_reader("t", text.as_bytes()).unwrap();
    source.load(&serde_json::from_value(options).unwrap()).map_err(|error| error.to_string())
}

fn meaning(loaded: Loaded) -> (Examples, Origin) {
    let Instance::Examples(examples) = loaded.instance else { panic!() };
    (examples, loaded.origin.unwrap())
}

fn plain(text: &str) -> (Examples, Origin) {
    meaning(load_with(text, serde_json::json!({})).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

fn refusal(text: &str) -> String {
    load_with(text, serde_json::json!({})).unwrap_err()
}

#[test]
fn categories_give_a_feature_a_value_and_numbers_give_thresholds() {
    let (examples, origin) = plain(CLEAN);
    let mut text = Vec::new();
    pla::write_examples(&mut text, &examples, Some(&origin)).unwrap();
    let expected = ".i 5\n.o 1\n.ilb colour=blue colour=green colour=red größe<=0.25 größe<=1.5\n.ob ripe\n\
                    .type fr\n.p 5\n00101 1\n01001 0\n00111 0\n10000 1\n01011 0\n.e\n";
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}

#[test]
fn other_ways_to_save_a_table_give_the_same_examples() {
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let ways = [
        european.replace("1200", "1.200"),
        format!("sep=;\n{european}"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("Fruit, as picked\n\n{}", CLEAN.replace('\n', "\n\n")),
        format!("Fruit,,\n,,\n{CLEAN},,\n"),
        format!("# a, b, c\n{CLEAN}# the end\n"),
        format!("# {CLEAN}#red,9.5,no\n# red,9.5,no\n"),
        format!("# {}", CLEAN.replace(',', " ")),
        format!("{CLEAN}Total,1204,\n"),
        CLEAN.replace(',', " | ").replacen('\n', "\n-------+-------+-----\n", 1),
        CLEAN.replace("blue", "\u{feff}\"colour\",größe,ripe\nblue"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', "   "),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace("1200.5", "\"1,200.5\"").replace("red", "\"red\""),
        CLEAN.replace("blue", "colour,größe,ripe\nblue"),
        "% fruit\n@RELATION f\n@attribute colour{blue, 'green',red}\n@ATTRIBUTE \"größe\"\tREAL\n\
         @attribute ripe {no,yes}\n@data\nred,1.5,yes % first\n'green', 1.5, no, {2}\n{0 red, 1 0.25}\n\
         {1 1200.5,2 yes}\ngreen\t0.25\tno\n"
            .into(),
    ];
    ways.iter().for_each(|text| assert_eq!(plain(text), plain(CLEAN), "{text}"));
}

#[test]
fn a_header_is_told_from_data_even_among_words() {
    let rows = "red,round,yes\ngreen,round,no\nred,long,yes\ngreen,long,no\n";
    assert_eq!(plain(&format!("colour,shape,ripe\n{rows}")).1.columns, ["colour", "shape", "ripe"]);
    assert_eq!(plain(rows).1.columns, ["column1", "column2", "column3"]);
    assert_eq!(plain(&format!("pink,flat,no\n{rows}")).1.order.len(), 5);
    assert_eq!(plain(&format!("a,a,ripe\n{rows}")).1.columns, ["a", "a_2", "ripe"]);
}

#[test]
fn the_headers_of_r_and_pandas_are_recognized() {
    let columns = |text: &str| plain(text).1.columns.join(" ");
    assert_eq!(columns("\"a\"\t\"y\"\n\"1\"\t0\t0\n\"2\"\t1\t1\n\"3\"\t1\t1\n"), "column1 a y");
    assert_eq!(columns(",0,1\n0,0,0\n1,1,1\n2,1,1\n"), "column1 0 1");
    assert_eq!(columns("0,1,2,3\n0,0,1,0\n1,1,0,1\n"), "0 1 2 3");
    assert_eq!(columns("a,,,y\n0,0,1,0\n1,1,0,1\n"), "a column2 column3 y");
    assert_eq!(columns("#,a,y\n#1,0,0\n#2,1,1\n#3,1,1\n"), "# a y");
}

#[test]
fn a_row_that_may_be_a_header_or_data_is_asked_about() {
    for text in ["a,b,class\na,b,yes\nb,a,no\na,a,no\nb,b,yes\n", "0,1,2\n0,0,0\n0,1,1\n1,0,0\n1,1,1\n"] {
        assert!(refusal(text).starts_with("t:1: this row may name the columns"));
        assert_eq!(meaning(load_with(text, serde_json::json!({"header": true})).unwrap()).1.order.len(), 4);
    }
    let numbered = load_with("0,1\n0,1\n1,0\n", serde_json::json!({"header": true}));
    assert_eq!(meaning(numbered.unwrap()).1.order, [true, false]);
}

#[test]
fn numbers_keep_their_signs_and_their_thousands() {
    assert_eq!(plain("a,y\n-$5,1\n$7,0\n$7,0\n").1.features(), ["a<=-5"]);
    for delimiter in [";", "\t", " "] {
        assert_eq!(plain(&"1,5;1\n2,5;0\n".replace(';', delimiter)).1.features(), ["column1<=1.5"]);
    }
    let german = "a;y\n950;1\n1.250;1\n15.000;0\n950;1\n";
    assert!(refusal(german).starts_with("t:3: `1.250` in column `a` may hold a decimal point or thousands"));
    assert_eq!(meaning(load_with(german, serde_json::json!({"decimal": "comma"})).unwrap()).1.features(), ["a<=1250"]);
}

#[test]
fn a_guess_that_changes_the_examples_gets_a_note() {
    for (text, expected) in [
        ("a,y\n1,1\n2,0\n(3),0\n1,1\n", "count as categories, because of `(3)`"),
        ("a,y\n0,yes\n1,no\n1,Y\n", "the negatives are `Y`, `no`"),
        ("a,y\nred,1\n#f00,0\nblue,0\n", "skipped 1 comment after a `#`, the first in line 3"),
        ("a,y\n0,1\n1,0\n1,NA\n", "left out 1 row without a class"),
    ] {
        let notes = load_with(text, serde_json::json!({})).unwrap().notes.join("\n");
        assert!(notes.contains(expected), "{notes}");
    }
}

#[test]
fn sparse_rows_past_the_limit_are_refused_before_they_are_written_out() {
    let text = format!("@relation r\n{}@data\n{}", "@attribute a numeric\n".repeat(20_000), "{}\n".repeat(60_000));
    assert!(refusal(&text).contains("60,000 sparse rows of 20,000 attributes"));
}

#[test]
fn a_missing_value_is_a_value_of_its_own() {
    let (examples, origin) = plain("x,c,y\n1,a,1\n2,,0\nNA,?,1\n2,a,\n");
    assert_eq!(origin.features(), ["x<=1", "x>1", "x=?", "c=a", "c=?"]);
    assert_eq!((examples.positives.words(), examples.negatives.words()), (&[0b01001, 0b10100][..], &[0b10010][..]));
}

#[test]
fn ids_are_left_out_unless_asked_for() {
    let text = "n,name,weight,a,y\n1,u,7.5,0,0\n2,v,3.5,0,0\n3,w,9.5,1,1\n";
    let used = |options| meaning(load_with(text, options).unwrap()).1.attributes.into_iter().map(|it| it.name);
    assert!(used(serde_json::json!({})).eq(["weight", "a"]));
    assert!(used(serde_json::json!({"numeric": "n", "categorical": 2, "ignore": "weight,a"})).eq(["n", "name"]));
    assert!(refusal("id,a,y\n1,0,0\n2,0,1\n3,1,1\n").contains("left out as an id"));
}

#[test]
fn the_positive_class_is_evident_or_asked_for() {
    let classes = |cells: [&str; 3]| format!("a,y\n5,{}\n7,{}\n9,{}\n", cells[0], cells[1], cells[2]);
    assert_eq!(plain(&classes(["Yes", "no", "YES."])).1.order, [true, false, true]);
    assert_eq!(plain(&classes(["-1", "+1", "1.0"])).1.order, [false, true, true]);
    assert_eq!(plain(&classes(["0", "0", "0"])).1.positive, "1");
    assert!(refusal(&classes(["0", "1", "2"])).contains("`0` (1), `1` (1), `2` (1)"));
    let mistyped = load_with(&classes(["p", "e", "e"]), serde_json::json!({"positive": "q"}));
    assert!(mistyped.unwrap_err().contains("no row has the class `q`"));
}

#[test]
fn faults_are_named_with_their_line() {
    let numbers: String = (0..12).map(|number| format!("{number}.5,1\n")).collect();
    let faults = [
        ("a,b,y\r\n\r\n0,1,1\r\n0,1\r\n1,1,0\r\n", "t:4: this row has 2 cells where the table has 3"),
        ("a,y\n0,\"1\n1,0\n1,0\n", "t:2: a quotation mark"),
        ("a,y\n\"x,1\nz,0\n\"x,0\nz,0\n", "t:2: a quotation mark"),
        ("a,y\n50%,1\n0.6,0\n50%,1\n", "t:3: `0.6` in column `a` is no percentage"),
        ("a,y\n\n0,1\n1,0\n0,0\n", "line 3 against line 5"),
        ("a;y\n1,234;1\n999;0\n", "t:2: `1,234` in column `a` may hold a decimal comma"),
        (&format!("a,y\n{numbers}1O.5,0\n"), "t:14: `1O.5` in column `a` is not a number"),
        ("@relation r\n@attribute a {x,y}\n@data\nz\n", "t:4: unknown `a` value `z`"),
        ("", "it is empty"),
    ];
    faults.iter().for_each(|(text, expected)| assert!(refusal(text).contains(expected), "{}", refusal(text)));
}

#[test]
fn thinned_thresholds_keep_the_classes_apart() {
    let mut rng = Rng::new(5);
    let row = |_| {
        let [a, b, c] = [rng.unit(), rng.unit(), rng.unit()];
        format!("{a},{b},{c},{}\n", u8::from(a > 0.3 && b < 0.6 || c > 0.9))
    };
    let (examples, origin) = plain(&(0..20_000).map(row).collect::<String>());
    assert!(origin.thinned && examples.vars() < 8192);
    assert_eq!(origin.order.len(), 20_000);
}

#[test]
fn a_chess_position_has_eighteen_of_144_features() {
    let text = "a,1,b,3,c,2,draw\nc,1,a,3,a,1,zero\nc,1,c,3,a,2,one\n";
    let (examples, origin) = meaning(load_with(text, serde_json::json!({"chess": 1})).unwrap());
    assert_eq!((examples.vars(), origin.order.as_slice()), (144, &[false, true][..]));
    let features = origin.features();
    let held: Vec<&str> = crate::bits::ones(examples.positives.row(0)).map(|var| features[var].as_str()).collect();
    assert_eq!(held.len(), 18);
    assert!(["wk_file_2", "wr_rank_2", "wr_bk_drank_1", "wk_anti_5", "bk_diag_1"].iter().all(|it| held.contains(it)));
}
