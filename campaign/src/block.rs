//! Outcomes packed into a few bytes each, the same on the wire, in the store and in an export.
//!
//! A block is six LEB128 numbers (row, first instance, first run, runs an instance, outcomes, bytes that follow) and
//! then its outcomes, in the order of their keys. An outcome is `cost << 3 | more << 2 | status` and its nanoseconds;
//! with `more`, its reason and measures follow.

use crate::codec::{Malformed, Reader, put_text, put_values, put_varint};
use crate::outcome::usual_reason;
use crate::{Outcome, RowId, RunKey, RunSet, Span};
use solvers::Status;

/// A block ends once its outcomes take this much, so that it fits one small value of the store.
const FULL_BYTES: usize = 3900;
const MORE: u64 = 4;

/// Neighbouring outcomes of one row.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    /// Their row.
    pub row: RowId,
    /// The key of the first.
    pub first: RunKey,
    /// Their number.
    pub count: u32,
    /// The whole encoded block.
    pub bytes: &'a [u8],
    width: u32,
    payload: &'a [u8],
}

/// The blocks that follow each other in `bytes`. An error is the last item.
pub fn blocks(mut bytes: &[u8]) -> impl Iterator<Item = Result<Block<'_>, Malformed>> {
    std::iter::from_fn(move || {
        let block = (!bytes.is_empty()).then(|| Block::read(bytes))?;
        bytes = block.map_or(&[], |block| &bytes[block.bytes.len()..]);
        Some(block)
    })
}

impl<'a> Block<'a> {
    /// The block with which `bytes` starts.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let mut reader = Reader(bytes);
        let row = RowId(reader.varint()?);
        let mut small = || reader.at_most(u32::MAX.into()).map(|number| number as u32);
        let (first, width, count, length) =
            (RunKey { instance: small()?, run: small()? }, small()?, small()?, small()?);
        let payload = reader.bytes(length.into())?;
        let fits = (1..=count).contains(&width)
            && count <= length / 2
            && first.run.checked_add(width).is_some()
            && first.instance.checked_add(count.div_ceil(width)).is_some();
        let bytes = &bytes[..bytes.len() - reader.0.len()];
        if fits { Ok(Self { row, first, count, bytes, width, payload }) } else { Err(Malformed) }
    }

    pub(crate) fn last_instance(&self) -> u32 {
        self.first.instance + (self.count - 1) / self.width
    }

    /// The runs in it.
    pub fn runs(&self) -> RunSet {
        let RunKey { instance, run } = self.first;
        let span = Span::new(instance..self.last_instance() + 1, run..run + self.width);
        RunSet::from(span).take_first(self.count.into())
    }

    /// The outcome of a block that has exactly one.
    pub fn only_outcome(&self) -> Result<Outcome, Malformed> {
        let mut only = None;
        self.for_each(|outcome| only = Some(outcome.clone()))?;
        only.filter(|_| self.count == 1).ok_or(Malformed)
    }

    /// Decodes its outcomes in order.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(&Outcome)) -> Result<(), Malformed> {
        let mut reader = Reader(self.payload);
        let mut outcome = Outcome::new(self.first, Status::Soluble, 0);
        for _ in 0..self.count {
            let head = reader.varint()?;
            outcome.nanos = reader.varint()?;
            outcome.cost = head >> 3;
            outcome.status = Status::ALL[head as usize & 3];
            outcome.reason = usual_reason(outcome.status).into();
            outcome.measures.clear();
            if head & MORE != 0 {
                outcome.reason = reader.text()?.to_owned().into();
                reader.values(&mut outcome.measures)?;
            }
            visit(&outcome);
            outcome.key = following(outcome.key, self.first, self.width);
        }
        if reader.0.is_empty() { Ok(()) } else { Err(Malformed) }
    }
}

#[inline(always)]
fn following(key: RunKey, first: RunKey, width: u32) -> RunKey {
    if key.run + 1 - first.run < width {
        RunKey { run: key.run + 1, ..key }
    } else {
        RunKey { instance: key.instance + 1, run: first.run }
    }
}

/// Packs outcomes that come in any order; neighbours share a block.
#[derive(Debug, Default)]
pub struct BlockWriter {
    closed: Vec<u8>,
    payload: Vec<u8>,
    row: RowId,
    first: RunKey,
    last: RunKey,
    width: u32,
    count: u32,
}

