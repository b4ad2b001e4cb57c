//! A table for a paper: a `tabular` with the rules of the booktabs package.

use crate::listing::{Column, Listing};

pub fn tabular(listing: &Listing) -> String {
    let alignment: String = listing.columns.iter().map(|column| if column.is_numeric { 'r' } else { 'l' }).collect();
    let header: Vec<_> = listing.columns.iter().map(|column| escaped(&column.name)).collect();
    let mut text = format!("\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{}\\midrule\n", line(&header));
    for row in &listing.rows {
        text += &line(&row.iter().zip(&listing.columns).map(|(text, column)| cell(text, column)).collect::<Vec<_>>());
    }
    text + "\\bottomrule\n\\end{tabular}\n"
}

fn line(cells: &[String]) -> String {
    format!("{} \\\\\n", cells.join(" & "))
}

fn cell(text: &str, column: &Column) -> String {
    if column.is_numeric {
        numbers(text)
    } else if column.is_prose() {
        let part = |(part, is_code)| if is_code { format!(r"\texttt{{{}}}", escaped(part)) } else { escaped(part) };
        text.split('`').zip([false, true].into_iter().cycle()).map(part).collect()
    } else {
        escaped(text)
    }
}

/// A cell of numbers and the words between them, with true minus signs and powers of ten.
fn numbers(cell: &str) -> String {
    let word = |word: &str| {
        let (sign, number) = word.strip_prefix('≥').map_or(("", word), |number| (r"\geq ", number));
        if number.replace(',', "").parse::<f64>().is_err() {
            return escaped(word);
        }
        match number.split_once('e') {
            Some((factor, power)) => format!(r"${sign}{factor} \cdot 10^{{{power}}}$"),
            None => format!("${sign}{}$", number.replace(',', "{,}")),
        }
    };
    cell.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn escaped(text: &str) -> String {
    let escape = |char: char| match char {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{char}"),
        // At the start of a row, these would belong to the `\\` before it.
        '[' | '*' => format!("{{{char}}}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '`' => r"\textasciigrave{}".into(),
        '–' => "--".into(),
        '≥' => r"$\geq$".into(),
        _ => char.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use analysis::Table;

    #[test]
    fn numbers_are_set_as_mathematics_and_text_stays_text() {
        let mut table = Table::new(["file", "cost_mean", "cost_is_lower_bound", "seconds", "reason"]);
        table.rows.push(vec![r"[a]\input{5%}".into(), 1234.into(), true.into(), 3e-7.into(), "no `k`".into()]);
        let expected = r"\begin{tabular}{lrrl}
\toprule
file & cost\_mean & seconds & reason \\
\midrule
{[}a]\textbackslash{}input\{5\%\} & $\geq 1{,}234$ & $3.00 \cdot 10^{-7}$ & no \texttt{k} \\
\bottomrule
\end{tabular}
";
        assert_eq!(tabular(&Listing::new("", &table, None)), expected);
    }
}
