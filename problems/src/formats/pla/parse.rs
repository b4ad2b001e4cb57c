//! The text of a PLA file.

use super::Pla;
use crate::bits::{BitMatrix, words_for};
use crate::formats::origin::numbered;
use crate::formats::{ReadError, Source, distinct_names};
use crate::text::{counted, quote};

/// The most inputs, and the most outputs.
const MOST_SIGNALS: usize = 1 << 20;
const TYPES: [&str; 6] = ["f", "fd", "fr", "fdr", "r", "dr"];

impl Pla {
    /// Reads the header and the cubes.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        let mut parser = Parser::default();
        for (line, number) in source.bytes.split(|&byte| byte == b'\n').zip(1..) {
            parser.line(line.trim_ascii(), number).map_err(|why| ReadError::at(&source.name, number as usize, why))?;
        }
        parser.finish(&source.name)
    }
}

#[derive(Default)]
struct Parser {
    inputs: Option<usize>,
    outputs: Option<usize>,
    input_names: Option<(Vec<String>, u32)>,
    output_names: Option<(Vec<String>, u32)>,
    sets: Option<&'static str>,
    declared_cubes: Option<usize>,
    ended: bool,
    /// The symbols of a cube that may go on in the next line.
    pending: Vec<u8>,
    care: Vec<u64>,
    values: Vec<u64>,
    marks: Vec<u8>,
    lines: Vec<u32>,
    notes: Vec<String>,
}

impl Parser {
    fn line(&mut self, line: &[u8], number: u32) -> Result<(), String> {
        match line {
            [] | [b'#', ..] | [0x1a] => Ok(()),
            [b'.', ..] | [b'0' | b'1' | b'-', ..] if self.ended => {
                Err("the file goes on after `.e`; remove that line or what follows it".into())
            }
            _ if self.ended => Ok(()),
            [b'.', ..] => {
                let line = String::from_utf8_lossy(line);
                let words: Vec<&str> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
                self.keyword(&words[0].to_lowercase(), &words[1..], number)
            }
            _ if self.inputs.is_none() && line.iter().any(u8::is_ascii_alphabetic) => {
                self.notes.push(format!("skipped line {number}, a title above the header"));
                Ok(())
            }
            _ => self.symbols(&line[..memchr::memchr(b'#', line).unwrap_or(line.len())], number),
        }
    }

    fn keyword(&mut self, keyword: &str, words: &[&str], number: u32) -> Result<(), String> {
        let count = |least: usize, most: usize| {
            let count = if let [word] = words { word.parse().ok() } else { None };
            let count = count.filter(|count| (least..=most).contains(count));
            count.ok_or_else(|| format!("`{keyword}` takes one whole number from {least} to {most}"))
        };
        let names = || match words.iter().any(|word| word.contains(char::REPLACEMENT_CHARACTER)) {
            true => Err("a name is not in the UTF-8 encoding; save the file as UTF-8"),
            false => Ok((distinct_names(words.iter().map(|&word| word.into())), number)),
        };
        let repeated = match keyword {
            ".i" => self.inputs.replace(count(0, MOST_SIGNALS)?).is_some(),
            ".o" => self.outputs.replace(count(1, MOST_SIGNALS)?).is_some(),
            ".p" => self.declared_cubes.replace(count(0, u32::MAX as usize)?).is_some(),
            ".ilb" => self.input_names.replace(names()?).is_some(),
            ".ob" => self.output_names.replace(names()?).is_some(),
            ".type" => {
                let known = TYPES.into_iter().find(|sets| sets.eq_ignore_ascii_case(&words.join(" ")));
                self.sets.replace(known.ok_or(format!("`.type` takes one of {}", TYPES.join(", ")))?).is_some()
            }
            ".e" | ".end" => std::mem::replace(&mut self.ended, true),
            ".model" | ".name" => false,
            _ => {
                let known = ".i, .o, .ilb, .ob, .type, .p and .e";
                return Err(format!("{} is not supported; a binary-valued PLA has {known}", quote(keyword)));
            }
        };
        if repeated { Err(format!("`{keyword}` is given twice; keep one")) } else { Ok(()) }
    }

