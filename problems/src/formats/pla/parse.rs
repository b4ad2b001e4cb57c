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

/// The names of `.ilb` or `.ob`, and the line in which they start.
type Names = (Vec<String>, u32);

#[derive(Default)]
struct Parser {
    inputs: Option<usize>,
    outputs: Option<usize>,
    input_names: Option<Names>,
    output_names: Option<Names>,
    sets: Option<&'static str>,
    declared_cubes: Option<usize>,
    ended: bool,
    /// The symbols of a cube that may go on in the next line.
    pending: Vec<u8>,
    care: Vec<u64>,
    values: Vec<u64>,
    marks: Vec<u8>,
    lines: Vec<u32>,
    titles: usize,
    /// The first line with a cube whose layout does not bear out `.i` and `.o`.
    odd_cube: Option<u32>,
}

impl Parser {
    fn line(&mut self, line: &[u8], number: u32) -> Result<(), String> {
        let line =
            if line.starts_with(b".") { line } else { &line[..memchr::memchr(b'#', line).unwrap_or(line.len())] };
        let is_cube = || line.iter().all(|symbol| is_separator(symbol) || b"01234-~xX".contains(symbol));
        match line {
            [] => {}
            _ if self.ended && (line[0] == b'.' || is_cube()) => {
                return Err("the file goes on after `.e`; remove that line or what follows it".into());
            }
            _ if self.ended => {}
            [b'.', ..] => self.keyword(line, number)?,
            _ if self.inputs.is_none() && line.iter().any(u8::is_ascii_alphabetic) => self.titles += 1,
            _ => match self.unfinished_names() {
                Some(unfinished) if !is_cube() => unfinished.extend(names(line)?),
                _ => self.symbols(line, number)?,
            },
        }
        Ok(())
    }

    /// The names that are still too few, and so may go on in the next line.
    fn unfinished_names(&mut self) -> Option<&mut Vec<String>> {
        let lists = [(&mut self.input_names, self.inputs), (&mut self.output_names, self.outputs)];
        lists
            .into_iter()
            .find_map(|(names, count)| names.as_mut().map(|(names, _)| names).filter(|names| Some(names.len()) < count))
    }

    fn keyword(&mut self, line: &[u8], number: u32) -> Result<(), String> {
        let words = words(line);
        let (keyword, words) = (words[0].to_lowercase(), &words[1..]);
        let count = |least: usize, most: usize| {
            let count = if let [word] = words { word.parse().ok() } else { None };
            let count = count.filter(|count| (least..=most).contains(count));
            count.ok_or_else(|| format!("`{keyword}` takes one whole number from {least} to {most}"))
        };
        let repeated = match keyword.as_str() {
            ".i" => self.inputs.replace(count(0, MOST_SIGNALS)?).is_some(),
            ".o" => self.outputs.replace(count(1, MOST_SIGNALS)?).is_some(),
            ".p" => self.declared_cubes.replace(count(0, u32::MAX as usize)?).is_some(),
            ".ilb" => self.input_names.replace((names(line)?.split_off(1), number)).is_some(),
            ".ob" => self.output_names.replace((names(line)?.split_off(1), number)).is_some(),
            ".type" => {
                let known = TYPES.into_iter().find(|sets| sets.eq_ignore_ascii_case(&words.join(" ")));
                self.sets.replace(known.ok_or(format!("`.type` takes one of {}", TYPES.join(", ")))?).is_some()
            }
            ".e" | ".end" => std::mem::replace(&mut self.ended, true),
            ".model" | ".name" => false,
            _ => {
                let known = ".i, .o, .ilb, .ob, .type, .p and .e";
                return Err(format!("{} is not supported; a binary-valued PLA has {known}", quote(&keyword)));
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
        self.pending.extend(line.iter().filter(|symbol| !is_separator(symbol)));
        if self.pending.is_empty() {
            self.lines.pop();
        } else if self.pending.len() > inputs + outputs {
            return Err(self.misfit(if before > 0 { before } else { self.pending.len() }));
        } else if self.pending.len() == inputs + outputs {
            self.cube(inputs)?;
            if self.odd_cube.is_none() && (before > 0 || is_split_elsewhere(line, inputs)) {
                self.odd_cube = self.lines.last().copied();
            }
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

    fn finish(self, file: &str) -> Result<Pla, ReadError> {
        let (Some(inputs), Some(outputs)) = (self.inputs, self.outputs) else {
            return Err(ReadError::new(file, "`.i` or `.o` is missing; give the numbers of inputs and outputs"));
        };
        let cubes = self.lines.len();
        if !self.pending.is_empty() {
            return Err(ReadError::at(file, self.lines[cubes - 1] as usize, self.misfit(self.pending.len())));
        }
        let titles = (self.titles > 0).then(|| format!("skipped {} above the header", counted(self.titles, "line")));
        let odd_cube = self.odd_cube.map(|line| {
            format!("the cube in line {line} spans lines, or is not split after its inputs; check `.i` and `.o`")
        });
        let mut notes: Vec<String> = titles.into_iter().chain(odd_cube).collect();
        if let Some(declared) = self.declared_cubes.filter(|&declared| declared != cubes) {
            let mismatch = format!("`.p` declares {}, but there are {cubes}", counted(declared, "cube"));
            if cubes < declared && !self.ended {
                return Err(ReadError::new(file, format!("{mismatch}; if the file is not cut short, correct `.p`")));
            }
            notes.push(mismatch);
        }
        let names = |given: Option<Names>, default: Vec<String>| match given {
            Some((names, line)) if names.len() != default.len() => {
                let message = format!("{} for {}; give one each", counted(names.len(), "name"), default.len());
                Err(ReadError::at(file, line as usize, message))
            }
            given => Ok(given.map_or(default, |(names, _)| distinct_names(names))),
        };
        let matrix = |words: Vec<u64>| {
            debug_assert_eq!(words.len(), cubes * words_for(inputs));
            let mut words = words.into_iter();
            BitMatrix::from_words(cubes, inputs, || words.next().unwrap_or(0))
        };
        Ok(Pla {
            inputs: names(self.input_names, numbered("x", inputs))?,
            outputs: names(self.output_names, if outputs == 1 { vec!["y".into()] } else { numbered("y", outputs) })?,
            notes,
            file: file.into(),
            sets: self.sets.unwrap_or("fd"),
            care: matrix(self.care),
            values: matrix(self.values),
            marks: self.marks,
            lines: self.lines,
        })
    }
}

/// The words before any comment, without the backslash that continues a line.
fn words(line: &[u8]) -> Vec<String> {
    let line = String::from_utf8_lossy(line);
    let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
    words.filter(|word| *word != "\\").map(String::from).collect()
}

/// As [`words`], which must have come through decoding whole.
fn names(line: &[u8]) -> Result<Vec<String>, String> {
    let names = words(line);
    if str::from_utf8(line).is_err() && names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        return Err("a name is not in the UTF-8 encoding; save the file as UTF-8".into());
    }
    Ok(names)
}

fn is_separator(symbol: &u8) -> bool {
    matches!(symbol, b' ' | b'\t' | b'|' | b',' | b';')
}

/// Whether `line` has two parts, and the first is not the inputs.
fn is_split_elsewhere(line: &[u8], inputs: usize) -> bool {
    let parts = || line.split(is_separator).filter(|part| !part.is_empty());
    !line.get(inputs).is_some_and(is_separator)
        && parts().count() == 2
        && parts().next().map(<[u8]>::len) != Some(inputs)
}
