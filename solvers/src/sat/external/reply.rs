//! What a program has printed: the competition's `s` and `v` lines, or MiniSat's result file.

use problems::text::quote;

/// A program's claim. Nothing of it is checked yet.
#[derive(Debug, PartialEq, Eq)]
pub enum Claim {
    Satisfiable(Vec<bool>),
    Unsatisfiable,
    Unknown,
}

/// Reads the claim about a formula of `vars` variables. A variable that a model leaves out is false.
pub fn read(stdout: &str, result_file: &str, exit_code: i32, vars: usize) -> Result<Claim, String> {
    let lines = || stdout.lines().chain(result_file.lines()).map(str::trim);
    let says = |words: [&str; 3]| lines().any(|line| words.contains(&line));
    let satisfiable = exit_code == 10 || says(["s SATISFIABLE", "SATISFIABLE", "SAT"]);
    let unsatisfiable = exit_code == 20 || says(["s UNSATISFIABLE", "UNSATISFIABLE", "UNSAT"]);
    match (satisfiable, unsatisfiable) {
        (true, true) => Err("says both satisfiable and unsatisfiable".into()),
        (false, true) => Ok(Claim::Unsatisfiable),
        (false, false) => Ok(Claim::Unknown),
        (true, false) => {
            let is_numbers = |line: &&str| line.starts_with(|first: char| first == '-' || first.is_ascii_digit());
            let marked = lines().filter_map(|line| line.strip_prefix("v "));
            let words =
                marked.chain(result_file.lines().map(str::trim).filter(is_numbers)).flat_map(str::split_whitespace);
            model(words, vars).map(Claim::Satisfiable)
        }
    }
}

fn model<'a>(words: impl Iterator<Item = &'a str>, vars: usize) -> Result<Vec<bool>, String> {
    let mut words = words.peekable();
    if words.peek().is_none() && vars > 0 {
        return Err("says satisfiable but gives no model; make it print `v` lines, or write to `{output}`".into());
    }
    let mut values = vec![None; vars];
    for word in words.take_while(|&word| word != "0") {
        let literal = word.parse::<i64>().ok().filter(|literal| (1..=vars as u64).contains(&literal.unsigned_abs()));
        let literal = literal.ok_or_else(|| format!("gives {} as a literal of {vars} variables", quote(word)))?;
        if values[literal.unsigned_abs() as usize - 1].replace(literal > 0) == Some(literal < 0) {
            return Err(format!("gives both {literal} and {} in its model", -literal));
        }
    }
    Ok(values.into_iter().map(|value| value == Some(true)).collect())
}

/// The first whole number after `label` on the last line that starts with it.
pub fn count_after(stdout: &str, label: &str) -> Option<u64> {
    let rest = stdout.lines().rev().find_map(|line| line.strip_prefix(label))?;
    rest.split(|char: char| !char.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_conventions_are_read() {
        let model = Ok(Claim::Satisfiable(vec![true, false, false]));
        assert_eq!(read("c v 2\r\ns SATISFIABLE\r\nv 1\r\nv -2 0\r\n", "", 0, 3), model);
        assert_eq!(read("2 restarts\n", "SAT\n1 -2 -3 0\n", 10, 3), model);
        assert_eq!(read("", "", 20, 3), Ok(Claim::Unsatisfiable));
        assert_eq!(read("c s UNSATISFIABLE\ns UNKNOWN\n", "", 0, 3), Ok(Claim::Unknown));
        assert_eq!(count_after("c conflicts: 1\nc conflicts:   42   7.5 a second\n", "c conflicts"), Some(42));
    }

    #[test]
    fn a_muddled_reply_is_a_fault() {
        for (stdout, fault) in [
            ("s UNSATISFIABLE", "both satisfiable"),
            ("s SATISFIABLE", "no model"),
            ("v 1 4 0", "`4` as a literal"),
            ("v 1 -1 0", "both -1 and 1"),
        ] {
            assert!(read(stdout, "", 10, 3).unwrap_err().contains(fault), "{stdout}");
        }
    }
}
