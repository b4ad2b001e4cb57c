//! The small binary pieces that blocks and instances are made of.

use problems::Value;

/// Bytes that no version of phasesweep wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the data is malformed")]
pub struct Malformed;

/// Lists of measures hold numbers, or at most further lists of them.
const DEEPEST_LIST: u8 = 4;

/// Appends a LEB128 number.
#[inline]
pub fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub fn put_text(out: &mut Vec<u8>, text: &str) {
    put_varint(out, text.len() as u64);
    out.extend(text.as_bytes());
}

pub fn put_values(out: &mut Vec<u8>, values: &[Value]) {
    put_varint(out, values.len() as u64);
    for value in values {
        match value {
            Value::Null => out.push(0),
            Value::Bool(flag) => out.push(1 + u8::from(*flag)),
            Value::Int(number) => {
                out.push(3);
                put_varint(out, *number as u64);
            }
            Value::Float(number) => {
                out.push(4);
                out.extend(number.to_le_bytes());
            }
            Value::Text(text) => {
                out.push(5);
                put_text(out, text);
            }
            Value::List(items) => {
                out.push(6);
                put_values(out, items);
            }
        }
    }
}

/// The bytes that are left to read.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn varint(&mut self) -> Result<u64, Malformed> {
        let mut number = 0;
        for (place, &byte) in self.0.iter().take(10).enumerate() {
            number |= u64::from(byte & 0x7f) << (7 * place);
            if byte < 0x80 {
                self.0 = &self.0[place + 1..];
                return Ok(number);
            }
        }
        Err(Malformed)
    }

    #[inline]
    pub fn at_most(&mut self, most: u64) -> Result<u64, Malformed> {
        Some(self.varint()?).filter(|&number| number <= most).ok_or(Malformed)
    }

    pub fn bytes(&mut self, count: u64) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..count as usize).ok_or(Malformed)
    }

    pub fn text(&mut self) -> Result<&'a str, Malformed> {
        let length = self.varint()?;
        str::from_utf8(self.bytes(length)?).map_err(|_| Malformed)
    }

    pub fn values(&mut self, into: &mut Vec<Value>) -> Result<(), Malformed> {
        self.nested_values(into, DEEPEST_LIST)
    }

    fn nested_values(&mut self, into: &mut Vec<Value>, depth_left: u8) -> Result<(), Malformed> {
        for _ in 0..self.varint()? {
            let value = match self.varint()? {
                0 => Value::Null,
                tag @ (1 | 2) => Value::Bool(tag == 2),
                3 => Value::Int(self.varint()? as i64),
                4 => f64::from_le_bytes(*self.bytes(8)?.first_chunk().ok_or(Malformed)?).into(),
                5 => self.text()?.into(),
                6 if depth_left > 0 => {
                    let mut items = Vec::new();
                    self.nested_values(&mut items, depth_left - 1)?;
                    Value::List(items.into())
                }
                _ => return Err(Malformed),
            };
            into.push(value);
        }
        Ok(())
    }
}
