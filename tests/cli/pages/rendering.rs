//! Reports as a browser shows them.

use super::browser::{Area, Browser};
use super::{MARKUP, SHAPES, quoted, run, run_markup, run_race};
use crate::support::{Lab, eventually};
use std::fs;

/// The box of a text includes the space between lines, which neighbours may share.
const SLACK: f64 = 1.5;

fn overlap(a: &Area, b: &Area) -> bool {
    a.right.min(b.right) - a.left.max(b.left) > SLACK && a.bottom.min(b.bottom) - a.top.max(b.top) > SLACK
}

fn contains(outer: &Area, inner: &Area) -> bool {
    let margins =
        [inner.left - outer.left, inner.top - outer.top, outer.right - inner.right, outer.bottom - inner.bottom];
    margins.iter().all(|&margin| margin > -SLACK)
}

/// Checks that the page fits a screen, and that each text of each figure is whole, legible and clear of the others.
pub fn assert_tidy(browser: &mut Browser, width: u32) {
    browser.resize(width);
    assert!(browser.page_width() <= width.into(), "the page is wider than {width} pixels");
    for figure in browser.find("figure svg") {
        let frame = browser.area(&figure);
        let mut texts: Vec<(String, Area)> = Vec::new();
        for element in browser.find_in(&figure, "text") {
            let (text, area) = (browser.text(&element), browser.area(&element));
            assert!(contains(&frame, &area), "`{text}` at {area:?} leaves its figure at {frame:?}");
            assert!(area.bottom - area.top >= 8.0, "`{text}` is too small to read: {area:?}");
            assert_eq!(
                texts.iter().find(|(_, other)| overlap(&area, other)).map(|other| &other.0),
                None,
                "under `{text}`"
            );
            texts.push((text, area));
        }
        assert!(texts.iter().any(|(text, _)| text.contains(char::is_alphabetic)), "no axis has a name: {texts:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn every_kind_of_figure_is_tidy_on_a_wide_and_a_narrow_screen() {
    let lab = Lab::new();
    SHAPES.iter().for_each(|(name, body, _)| _ = run(&lab, name, body));
    run_race(&lab);
    lab.ok(&format!("report duel {}", SHAPES.map(|shape| shape.0).join(" ")));
    let (mut browser, address) = (Browser::new(), format!("file://{}", lab.path("report.html").display()));
    browser.open(&address);
    assert!(browser.find("figure svg").len() >= SHAPES.iter().map(|shape| shape.2.len()).sum());
    assert_tidy(&mut browser, 1280);
    assert_tidy(&mut browser, 360);
    assert_eq!(browser.requests(), [address.as_str()]);
    assert!(browser.complaints().is_empty(), "{:?}", browser.complaints());
}

#[test]
#[ignore = "needs Chromium"]
fn markup_stays_text_in_the_page_and_in_a_saved_figure() {
    let lab = Lab::new();
    run_markup(&lab);
    lab.ok(&format!("report {}", quoted(MARKUP)));
    let mut browser = Browser::new();
    browser.open(&format!("file://{}", lab.path("report.html").display()));
    assert_eq!(browser.texts("h1"), [MARKUP]);
    assert!(browser.texts("td").contains(&format!("{MARKUP}.cnf")));
    assert!(browser.texts("pre")[0].contains("</pre><script>alert(1)</script>"));
    assert!(browser.find("img, script").is_empty());
    assert_tidy(&mut browser, 360);

    browser.follow("figure a[download$='.svg']");
    let saved = eventually("the figure is saved", || {
        let mut files = fs::read_dir(browser.saved("")).ok()?.map(|entry| entry.unwrap().path());
        files.find(|path| path.to_string_lossy().ends_with("outcome-by-cell.svg"))
    });
    browser.open(&format!("file://{}", saved.display()));
    assert!(browser.find("parsererror, img").is_empty());
    assert!(browser.texts("text").iter().any(|text| text.starts_with("=1+1 <img")));
}
