//! The clauses of a DIMACS CNF file.

use super::{Fault, Header, is_comment, quote_bytes};
use crate::Cnf;
use crate::text::grouped;
use std::io::{self, Write};

pub(super) fn read(text: &[u8], header: Header) -> Result<Cnf, Fault> {
    if header.size > Cnf::MOST_VARS as u64 {
        let (declared, most) = (grouped(header.size), grouped(Cnf::MOST_VARS as u64));
        let message = format!("the `p` line declares {declared} variables, and the limit is {most}; renumber them");
        return Err(Fault::at(header.start, message));
    }
    let mut cnf = Cnf::new(header.size as usize);
    // The header is not trusted with memory: a clause takes two bytes at least.
    cnf.ends.reserve((header.items as usize).min(text.len() / 2));
    let mut at = header.end;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'0'..=b'9' | b'-' | b'+' => at = read_literal(text, at, &mut cnf)?,
            _ if byte.is_ascii_whitespace() => at += 1,
            // SATLIB's files end in `%` and a `0` that is no empty clause.
            b'%' => break,
            _ if is_comment(byte) => at += memchr::memchr2(b'\n', b'\r', &text[at..]).unwrap_or(text.len() - at),
            _ => return Err(no_literal(text, at)),
        }
    }
    if cnf.literals.len() > cnf.ends.last().map_or(0, |&end| end as usize) {
        // The format lets the last `0` be left out, but a file that stops within a line may have been cut.
        if !matches!(text.last(), Some(b'\n' | b'\r')) {
            return Err(Fault::at(text.len(), "the last clause has no `0`; if the file is not cut short, add one"));
        }
        end_clause(&mut cnf, text.len())?;
    }
    if cnf.ends.len() as u64 == header.items { Ok(cnf) } else { Err(header.miscount(cnf.ends.len(), "clause")) }
}

/// Takes the number at `start`, and returns where the next word may begin.
#[inline(always)]
fn read_literal(text: &[u8], start: usize, cnf: &mut Cnf) -> Result<usize, Fault> {
    let first_digit = start + usize::from(text[start] < b'0');
    let (mut at, mut var) = (first_digit, 0u64);
    while let Some(digit) = text.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10) {
        var = (var * 10 + u64::from(digit)).min(u32::MAX.into());
        at += 1;
    }
    if text.get(at).is_some_and(|byte| !byte.is_ascii_whitespace()) || (var == 0 && first_digit > start) {
        return Err(no_literal(text, start));
    }
    if var > cnf.vars as u64 {
        return Err(undeclared(text, start, cnf.vars));
    }
    if var == 0 {
        end_clause(cnf, start)?;
    } else {
        cnf.literals.push(if text[start] == b'-' { -(var as i32) } else { var as i32 });
    }
    Ok(at + 1)
}

#[inline(always)]
fn end_clause(cnf: &mut Cnf, at: usize) -> Result<(), Fault> {
    if cnf.literals.len().max(cnf.ends.len()) > Cnf::MOST_LITERALS {
        let most = grouped(Cnf::MOST_LITERALS as u64);
        return Err(Fault::at(at, format!("the formula passes the limit of {most} literals; simplify it first")));
    }
    cnf.push([]);
    Ok(())
}

fn word_at(text: &[u8], start: usize) -> String {
    quote_bytes(text[start..].split(u8::is_ascii_whitespace).next().unwrap_or_default())
}

#[cold]
fn no_literal(text: &[u8], start: usize) -> Fault {
    let remedy = match text[start] {
        b'p' | b'P' => "a file holds one formula, under one `p` line",
        _ => "write a clause as whole numbers between spaces and end it with `0`, and start a comment with `c`",
    };
    Fault::at(start, format!("{} is no literal; {remedy}", word_at(text, start)))
}

#[cold]
fn undeclared(text: &[u8], start: usize, vars: usize) -> Fault {
    let (literal, vars) = (word_at(text, start), grouped(vars as u64));
    Fault::at(start, format!("literal {literal} exceeds the {vars} declared variables; correct it or the `p` line"))
}