impl BlockWriter {
    /// Adds an outcome of `row`.
    #[inline]
    pub fn push(&mut self, row: RowId, outcome: &Outcome) {
        let key = outcome.key;
        let open = self.count > 0 && row == self.row && self.payload.len() < FULL_BYTES;
        if open && self.count == self.width && key == (RunKey { run: self.last.run + 1, ..self.last }) {
            self.width += 1;
        } else if !open || key != following(self.last, self.first, self.width) {
            self.close();
            (self.row, self.first, self.width) = (row, key, 1);
        }
        self.last = key;
        self.count += 1;

        // Comparing two empty strings still calls memcmp, which takes 150 ns on their dangling pointers.
        let usual = usual_reason(outcome.status);
        let is_usual = if usual.is_empty() { outcome.reason.is_empty() } else { outcome.reason == usual };
        let more = !outcome.measures.is_empty() || !is_usual;
        let cost = outcome.cost.min(u64::MAX >> 3);
        put_varint(&mut self.payload, cost << 3 | if more { MORE } else { 0 } | outcome.status as u64);
        put_varint(&mut self.payload, outcome.nanos);
        if more {
            put_text(&mut self.payload, &outcome.reason);
            put_values(&mut self.payload, &outcome.measures);
        }
    }

    /// Adds a whole block.
    pub fn append(&mut self, block: &Block) {
        self.closed.extend(block.bytes);
    }

    /// About how many bytes it holds; zero only if it holds no outcome.
    pub fn size(&self) -> usize {
        self.closed.len() + self.payload.len()
    }

    /// The blocks so far. The writer is empty afterwards.
    pub fn take(&mut self) -> Vec<u8> {
        self.close();
        std::mem::take(&mut self.closed)
    }

    fn close(&mut self) {
        if self.count > 0 {
            put_varint(&mut self.closed, self.row.0);
            for number in [self.first.instance, self.first.run, self.width, self.count, self.payload.len() as u32] {
                put_varint(&mut self.closed, number.into());
            }
            self.closed.append(&mut self.payload);
            self.count = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use problems::Value;
    use problems::rng::Rng;

    fn sample(rng: &mut Rng) -> Vec<(RowId, Outcome)> {
        let mut outcomes = Vec::new();
        for row in 0..3 {
            let keep = [1.0, 0.9, 0.3][rng.below(3)];
            for key in Span::new(2..rng.below(900) as u32 + 3, 1..rng.below(4) as u32 + 2).keys() {
                let mut outcome = Outcome::new(key, Status::ALL[rng.below(4)], rng.bits() >> (3 + rng.below(60)));
                outcome.nanos = rng.bits() >> rng.below(64);
                if rng.chance(0.1) {
                    outcome.reason = "tïmeout".into();
                    outcome.measures = vec![Value::Null, true.into(), (-3).into(), [0.5, 2.0].into_iter().collect()];
                }
                outcomes.extend(rng.chance(keep).then_some((RowId(row << 40), outcome)));
            }
        }
        outcomes
    }

    fn pack(outcomes: &[(RowId, Outcome)]) -> Vec<u8> {
        let mut writer = BlockWriter::default();
        outcomes.iter().for_each(|(row, outcome)| writer.push(*row, outcome));
        writer.take()
    }

    #[test]
    fn outcomes_come_back_as_they_went_in() {
        for seed in 0..30 {
            let outcomes = sample(&mut Rng::new(seed));
            let mut decoded = Vec::new();
            for block in blocks(&pack(&outcomes)).map(Result::unwrap) {
                let start = decoded.len();
                block.for_each(|outcome| decoded.push((block.row, outcome.clone()))).unwrap();
                assert!(block.runs().keys().eq(decoded[start..].iter().map(|(_, outcome)| outcome.key)));
            }
            assert_eq!(decoded, outcomes, "seed {seed}");
        }
    }

    #[test]
    fn outcomes_keep_their_keys_in_any_order() {
        let mut rng = Rng::new(0);
        let outcome = |(key, cost)| (RowId(0), Outcome::new(key, Status::Soluble, cost));
        let mut outcomes: Vec<_> = Span::new(0..3, 0..2).keys().zip(0..).map(outcome).collect();
        for _ in 0..2000 {
            rng.shuffle(&mut outcomes);
            let mut decoded = Vec::new();
            for block in blocks(&pack(&outcomes)).map(Result::unwrap) {
                block.for_each(|outcome| decoded.push((block.row, outcome.clone()))).unwrap();
            }
            assert_eq!(decoded, outcomes);
        }
    }

    #[test]
    fn damaged_bytes_give_errors_and_no_panic() {
        let mut rng = Rng::new(0);
        let intact = pack(&sample(&mut rng)[..40]);
        let refused = (0..5000).filter(|_| {
            let mut bytes = intact.clone();
            bytes[rng.below(intact.len())] = rng.bits() as u8;
            blocks(&bytes)
                .any(|block| block.inspect(|block| drop(block.runs())).and_then(|b| b.for_each(|_| ())).is_err())
        });
        assert!(refused.count() > 1000);
    }
}
