//! Headless Chromium, driven through the DevTools protocol on a pipe.

use crate::support::eventually;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    events: Vec<Value>,
    folder: TempDir,
}

/// The box of an element on the page.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Browser {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        // The protocol runs on descriptors 3 and 4. The sandbox cannot start in a container.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--no-proxy-server"])
            .args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: None, events: Vec::new(), folder };
        browser.call("Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": browser.saved("")}));
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium ended; install it, or name it in CHROMIUM");
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"].is_null() {
                self.events.push(message);
            } else {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn events(&self, method: &'static str) -> impl Iterator<Item = &Value> {
        self.events.iter().filter(move |event| event["method"] == method).map(|event| &event["params"])
    }

    /// Waits until a page has loaded since the last call of this.
    pub fn await_load(&mut self) {
        let is_load = |event: &mut Value| event["method"] == "Page.loadEventFired";
        eventually("a page loads", || {
            self.call("Browser.getVersion", json!({}));
            self.events.extract_if(.., is_load).last()
        });
    }

    pub fn open(&mut self, address: &str) {
        self.events.clear();
        self.call("Page.navigate", json!({"url": address}));
        self.await_load();
    }

    pub fn resize(&mut self, width: u32) {
        let screen = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// What the page has fetched, other than its own `data:` addresses.
    pub fn requests(&self) -> Vec<&str> {
        let addresses = self.events("Network.requestWillBeSent").filter_map(|event| event["request"]["url"].as_str());
        addresses.filter(|address| !address.starts_with("data:")).collect()
    }

    /// What the browser has logged about the page, such as a breach of its content security policy.
    pub fn complaints(&self) -> Vec<&Value> {
        self.events("Log.entryAdded").collect()
    }

    /// All strings of the page in one step, which a reload cannot interrupt.
    pub fn strings(&mut self) -> Vec<String> {
        let mut snapshot = self.call("DOMSnapshot.captureSnapshot", json!({"computedStyles": []}));
        serde_json::from_value(snapshot["strings"].take()).unwrap()
    }

    pub fn page_width(&mut self) -> f64 {
        self.call("Page.getLayoutMetrics", json!({}))["cssContentSize"]["width"].as_f64().unwrap()
    }

    /// The elements that match a selector. Those found earlier are no longer valid.
    pub fn find(&mut self, selector: &str) -> Vec<Value> {
        let document = self.call("DOM.getDocument", json!({}));
        self.find_in(&document["root"]["nodeId"], selector)
    }

    pub fn find_in(&mut self, element: &Value, selector: &str) -> Vec<Value> {
        let found = self.call("DOM.querySelectorAll", json!({"nodeId": element, "selector": selector}));
        found["nodeIds"].as_array().unwrap().clone()
    }

    pub fn text(&mut self, element: &Value) -> String {
        fn gather(node: &Value) -> String {
            let children = node["children"].as_array().into_iter().flatten().map(gather);
            children.fold(node["nodeValue"].as_str().unwrap_or_default().into(), |text, child| text + &child)
        }
        gather(&self.call("DOM.describeNode", json!({"nodeId": element, "depth": -1}))["node"])
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        self.find(selector).iter().map(|element| self.text(element)).collect()
    }

    pub fn area(&mut self, element: &Value) -> Area {
        let model = self.call("DOM.getBoxModel", json!({"nodeId": element}));
        let corners: Vec<f64> = serde_json::from_value(model["model"]["border"].clone()).unwrap();
        let end = |first: usize, pick: fn(f64, f64) -> f64| {
            corners.iter().copied().skip(first).step_by(2).reduce(pick).unwrap()
        };
        Area { left: end(0, f64::min), top: end(1, f64::min), right: end(0, f64::max), bottom: end(1, f64::max) }
    }

    /// Follows the first link that matches, with the keyboard.
    pub fn follow(&mut self, selector: &str) {
        let link = self.find(selector).remove(0);
        self.call("DOM.focus", json!({"nodeId": link}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13}));
    }

    /// Where a downloaded file ends up.
    pub fn saved(&self, name: &str) -> PathBuf {
        self.folder.path().join("downloads").join(name)
    }
}

impl Drop for Browser {
    /// Chromium ends, with all its processes, when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
