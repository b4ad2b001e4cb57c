//! Frames: every stored value says what it is and carries a checksum, so that it can be found in a damaged file.
//!
//! A frame is `PSWP`, a 13-byte key, a commit number (8 bytes), the payload's length (4), the payload, and the CRC-32 of
//! all that (4). Numbers are big-endian.

use crate::record::CampaignId;
use std::io::{self, Read};

pub const MAGIC: &[u8; 4] = b"PSWP";
const HEADER_BYTES: usize = 29;
const CHECKSUM_BYTES: usize = 4;
pub const MOST_PAYLOAD_BYTES: usize = proto::MOST_MESSAGE_BYTES;

/// What a frame holds: the first byte of its key.
pub mod kind {
    /// The number of campaigns, as of the frame's commit.
    pub const HEAD: u8 = b'h';
    pub const RECORD: u8 = b'r';
    pub const SOUND: u8 = b'o';
    pub const FAILED: u8 = b'f';
    pub const DEFINITION: u8 = b'd';
    pub const ANSWER: u8 = b'a';
    /// In an export: a piece of an instance. An empty one ends the instance.
    pub const INSTANCE: u8 = b'i';
    /// The last frame of an export.
    pub const END: u8 = b'e';
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub kind: u8,
    pub campaign: CampaignId,
    pub number: u32,
}

impl Key {
    pub fn new(kind: u8, campaign: CampaignId, number: u32) -> Self {
        Self { kind, campaign, number }
    }

    pub fn bytes(self) -> [u8; 13] {
        let mut bytes = [self.kind; 13];
        bytes[1..9].copy_from_slice(&self.campaign.to_be_bytes());
        bytes[9..].copy_from_slice(&self.number.to_be_bytes());
        bytes
    }
}

#[derive(Debug)]
pub struct Frame<'a> {
    pub key: Key,
    pub commit: u64,
    pub payload: &'a [u8],
}

impl<'a> Frame<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let length = (self.payload.len() as u32).to_be_bytes();
        let mut bytes = Vec::with_capacity(HEADER_BYTES + self.payload.len() + CHECKSUM_BYTES);
        for part in [MAGIC, &self.key.bytes()[..], &self.commit.to_be_bytes(), &length, self.payload] {
            bytes.extend(part);
        }
        bytes.extend(crc32fast::hash(&bytes).to_be_bytes());
        bytes
    }

    /// The intact frame with which `bytes` starts.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (body, checksum) = bytes.get(..size(bytes)?)?.split_last_chunk()?;
        let key = Key::new(body[4], number(&body[5..13]), number(&body[13..17]) as u32);
        let frame = Self { key, commit: number(&body[17..25]), payload: &body[HEADER_BYTES..] };
        (crc32fast::hash(body) == u32::from_be_bytes(*checksum)).then_some(frame)
    }

    /// Reads the next frame into `buffer`. It is `None` if the input ends early or the frame is damaged.
    pub fn read(input: &mut impl Read, buffer: &'a mut Vec<u8>) -> io::Result<Option<Self>> {
        buffer.clear();
        input.take(HEADER_BYTES as u64).read_to_end(buffer)?;
        let Some(size) = size(buffer) else { return Ok(None) };
        input.take((size - HEADER_BYTES) as u64).read_to_end(buffer)?;
        Ok(Self::decode(buffer))
    }
}

/// The size of the frame whose header starts `bytes`.
fn size(bytes: &[u8]) -> Option<usize> {
    let length = number(bytes.get(HEADER_BYTES - 4..HEADER_BYTES)?) as usize;
    (bytes.starts_with(MAGIC) && length <= MOST_PAYLOAD_BYTES).then_some(HEADER_BYTES + length + CHECKSUM_BYTES)
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
