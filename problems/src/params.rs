//! Parameters of families and solvers: declared once, with their domain, default and help.

use crate::Value;
use crate::text::{parse_count, quote, unknown};

/// The declaration of a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its key.
    pub name: &'static str,
    /// The values that it takes.
    pub domain: Domain,
    /// What holds when it is not given.
    pub preset: Preset,
    /// One line for users.
    pub help: &'static str,
}

/// A set of values. Bounds are included.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// Whole numbers.
    Count(u64, u64),
    /// Real numbers.
    Number(f64, f64),
    /// Real numbers, or one of some words.
    NumberOr(f64, f64, &'static [&'static str]),
    /// One of some words.
    Choice(&'static [&'static str]),
    /// `true` or `false`.
    Flag,
    /// Letters, digits, `-`, `_` and `.`.
    Name,
    /// Any short text without a comma, which its owner checks.
    Text,
}

/// What holds when a parameter is not given.
#[derive(Clone, Copy, Debug)]
pub enum Preset {
    /// It must be given.
    Required,
    /// It has no value.
    Absent,
    /// It has this value, written as a user would.
    Default(&'static str),
}

impl Parameter {
    /// Reads a value, from a command line or from a file, into its one canonical form.
    pub fn parse(&self, text: &str) -> Result<Value, String> {
        let text = text.trim();
        let word = |words: &[&str]| words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|&word| word.into());
        let number = |low: f64, high: f64| {
            text.parse().ok().filter(|number| (low..=high).contains(number)).map(|number: f64| (number + 0.0).into())
        };
        let name_like = |char: char| char.is_ascii_alphanumeric() || "-_.".contains(char);
        let value = match self.domain {
            Domain::Count(low, high) => parse_count(text).ok().filter(|n| (low..=high).contains(n)).map(Value::from),
            Domain::Number(low, high) => number(low, high),
            Domain::NumberOr(low, high, words) => number(low, high).or_else(|| word(words)),
            Domain::Choice(words) => word(words),
            Domain::Flag => text.to_ascii_lowercase().parse::<bool>().ok().map(Value::from),
            Domain::Name => ((1..=100).contains(&text.len()) && text.chars().all(name_like)).then(|| text.into()),
            Domain::Text => (text.len() <= 1000 && !text.contains(',')).then(|| text.into()),
        };
        value.ok_or_else(|| format!("`{}` cannot be {}; it takes {}", self.name, quote(text), self.domain))
    }

    /// Its default, or null.
    pub fn default(&self) -> Value {
        match self.preset {
            Preset::Default(text) => self.parse(text).expect("a default lies in its own domain"),
            Preset::Required | Preset::Absent => Value::Null,
        }
    }
}

impl std::fmt::Display for Domain {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Count(low, high) => write!(out, "a whole number from {low} to {high}"),
            Self::Number(low, high) => write!(out, "a number from {low} to {high}"),
            Self::NumberOr(low, high, words) => write!(out, "{}, or {}", Self::Number(low, high), Self::Choice(words)),
            Self::Choice(words) => write!(out, "`{}`", words.join("` or `")),
            Self::Flag => out.write_str("`true` or `false`"),
            Self::Name => out.write_str("a name of letters, digits, `-`, `_` and `.`"),
            Self::Text => out.write_str("text without a comma"),
        }
    }
}

/// Finds the parameter `key` of `owner`, or suggests the nearest.
pub fn find<'a>(owner: &str, declared: &'a [Parameter], key: &str) -> Result<&'a Parameter, String> {
    let names = declared.iter().map(|parameter| parameter.name);
    let found = declared.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(key.trim()));
    found.ok_or_else(|| unknown(&format!("`{owner}` parameter"), key, names))
}

/// Splits `KEY=VALUE`.
pub fn split_assignment(text: &str) -> Result<(&str, &str), String> {
    text.split_once('=').ok_or_else(|| format!("{} has no `=`; write KEY=VALUE", quote(text)))
}

/// Checked values of declared parameters, in the order of their declaration. An absent one is null.
///
/// The typed getters panic on a name or type that the declaration rules out.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Params(Vec<(&'static str, Value)>);

impl Params {
    /// Reads `KEY=VALUE` texts and fills in the defaults.
    pub fn parse<'a>(
        owner: &str,
        declared: &[Parameter],
        assignments: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, String> {
        let mut given = Vec::new();
        for assignment in assignments {
            let (key, text) = split_assignment(assignment)?;
            let parameter = find(owner, declared, key)?;
            if given.iter().any(|&(name, _)| name == parameter.name) {
                return Err(format!("`{}` is given twice; keep one", parameter.name));
            }
            given.push((parameter.name, parameter.parse(text)?));
        }
        Self::complete(owner, declared, &given)
    }

    /// Fills in the defaults around values that [`Parameter::parse`] has read.
    pub fn complete(owner: &str, declared: &[Parameter], given: &[(&str, Value)]) -> Result<Self, String> {
        let value_of = |parameter: &Parameter| match given.iter().find(|(name, _)| *name == parameter.name) {
            Some((_, value)) => Ok((parameter.name, value.clone())),
            None if matches!(parameter.preset, Preset::Required) => {
                Err(format!("`{owner}` needs `{}`: {}", parameter.name, parameter.help))
            }
            None => Ok((parameter.name, parameter.default())),
        };
        declared.iter().map(value_of).collect()
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    /// The value of `name`; null if it is absent or not declared.
    pub fn get(&self, name: &str) -> &Value {
        self.0.iter().find(|(key, _)| *key == name).map_or(&Value::Null, |(_, value)| value)
    }

    /// Replaces the value of `name`.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.0.iter_mut().find(|(key, _)| *key == name).expect("the parameter is declared").1 = value.into();
    }

    /// A whole number.
    pub fn count(&self, name: &str) -> usize {
        self.get(name).count().expect("the parameter is a count") as usize
    }

    /// A number.
    pub fn number(&self, name: &str) -> f64 {
        self.get(name).number().expect("the parameter is a number")
    }

    /// Whether the value is this word.
    pub fn is(&self, name: &str, word: &str) -> bool {
        self.get(name).text() == Some(word)
    }

    /// Whether the flag is set.
    pub fn flag(&self, name: &str) -> bool {
        *self.get(name) == Value::Bool(true)
    }

    /// `KEY=VALUE` for the values that `keep` accepts, sorted by key and joined by commas. Null values are left out.
    pub fn canonical(&self, keep: impl Fn(&str, &Value) -> bool) -> String {
        let mut kept: Vec<_> = self.iter().filter(|(name, value)| !value.is_null() && keep(name, value)).collect();
        kept.sort_unstable();
        kept.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(",")
    }
}

impl FromIterator<(&'static str, Value)> for Params {
    fn from_iter<I: IntoIterator<Item = (&'static str, Value)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}
