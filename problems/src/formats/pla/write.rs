//! PLA files that Espresso and ABC read.

use crate::formats::origin::in_order;
use crate::formats::{Origin, distinct_names};
use crate::{Examples, Formula, Term, bits};
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

/// Writes examples as `.type fr`, with the names and in the order of their `origin` if they have one.
pub fn write_examples(out: impl Write, examples: &Examples, origin: Option<&Origin>) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    writeln!(out, ".i {}\n.o 1", examples.vars())?;
    if let Some(origin) = origin {
        write_names(&mut out, &origin.features(), std::slice::from_ref(&origin.target))?;
    }
    writeln!(out, ".type fr\n.p {}", examples.positives.rows() + examples.negatives.rows())?;
    let mut line = Vec::new();
    for (example, class) in in_order(examples, origin) {
        line.clear();
        line.extend((0..examples.vars()).map(|var| b'0' + u8::from(bits::get(example, var))));
        line.extend([b' ', b'0' + u8::from(class), b'\n']);
        out.write_all(&line)?;
    }
    writeln!(out, ".e")?;
    out.flush()
}

/// Writes a formula for each output. A term that several have is written once.
pub fn write_cover(out: impl Write, inputs: &[String], outputs: &[(&str, &Formula)]) -> io::Result<()> {
    let mut cubes: BTreeMap<&Term, Vec<u8>> = BTreeMap::new();
    for (output, (_, formula)) in outputs.iter().enumerate() {
        for term in &formula.terms {
            cubes.entry(term).or_insert_with(|| vec![b'0'; outputs.len()])[output] = b'1';
        }
    }
    let mut out = BufWriter::new(out);
    writeln!(out, ".i {}\n.o {}", inputs.len(), outputs.len())?;
    write_names(&mut out, inputs, &outputs.iter().map(|&(name, _)| name.into()).collect::<Vec<_>>())?;
    writeln!(out, ".p {}", cubes.len())?;
    for (term, marks) in cubes {
        writeln!(out, "{} {}", term.cube(inputs.len()), String::from_utf8_lossy(&marks))?;
    }
    writeln!(out, ".e")?;
    out.flush()
}

fn write_names(out: &mut impl Write, inputs: &[String], outputs: &[String]) -> io::Result<()> {
    let separates = |char: char| char.is_whitespace() || char.is_control() || "#|".contains(char);
    let word = |name: &String| if name == "\\" { "_".into() } else { name.replace(separates, "_") };
    let words = distinct_names(inputs.iter().chain(outputs).map(word));
    let (inputs, outputs) = words.split_at(inputs.len());
    writeln!(out, ".ilb {}\n.ob {}", inputs.join(" "), outputs.join(" "))
}
