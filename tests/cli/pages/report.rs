//! What a report holds.

use super::{MARKUP, SHAPES, campaign, quoted, run, run_markup, run_race};
use crate::support::{Lab, assert_mentions};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::HashMap;

/// Each stretch of `text` between `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

fn figures(page: &str) -> Vec<&str> {
    between(page, "<figcaption><b>", ".</b>")
}

/// The rows of the CSV file whose name ends in `name`.
fn download(page: &str, name: &str) -> Vec<HashMap<String, String>> {
    let encoded = between(page, &format!("{name}.csv\" href=\"data:text/csv;base64,"), "\"")[0];
    let file = BASE64_STANDARD.decode(encoded).unwrap();
    csv::Reader::from_reader(file.as_slice()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_shape_of_a_campaign_picks_its_figures() {
    let lab = Lab::new();
    for (name, body, wanted) in SHAPES {
        run(&lab, name, body);
        let page = lab.read(&format!("phasesweep-store/reports/{name}.html"));
        let titles = figures(&page);
        assert!(wanted.iter().all(|title| titles.contains(title)), "{name} has only {titles:?}");
        let mut foreign = SHAPES.iter().filter(|shape| !["law", name].contains(&shape.0)).map(|shape| shape.2.first());
        assert!(!foreign.any(|title| title.is_some_and(|title| titles.contains(title))), "{name} has {titles:?}");
        assert_eq!(between(&page, ".svg\" href=\"data:image/svg+xml;base64,", "\"").len(), titles.len());
        for drawing in between(&page, "<figure>", "</svg>") {
            assert!(!drawing.contains("NaN") && !drawing.contains("inf"), "{drawing}");
        }
    }
}

#[test]
fn run_prints_the_crossings_and_the_path_of_a_report_that_repeats_the_campaign() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[0]);
    let summary = run(&lab, name, body);
    assert_mentions(&summary, &["0.5 ┤", "A  pos=5, neg=6", "crosses 0.5 at vars = "]);
    let page = lab.read(between(&summary, "Report: ", "\n")[0]);
    assert_eq!(lab.ok("report law -o -"), page);
    assert_mentions(
        &page,
        &["seed 11", concat!("phasesweep ", env!("CARGO_PKG_VERSION")), "<code>exact</code> (revision "],
    );

    let source = between(&page, "<pre tabindex=\"0\">", "</pre>")[0].replace("&#34;", "\"").replace("&#39;", "'");
    assert_eq!(source, campaign(name, body).trim_end());
}

#[test]
fn a_figure_comes_with_the_numbers_that_query_prints() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[1]);
    run(&lab, name, body);
    assert_eq!(lab.ok("report map -o new/map.html"), "new/map.html\n");
    let saved = download(&lab.read("new/map.html"), "map-solubility-over-variables-and-negative-examples");
    let cells = lab.rows("query map");
    assert_eq!(saved.len(), cells.len());
    for (saved, cell) in saved.iter().zip(&cells) {
        for column in ["neg", "vars", "p_soluble"] {
            assert_eq!(saved[column].parse().ok(), cell[column].as_f64());
        }
    }
}

#[test]
fn files_holds_all_that_the_page_offers_and_no_name_twice() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[2]);
    run(&lab, name, body);
    let written = lab.run("report noise noise --files paper --format json").exits(0).json();
    let (page, files) = (lab.read("report.html"), written["files"].as_array().unwrap());
    let offered = between(&page, ";base64,", "\"");
    assert_eq!([files.len(), std::fs::read_dir(lab.path("paper")).unwrap().count()], [offered.len(); 2]);
    for (file, encoded) in files.iter().zip(offered) {
        assert_eq!(lab.read(file.as_str().unwrap()).as_bytes(), BASE64_STANDARD.decode(encoded).unwrap());
    }
    assert_mentions(&lab.read("paper/noise-cactus-plot-2.svg"), &["virtual best"]);
    assert_mentions(&lab.read("paper/noise-comparison.tex"), &[r"\toprule", "virtual best"]);
    assert_mentions(&lab.run("report noise -o figure.svg").exits(2).stderr, &["--files DIR"]);
}

#[test]
fn a_grid_of_16384_cells_makes_a_small_page_with_all_its_data() {
    let (lab, axis) = (Lab::new(), "{ from = 1, to = 128 }");
    run(
        &lab,
        "big",
        &format!("[[problem]]\nfamily = 'dnf'\nk = 1\npos = 3\nneg = {axis}\nvars = {axis}\ninstances = 1"),
    );
    let page = lab.read("phasesweep-store/reports/big.html");
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
    assert_eq!(download(&page, "solubility-over-variables-and-negative-examples").len(), 16_384);
}

#[test]
fn a_race_gets_a_timeline_of_its_members() {
    let lab = Lab::new();
    run_race(&lab);
    let page = lab.ok("report duel -o -");
    assert_eq!(figures(&page), ["Timeline"]);
    assert_eq!(download(&page, "duel-timeline").len(), lab.rows("query duel runs").len());
}

#[test]
fn a_name_is_no_markup_in_the_page_and_no_formula_in_its_csv() {
    let lab = Lab::new();
    run_markup(&lab);
    let page = lab.ok(&format!("report {} -o -", quoted(MARKUP)));
    assert!(!page.contains("<img") && !page.contains("<script"));
    assert_eq!(download(&page, "outcome-by-cell")[0]["file"], format!("'{MARKUP}.cnf"));
}

#[test]
fn several_campaigns_share_a_page_and_one_without_runs_says_so() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[4]);
    run(&lab, name, body);
    lab.write("queued.toml", campaign("queued", body));
    lab.ok("submit queued.toml");
    lab.ok("report learning queued");
    assert_mentions(
        &lab.read("report.html"),
        &["<h2>learning</h2>", "<h2>queued</h2>", "0 of 24", "No run has ended yet"],
    );
}

#[test]
fn an_error_names_its_cause_and_leaves_an_older_report_alone() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[6]);
    assert_mentions(&lab.fails("report lone"), &["there is no store"]);
    run(&lab, name, body);
    lab.write("report.html", "older");
    assert_mentions(&lab.fails("report lome"), &["`lome`", "`lone`"]);
    assert_mentions(&lab.fails("report lone -o report.html/inside.html"), &["cannot write", "report.html/inside.html"]);
    assert_eq!(lab.read("report.html"), "older");
}
