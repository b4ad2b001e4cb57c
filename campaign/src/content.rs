//! Instances as bytes, named by their hash, so that they can be stored and sent once.

use crate::codec::{Malformed, Reader, put_varint};
use problems::bits::{BitMatrix, words_for};
use problems::{Cnf, Examples, Formula, Instance, Term};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The largest encoded instance.
pub const MOST_BYTES: u64 = 2 << 30;

const EXAMPLES: u64 = 0;
const CNF: u64 = 1;
const TARGET: u64 = 2;

/// The SHA-256 of an encoded instance. Files that differ only in how they were saved have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentId(#[serde(with = "hex")] pub [u8; 32]);

impl ContentId {
    /// The id of an encoded instance.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Its first eight bytes.
    pub fn short(self) -> u64 {
        u64::from_be_bytes(*self.0.first_chunk().expect("a hash has 32 bytes"))
    }
}

impl std::fmt::Display for ContentId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:016x}", self.short())
    }
}

/// The one encoding of `instance`.
pub fn encode(instance: &Instance) -> Vec<u8> {
    let mut out = Vec::new();
    match instance {
        Instance::Examples(examples) => {
            put_varint(&mut out, EXAMPLES);
            put_varint(&mut out, examples.vars() as u64);
            put_rows(&mut out, examples.positives.iter());
            put_rows(&mut out, examples.negatives.iter());
        }
        Instance::Cnf(cnf) => {
            [CNF, cnf.vars as u64, cnf.ends.len() as u64].into_iter().for_each(|number| put_varint(&mut out, number));
            for clause in cnf.clauses() {
                put_varint(&mut out, clause.len() as u64);
                for &literal in clause {
                    put_varint(&mut out, u64::from(literal.unsigned_abs()) << 1 | u64::from(literal < 0));
                }
            }
        }
        Instance::Target(formula) => {
            put_varint(&mut out, TARGET);
            put_varint(&mut out, formula.vars as u64);
            put_rows(&mut out, formula.terms.iter().map(|term| &term.care[..]));
            put_rows(&mut out, formula.terms.iter().map(|term| &term.values[..]));
        }
    }
    out
}

/// Reads what [`encode`] wrote. Other bytes give an error, and never a large allocation.
pub fn decode(bytes: &[u8]) -> Result<Instance, Malformed> {
    let mut reader = Reader(bytes);
    let kind = reader.varint()?;
    let vars = reader.at_most(i32::MAX as u64)? as usize;
    let instance = match kind {
        EXAMPLES => {
            Instance::Examples(Examples { positives: rows(&mut reader, vars)?, negatives: rows(&mut reader, vars)? })
        }
        CNF => Instance::Cnf(clauses(&mut reader, vars)?),
        TARGET => {
            let (care, values) = (rows(&mut reader, vars)?, rows(&mut reader, vars)?);
            let term = |(care, values): (&[u64], &[u64])| Term {
                care: care.to_vec(),
                values: care.iter().zip(values).map(|(care, values)| care & values).collect(),
            };
            Instance::Target(Formula { vars, terms: care.iter().zip(values.iter()).map(term).collect() })
        }
        _ => return Err(Malformed),
    };
    if reader.0.is_empty() { Ok(instance) } else { Err(Malformed) }
}

fn put_rows<'a>(out: &mut Vec<u8>, rows: impl ExactSizeIterator<Item = &'a [u64]>) {
    put_varint(out, rows.len() as u64);
    rows.flatten().for_each(|word| out.extend(word.to_le_bytes()));
}

fn rows(reader: &mut Reader, vars: usize) -> Result<BitMatrix, Malformed> {
    // Rows of no variables take no bytes, so their number needs a bound of its own.
    let rows = reader.at_most(reader.0.len().max(1 << 24) as u64)? as usize;
    let mut words = reader.bytes(rows as u64 * words_for(vars) as u64 * 8)?.as_chunks().0.iter();
    Ok(BitMatrix::from_words(rows, vars, || words.next().map_or(0, |word| u64::from_le_bytes(*word))))
}

fn clauses(reader: &mut Reader, vars: usize) -> Result<Cnf, Malformed> {
    let mut cnf = Cnf::new(vars);
    for _ in 0..reader.varint()? {
        for _ in 0..reader.varint()? {
            let code = reader.at_most(2 * vars as u64 + 1)?;
            let var = Some((code >> 1) as i32).filter(|&var| var > 0).ok_or(Malformed)?;
            cnf.literals.push(if code & 1 == 1 { -var } else { var });
        }
        cnf.push([]);
    }
    Ok(cnf)
}
