//! Numbers and names, as a reader wants them.

use analysis::output::{printable, rounded};
use problems::Value;
use problems::text::grouped;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A number to four significant digits, with commas between its thousands.
pub fn number(value: f64) -> String {
    let text =
        rounded(if value.abs() >= 100.0 && value.abs() < 1000.0 { (value * 10.0).round() / 10.0 } else { value + 0.0 });
    if value.abs() >= 1000.0 && !text.contains('e') {
        format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(value.abs().round() as u64))
    } else if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// A table's cell. A dash stands for what is not known.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => "–".into(),
        _ => value.number().map_or_else(|| value.to_string(), number),
    }
}

/// A user's text with its control characters spelled out, cut in the middle if it is over `most` columns wide.
pub fn shorten(text: &str, most: usize) -> String {
    // XML forbids these two as it does the control characters.
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    if text.width() <= most {
        return text;
    }
    let half = |chars: &mut dyn Iterator<Item = char>| -> Vec<char> {
        let mut used = 0;
        let fits = |char: &char| {
            used += char.width().unwrap_or(0);
            used <= most.saturating_sub(1) / 2
        };
        chars.take_while(fits).collect()
    };
    half(&mut text.chars()).into_iter().chain(['…']).chain(half(&mut text.chars().rev()).into_iter().rev()).collect()
}

pub fn capitalized(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// A view's note, which starts in lower case, as a sentence.
pub fn sentence(note: &str) -> String {
    format!("{}{}", capitalized(note), if note.ends_with('.') { "" } else { "." })
}

/// What an axis along a column is called.
pub fn axis_name(column: &str) -> String {
    match column {
        "vars" => "variables".into(),
        "pos" => "positive examples".into(),
        "neg" => "negative examples".into(),
        "ratio" => "clauses per variable".into(),
        "degree" => "mean degree".into(),
        "k" => "terms allowed, k".into(),
        "p_soluble" => "P(soluble)".into(),
        "cost_mean" => "mean cost (steps)".into(),
        "cost_sd" => "s.d. of cost (steps)".into(),
        "seconds_mean" => "mean time (s)".into(),
        _ => {
            column.strip_suffix("_mean").map_or_else(|| column.into(), |name| format!("mean {name}")).replace('_', " ")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_four_digits() {
        let shown = [0.0, -0.0, 0.25, 55.456789, 100.0, 141.346, -1234567.8, 0.00012344, 3e-7].map(number);
        assert_eq!(shown, ["0", "0", "0.25", "55.46", "100", "141.3", "-1,234,568", "0.0001234", "3.00e-7"]);
    }

    #[test]
    fn long_text_keeps_both_ends_and_no_control_character() {
        assert_eq!(shorten("folder/of/many/files/uf250-01.cnf", 17), "folder/o…0-01.cnf");
        assert_eq!(shorten("a\x1b[2Jb\n", 20), r"a\u{1b}[2Jb\n");
        assert_eq!(shorten("相転移相転移相転移", 9), "相転…転移");
    }
}
