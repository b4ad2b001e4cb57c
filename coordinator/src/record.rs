//! What is known of a campaign without reading its outcomes.

use proto::v1::State;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Drawn at random, so that none is ever used twice, in any store.
pub type CampaignId = u64;

/// A campaign's state and counts. It is stored in the same atomic batch as the outcomes that it counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Its id.
    pub id: CampaignId,
    /// Its name.
    pub name: String,
    /// Whether it runs.
    #[serde(with = "by_word")]
    pub state: State,
    /// Higher goes first.
    pub priority: i32,
    /// Its finished runs.
    pub done: u64,
    /// Its failed runs.
    pub failed: u64,
    /// All its runs, if that is known.
    pub total: Option<u64>,
    /// Present in a race.
    pub race: Option<RaceRecord>,
}

impl Record {
    /// A campaign that starts at `now`.
    pub fn new(id: CampaignId, definition: &campaign::Definition, now: Duration) -> Self {
        let race = definition.race().map(|_| RaceRecord { started: now, ..RaceRecord::default() });
        let name = definition.name.clone();
        Self { id, name, state: State::Running, priority: 0, done: 0, failed: 0, total: None, race }
    }
}

/// How far a race has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RaceRecord {
    /// Its start, since 1970.
    pub started: Duration,
    /// The terms of the best formula of a minimizing race.
    pub terms: Option<u64>,
    /// The best lower bound of a minimizing race.
    pub lower_bound: u64,
    /// Its end.
    pub verdict: Option<Verdict>,
}

/// How a race ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The name of a run's status.
    pub status: String,
    /// Why it is unknown; else empty.
    pub reason: String,
    /// The variant that ended it.
    pub winner: Option<u32>,
    /// The winner's steps, or else those of all members that ended.
    pub cost: u64,
    /// The wall time from the start.
    pub after: Duration,
}

mod by_word {
    use super::{Deserialize, State};

    pub fn serialize<S: serde::Serializer>(state: &State, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(state.word())
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(input: D) -> Result<State, D::Error> {
        let name = format!("STATE_{}", String::deserialize(input)?.to_uppercase());
        State::from_str_name(&name).ok_or_else(|| serde::de::Error::custom("unknown state"))
    }
}
