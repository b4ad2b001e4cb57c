//! The dashboard, over HTTP and in a browser.

use super::browser::Browser;
use super::rendering::assert_tidy;
use super::{MARKUP, SHAPES, campaign, run, run_markup};
use crate::support::{Lab, Running, assert_mentions, eventually};
use rustix::process::Signal;
use std::io::{Read, Write};
use std::net::TcpStream;

struct Dashboard {
    process: Running,
    /// With its port.
    host: String,
    /// The token between slashes.
    path: String,
}

impl Dashboard {
    fn start(lab: &Lab, options: &str) -> Self {
        let process = lab.start(&format!("dashboard {options}"));
        let address = eventually("the address is printed", || process.stdout().strip_suffix('\n').map(String::from));
        let (host, path) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { host: host.into(), path: format!("/{path}"), process }
    }

    /// The whole response, with its headers.
    fn request(&self, host: &str, path: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn page(&self, query: &str) -> String {
        self.request(&self.host, &format!("{}{query}", self.path))
    }
}

#[test]
fn only_a_request_with_the_token_and_a_local_host_name_is_answered() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[6]);
    assert_mentions(&lab.fails("dashboard"), &["there is no store"]);
    run(&lab, name, body);
    let (dashboard, other) = (Dashboard::start(&lab, ""), Dashboard::start(&lab, ""));
    let port = dashboard.host.strip_prefix("127.0.0.1:").unwrap();
    assert_mentions(&lab.fails(&format!("dashboard --port {port}")), &["cannot listen", "--port"]);

    let headers =
        ["200 OK", "content-security-policy: default-src 'none'", "referrer-policy: no-referrer", ">lone</a>"];
    assert_mentions(&dashboard.page(""), &headers);
    assert_mentions(&dashboard.request("localhost:9999", &dashboard.path), &headers);
    let (host, path) = (dashboard.host.as_str(), dashboard.path.as_str());
    let wrong_hosts = ["elsewhere.invalid", "127.0.0.1.invalid", ""].map(|host| (host, path));
    for (host, path) in
        ["/", "/?campaign=lone", &path[..9], &other.path].map(|path| (host, path)).into_iter().chain(wrong_hosts)
    {
        let response = dashboard.request(host, path);
        assert!(response.starts_with("HTTP/1.1 403") && !response.contains("lone"), "{host} {path}: {response}");
    }
    dashboard.process.signal(Signal::INT);
    dashboard.process.wait().exits(0);
}

#[test]
fn it_leaves_a_local_store_free_and_follows_what_happens_there() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[4]);
    run(&lab, name, body);
    let dashboard = Dashboard::start(&lab, "");
    let done = dashboard.page("?campaign=learning");
    assert_mentions(&done, &["<dd>24</dd>", "Queries and width"]);
    assert!(!done.contains("refresh:") && !done.contains("terms=3"));

    run(&lab, name, &body.replace("[2, 4]", "[3]"));
    assert_mentions(&dashboard.page("?campaign=learning"), &["<dd>36</dd>", "terms=3"]);
    lab.ok("delete learning --yes");
    assert_mentions(&dashboard.page("?campaign=learning"), &["There is nothing to show", "learning"]);
    assert_mentions(&dashboard.page(""), &["There is no campaign yet"]);
}

#[test]
fn it_shows_a_remote_cluster_at_work_and_outlasts_its_coordinator() {
    let lab = Lab::new();
    let coordinator = lab.start("coordinator --store far --listen 127.0.0.1:0");
    eventually("the coordinator listens", || lab.path("far/client.access").exists().then_some(()));
    let endless = "problem = [{ family = 'dnf', k = 3, pos = 15, neg = 20, vars = [10, 20, 30], instances = 1e8 }]";
    lab.write("endless.toml", campaign("endless", endless));
    lab.ok("submit endless.toml --access far/client.access");
    let dashboard = Dashboard::start(&lab, "--access far/client.access");
    assert_mentions(
        &dashboard.page(""),
        &["refresh: 2", "Runs: 0 of 300,000,000", "Waiting: ", "No worker is connected"],
    );

    let _worker = lab.start("worker --threads 1 --access far/worker.access");
    let busy =
        eventually("the time left is known", || Some(dashboard.page("")).filter(|page| page.contains("Time left: ")));
    assert_mentions(&busy, &["Runs a second: ", "<th>code_path</th>", "<td>endless</td>"]);
    assert_mentions(&dashboard.page("?campaign=endless"), &["refresh: ", "<dd>running</dd>", "not finished"]);
    assert!(!dashboard.page("?campaign=endless&paused").contains("refresh: "));

    drop(coordinator);
    assert_mentions(&dashboard.page(""), &["HTTP/1.1 503", "refresh: ", "There is nothing to show"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_reloads_it_and_follows_its_links() {
    let (lab, (name, body, _)) = (Lab::new(), SHAPES[6]);
    run_markup(&lab);
    let (dashboard, mut browser) = (Dashboard::start(&lab, ""), Browser::new());
    browser.open(&format!("http://{}{}?paused", dashboard.host, dashboard.path));
    assert_eq!(browser.texts(".campaigns a"), [MARKUP]);
    assert_tidy(&mut browser, 360);

    browser.follow(".campaigns a");
    browser.await_load();
    assert_eq!(browser.texts("h1"), [MARKUP]);
    assert!(!browser.find("figure svg").is_empty() && browser.find("img, script").is_empty());
    assert!(browser.complaints().is_empty(), "{:?}", browser.complaints());

    browser.follow("header a");
    browser.await_load();
    run(&lab, name, body);
    eventually("the page shows the new campaign by itself", || {
        browser.await_load();
        browser.strings().contains(&name.into()).then_some(())
    });
}