    fn symbols(&mut self, line: &[u8], number: u32) -> Result<(), String> {
        let (Some(inputs), Some(outputs)) = (self.inputs, self.outputs) else {
            return Err(
                "a cube comes before `.i` and `.o`; start the file with its numbers of inputs and outputs".into()
            );
        };
        if self.pending.is_empty() {
            self.lines.push(number);
        }
        let before = self.pending.len();
        self.pending.extend(line.iter().filter(|symbol| !matches!(symbol, b' ' | b'\t' | b'|' | b',' | b';')));
        if self.pending.is_empty() {
            self.lines.pop();
        } else if self.pending.len() > inputs + outputs {
            return Err(self.misfit(if before > 0 { before } else { self.pending.len() }));
        } else if self.pending.len() == inputs + outputs {
            self.cube(inputs)?;
        }
        Ok(())
    }

    fn misfit(&self, symbols: usize) -> String {
        let (line, needed) = (self.lines[self.lines.len() - 1], self.inputs.unwrap_or(0) + self.outputs.unwrap_or(0));
        format!("the cube in line {line} has {}, but `.i` and `.o` add up to {needed}", counted(symbols, "symbol"))
    }

    fn cube(&mut self, inputs: usize) -> Result<(), String> {
        let wrong = |symbol: u8, part: &str, allowed: &str| {
            format!("{} cannot stand for an {part}; write {allowed}", quote(&String::from_utf8_lossy(&[symbol])))
        };
        for symbols in self.pending[..inputs].chunks(64) {
            if let Some(&symbol) = symbols.iter().find(|symbol| !matches!(symbol, b'0'..=b'2' | b'-' | b'x' | b'X')) {
                return Err(wrong(symbol, "input", "0, 1 or -"));
            }
            let word = |test: fn(u8) -> bool| symbols.iter().rfold(0, |word, &it| word << 1 | u64::from(test(it)));
            self.care.push(word(|symbol| symbol | 1 == b'1'));
            self.values.push(word(|symbol| symbol == b'1'));
        }
        for &symbol in &self.pending[inputs..] {
            self.marks.push(match symbol {
                b'1' | b'4' => b'f',
                b'0' => b'r',
                b'-' | b'2' | b'x' | b'X' => b'd',
                b'~' | b'3' => b'~',
                _ => return Err(wrong(symbol, "output", "0, 1, - or ~")),
            });
        }
        self.pending.clear();
        Ok(())
    }

    fn finish(mut self, file: &str) -> Result<Pla, ReadError> {
        let (Some(inputs), Some(outputs)) = (self.inputs, self.outputs) else {
            return Err(ReadError::new(file, "`.i` or `.o` is missing; give the numbers of inputs and outputs"));
        };
        let cubes = self.lines.len();
        if !self.pending.is_empty() {
            return Err(ReadError::at(file, self.lines[cubes - 1] as usize, self.misfit(self.pending.len())));
        }
        if let Some(declared) = self.declared_cubes.filter(|&declared| declared != cubes) {
            let mismatch = format!("`.p` declares {}, but there are {cubes}", counted(declared, "cube"));
            if cubes < declared && !self.ended {
                return Err(ReadError::new(file, format!("{mismatch}; if the file is not cut short, correct `.p`")));
            }
            self.notes.push(mismatch);
        }
        let names = |given: Option<(Vec<String>, u32)>, default: Vec<String>| match given {
            Some((names, line)) if names.len() != default.len() => {
                let message = format!("{} for {}; give one each", counted(names.len(), "name"), default.len());
                Err(ReadError::at(file, line as usize, message))
            }
            given => Ok(given.map_or(default, |(names, _)| names)),
        };
        let matrix = |words: Vec<u64>| {
            debug_assert_eq!(words.len(), cubes * words_for(inputs));
            let mut words = words.into_iter();
            BitMatrix::from_words(cubes, inputs, || words.next().unwrap_or(0))
        };
        Ok(Pla {
            inputs: names(self.input_names, numbered("x", inputs))?,
            outputs: names(self.output_names, if outputs == 1 { vec!["y".into()] } else { numbered("y", outputs) })?,
            notes: self.notes,
            file: file.into(),
            sets: self.sets.unwrap_or("fd"),
            care: matrix(self.care),
            values: matrix(self.values),
            marks: self.marks,
            lines: self.lines,
        })
    }
}
