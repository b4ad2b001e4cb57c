//! Counts, durations and names as users type them, and the wording that error messages share.

use std::time::Duration;

/// Reads `1000000`, `1_000_000` or `1e6`, but not `1.000`, which is a thousand in much of the world.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "");
    let exact = |number: &f64| number.fract() == 0.0 && (0.0..=1e18).contains(number) && !digits.ends_with(".000");
    let count = digits.parse().ok().or_else(|| digits.parse().ok().filter(exact).map(|number: f64| number as u64));
    count.ok_or_else(|| format!("{} is no count; write a whole number such as 5000, 1e6 or 1_000_000", quote(text)))
}

/// Reads `500ms`, `10s` or `2h`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    // In lower case, so that `5M` is five minutes and not five months.
    humantime::parse_duration(&text.trim().to_lowercase())
        .map_err(|_| format!("{} is no duration; write a number and a unit, such as 500ms, 10s or 2h", quote(text)))
}

/// A user's text in backticks, for a message: shortened, without control characters, and with unseen ones spelled out.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown = String::new();
    for char in text.chars().take(LONGEST) {
        match char {
            _ if char.is_control() => shown.push(' '),
            _ if is_unseen(char) => shown.extend(char.escape_unicode()),
            _ => shown.push(char),
        }
    }
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// Whether `char` looks like a plain space or like nothing, as those do that come along with pasted text.
pub fn is_unseen(char: char) -> bool {
    !char.is_ascii() && char.is_whitespace() || ['\u{200b}', '\u{feff}'].contains(&char)
}

/// Says that `given` is no known `what`, and names the nearest choice or else lists them.
pub fn unknown<'a>(what: &str, given: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let typed: String = given.chars().take(80).collect::<String>().to_lowercase();
    let likeness = |choice: &str| strsim::jaro_winkler(&typed, &choice.to_lowercase());
    let nearest = choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let remedy = match nearest {
        None => "there is none to choose from".into(),
        Some(nearest) if likeness(nearest) >= 0.78 => format!("did you mean {}?", quote(nearest)),
        Some(_) => format!("choose from {}", listed(choices.iter().copied())),
    };
    format!("unknown {what} {}; {remedy}", quote(given))
}

/// The first few of `names`, quoted and with commas between them.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 40;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MOST_LISTED).map(quote).collect();
    format!("{}{}", shown.join(", "), if names.next().is_some() { ", …" } else { "" })
}

/// `1 row` or `2,000 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// A span of time in the largest unit that fits.
pub fn spoken_time(seconds: f64) -> String {
    let units = [(2.0 * 86400.0, 86400.0, "days"), (2.0 * 3600.0, 3600.0, "h"), (120.0, 60.0, "min"), (1.0, 1.0, "s")];
    let (_, unit, name) = units.into_iter().find(|(from, ..)| seconds >= *from).unwrap_or((0.0, 1e-3, "ms"));
    format!("{:.*} {name}", usize::from(seconds / unit < 10.0), seconds / unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_durations_read_as_typed() {
        for text in ["1000000", "1_000_000", "1e6", " 1E6 "] {
            assert_eq!(parse_count(text), Ok(1_000_000));
        }
        assert!(["-1", "1.5", "1.000", "", "1e30", "nan"].iter().all(|text| parse_count(text).is_err()));
        assert_eq!(parse_duration("5M"), Ok(Duration::from_secs(300)));
        assert!(parse_duration("30").is_err());
    }

    #[test]
    fn a_quotation_shows_what_cannot_be_seen() {
        assert_eq!(quote("1\u{a0}2 é\n"), "`1\\u{a0}2 é `");
    }

    #[test]
    fn a_misspelling_gets_its_nearest_choice_and_huge_input_is_shortened() {
        assert!(unknown("key", "instnaces", ["instances", "vars"]).ends_with("did you mean `instances`?"));
        assert!(unknown("key", &"z".repeat(1 << 20), ["instances", "vars"]).len() < 200);
    }
}
