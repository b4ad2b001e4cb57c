//! How a search ends, and which searches there are.

use super::{WEATHER, fits, minimize, nine_symmetric, noise, terms_and_bound};
use crate::support::{Lab, eventually};
use rustix::process::Signal;

#[test]
fn it_stops_by_itself_once_the_bound_is_met() {
    let lab = Lab::new();
    lab.write("9sym.pla", nine_symmetric());
    for threads in [1, 3] {
        assert_eq!(terms_and_bound(&minimize(&lab, &format!("9sym.pla --timeout 1h --threads {threads}"))), [84, 84]);
    }
}

#[test]
fn a_timeout_or_ctrl_c_leaves_the_best_answer() {
    let (lab, pla) = (Lab::new(), noise(2000));
    lab.write("noise.pla", &pla);
    let running = lab.start("minimize noise.pla --timeout 1h --threads 1 --format json");
    eventually("it shows its progress", || running.stderr().contains("so far, lower bound").then_some(()));
    running.signal(Signal::INT);
    for result in [running.wait().exits(0).json(), minimize(&lab, "noise.pla --timeout 0s")] {
        assert!(fits(&result, &pla));
        assert_eq!(result["optimal"], false);
    }
}

#[test]
fn other_solvers_search_with_falling_k_or_by_themselves() {
    let lab = Lab::new();
    lab.write("weather.csv", WEATHER);
    for solver in ["formula-walksat-cached", "walksat:noise=0.3,restarts=luby", "exact"] {
        assert_eq!(terms_and_bound(&minimize(&lab, &format!("weather.csv --solver {solver}"))), [3, 3], "{solver}");
    }
    let pla = noise(200);
    lab.write("noise.pla", &pla);
    assert!(fits(&minimize(&lab, "noise.pla --solver pfoil --timeout 1h"), &pla));
}

#[test]
fn a_campaign_reports_terms() {
    let lab = Lab::new();
    lab.write("weather.csv", WEATHER);
    let solvers = "[[solver]]\nname = 'regrow'\ncutoff = 500\n[[solver]]\nname = 'falling-k'\nsolver = 'exact'";
    let problem = "[[problem]]\nfamily = 'files'\npaths = ['weather.csv']\ntarget = 4\npositive = 'no'";
    lab.write("c.toml", format!("name = 'c'\n{problem}\n{solvers}\n"));
    lab.ok("run c.toml");
    let terms: Vec<_> = lab.rows("query c runs").iter().map(|run| run["terms"].as_f64()).collect();
    assert_eq!(terms, [Some(2.0); 2]);
}