/// Writes a formula, a clause a line.
pub fn write_cnf(mut out: impl Write, cnf: &Cnf) -> io::Result<()> {
    const CHUNK: usize = 1 << 16;
    let mut text = format!("p cnf {} {}\n", cnf.vars, cnf.ends.len()).into_bytes();
    let mut digits = itoa::Buffer::new();
    for clause in cnf.clauses() {
        for &literal in clause {
            text.extend_from_slice(digits.format(literal).as_bytes());
            text.push(b' ');
        }
        text.extend_from_slice(b"0\n");
        if text.len() >= CHUNK {
            out.write_all(&text)?;
            text.clear();
        }
    }
    out.write_all(&text)?;
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::super::recognizes;
    use super::*;
    use crate::Instance;
    use crate::formats::{ReadOptions, Source};

    fn formula(text: &str) -> Result<Cnf, String> {
        assert!(recognizes(text.as_bytes()), "{text:?}");
        let source = Source::from_reader("f", text.as_bytes()).unwrap();
        match source.load(&ReadOptions::default()).map_err(|error| error.to_string())?.instance {
            Instance::Cnf(cnf) => Ok(cnf),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn every_layout_reads_as_the_clean_one() {
        let clean = "p cnf 3 2\n1 -2 0\n3 0\n";
        for text in [
            clean,
            "c p cnf 9 9\n\np cnf 3  2 \n 1 -2 0\n3 0\n%\n0\n\n",
            "P CNF 3 2\r\n+1\t-2\r\n0\r\nc between\r\n3 0",
            "p cnf 3 2 c sizes\r1 -2 0 3 0 c done\r",
            "p cnf 3 2\n1 -2 0\n3\n",
            "p cnf 3 2\n1 -2 0\n3 0\n\x1a",
            "p cnf 3 2\n1 -2 0\n3 0\x1a",
        ] {
            let mut written = Vec::new();
            write_cnf(&mut written, &formula(text).unwrap()).unwrap();
            assert_eq!(String::from_utf8(written).unwrap(), clean, "{text:?}");
        }
    }

    #[test]
    fn each_fault_is_named_with_its_line() {
        for (text, expected) in [
            ("p cnf 2 1\n1 3 0\n", "f:2: literal `3` exceeds the 2 declared"),
            ("p cnf 2 1\r\n\r\n-2147483648 0\r\n", "f:3: literal `-2147483648` exceeds"),
            ("p cnf 2 1\n18446744073709551617 0\n", "f:2: literal `18446744073709551617` exceeds"),
            ("p cnf 2 1\r1,2,0\r", "f:2: `1,2,0` is no literal"),
            ("p cnf 2 1\n1 - 2 0\n", "f:2: `-` is no literal"),
            ("p cnf 2 1\n1 -0\n", "f:2: `-0` is no literal"),
            ("p cnf 2 1\nx1 2 0\n", "f:2: `x1` is no literal"),
            ("p cnf 2 1\n1 0\np cnf 2 1\n", "f:3: `p` is no literal; a file holds one formula"),
            ("c\np cnf 2 99999999999999\n1 0\n", "f:2: the `p` line declares 99,999,999,999,999 clauses"),
            ("p cnf 2 1\n1 0\n2 0\n", "declares 1 clause, but the file holds 2"),
            ("p cnf 20 1\n1 2", "f:2: the last clause has no `0`"),
            ("p cnf 4000000000 1\n1 0\n", "f:1: the `p` line declares 4,000,000,000 variables"),
            ("p cnf 2\n", "lacks a count"),
            ("p cnf 2 1 1 0\n", "is no valid header"),
            ("p wcnf 2 1 9\n9 1 0\n", "a format that is not read here"),
            ("My formula\np cnf 1 1\n1 0\n", "f:1: `My formula` is no comment"),
        ] {
            let error = formula(text).unwrap_err();
            assert!(error.contains(expected), "{text:?}: {error}");
        }
    }
}
