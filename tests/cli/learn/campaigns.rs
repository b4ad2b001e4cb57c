use crate::support::Lab;

#[test]
fn a_campaign_measures_queries_and_width_against_their_bounds() {
    let lab = Lab::new();
    lab.write("queries.toml", lab.ok("examples queries").replace("instances = 20", "instances = 1"));
    lab.ok("run queries.toml");
    let cells = lab.rows("query queries cells");
    assert_eq!(cells.len(), 72);
    for run in lab.rows("query queries runs") {
        let number = |name: &str| run[name].as_f64().unwrap_or_else(|| panic!("no {name} in {run}"));
        assert_eq!(run["status"], "soluble");
        assert!(number("cost") <= number("query_bound"), "{run}");
        assert!(number("list_width") <= number("width").min(number("width_bound")), "{run}");
    }
}

#[test]
fn a_width_that_is_too_low_is_unknown_and_no_disagreement() {
    let lab = Lab::new();
    let problem = "[[problem]]\nfamily = 'target-dnf'\nterms = 6\nwidth = 3\nvars = 12\ninstances = 5\n";
    let solvers = "[[solver]]\nname = 'bshouty'\n[[solver]]\nname = 'decision-list'\nwidth = [1, 3]\n";
    lab.write("widths.toml", format!("name = 'widths'\n{problem}{solvers}"));
    lab.ok("run widths.toml");
    let cells = lab.rows("query widths cells");
    let unknown = |spec: &str| &cells.iter().find(|cell| cell["solver"] == spec).unwrap()["unknown"];
    assert_eq!(["bshouty", "decision-list", "decision-list:width=1"].map(unknown), [0, 0, 5]);
    assert!(cells.iter().all(|cell| cell["width"] == 3), "the solver's `width` hides that of the family");
}
