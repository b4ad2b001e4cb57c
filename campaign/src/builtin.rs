//! The campaigns that come with the program.

/// A built-in campaign.
#[derive(Debug)]
pub struct Builtin {
    /// Its name, under which it is also stored.
    pub name: &'static str,
    /// Its campaign file, whose first line is a comment that says what it shows.
    pub text: &'static str,
}

macro_rules! builtins {
    ($($name:literal,)*) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("../../campaigns/", $name, ".toml")) },)*]
    };
}

/// Every built-in campaign, each a file under `campaigns/`.
pub const BUILTINS: &[Builtin] = builtins! {
    "quickstart",
    "findings/law",
    "findings/law-check",
    "findings/restart-factor",
    "findings/broken-tails",
    "findings/tabu-and-noise",
    "queries",
    "thesis/fig-3-1",
    "thesis/fig-3-2",
    "thesis/fig-3-3",
    "thesis/table-3-1",
    "thesis/table-3-2",
    "thesis/fig-4-1",
    "thesis/fig-4-2",
    "thesis/fig-4-3",
    "thesis/fig-4-4",
    "thesis/table-4-1",
    "thesis/fig-4-5",
    "thesis/kamath",
    "thesis/table-5-1",
    "thesis/table-5-2",
    "thesis/table-5-3",
    "thesis/fig-5-1",
    "thesis/table-5-4",
    "thesis/table-5-5",
    "thesis/table-5-6",
    "thesis/table-5-7",
    "thesis/table-5-8",
};

impl Builtin {
    /// The built-in campaign of that name.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let found = BUILTINS.iter().find(|builtin| builtin.name == name);
        found.ok_or_else(|| problems::text::unknown("campaign", name, BUILTINS.iter().map(|builtin| builtin.name)))
    }

    /// What it shows, in a line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }
}
